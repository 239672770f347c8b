"""The links of the built site, read from its HTML."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from pages import NOTEBOOKS

import minibook

pytestmark = pytest.mark.browser  # these need no browser, but they need the site


@cache
def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in read(path).find_all(id=True)}


def follow(path, address):
    """The file and the anchor that `address` leads to, from the page at `path`."""
    parts = urlsplit(address)
    file = (path.parent / unquote(parts.path)).resolve() if parts.path else path
    return file, unquote(parts.fragment)


def test_no_link_or_anchor_is_broken(built, site_folder):
    broken = []
    for path in [site_folder / name for name in [*NOTEBOOKS, "search.html"]]:
        elements = read(path).find_all(["a", "link", "script", "img"])
        for address in {each.get("href") or each.get("src") for each in elements} - {None}:
            if not urlsplit(address).scheme:
                file, anchor = follow(path, address)
                is_there = file.is_relative_to(built) and file.is_file()
                if not is_there or (anchor and anchor not in anchors(file)):
                    broken.append(f"{path.name}: {address}")
    assert broken == []


def test_each_public_name_leads_to_the_cell_that_defines_it(site_folder, language):
    path = site_folder / "nbs/reference/api.html"
    rows = {row.code.text: row for row in read(path).select(".api-index tbody tr")}
    assert sorted(rows) == sorted(minibook.__all__)
    for name, row in rows.items():
        file, anchor = follow(path, row.a["href"])
        assert file.is_relative_to(site_folder / "nbs")
        target = read(file).find(id=anchor)
        cell = target if "cell" in target.get("class", []) else target.parent
        assert re.search(rf"^(def|class) {name}\b", cell.pre.text, re.MULTILINE), name
        defined = getattr(minibook, name)
        assert cell.select_one(".export-label").text == f"{defined.__module__.replace('.', '/')}.py"
        summary = set(re.findall(r"\w+", row.select("td")[1].text))
        is_english = summary <= set(re.findall(r"\w+", defined.__doc__))
        is_fields = not row.select("td")[1].p.find(string=re.compile(r"\w"), recursive=False)
        assert summary and (is_english == (language == "en") or is_fields), name


def test_each_page_names_its_editions(built, site_folder, language):
    for name in [*NOTEBOOKS, "search.html"]:
        path = site_folder / name
        links = read(path).select("link[rel=alternate]")
        editions = {link["hreflang"]: follow(path, link["href"])[0] for link in links}
        assert editions == {"en": built / name, "ko": built / "ko" / name}
        assert read(path).html["lang"] == language


def test_both_editions_have_the_same_sections(built):
    for name in NOTEBOOKS:
        english, korean = (
            [section["id"] for section in read(folder / name).select(".bd-article section")]
            for folder in (built, built / "ko")
        )
        assert english == korean, name


def test_big_files_are_stored_once(built):
    assert (built / "_static/vendor/mathjax").exists()
    assert [path for path in (built / "ko/_static").rglob("*") if path.stat().st_size > 1e6] == []

"""The built site, in Chromium, with no kernel and no other host. Run `make book` first."""

import base64
import json
import re

import pytest
import torch
from explorers import CHECKS, exercise

from scripts import run_notebooks as notebooks

pytestmark = pytest.mark.browser

SITE = notebooks.ROOT / "_build" / "html"
DIRECTIVE = re.compile(r"^#\s*\|\s*\w+.*", re.MULTILINE)


def stored_views(notebook):
    """The array, if any, and the labels of each explorer that the notebook displays, in order."""
    models = notebooks.widget_models(notebook)
    outputs = [output for cell in notebooks.code_cells(notebook) for output in cell.outputs]
    views = []
    for output in outputs:
        for part in notebooks.parts_of(notebooks.widget_id(output), models):
            buffers = models[part].get("buffers", [])
            data = {each["path"][0]: base64.b64decode(each["data"]) for each in buffers}
            if "labels" in data:
                raw = bytearray(data.get("array", b""))
                array = torch.frombuffer(raw, dtype=torch.float32) if raw else None
                views.append((array, json.loads(data["labels"])))
    return views


def page_of(path):
    return path.relative_to(notebooks.ROOT).with_suffix(".html").as_posix()


NOTEBOOKS = {page_of(path): notebooks.read(path) for path in notebooks.find_notebooks()}
WITH_WIDGETS = [name for name, notebook in NOTEBOOKS.items() if stored_views(notebook)]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_page_is_clean_and_fits_a_phone(site, page, problems, name):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(f"{site}/{name}", wait_until="networkidle")
    for number, _ in enumerate(stored_views(NOTEBOOKS[name])):
        page.locator(".mb-view").nth(number).wait_for()
    page.evaluate("Promise.all([window.MathJax?.startup?.promise, document.fonts.ready])")
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror").all_text_contents() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    # An image with no alt text gets its own file name from Sphinx.
    alts = page.locator("img").evaluate_all("images => images.map(image => image.alt)")
    assert [alt for alt in alts if not alt.strip() or re.search(r"\.(png|svg)$", alt)] == []

    cells = notebooks.code_cells(NOTEBOOKS[name])
    sources = [cell.source for cell in cells if not notebooks.HIDDEN.search(cell.source)]
    code = [DIRECTIVE.sub("", source).split() for source in sources]
    shown = [text.split() for text in page.locator(".cell_input pre").all_text_contents()]
    assert shown == [words for words in code if words]
    assert problems == []


def test_the_book_has_every_kind_of_widget():
    views = [view for name in WITH_WIDGETS for view in stored_views(NOTEBOOKS[name])]
    assert set(CHECKS) <= {name for _, labels in views for name in labels}


@pytest.mark.parametrize("name", WITH_WIDGETS)
def test_sliders_draw_what_python_computes(site, page, problems, name):
    views = stored_views(NOTEBOOKS[name])
    page.goto(f"{site}/{name}")
    for number, (array, labels) in enumerate(views):
        exercise(page.locator(".mb-explorer").nth(number), array, labels)
    assert page.locator(".mb-explorer").count() == len(views)
    assert problems == []


def test_the_root_leads_to_the_front_page(site, page):
    page.goto(f"{site}/")
    page.wait_for_url(f"{site}/nbs/index.html")


def test_the_menu_opens_on_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(f"{site}/nbs/index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-links").get_by_role("link", name="Widgets").click()
    page.wait_for_url(f"{site}/nbs/toolbox/widgets.html")


def test_search_finds_chapters_but_no_hidden_code(site, page, problems):
    page.goto(f"{site}/search.html?q=temperature", wait_until="networkidle")
    page.locator("#search-results li a").first.wait_for()
    assert problems == []
    index = (SITE / "searchindex.js").read_text(encoding="utf-8")
    assert '"default_exp"' not in index
    assert '"test_fail"' not in index  # only hidden cells call it

"""The site's search, in both editions."""

import json
import re
import unicodedata
from urllib.parse import quote

import pytest
from pages import CHAPTERS, SAMPLING, TOKENIZER

pytestmark = pytest.mark.browser


def search(page, site, query):
    """The pages that a query finds, best first."""
    page.goto(f"{site}/search.html?q={quote(query)}")
    page.locator(".search-summary:not(:empty)").wait_for()
    found = page.locator("#search-results li > a")
    return found.evaluate_all("links => links.map(link => link.getAttribute('href'))")


@pytest.fixture
def korean(site_root):
    return f"{site_root}/ko"


def test_an_english_word_is_found_in_any_form(site, page, problems):
    found = search(page, site, "temperatures")
    assert SAMPLING in found
    assert found[0].partition("#")[0] in CHAPTERS
    assert search(page, site, "temperatures zzzzq") == []
    assert search(page, site, "?!") == []
    assert problems == []


def test_a_public_name_leads_to_its_cell(site, page):
    assert search(page, site, "CharTokenizer")[0] == f"{TOKENIZER}#api-CharTokenizer"


def test_korean_is_found_in_either_edition(site, page):
    assert TOKENIZER in search(page, site, "언어를")
    assert "nbs/reference/glossary.html" in search(page, site, "토크나이저는")


@pytest.mark.parametrize(
    "query",
    ["토크나이저", "토크나이저란", "모델", "모델 토크나이저", unicodedata.normalize("NFD", "모델")],
)
def test_a_korean_word_is_found_whatever_its_particle(korean, page, query):
    assert TOKENIZER in search(page, korean, query)


def test_a_word_of_two_syllables_is_not_optional(korean, page):
    assert search(page, korean, "학습")
    assert search(page, korean, "토크나이저 뷁쀍") == []


def test_a_korean_word_is_marked_in_the_excerpt_and_on_the_page(korean, page, problems):
    search(page, korean, "토크나이저")
    result = page.locator(f"#search-results li:has(> a[href='{TOKENIZER}'])")
    assert result.locator(".context .highlighted").first.text_content() == "토크나이저"
    result.locator("a").click()
    page.wait_for_url(f"{korean}/{TOKENIZER}")
    marked = page.locator(".bd-article p .highlighted")
    marked.first.wait_for()
    after = marked.evaluate_all("marks => marks.map(mark => mark.nextSibling.textContent)")
    assert any(re.match("[는가를의]", text) for text in after)
    assert problems == []


def test_the_index_holds_nothing_hidden(site_folder):
    script = (site_folder / "searchindex.js").read_text(encoding="utf-8")
    terms = json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))["terms"]
    assert "keep_top_k" in terms
    # A directive, a call in hidden cells, and the state of a widget.
    assert {"default_exp", "test_fail", "version_major", "layoutmodel"}.isdisjoint(terms)

"""The site's search, in both editions."""

import re
import unicodedata
from collections import defaultdict
from urllib.parse import quote, urljoin

import pytest
from bs4 import BeautifulSoup
from pages import CHAPTERS, SAMPLING, TOKENIZER

from book.glossary import terms

pytestmark = pytest.mark.browser

GLOSSARY = "nbs/reference/glossary.html"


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
    assert found[0] == f"{SAMPLING}#temperature"
    assert search(page, site, "shuffling windows")[0].partition("#")[0] in CHAPTERS
    assert search(page, site, "temperatures zzzzq") == []
    assert search(page, site, "?!") == []
    assert problems == []


def test_a_public_name_leads_to_its_cell(site, page):
    assert search(page, site, "CharTokenizer")[0] == f"{TOKENIZER}#api-CharTokenizer"


def test_korean_is_found_in_either_edition(site, page):
    assert any(TOKENIZER in link for link in search(page, site, "언어를"))
    assert search(page, site, "토크나이저는")[0] == TOKENIZER


@pytest.mark.parametrize(
    "query",
    ["토크나이저", "토크나이저란", "모델 토크나이저", unicodedata.normalize("NFD", "토크나이저")],
)
def test_a_korean_word_is_found_whatever_its_particle(korean, page, query):
    assert any(TOKENIZER in link for link in search(page, korean, query)[:3])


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
    index = (site_folder / "searchindex.js").read_text(encoding="utf-8")
    assert "keep_top_k" in index
    # A directive, the state of a widget, and the inside of a figure.
    assert re.findall("default_exp|version_major|LayoutModel|clip-path", index) == []


def spellings(name):
    """A name as people type it."""
    yield from {name, name.lower(), re.sub("[- ]", "", name), name.replace("-", " ")}
    yield name.replace("isation", "ization")
    if re.search("[가-힣]{2}$", name):
        yield from (name + particle for particle in "도의")


def test_every_glossary_term_finds_its_section_first(site, site_folder, page):
    glossary = BeautifulSoup((site_folder / GLOSSARY).read_bytes(), "html.parser")
    links = [urljoin(GLOSSARY, a["href"]) for a in glossary.select(".bd-article li a:last-of-type")]
    wanted = defaultdict(set)  # a few names belong to two terms
    for term, link in zip(terms(), links, strict=True):
        assert ("#" in link) == bool(term.slug)
        for query in {each for name in term.names for each in spellings(name)}:
            wanted[query].add(link)
    page.goto(f"{site}/search.html")
    found = page.evaluate("all => all.map(q => search(q).results.map(r => r.link))", list(wanted))
    assert len(wanted) > 800
    missed = [q for q, results in zip(wanted, found) if set(results[: len(wanted[q])]) != wanted[q]]
    assert missed == []


@pytest.mark.parametrize(
    "query, chapter",
    {
        "언어모델": "03", "경사하강법": "00", "빔서치": "13", "셀프어텐션": "08", "미세 조정": "19",
        "어텐션도": "08", "토큰화": "01", "overfitting": "06", "layer normalization": "09",
        "loss": "03", "transformer": "09", "Kneser Ney": "11",
    }.items(),
)  # fmt: skip
def test_a_query_finds_the_chapter_that_teaches_it(site, page, query, chapter):
    assert f"/{chapter}_" in search(page, site, query)[0]


def test_a_query_stays_text(site, page, problems):
    search(page, site, "<img src=x onerror=alert(1)> (.*[ loss")
    assert page.locator("#search-results img").count() == 0 and problems == []

"""Every page of both editions, on a phone, with no kernel and no other host."""

import re

import pytest
from pages import NOTEBOOKS, PHONE, edition, stored_views

from scripts import run_notebooks as notebooks

pytestmark = pytest.mark.browser

DIRECTIVE = re.compile(r"^#\s*\|\s*\w+.*|# fmt: skip", re.MULTILINE)
READ_PAGE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(node => node.textContent);
  const prose = document.querySelector(".bd-article").cloneNode(true);
  prose.querySelectorAll(".cell, code, pre, .math, script").forEach(node => node.remove());
  return {
    bad_maths: texts(".math:not(:has(mjx-container)), mjx-merror"),
    width: document.documentElement.scrollWidth,
    alts: all(".figure-svg, img").map(image => image.alt ?? image.ariaLabel),
    cut_off: all(".figure-svg text").filter(label => {
      const [own, room] = [label, label.closest("svg")].map(node => node.getBoundingClientRect());
      return own.left < room.left - 2 || own.right > room.right + 2;
    }).map(label => label.textContent),
    smallest: Math.min(...all(".figure-svg").map(figure => figure.getBoundingClientRect().height)),
    code: texts(".cell_input pre"),
    prose: prose.textContent,
  };
}"""


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_page_is_clean_and_fits_a_phone(site, language, page, problems, name):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/{name}")
    cells = notebooks.code_cells(edition(name, language))
    widgets = [output for cell in cells for output in cell.outputs if notebooks.widget_id(output)]
    for selector, drawn in [
        (".widget-subarea > *", widgets),
        (".mb-view", stored_views(NOTEBOOKS[name])),
    ]:
        if drawn:
            page.locator(selector).nth(len(drawn) - 1).wait_for()
    seen = page.evaluate(READ_PAGE)

    assert seen["bad_maths"] == []
    assert seen["width"] <= PHONE["width"]
    # An image with no alt text gets its own file name from Sphinx.
    assert [alt for alt in seen["alts"] if re.search(r"^\s*$|\.(png|svg)$", alt)] == []
    assert seen["cut_off"] == [] and seen["smallest"] > 48
    # Markup that did not render: bold before a Korean particle, a fence, a fold.
    assert re.findall(r".{0,20}(?:\*\*|```|:::|</?details).{0,20}", seen["prose"]) == []

    sources = [cell.source for cell in cells if not notebooks.HIDDEN.search(cell.source)]
    code = [DIRECTIVE.sub("", source).split() for source in sources]
    assert [text.split() for text in seen["code"]] == [words for words in code if words]
    assert problems == []

"""Everything that a reader can move or unfold on the site, with no kernel."""

import pytest
from explorers import CHECKS, exercise
from pages import CHAPTERS, NOTEBOOKS, SAMPLING, stored_views

VIEWS = {name: views for name, notebook in NOTEBOOKS.items() if (views := stored_views(notebook))}


def test_every_chapter_has_something_to_move():
    assert CHAPTERS
    assert [name for name in CHAPTERS if name not in VIEWS] == []


def test_the_book_has_every_kind_of_widget():
    assert set(CHECKS) <= {key for views in VIEWS.values() for _, labels in views for key in labels}


@pytest.mark.browser
@pytest.mark.parametrize("name", VIEWS)
def test_sliders_draw_what_python_computes(site, page, problems, name):
    page.goto(f"{site}/{name}")
    for number, (array, labels) in enumerate(VIEWS[name]):
        exercise(page.locator(".mb-explorer").nth(number), array, labels)
    assert page.locator(".mb-explorer").count() == len(VIEWS[name])
    assert problems == []


@pytest.mark.browser
def test_hints_and_solutions_fold_out_by_keyboard(site, page):
    page.goto(f"{site}/{SAMPLING}")
    card = page.locator("section:has(> h3):has(> .tag_exercise)").first
    for fold, inside in [(".exercise-hint", "p"), (".exercise-solution", "pre")]:
        content = card.locator(f"{fold} {inside}").first
        assert content.text_content() and not content.is_visible()
        card.locator(f"{fold} summary").press("Enter")
        assert content.is_visible()

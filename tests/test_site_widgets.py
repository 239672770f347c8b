"""Everything that a reader can move or unfold on the site, with no kernel."""

import unicodedata

import pytest
from explorers import CHECKS, exercise
from pages import CHAPTERS, NOTEBOOKS, SAMPLING, edition, stored_views

VIEWS = {name: views for name, notebook in NOTEBOOKS.items() if (views := stored_views(notebook))}


def test_every_chapter_has_something_to_move():
    assert CHAPTERS
    assert [name for name in CHAPTERS if name not in VIEWS] == []


def test_the_book_has_every_kind_of_widget():
    assert set(CHECKS) <= {key for views in VIEWS.values() for _, labels in views for key in labels}


@pytest.mark.browser
@pytest.mark.parametrize("name", VIEWS)
def test_sliders_draw_what_python_computes(site, language, page, problems, name, monkeypatch):
    monkeypatch.setenv("MINIBOOK_LANGUAGE", language)
    page.goto(f"{site}/{name}")
    for number, (array, labels) in enumerate(stored_views(edition(name, language))):
        exercise(page.locator(".mb-explorer").nth(number), array, labels)
    assert page.locator(".mb-explorer").count() == len(VIEWS[name])
    assert problems == []


@pytest.mark.browser
def test_a_value_can_be_typed_and_a_character_typed_or_tapped(site_root, page):
    page.goto(f"{site_root}/{SAMPLING}")
    box = page.locator(".mb-explorer").first

    def enter(name, text):
        typed = box.get_by_label(f"{name}: type a value")
        typed.dblclick()
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
        return typed.input_value()

    assert enter("top-k", "2") == "2"
    assert box.locator(".mb-bar:not(.mb-zero)").count() == 2
    assert enter("top-k", "banana") == "2" and "banana" in box.get_by_role("status").inner_text()
    assert enter("top-k", "9999") == "182" and enter("temperature", ".52") == "0.50"
    for typed, shown in [("다", "다"), (" ", "␣"), (unicodedata.normalize("NFD", "언"), "언")]:
        assert enter("context", typed) == shown == box.locator(".mb-context").inner_text()
    assert enter("context", "뷁") == "언"
    box.get_by_role("button", name="글").click()
    assert box.locator(".mb-context").inner_text() == "글"


@pytest.mark.browser
def test_hints_and_solutions_fold_out_by_keyboard(site, page):
    page.goto(f"{site}/{SAMPLING}")
    card = page.locator("section:has(> h3):has(> .tag_exercise)").first
    for fold, inside in [(".exercise-hint", "p"), (".exercise-solution", "pre")]:
        content = card.locator(f"{fold} {inside}").first
        assert content.text_content() and not content.is_visible()
        card.locator(f"{fold} summary").press("Enter")
        assert content.is_visible()

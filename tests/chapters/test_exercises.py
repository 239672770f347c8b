"""Every chapter has exercises of one form. test_reader.py runs their solutions."""

import pytest
from slips import SLIPS
from solutions import read_exercises

from minibook.show.exercises import all_tests
from scripts import run_notebooks as notebooks

CHAPTERS = notebooks.find_chapters()

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@each_chapter
def test_three_exercises_have_a_hint_and_a_solution_that_fold_out(path):
    cells = notebooks.read(path).cells
    tasks = [n for n, cell in enumerate(cells) if notebooks.is_exercise(cell)]
    tasks = [n for n in tasks if "NotImplementedError" in cells[n].source]
    assert len(tasks) == len(read_exercises(notebooks.read(path))) >= 3
    for number in tasks:
        for cell, kind in zip(cells[number + 1 :], ["hint", "solution"]):
            assert cell.metadata.tags == [kind]
            assert cell.source.startswith(f"<details><summary>{kind.title()}</summary>\n\n")
            assert cell.source.endswith("\n\n</details>")


@each_chapter
def test_nothing_is_hidden_and_each_exercise_has_its_stub_on_record(path):
    for cell in notebooks.code_cells(notebooks.read(path)):
        assert not notebooks.HIDDEN.search(cell.source), "it belongs in tests/chapters"
        stub = cell.source if notebooks.is_exercise(cell) else None
        assert cell.metadata.get("stub") == stub, "undo your answer, or run make notebooks"


@each_chapter
def test_no_stored_output_comes_after_an_exercise(path):
    """That is why a change to an exercise leaves the outputs fresh."""
    cells = notebooks.code_cells(notebooks.read(path))
    first = [notebooks.is_exercise(cell) for cell in cells].index(True)
    assert [cell.source for cell in cells[first:] if cell.outputs] == []


def test_each_exercise_has_one_test_and_a_slip():
    names = sorted(
        exercise.name for path in CHAPTERS for exercise in read_exercises(notebooks.read(path))
    )
    assert names == sorted(all_tests()) == sorted(name for name in SLIPS if SLIPS[name])

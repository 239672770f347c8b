"""Every chapter has exercises of one form. Its own hidden cell runs their solutions."""

import ast
import re

import pytest

from minibook.show.exercises import all_tests, check
from minibook.show.solutions import read_solutions
from scripts import run_notebooks as notebooks

CHAPTERS = [path for path in notebooks.find_notebooks() if re.match(r"\d", path.stem)]

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@each_chapter
def test_three_exercises_have_a_hint_and_a_solution_that_fold_out(path):
    cells = notebooks.read(path).cells
    tasks = [n for n, cell in enumerate(cells) if notebooks.is_exercise(cell)]
    tasks = [n for n in tasks if "NotImplementedError" in cells[n].source]
    assert len(tasks) == len(read_solutions(path)) >= 3
    for number in tasks:
        for cell, kind in zip(cells[number + 1 :], ["hint", "solution"]):
            assert cell.metadata.tags == [kind]
            assert cell.source.startswith(f"<details><summary>{kind.title()}</summary>\n\n")
            assert cell.source.endswith("\n\n</details>")


@each_chapter
def test_the_chapter_runs_its_solutions(path):
    cells = notebooks.code_cells(notebooks.read(path))
    [cell] = [cell for cell in cells if "verify_solutions(" in cell.source]
    assert f'"{path.name}"' in cell.source
    assert re.findall(r"^#\| (\w+)", cell.source, re.MULTILINE) == ["hide"]  # so no flag skips it


@each_chapter
def test_no_stored_output_comes_after_an_exercise(path):
    """That is why a change to an exercise leaves the outputs fresh."""
    cells = notebooks.code_cells(notebooks.read(path))
    first = [notebooks.is_exercise(cell) for cell in cells].index(True)
    assert [cell.source for cell in cells[first:] if cell.outputs] == []


@each_chapter
def test_an_unsolved_exercise_waits_and_raises_nothing(path):
    for name, (_, task) in read_solutions(path).items():
        [stub] = [each for each in ast.parse(task).body if getattr(each, "name", "") == name]
        names = {}
        exec(f"from __future__ import annotations\nimport torch\n{ast.unparse(stub)}", names)
        verdict = check(names[name])
        assert not verdict and "waiting for your code" in verdict.text


def test_exercises_and_their_tests_match_one_to_one():
    assert sorted(name for path in CHAPTERS for name in read_solutions(path)) == sorted(all_tests())

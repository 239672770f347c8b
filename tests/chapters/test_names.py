"""A name that one cell takes from another has one meaning, so that any cell can be run again."""

import dis
from collections import Counter
from inspect import iscode

import pytest

from scripts import run_notebooks as notebooks


def names_in(source):
    """The names that a cell assigns, and those that it needs to find as another cell left them."""
    assigned, needed = set(), set()

    def visit(code, is_top, runs_later):
        previous = None
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                if runs_later or step.argval not in assigned:
                    needed.add(step.argval)
            elif step.opname == "STORE_NAME" and is_top and not previous.startswith("IMPORT"):
                assigned.add(step.argval)
            elif iscode(step.argval):  # lambdas and comprehensions have names such as <lambda>
                visit(step.argval, False, runs_later or not step.argval.co_name.startswith("<"))
            previous = step.opname

    visit(compile(source, "cell", "exec"), is_top=True, runs_later=False)
    return assigned, needed


def ambiguous(sources):
    assigned, needed = zip(*map(names_in, sources))
    times = Counter(name for names in assigned for name in names)
    return sorted(name for name in set().union(*needed) if times[name] > 1)


@pytest.mark.parametrize(
    "cells, found",
    [
        (["model = 1", "print(model)", "model = 2"], ["model"]),
        (["x = 1", "x = x + 1"], ["x"]),
        (["x = 1\ndef f(): return x", "for x in []: pass"], ["x"]),
        (["x = 1\nprint([x for _ in 'ab'])", "x = 2\nprint(x)"], []),
        (["import re", "import re", "re.compile('')"], []),
    ],
)
def test_a_second_meaning_is_seen(cells, found):
    assert ambiguous(cells) == found


@pytest.mark.parametrize("path", notebooks.find_chapters(), ids=lambda path: path.stem)
def test_a_shared_name_is_assigned_in_one_cell(path):
    cells = notebooks.code_cells(notebooks.read(path))
    assert ambiguous([cell.source for cell in cells]) == []

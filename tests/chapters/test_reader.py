"""A reader's first hour with each chapter: Run All, do the exercises, and run cells again.

The kernel has `.[lab]` alone, one thread and no network. With --all-cells it is this environment
instead, and nothing may be skipped; with the book's own seeds, slow cells are then run again too.
"""

import inspect
import os
import re
import socket
import sys
from pathlib import Path

import claims
import nbformat
import pytest
from kernel import kernel
from slips import SLIPS
from solutions import read_exercises

from book.catalogs import translate
from book.outputs import SVG
from scripts import run_notebooks as notebooks

READER = notebooks.ROOT / ".venv/reader" / ("Scripts" if sys.platform == "win32" else "bin")
QUICK = 1.5  # seconds
FLAGGED = re.compile(r"^#\| (real_data|peers)$", re.MULTILINE)

# Every seed in the book reaches PyTorch by one of these two ways.
SHIFT_SEEDS = """
def _shift_seeds(by):
    import torch

    class Generator(torch.Generator):
        def manual_seed(self, seed):
            return super().manual_seed(seed + by)

    class Default:
        def __getattr__(self, name):
            return getattr(default, name)

        def manual_seed(self, seed):
            return default.manual_seed(seed + by)

    default, torch.Generator = torch.default_generator, Generator
    torch.default_generator = torch.random.default_generator = Default()
"""


@pytest.fixture
def no_network(tmp_path):
    """Settings under which every download fails, and none was made before."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and it never listens
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        proxies = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": ""}
        caches = dict.fromkeys(["XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"], str(tmp_path))
        yield proxies | {k.upper(): v for k, v in proxies.items()} | caches | {"MINIBOOK_DATA": ""}


@pytest.fixture
def run(request, no_network, tmp_path):
    """Runs a cell, in a kernel that is new for each chapter."""
    options = request.config.option
    settings = {"OMP_NUM_THREADS": str(options.threads), "IPYTHONDIR": str(tmp_path / "ipython")}
    settings |= {"MINIBOOK_LANGUAGE": "en", "IN_TEST": "1" if options.all_cells else ""}
    python = Path(sys.executable) if options.all_cells else READER / Path(sys.executable).name
    assert python.exists(), "make test builds the reader's environment"
    environment = os.environ | settings | ({} if options.all_cells else no_network)
    with kernel(python, tmp_path, environment) as run:
        if options.seed:
            run(f"{SHIFT_SEEDS}\n_shift_seeds({options.seed * 7919})")
        yield run


def run_all(run, cells):
    """Nothing warns, an unsolved exercise gets no tick, and only a flagged cell may be skipped."""
    outputs = {}
    for cell in cells:
        shown = outputs[cell.id] = run(cell.source)
        print(shown.stdout, *(value["text/plain"] + "\n" for value in shown.values), sep="", end="")
        assert "✓" not in shown.stdout and "✗" not in shown.stdout, cell.source
        assert not re.search("Warning|Traceback|Retry", shown.stderr), shown.stderr
        if "Skipped" in shown.stdout:
            assert FLAGGED.search(cell.source), cell.source
            assert shown.stdout.count("\n") == 1 and not shown.stderr and not shown.values, shown
    return outputs


def do_exercise(run, exercise):
    """Each slip gets its feedback, and then the solution gets a tick. Returns the solved cell."""
    for right, wrong, words in SLIPS[exercise.name]:
        assert right in exercise.solution, f"the solution of {exercise.name} has no {right!r}"
        feedback = run(exercise.answered(exercise.solution.replace(right, wrong))).stdout
        assert feedback.startswith(f"✗ {exercise.name}") and words in feedback, (wrong, feedback)
    shown = run(solved := exercise.answered(exercise.solution))
    print(shown.stdout, end="")
    assert shown.stdout.startswith(f"✓ {exercise.name}"), shown.stdout
    assert not re.search("[✗○]", shown.stdout), shown.stdout
    return solved, shown


def check_claims(run, path):
    """Call the chapter's function in `claims`, with the notebook's values for its parameters."""
    if claim := getattr(claims, f"chapter_{path.stem[:2]}", None):
        arguments = ", ".join(inspect.signature(claim).parameters)
        run(f"{inspect.getsource(claim)}\n{claim.__name__}({arguments})")


# The slowest first, so that the cores finish together.
SLOW = ["09", "19", "16", "17"]
PAGES = [*notebooks.find_chapters(), notebooks.ROOT / "nbs/reference/map.ipynb"]
PAGES.sort(key=lambda path: path.stem[:2] not in SLOW)


@pytest.mark.reader
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_first_hour(path, run, request):
    cells = notebooks.code_cells(notebooks.read(path))
    sources, first = {cell.id: cell.source for cell in cells}, run_all(run, cells)
    check_claims(run, path)
    for exercise in read_exercises(notebooks.read(path)):
        assert f"○ {exercise.name} is waiting" in first[exercise.id].stdout
        sources[exercise.id], first[exercise.id] = do_exercise(run, exercise)

    slow_too = request.config.option.all_cells and not request.config.option.seed
    for cell in reversed(cells):  # so that no cell finds things freshly laid out by those above it
        if first[cell.id].seconds < QUICK or slow_too:
            again = run(sources[cell.id])
            if "timed" not in cell.metadata.get("tags", []):
                assert again == first[cell.id], f"run again, this differs:\n{cell.source}"


def words_in(outputs):
    """The labels of the figures and tables among these outputs, and none of their numbers."""
    drawn = " ".join("".join(each.get(kind, "")) for each in outputs for kind in (SVG, "text/html"))
    return set(re.findall("[가-힣]{2,}|[A-Za-z]{3,}", " ".join(re.findall(">([^<{]*)</t", drawn))))


@pytest.mark.korean
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_korean_notebook_runs_and_shows_what_the_site_does(path, run):
    run('import os; os.environ["MINIBOOK_LANGUAGE"] = "ko"')
    notebook = nbformat.from_dict(translate(notebooks.read(path), path, "ko"))
    for cell in notebooks.code_cells(notebook):
        shown, stored = run(cell.source), [each.get("data", {}) for each in cell.outputs]
        if shown.values:  # or it has no figure, or was skipped
            assert words_in(shown.values) == words_in(stored), cell.source
    for exercise in read_exercises(notebook):
        assert run(exercise.answered(exercise.solution)).stdout.startswith("✓")

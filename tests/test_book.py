"""The book agrees with itself: notebooks, exported modules, stored outputs and reading order."""

import ast
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from scripts import run_notebooks as notebooks

ROOT = notebooks.ROOT
NOTEBOOKS = notebooks.find_notebooks()
CHAPTERS = {
    match[2]: int(match[1])
    for path in NOTEBOOKS
    if (match := re.fullmatch(r"(\d+)_(\w+)", path.stem))
}
HAND_WRITTEN = {"__init__.py", "__main__.py", "_modidx.py"}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def exported_modules(root):
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted((root / "minibook").rglob("*.py"))
        if path.name not in HAND_WRITTEN and path.parent.name != "checks"
    }


def test_modules_are_what_the_notebooks_export(tmp_path):
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    shutil.copy(ROOT / "settings.ini", tmp_path)
    export = "from nbdev.doclinks import nbdev_export; nbdev_export.__wrapped__()"
    subprocess.run([sys.executable, "-X", "utf8", "-c", export], cwd=tmp_path, check=True)
    fresh, committed = exported_modules(tmp_path), exported_modules(ROOT)
    assert fresh, "nothing was exported"
    assert sorted(committed.keys() - fresh.keys()) == [], "no notebook exports these: delete them"
    assert [name for name in fresh if fresh[name] != committed.get(name)] == [], "run nbdev_export"


@each_notebook
def test_outputs_are_fresh(path):
    fresh = notebooks.is_fresh(notebooks.read(path))
    assert fresh, "run: make notebooks"


def test_outputs_are_stale_once_what_they_show_has_changed(tmp_path, monkeypatch):
    [chapter] = ROOT.glob("nbs/*/11_speedrun.ipynb")
    monkeypatch.setattr(notebooks, "DATA", shutil.copytree(notebooks.DATA, tmp_path / "files"))
    assert notebooks.is_fresh(notebooks.read(chapter))
    race = tmp_path / "files/measured/race.json"
    race.write_bytes(race.read_bytes().replace(b'"val_loss": 1', b'"val_loss": 2'))
    assert not notebooks.is_fresh(notebooks.read(chapter))


@each_notebook
def test_stored_widgets_carry_the_current_script_and_style(path):
    assert not notebooks.refresh_views(notebooks.read(path)), "run: make widgets"


def test_an_old_script_is_refreshed_without_executing():
    [chapter] = ROOT.glob("nbs/*/04_sampling.ipynb")
    notebook = notebooks.read(chapter)
    for model in notebooks.widget_models(notebook).values():
        if "_css" in model["state"]:
            model["state"]["_css"] += "old"
    assert notebooks.refresh_views(notebook)
    assert notebooks.serialise(notebook) == chapter.read_text("utf-8")


def imported_names(source, package):
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{base}.{alias.name}" for alias in node.names]
    return [name.split(".") for name in names if name.split(".")[0] == "minibook"]


def imported_parts(source, package):
    """What `source` imports from minibook: "gpt", "show", ... or "" for the package itself."""
    return {[*name, ""][1] for name in imported_names(source, package)}


def importable_from(part):
    """A chapter may use earlier chapters. `files`, `show` and `support` none, and `app` all."""
    toolbox = {"files", "show", "support"}
    if part in toolbox:
        return toolbox
    if part == "app":  # a command takes public names from the package, which imports them late
        return {*toolbox, *CHAPTERS, "app", ""}
    assert part in CHAPTERS, f"minibook/{part} should come from a chapter named NN_{part}.ipynb"
    return toolbox | {name for name, number in CHAPTERS.items() if number < CHAPTERS[part]}


CHECKS = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("minibook/show/checks/[a-z]*.py")]


@pytest.mark.parametrize("name", [*exported_modules(ROOT), *sorted(CHECKS)])
def test_imports_follow_the_reading_order(name):
    parts = Path(name).with_suffix("").parts
    imported = imported_parts((ROOT / name).read_text(encoding="utf-8"), ".".join(parts[:-1]))
    assert imported - importable_from(parts[1]) == set()


LAYERS = dict(models=0, train=1, exchange=1, tasks=2, optional=3, playground=3, commands=3)


def test_imports_inside_the_app_run_one_way():
    graph = {}
    for path, source in exported_modules(ROOT).items():
        parts = Path(path).with_suffix("").parts
        if parts[1] == "app":
            names = imported_names(source, ".".join(parts[:-1]))
            assert parts[2] == "commands" or ["minibook"] not in names, path
            graph[parts[2:]] = {tuple(name[2:4]) for name in names if name[1:2] == ["app"]}
            for layer, *_ in graph[parts[2:]]:
                assert layer == parts[2] or LAYERS[layer] < LAYERS[parts[2]], path
    assert {module[0] for module in graph} == LAYERS.keys()
    TopologicalSorter(graph).prepare()  # raises if there is a cycle


@pytest.mark.parametrize(
    "source, part",
    [
        ("from ..gpt import MiniGPT", "gpt"),
        ("from .. import gpt", "gpt"),
        ("from .labels import visible", "show"),
        ("def late():\n    import minibook.app.tasks", "app"),
        ("from minibook import MiniGPT", "MiniGPT"),
        ("import torch, minibook", ""),
    ],
)
def test_every_way_to_import_is_seen(source, part):
    assert imported_parts(source, "minibook.show") == {part}


def stored_outputs(path):
    cells = notebooks.code_cells(notebooks.read(path))
    return [(cell, output) for cell in cells for output in cell.outputs]


@each_notebook
def test_figures_have_alt_text(path):
    for cell, output in stored_outputs(path):
        if any(kind.startswith("image/") for kind in output.get("data", {})):
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            assert alt.strip(), f"set mystnb.image.alt in the metadata of:\n{cell.source}"


WARNING = re.compile(r"\w*Warning: |Traceback \(most recent call last\)")
ABSOLUTE_PATH = re.compile(
    r"(?<![\w./~])(/(home|Users|root|tmp|var|private|usr|opt|mnt)/|[A-Z]:\\+\w{2,}\\)"
    rf"|{re.escape(str(ROOT))}[/\\]"
)


@each_notebook
def test_outputs_hold_no_error_warning_or_local_path(path):
    for cell, output in stored_outputs(path):
        assert output.output_type != "error", cell.source
        texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
        for text in [output.get("text", ""), *texts]:
            assert not WARNING.search(text), cell.source
            assert not ABSOLUTE_PATH.search(text), cell.source

"""The book agrees with itself: notebooks, exported modules, stored outputs and reading order."""

import ast
import re
import shutil
import subprocess
import sys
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
        if path.name not in HAND_WRITTEN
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
    assert fresh, f"run: python scripts/run_notebooks.py {path.relative_to(ROOT)}"


def current_views():
    """Each script in `show` with its style: widgets.css, and then its own if it has one."""
    texts = {path.name: path.read_text("utf-8") for path in ROOT.glob("minibook/show/*.*s")}
    shared = texts.pop("widgets.css")
    texts["frames.js"] += texts.pop("frames_boxes.js") + texts.pop("frames_charts.js")
    return [
        (script, shared + texts.get(name.removesuffix(".js") + ".css", ""))
        for name, script in texts.items()
        if name.endswith(".js")
    ]


@each_notebook
def test_stored_widgets_carry_the_current_script_and_style(path):
    for model in notebooks.widget_models(notebooks.read(path)).values():
        if "_esm" in model["state"]:
            fresh = (model["state"]["_esm"], model["state"]["_css"]) in current_views()
            assert fresh, f"run: python scripts/run_notebooks.py {path.relative_to(ROOT)}"


def imported_parts(source, package):
    """What `source` imports from minibook: "gpt", "show", ... or "" for the package itself."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{base}.{alias.name}" for alias in node.names]
    return {[*name.split("."), ""][1] for name in names if name.split(".")[0] == "minibook"}


def importable_from(part):
    """A chapter may use earlier chapters. `files` and `show` use none. Only `app` uses all."""
    toolbox = {"files", "show"}
    if part in toolbox:
        return toolbox
    if part == "app":
        return {*toolbox, *CHAPTERS, "app"}
    assert part in CHAPTERS, f"minibook/{part} should come from a chapter named NN_{part}.ipynb"
    return toolbox | {name for name, number in CHAPTERS.items() if number < CHAPTERS[part]}


@pytest.mark.parametrize("name", exported_modules(ROOT))
def test_imports_follow_the_reading_order(name):
    parts = Path(name).with_suffix("").parts
    imported = imported_parts((ROOT / name).read_text(encoding="utf-8"), ".".join(parts[:-1]))
    assert imported - importable_from(parts[1]) == set()


@pytest.mark.parametrize(
    "source, part",
    [
        ("from ..gpt import MiniGPT", "gpt"),
        ("from .. import gpt", "gpt"),
        ("from .labels import visible", "show"),
        ("def late():\n    import minibook.app.run", "app"),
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

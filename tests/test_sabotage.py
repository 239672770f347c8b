"""The chapters are tests: break an idea on purpose, and `nbdev_test` must notice."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.mark.parametrize(
    ("chapter", "right", "wrong"),
    [
        ("02_batching", "source[positions + 1]", "source[positions]"),
        ("04_sampling", "logits / temperature", "logits * temperature"),
        ("08_attention", "is_causal=causal", "is_causal=False"),
    ],
)
def test_a_broken_chapter_fails(tmp_path, chapter, right, wrong):
    [path] = (ROOT / "nbs").glob(f"*/{chapter}.ipynb")
    notebook = path.read_text(encoding="utf-8")
    assert notebook.count(right) == 1
    (tmp_path / path.name).write_text(notebook.replace(right, wrong), encoding="utf-8")
    shutil.copy(ROOT / "settings.ini", tmp_path)
    command = [Path(sys.executable).with_name("nbdev_test"), "--path", path.name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and b"AssertionError" in done.stderr

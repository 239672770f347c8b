"""The package works from a clean environment, far from the checkout."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).resolve().parent.parent


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install_train_generate(scripts, tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT, cwd=tmp_path)
        [target] = (tmp_path / "dist").glob("*.whl")
    else:
        target = f"git+{ROOT.as_uri()}"
    pip = scripts / "python", "-m", "pip", "--quiet"
    run(*pip, "uninstall", "--yes", "minibook", cwd=tmp_path)
    run(*pip, "install", "--constraint", ROOT / "constraints.txt", target, cwd=tmp_path)

    run(scripts / "minibook", "train", "--out", "m", "--steps", "200", cwd=tmp_path)
    written = run(scripts / "minibook", "generate", "m", "--prompt", "고객: ", cwd=tmp_path)
    assert written.startswith("고객: ") and "\n상담원: " in written
    # Every module, with its data files, and without the tools that made it.
    check = """
import importlib.util, pkgutil, minibook
for module in pkgutil.walk_packages(minibook.__path__, "minibook."):
    __import__(module.name)
assert all(getattr(minibook, name) for name in minibook.__all__)
assert minibook.load_results("ladder")["rows"] and not importlib.util.find_spec("fastcore")
"""
    run(scripts / "python", "-c", check, cwd=tmp_path)

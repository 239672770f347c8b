"""The package as one file, which the site carries and a notebook's first cell installs."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from book.catalogs import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WHEEL = f"minibook-{PROJECT['version']}-py3-none-any.whl"


def write_wheel(folder: Path) -> None:
    # From a copy: setuptools would pack whatever an earlier build had left in the checkout.
    with TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "minibook", Path(copy, "minibook"))
        for name in ["pyproject.toml", "README.md", "LICENSE"]:
            shutil.copy(ROOT / name, copy)
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
        done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"cannot build the package: {done.stderr.strip()}")
        shutil.copyfile(Path(copy, "dist", WHEEL), folder / WHEEL)

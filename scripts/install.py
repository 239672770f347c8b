"""Make a virtual environment and install the project there, at the versions in constraints.txt.

`make` runs this with whichever Python it finds, so it must start on one that is too old.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST, NEWEST = (3, 13), (3, 15)  # the Pythons for which the pinned versions have wheels
NEWEST_FOR_DEV = (3, 14)  # onnxruntime has none for 3.15
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def check_python(folder: Path, extra: str | None) -> None:
    """Stop unless the pinned versions serve the environment's Python, or else this one."""
    version, advice = sys.version, "name another, as in: make PYTHON=python3.14"
    if (folder / "pyvenv.cfg").exists():
        settings = (folder / "pyvenv.cfg").read_text(encoding="utf-8")
        version = re.findall(r"(?m)^version\w* = (.*)", settings)[0]
        advice = f"delete {folder}, which was made with it, and {advice}"
    major, minor = map(int, version.split(".")[:2])
    newest = NEWEST_FOR_DEV if extra == "dev" else NEWEST
    if not OLDEST <= (major, minor) <= newest:
        served = "{}.{} to {}.{}".format(*OLDEST, *newest)
        sys.exit(f"this target needs Python {served}, not {major}.{minor}: {advice}")


def pip_install(folder: Path, *arguments: str) -> bool:
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    command = [str(python), "-m", "pip", "install", "--constraint", "constraints.txt", *arguments]
    return subprocess.run(command, stdout=sys.stderr).returncode == 0


def make_environment(folder: Path) -> None:
    if subprocess.run([sys.executable, "-m", "venv", str(folder)]).returncode:
        (folder / "pyvenv.cfg").unlink(missing_ok=True)  # so that the next try starts afresh
        sys.exit(f"could not make {folder}")


def install(folder: Path, extra: str | None) -> None:
    check_python(folder, extra)
    if not (folder / "pyvenv.cfg").exists():
        make_environment(folder)
    # PyPI's PyTorch for Linux brings gigabytes of CUDA libraries, which only an NVIDIA card uses.
    if sys.platform == "linux" and not shutil.which("nvidia-smi"):
        from_cpu_index = ["--index-url", CPU_INDEX, "--retries", "1", "--timeout", "20"]
        if not pip_install(folder, *from_cpu_index, "--no-deps", "torch"):
            print("PyTorch's CPU build is out of reach: taking the larger one", file=sys.stderr)
    if not pip_install(folder, "--editable", f".[{extra}]" if extra else "."):
        sys.exit(f"could not install into {folder}: see pip's message above")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("extra", nargs="?", help="one of the extras in pyproject.toml")
    args = parser.parse_args()
    install(args.folder, args.extra)

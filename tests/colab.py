"""A stand-in for Colab: a clean environment with its own libraries, and a `google.colab`."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from book.first_cell import HUB
from book.wheel import PROJECT

OLDEST_PYTHON = PROJECT["requires-python"].removeprefix(">=")
NEWEST_PYTHON = "3.15"
# The newest releases that have been tried. Raise them by hand, so that none turns CI red by itself.
NEWEST = ["torch<2.17", "numpy<2.7", "pandas<3.2", "matplotlib", "ipywidgets<8.2"]
FLOORS = {re.match(r"[\w-]+", each)[0]: each for each in PROJECT["dependencies"]}
PRESENT = ["torch", "numpy", "pandas", "matplotlib", "ipywidgets"]  # before the first cell runs
OLD_JUPYTER = ["ipykernel>=6.17.1", "ipython>=7.34", "notebook>=6.5.7"]  # as old as ipywidgets 7

# For each machine: its Python, which versions it takes, and what it has to begin with.
MACHINES = {
    "oldest": (OLDEST_PYTHON, "lowest-direct", [*FLOORS.values(), *HUB, *OLD_JUPYTER]),
    # Colab's case: the first cell adds today's releases to libraries that are years older.
    "mixed": (OLDEST_PYTHON, "lowest-direct", [*map(FLOORS.get, PRESENT), *OLD_JUPYTER]),
    "newest": (NEWEST_PYTHON, "highest", [*NEWEST, "ipykernel"]),
}

OUTPUT_MODULE = """
from types import SimpleNamespace

_widgets = SimpleNamespace(_installed_url=None)  # anywidget reads this

def enable_custom_widget_manager():
    _widgets._installed_url = "enabled"
"""


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--quiet", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass
class Machine:
    folder: Path

    @property
    def python(self):
        return self.folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"

    def create(self, python, resolution, requirements):
        uv("venv", "--seed", "--no-project", "--python", python, self.folder / "venv")
        self.pip("install", "--resolution", resolution, *requirements)
        (self.folder / "clean.txt").write_text(self.pip("freeze"))
        kernel = [str(self.python), "-m", "ipykernel", "-f", "{connection_file}"]
        files = {
            "modules/google/colab/__init__.py": "from . import output",
            "modules/google/colab/output.py": OUTPUT_MODULE,
            "ipython/profile_default/startup/colab.py": "__import__('google.colab')",
            "jupyter/kernels/python3/kernel.json": json.dumps(
                {"argv": kernel, "display_name": "Python 3", "language": "python"}
            ),
        }
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def reset(self):
        """Undo whatever a notebook has installed."""
        self.pip("sync", self.folder / "clean.txt")

    def pip(self, *arguments):
        return uv("pip", *arguments, "--python", self.folder / "venv")

    def versions(self):
        listed = json.loads(self.pip("list", "--format", "json"))
        return {each["name"]: each["version"] for each in listed}

    def variables(self):
        """The environment variables under which Jupyter starts this machine's kernel."""
        return {
            "PYTHONPATH": str(self.folder / "modules"),
            "IPYTHONDIR": str(self.folder / "ipython"),
            "JUPYTER_PATH": str(self.folder / "jupyter"),
            "PIP_CONSTRAINT": os.devnull,  # only the first cell may hold versions in place
        }

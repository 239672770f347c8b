"""A real JupyterLab for browser tests. It ignores the user's own settings."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

from explorers import eventually

FOLDERS = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
OPTIONS = [
    "--ip=127.0.0.1",
    "--port=0",
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    # Each of these would ask the internet for something.
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def serve(notebook):
    """Serve the folder of the notebook at this path, and give the notebook's address."""
    folder, token = notebook.parent, secrets.token_hex()
    env = os.environ | {name: str(folder / name) for name in FOLDERS} | {"JUPYTER_TOKEN": token}

    def address():
        found = [path.read_text("utf-8") for path in folder.glob("*/jpserver-*.json")]
        assert found and found[0].endswith("}"), "JupyterLab did not start"
        return json.loads(found[0])["url"]

    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(command, cwd=folder, env=env) as server:
        try:
            yield f"{eventually(address, seconds=60)}lab/tree/{notebook.name}?token={token}"
        finally:
            server.terminate()


def run_all(page, url, height=7000):
    """Open a notebook, and choose Run All. JupyterLab draws only the cells within `height`."""
    page.set_default_timeout(90_000)
    page.set_viewport_size({"width": 1280, "height": height})
    page.goto(url)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")

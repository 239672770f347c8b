"""Run All on the notebooks that are handed out, each in an empty folder on a stand-in for Colab.

MINIBOOK_ALL_NOTEBOOKS=1 runs every notebook, and MINIBOOK_ALL_CELLS=1 their flagged cells too.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from colab import FLOORS, MACHINES, PRESENT, Machine
from explorers import eventually
from nbclient import NotebookClient

from book.address import FOLDER, Address
from book.handouts import FLAGS, main, sources, write_handouts
from book.wheel import WHEEL

pytestmark = pytest.mark.install

SAMPLE = {
    "oldest": ["11_speedrun", "playground"],
    "mixed": [],  # the other tests below use it
    "newest": ["15_word2vec", "playground"],
}
ALL = [path.stem for path in sources()] if os.environ.get("MINIBOOK_ALL_NOTEBOOKS") else None
SKIPPED = set() if os.environ.get("MINIBOOK_ALL_CELLS") else FLAGS

AFTER_THE_FIRST_CELL = """
assert sys.modules["google.colab.output"]._widgets._installed_url, "no widget manager"
assert __import__("minibook").__file__.startswith(sys.prefix)
"""


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    """Makes each machine when it is first asked for."""
    folder = tmp_path_factory.mktemp("machines")

    @cache
    def machine(name):
        made = Machine(folder / name)
        made.create(*MACHINES[name])
        return made

    yield machine
    shutil.rmtree(folder)  # each holds a PyTorch of several gigabytes


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The folder of notebooks of a site that is served on this machine."""
    site = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        address = Address(f"http://127.0.0.1:{server.server_port}", colab="")
        write_handouts(site / FOLDER, "en", address, solutions=True, overwrite=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield site / FOLDER
        server.shutdown()


def run_all(path, machine, folder, monkeypatch):
    """Run a notebook where the package is not yet installed, and return what it printed."""
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if not SKIPPED & set(cell.metadata.get("tags", []))]
    notebook.cells = [cells[0], nbformat.v4.new_code_cell(AFTER_THE_FIRST_CELL), *cells[1:]]
    for name, value in machine.variables().items():
        monkeypatch.setenv(name, value)
    machine.reset()
    before = machine.versions()

    NotebookClient(notebook, timeout=900).execute(cwd=folder)

    after = machine.versions()
    print({name: after[name] for name in [*PRESENT, "anywidget"]})
    assert [after[name] for name in PRESENT] == [before[name] for name in PRESENT]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    printed = "".join(output.get("text", "") for output in outputs)
    assert re.findall(r".*(?:Traceback|Warning: ).*", printed) == []
    return printed


@pytest.mark.parametrize(
    "machine, name", [(machine, name) for machine in SAMPLE for name in ALL or SAMPLE[machine]]
)
def test_run_all(machines, published, tmp_path, monkeypatch, machine, name):
    printed = run_all(published / f"{name}.ipynb", machines(machine), tmp_path, monkeypatch)
    assert machine == "newest" or "Could not install" not in printed
    assert name == "playground" or printed.count("is waiting for your code") >= 3


def test_a_teachers_notebook_installs_the_package_beside_it(machines, tmp_path, monkeypatch):
    main([str(tmp_path / "class"), "--language", "ko"])
    home = tmp_path / "home"
    home.mkdir()
    shutil.copy(tmp_path / "class" / WHEEL, home)
    printed = run_all(tmp_path / "class/02_batching.ipynb", machines("mixed"), home, monkeypatch)
    assert printed.count("○") >= 3


@pytest.fixture(params=[("oldest", "04_sampling"), ("mixed", "08_attention")], ids="-".join)
def classic_notebook(request, machines, published, tmp_path):
    """The address of a chapter in Notebook 6, with ipywidgets 7."""
    machine = machines(request.param[0])
    name = f"{request.param[1]}.ipynb"
    machine.reset()
    machine.pip("install", FLOORS["anywidget"])  # the page loads its script when it opens
    shutil.copy(published / name, tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port, token = unused.getsockname()[1], secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    env = os.environ | {name: str(tmp_path / name) for name in folders} | {"JUPYTER_TOKEN": token}
    options = ["--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"]

    def is_listening():
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.1", port)) == 0, "Notebook did not start"

    command = [machine.python, "-m", "notebook", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            eventually(is_listening, seconds=60)
            yield f"http://127.0.0.1:{port}/notebooks/{name}?token={token}"
        finally:
            server.terminate()


def check_redrawn(view, handle):
    handle.press("Home")
    before = view.inner_html()
    handle.press("End")
    assert view.inner_html() != before


def test_sliders_work_under_ipywidgets_7(classic_notebook, page, problems):
    page.set_default_timeout(90_000)
    page.goto(classic_notebook)
    page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'")
    page.evaluate("""() => {
        for (const cell of Jupyter.notebook.get_cells())
            if (!cell.metadata.tags?.includes("real_data")) cell.execute();
    }""")
    page.wait_for_function("Jupyter.notebook.get_cells().every(c => c.input_prompt_number !== '*')")
    assert page.locator(".output_error").all_inner_texts() == []

    page.locator(".mb-explorer").first.wait_for()
    for box in page.locator(".mb-explorer").all():
        view = box.locator(".mb-view")
        view.wait_for()
        handles = box.get_by_role("slider").all()
        assert handles
        for handle in reversed(handles):  # the first may choose a case with nothing to filter
            eventually(partial(check_redrawn, view, handle))
    assert [each for each in problems if each.startswith(("script", "outside"))] == []

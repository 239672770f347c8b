"""A real Jupyter kernel, and what each cell shows in it."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

WIDGET = "application/vnd.jupyter.widget-view+json"


@dataclass
class Shown:
    """The outputs of one cell. Two are equal if a reader could not tell them apart."""

    stdout: str = ""
    stderr: str = ""
    values: list = field(default_factory=list)  # results, tables and pictures
    views: list = field(default_factory=list, repr=False)  # what its widgets draw
    seconds: float = field(default=0.0, compare=False)

    def note(self, message):
        kind, content = message["msg_type"], message["content"]
        if kind == "stream":
            setattr(self, content["name"], getattr(self, content["name"]) + content["text"])
        elif kind in ("display_data", "execute_result") and WIDGET not in content["data"]:
            self.values.append(content["data"])
        elif kind == "comm_open" and "_esm" in content["data"].get("state", {}):
            state = content["data"]["state"] | {"layout": None}  # that one is a random id
            self.views.append((state, [bytes(each) for each in message["buffers"]]))


@contextmanager
def kernel(python, folder, environment):
    """Start a kernel of `python`, and give a function that runs a cell there."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if sys.platform != "win32":
        manager.transport_encryption = "auto"  # or the kernel warns
    manager.kernel_spec.argv[0] = str(python)
    manager.start_kernel(cwd=str(folder), env=environment)
    client = manager.client()

    def run(source):
        shown, start = Shown(), perf_counter()
        reply = client.execute_interactive(source, output_hook=shown.note, timeout=1200)["content"]
        assert reply["status"] == "ok", "\n".join([source, *reply.get("traceback", [])])
        shown.seconds = perf_counter() - start
        return shown

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)

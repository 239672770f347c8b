"""Run the `minibook` command in a real process, forked from one that has already imported torch."""

import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

if sys.platform == "win32":
    pytest.skip("these tests fork, and send signals", allow_module_level=True)

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    [
        "minibook.app.commands.main",
        "minibook.app.tasks.text",
        "minibook.show.plots",
        "torch._dynamo",
        "pytest",
    ]
)


def _child(args, logs, env, limits):
    import resource

    import torch

    from minibook.app.commands.main import main

    for number, name in enumerate(["out", "err"], 1):
        os.dup2(os.open(Path(logs, name), os.O_WRONLY | os.O_CREAT), number)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
    os.environ.update(env)
    torch.set_num_threads(1)
    for name, most in limits.items():
        if name == "RLIMIT_AS":  # on top of what the libraries have mapped
            most += resource.getpagesize() * int(Path("/proc/self/statm").read_text().split()[0])
        resource.setrlimit(getattr(resource, name), (most, most))
    sys.exit(main(args))


class Command:
    """`minibook *args` on the CPU, started at once. `limits` are those of `resource`."""

    def __init__(self, *args, env=None, **limits):
        self.logs = TemporaryDirectory()
        args = [*map(str, args), "--device", "cpu"]
        self.process = CONTEXT.Process(
            target=_child, args=(args, self.logs.name, env or {}, limits), daemon=True
        )
        self.process.start()

    def until(self, condition):
        """Wait, while the command runs, until `condition()` is true."""
        deadline = time.monotonic() + 120
        while not condition():
            assert self.process.is_alive() and time.monotonic() < deadline, self.end(None).err
            time.sleep(0.0005)
        return self

    def send(self, number):
        os.kill(self.process.pid, number)
        return self

    def end(self, status=0):
        """Wait for the command, check its exit status, and collect `out` and `err`."""
        self.process.join(120)
        self.process.kill()
        self.out, self.err = (Path(self.logs.name, n).read_text("utf-8") for n in ["out", "err"])
        self.logs.cleanup()
        assert status in (None, self.process.exitcode), self.err
        return self


def saved_step(folder):
    """The step after which the run in `folder` would resume, or 0."""
    from minibook.files.checkpoints import holds_model, read_config

    run = read_config(folder).get("run", {}) if holds_model(folder) else {}
    return run.get("budget", [0])[0]


def weights(folder):
    from minibook.files.checkpoints import saved_paths

    return saved_paths(folder)["weights.safetensors"].read_bytes()

"""What does a larger corpus cost? The same run on 1 MB to 1 GB, each in a fresh process."""

import json
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from unittest.mock import patch

from benchmarks.record import record
from minibook.app.tasks.text import train_text
from minibook.app.train.checkpoint import Checkpoints
from minibook.app.train.run import Loop
from minibook.files.datasets import load_reviews, load_shakespeare

SECONDS, MEGABYTES = 30, {"Korean": (1, 10, 100, 1000), "English": (1, 1000)}
METHOD = (
    f"`train_text` on one file: the default model, for {SECONDS} s, and 1 s more per 40 MB."
    " The files repeat the lines of NSMC or Tiny Shakespeare in random"
    "\norders, and have just been written, so the system has them in its cache. Preparation is all"
    "\nthat comes before the first step, apart from imports. A step's time is the median over the"
    "\nrun's tenths, and evaluation's share is of the time after preparation."
)


def write_text(path: Path, text: str, size: int) -> None:
    lines = text.encode().splitlines(keepends=True)
    with path.open("wb") as file:
        while (left := size - file.tell()) > 0:
            random.shuffle(lines)
            block = b"".join(lines)
            file.write(block[: block.find(b"\n", left) + 1 or None])


def run(path: Path) -> dict[str, float]:
    """One run in this process, with a clock around its parts."""
    spans: dict[str, list[tuple[float, float]]] = {"go": [], "measure": []}

    def clocked(owner: type, name: str) -> Any:
        def method(*args: Any, real: Any = getattr(owner, name)) -> Any:  # noqa: B008
            began, result = perf_counter(), real(*args)
            spans[name].append((began, perf_counter()))
            return result

        return patch.object(owner, name, method)

    with clocked(Loop, "go"), clocked(Checkpoints, "measure"):
        start, seconds = perf_counter(), SECONDS + path.stat().st_size / 4e7  # and to tokenize
        history = train_text(path, seconds=seconds, device="cpu", progress=False).history
    [(began, ended)], pairs = spans["go"], zip(history, history[1:])
    return {
        "preparing": began - start,
        "step": median((b["seconds"] - a["seconds"]) / (b["step"] - a["step"]) for a, b in pairs),
        "evaluating": sum(end - begin for begin, end in spans["measure"]) / (ended - began),
    }


def measure(name: str, text: str, megabytes: int) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        write_text(path := Path(folder, "text.txt"), text, megabytes * 10**6)
        command = [sys.executable, "-m", "benchmarks.timed", "benchmarks.large", str(path)]
        found = json.loads(subprocess.check_output(command))
    print(name, megabytes, found, flush=True)
    return {
        "name": f"{name}, {megabytes:,} MB",
        "preparation (s)": f"{found['preparing']:.2f}",
        "preparation (MB/s)": round(megabytes / found["preparing"]),
        "a step (ms)": f"{1000 * found['step']:.1f}",
        "evaluation's share": f"{found['evaluating']:.0%}",
        "peak memory (MB)": round(found["peak_mb"]),
    }


def main() -> None:
    texts = {"Korean": load_reviews(), "English": load_shakespeare()}
    rows = [measure(name, texts[name], size) for name in texts for size in MEGABYTES[name]]
    record("large", METHOD, rows)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(run(Path(sys.argv[1]))))
    else:
        main()

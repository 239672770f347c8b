"""Steps in a fixed time while another program keeps a core busy, against fixed thread counts."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import median
from typing import Any
from unittest.mock import patch

import torch

import minibook as mb
from benchmarks.record import record
from minibook.app.train.cores import FreeCores

SECONDS, REPEATS = 3, 3
METHOD = (
    f"Steps in {SECONDS} s, as the median of {REPEATS} interleaved runs. On the busy machine,"
    " another process spins. The fixed counts have the adjusting switched off. The texts are Tiny"
    " Shakespeare and Tatoeba, and the base of `finetune` is a small `gpt`."
)


@contextmanager
def spinning() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def steps(train: Callable[..., Any], threads: int | None, busy: bool) -> int:
    with ExitStack() as stack:
        if busy:
            stack.enter_context(spinning())
        if threads:
            stack.enter_context(patch.object(FreeCores, "adjust"))
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
        return int(train(seconds=SECONDS, device="cpu", progress=False).summary["steps"])


def main() -> None:
    text, pairs = mb.load_shakespeare(), mb.load_pairs(mb.fetch("tatoeba_ko_en.tsv"))
    base = mb.train_text(text, model="gpt", steps=20, device="cpu", progress=False)
    jobs: dict[str, Callable[..., Any]] = {
        "train": partial(mb.train_text, text),
        "train --model gpt": partial(mb.train_text, text, model="gpt"),
        "finetune": partial(mb.finetune, base, text),
        "train-translator": partial(mb.train_translator, pairs),
    }
    ways = {"one thread": 1, "all threads": torch.get_num_threads(), "as it is": None}
    rows = []
    for name, job in jobs.items():
        for busy in (False, True):
            runs = [[steps(job, each, busy) for each in ways.values()] for _ in range(REPEATS)]
            found = dict(zip(ways, map(median, zip(*runs))))
            share = found["as it is"] / max(found["one thread"], found["all threads"])
            machine = "one core busy" if busy else "idle"
            rows.append({"name": name, "machine": machine, **found, "of the best": f"{share:.0%}"})
            print(rows[-1], flush=True)
    record("busy", METHOD, rows)


if __name__ == "__main__":
    main()

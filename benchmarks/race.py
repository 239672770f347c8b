"""`minibook train` against nanoGPT's CPU recipe and Kneser-Ney, each run in a fresh process."""

import json
import subprocess
import sys
from bisect import bisect_left
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.kneser_ney import KneserNey
from benchmarks.record import SEEDS, record
from benchmarks.texts import real_texts
from minibook.app.train.corpus import prepare_corpus

RATIOS = (600, 500, 400, 350, 300, 250, 200, 175, 150, 125, 100, 80, 60, 50, 40, 30, 20, 10)
METHOD = (
    "Each run is a fresh process on the same threads and split, scored on the whole held-out tenth"
    "\nin consecutive windows. Figures are means of three seeds. Training time includes set-up, and"
    "\nnot imports or scoring. FastGPT's budget is the baseline's time divided by one of a fixed"
    "\nlist of ratios, which is bisected for the largest whose mean loss reaches the baseline's."
)
Row = dict[str, Any]


def run(*args: object) -> Row:
    """What a module prints as JSON, with the time and the peak memory of its whole process."""
    command = [sys.executable, "-m", "benchmarks.timed", *map(str, args)]
    return dict(json.loads(subprocess.check_output(command)))


def summarise(text: str, model: str, runs: list[Row]) -> Row:
    row: Row = {"text": text, "model": model, "losses": [round(r["val_loss"], 4) for r in runs]}
    for key in ["val_loss", "train_seconds", "command_seconds", "peak_mb"]:
        row[key] = round(fmean(run[key] for run in runs), 4)
    print(row, flush=True)
    return row


def count(name: str, text: str) -> Row:
    start = perf_counter()
    corpus = prepare_corpus([text])
    model = KneserNey(corpus.train.long().numpy(), corpus.tokenizer.vocab_size)
    seconds, loss = perf_counter() - start, model.loss(corpus.val.long().numpy())
    row = {"text": name, "model": "Kneser-Ney", "order": model.order}
    return row | {"val_loss": round(loss, 4), "train_seconds": round(seconds, 4)}


def race(name: str, text: str, folder: Path, whole_curve: bool) -> list[Row]:
    file = folder / "text.txt"
    file.write_bytes(text.encode())
    curve = {SEEDS[0]: ["--curve"]} if whole_curve else {}
    runs = [run("benchmarks.nanogpt", file, seed, *curve.get(seed, [])) for seed in SEEDS]
    baseline = summarise(name, "nanoGPT", runs) | {"curve": runs[0]["curve"]}
    rows = [baseline, count(name, text)]
    train = "minibook", "train", file, "--out", folder / "model", "--overwrite", "--device", "cpu"

    @cache
    def ours(ratio: float) -> Row:
        budget = baseline["train_seconds"] / ratio
        runs = [run(*train, "--json", "--seconds", budget, "--seed", seed) for seed in SEEDS]
        rows.append(summarise(name, "FastGPT", runs) | {"ratio": ratio})
        return rows[-1]

    first = bisect_left(RATIOS, True, key=lambda r: ours(r)["val_loss"] <= baseline["val_loss"])
    if first < len(RATIOS):
        ours(RATIOS[first])["reaches_baseline"] = True
    if whole_curve:
        for ratio in (64, 16, 4, 1):
            ours(ratio)
        rows.append(summarise(name, "FastGPT, no budget given", [run(*train, "--json")]))
    return rows


def main() -> None:
    rows = []
    with TemporaryDirectory() as folder:
        for name, text in real_texts().items():
            rows += race(name, text, Path(folder), whole_curve=name == "Shakespeare")
    record("race", METHOD, rows)


if __name__ == "__main__":
    main()

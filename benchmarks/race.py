"""`minibook train` against nanoGPT's CPU recipe and Kneser-Ney, each run in a fresh process."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.kneser_ney import KneserNey
from benchmarks.record import SEEDS, record
from benchmarks.texts import real_texts
from minibook.app.train.corpus import prepare_corpus

BUDGETS = (0.5, 1, 2, 3, 5)
METHOD = (
    "Each network is trained in a fresh process, on the same threads and split, and scored on the"
    " whole held-out tenth in consecutive windows. Figures are means of three seeds. Training time"
    " includes set-up and counting, and not imports or scoring. MixGPT is `minibook train`, with"
    " budgets of 0.5, 1, 2, 3 and 5 s, and with none."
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


def nanogpt(name: str, file: Path) -> Row:
    curve = {SEEDS[0]: ["--curve"]}
    runs = [run("benchmarks.nanogpt", file, seed, *curve.get(seed, [])) for seed in SEEDS]
    return summarise(name, "nanoGPT", runs) | {"curve": runs[0]["curve"]}


def ours(name: str, file: Path, seconds: float | None) -> Row:
    out, budget = file.with_name("model"), ["--seconds", seconds] if seconds else []
    train = "minibook", "train", file, "--out", out, "--overwrite", "--device", "cpu", "--json"
    runs = [run(*train, *budget, "--seed", seed) for seed in SEEDS]
    size = sum(each.stat().st_size for each in out.iterdir()) / 1e6
    row = summarise(name, "MixGPT" if seconds else "no budget given", runs)
    return row | {"saved_mb": round(size, 1)}


def main() -> None:
    rows = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "text.txt")
        for name, text in real_texts().items():
            file.write_bytes(text.encode())
            rows += [count(name, text), *(ours(name, file, s) for s in [*BUDGETS, None])]
            if name == "Shakespeare":  # which its recipe was made for
                rows.append(nanogpt(name, file))
    record("race", METHOD, rows)


if __name__ == "__main__":
    main()

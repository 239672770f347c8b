"""DistilGPT2 fine-tuned on Tiny Shakespeare, against the same time from nothing."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from benchmarks.record import record
from minibook.app.tasks.loading import load
from minibook.files.datasets import fetch, load_corpus, load_shakespeare
from minibook.pretrained import MiniGPT

NAME, SECONDS, SCORED = "distilbert/distilgpt2", 90, 50_000
FRESH_RATE = 6e-4  # GPT-3's for this width
METHOD = (
    f"`minibook finetune {NAME}` on Tiny Shakespeare, for {SECONDS} s on the CPU; one seed."
    f"\nThe same shape starts from random weights, at a learning rate of {FRESH_RATE}."
    " FastGPT is `minibook train --model fast`."
    f"\nAll are scored on the last {SCORED:,} characters of the held-out tenth. The story is the"
    " bundled `tiny_english`."
)


def trained(out: Path, *arguments: str) -> dict[str, Any]:
    """Run a command that trains on the plays, and return its summary."""
    command = [sys.executable, "-m", "benchmarks.timed", "minibook", *arguments]
    command += [str(fetch("tinyshakespeare.txt")), "--out", str(out), "--seconds", str(SECONDS)]
    run = json.loads(subprocess.check_output([*command, "--device", "cpu", "--json"]))
    return {name: round(run[name]) for name in ["steps", "command_seconds", "peak_mb"]}


def scored(source: str | Path) -> dict[str, Any]:
    lm = load(source, device="cpu")
    texts = {"plays": load_shakespeare()[-SCORED:], "story": load_corpus("tiny_english")}
    scores = {name: lm.evaluate(text)["bits_per_byte"] for name, text in texts.items()}
    row = {f"{name}, bits per byte": round(score, 3) for name, score in scores.items()}
    return row | {"sample": lm.generate("ROMEO:\n", 50, temperature=0.8, top_k=40, seed=0)}


def save_untrained(folder: Path) -> None:
    torch.manual_seed(0)
    lm = load(NAME, device="cpu")
    replace(lm, model=MiniGPT(lm.model.config)).save(folder)


def main() -> None:
    rows = [{"name": "DistilGPT2", **scored(NAME), "steps": 0}]
    with TemporaryDirectory() as folder:
        save_untrained(blank := Path(folder, "blank"))
        commands = {
            "DistilGPT2, fine-tuned": ["finetune", NAME],
            "its shape, from nothing": ["finetune", f"--learning-rate={FRESH_RATE}", str(blank)],
            "FastGPT, from nothing": ["train", "--model", "fast"],
        }
        for number, (name, arguments) in enumerate(commands.items()):
            out = Path(folder, str(number))
            run = trained(out, *arguments)
            rows.append({"name": name, **scored(out), **run})
            print(rows[-1], flush=True)
    record("plays", METHOD, rows)


if __name__ == "__main__":
    main()

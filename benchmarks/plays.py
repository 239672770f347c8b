"""DistilGPT2 fine-tuned on Tiny Shakespeare, by the command with its default settings."""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks.record import record
from minibook.app.tasks.loading import load
from minibook.files.datasets import fetch, load_corpus

NAME = "distilbert/distilgpt2"
METHOD = (
    f"`minibook finetune {NAME} tinyshakespeare.txt --out DIR`, on the CPU, timed as a whole."
    "\nThe plays' score is on an evenly spread sample of their last tenth. The story is the bundled"
    " `tiny_english`."
)


def main() -> None:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.timed", "minibook", "finetune", NAME]
        command += [str(fetch("tinyshakespeare.txt")), "--out", folder, "--device", "cpu", "--json"]
        run, rows = json.loads(subprocess.check_output(command)), []
        for name, source, prefix in [("before", NAME, "base_"), ("after", folder, "")]:
            lm = load(source, device="cpu")
            story = lm.evaluate(load_corpus("tiny_english"))
            rows.append(
                {
                    "name": name,
                    "plays, loss": round(run[f"{prefix}val_loss"], 3),
                    "plays, bits per byte": round(run[f"{prefix}bits_per_byte"], 3),
                    "story, bits per byte": round(story["bits_per_byte"], 3),
                    "sample": lm.generate("ROMEO:\n", 50, temperature=0.8, top_k=40, seed=0),
                }
            )
    rows[-1] |= {name: round(run[name]) for name in ["steps", "command_seconds", "peak_mb"]}
    print(rows)
    record("plays", METHOD, rows)


if __name__ == "__main__":
    main()

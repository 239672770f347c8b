"""Fine-tuning DistilGPT2 on NSMC's rows: `finetune` beside transformers' `Trainer`.

Each run is a process of its own, so that its peak memory is its own.
"""

import json
import subprocess
import sys
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.record import record
from minibook.app.tasks.finetune import finetune
from minibook.files.datasets import fetch
from minibook.files.text import load_rows

NAME, STEPS, ROWS_IN_STEP = "distilbert/distilgpt2", 14, 8
RUNS = ["Trainer, padded", "Trainer, grouped by length", "finetune", "finetune, LoRA rank 8"]
METHOD = (
    f"DistilGPT2 in float32 on NSMC's reviews, {STEPS} steps. Both sides put an end token around"
    " each row, learn from\nreal tokens only, clip the gradients, and use fused AdamW and"
    " no dropout."
    f" Trainer takes its default {ROWS_IN_STEP} rows a step,\npadded to the longest; `finetune` is"
    " set to about as many real tokens. Speed is over the training steps.\nMemory is the whole"
    " process's peak, and for `finetune` includes held-out checks and the best weights."
)


def reviews() -> list[str]:
    return [text for text, _ in load_rows(fetch("ratings_test.txt"), column="document") if text]


def run_trainer(folder: str, grouped: bool) -> dict[str, float]:
    import transformers

    library: Any = transformers
    tokenizer = library.AutoTokenizer.from_pretrained(NAME)
    end = tokenizer.pad_token = tokenizer.eos_token
    no_dropout = dict.fromkeys(["embd_pdrop", "attn_pdrop", "resid_pdrop"], 0.0)
    model = library.AutoModelForCausalLM.from_pretrained(NAME, **no_dropout)
    rows = tokenizer([end + text + end for text in reviews()[:5000]])["input_ids"]
    counts = []
    model.register_forward_pre_hook(
        lambda _, args, kwargs: counts.append(int(kwargs["attention_mask"][:, 1:].sum())),
        with_kwargs=True,
    )
    arguments = library.TrainingArguments(
        folder, max_steps=STEPS, per_device_train_batch_size=ROWS_IN_STEP, learning_rate=1e-4,
        optim="adamw_torch_fused", use_cpu=True, save_strategy="no", disable_tqdm=True,
        train_sampling_strategy="group_by_length" if grouped else "random",
    )  # fmt: skip
    trainer = library.Trainer(
        model, arguments, library.DataCollatorForSeq2Seq(tokenizer),
        [{"input_ids": ids, "labels": ids} for ids in rows],
    )  # fmt: skip
    trainer.remove_callback(library.PrinterCallback)
    seconds = trainer.train().metrics["train_runtime"]
    return {"train_tokens": sum(counts), "train_seconds": seconds}


def run_one(name: str) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        if name.startswith("Trainer"):
            return run_trainer(folder, grouped="grouped" in name)
        how: dict[str, Any] = {"steps": STEPS, "device": "cpu", "progress": False}
        lora = 8 if "LoRA" in name else None
        return finetune(NAME, reviews(), lora=lora, batch_tokens=680, out=folder, **how).summary


def main() -> None:
    rows: list[dict[str, Any]] = []
    for name in RUNS:
        command = [sys.executable, "-m", "benchmarks.timed", "benchmarks.trainer", name]
        found = json.loads(subprocess.check_output(command))
        speed = found["train_tokens"] / found["train_seconds"]
        rows.append(
            {
                "name": name,
                "real tokens": found["train_tokens"],
                "real tokens/s": round(speed, 1),
                "times faster": round(speed / rows[0]["real tokens/s"], 2) if rows else 1.0,
                "peak memory (MB)": round(found["peak_mb"]),
            }
        )
        print(rows[-1], flush=True)
    record("trainer", f"{METHOD} transformers {version('transformers')}.", rows)


if __name__ == "__main__":
    print(json.dumps(run_one(sys.argv[1]))) if sys.argv[1:] else main()

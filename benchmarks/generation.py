"""Tokens per second: `LanguageModel` beside transformers' GPT-2, and with and without the cache."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import torch
import transformers

from benchmarks.record import record
from minibook.app.models.kinds import KINDS
from minibook.app.models.language import LanguageModel
from minibook.tokenizer import CharTokenizer

VOCABULARY = "".join(chr(48 + i) for i in range(65))
SHAPE = {"vocab_size": 65, "block_size": 256, "width": 128, "heads": 4, "layers": 4}
METHOD = (
    "Random weights; 4 layers, 4 heads, width 128, window 256, 65 tokens; a prompt of one token."
    "\nOurs goes from text to text, and transformers' cached `generate` from ids to ids."
    " Each figure\nis the median of interleaved runs."
)


def compare(
    task: str, tokens: int, runs: Mapping[str, Callable[[], object]], repeats: int
) -> dict[str, Any]:
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(repeats):
        for name, run in runs.items():
            start = perf_counter()
            run()
            seconds[name].append(perf_counter() - start)
    row = {"task": task, **{name: round(tokens / median(s)) for name, s in seconds.items()}}
    print(row, flush=True)
    return row


def main() -> None:
    ours = {
        name: LanguageModel(
            KINDS[kind].build(KINDS[kind].config(**config)).eval(), CharTokenizer(VOCABULARY)
        )
        for name, kind, config in [
            ("MiniGPT", "gpt", SHAPE),
            ("FastGPT", "fast", SHAPE | {"hidden": 4}),
        ]
    }
    sizes: dict[str, Any] = {"n_positions": 256, "n_embd": 128, "n_head": 4, "n_layer": 4}
    config = transformers.GPT2Config(vocab_size=65, bos_token_id=None, eos_token_id=None, **sizes)
    theirs: Any = transformers.GPT2LMHeadModel(config).eval()  # type: ignore[no-untyped-call]
    rows = []
    for task, batch, beams in [("batch 1", 1, 1), ("batch 32", 32, 1), ("4 beams", 1, 4)]:
        how: dict[str, Any] = {"max_new_tokens": 250, "num_beams": beams}
        sampling = {"do_sample": True, "top_k": 0} if beams == 1 else {}
        idx = torch.zeros(batch, 1, dtype=torch.long)
        runs: dict[str, Callable[[], object]] = {
            name: partial(lm.generate_many, ["0"] * batch, **how) for name, lm in ours.items()
        }
        runs["transformers"] = partial(theirs.generate, idx, **how, **sampling)
        rows.append(compare(f"250 tokens, {task}", 250 * batch, runs, repeats=7))
    runs = {}
    for name, lm in ours.items():
        runs[name] = partial(lm.generate, "0", 2000)
        runs[f"{name}, no cache"] = partial(lm.model.generate, idx, 2000)
    rows.append(compare("2,000 tokens, batch 1", 2000, runs, repeats=1))
    record("generation", f"{METHOD} transformers {transformers.__version__}.", rows)


if __name__ == "__main__":
    main()

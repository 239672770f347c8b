"""Tokens per second from DistilGPT2's real weights: `LanguageModel` beside transformers."""

from dataclasses import replace
from functools import partial
from typing import Any

import torch
import transformers

from benchmarks.generation import compare
from benchmarks.record import record
from minibook.app.tasks.loading import load

NAME, PROMPT, TOKENS = "distilbert/distilgpt2", "The best way to learn a language is", 64
METHOD = (
    f"DistilGPT2 in float32, {TOKENS} new tokens after a prompt of 8, with the end token off."
    "\nOurs goes from text to text, and transformers' cached `generate` from ids to ids."
    " Each figure\nis the median of interleaved runs."
)


def main() -> None:
    ours = replace(load(NAME, device="cpu"), end_id=None)
    theirs: Any = transformers.AutoModelForCausalLM.from_pretrained(NAME)
    theirs.generation_config.eos_token_id = None
    tasks: list[tuple[str, int, dict[str, Any], dict[str, Any]]] = [
        ("greedy", 1, {"temperature": 0}, {}),
        ("top-k 50", 1, {"top_k": 50}, {"do_sample": True, "top_k": 50}),
        ("top-k 50, batch 8", 8, {"top_k": 50}, {"do_sample": True, "top_k": 50}),
        ("4 beams", 1, {"num_beams": 4}, {"num_beams": 4}),
    ]
    rows = []
    for task, batch, our_way, their_way in tasks:
        idx = torch.tensor([ours.tokenizer.encode(PROMPT)] * batch)
        mine = partial(ours.generate_many, [PROMPT] * batch, TOKENS, **our_way)
        peer = partial(theirs.generate, idx, max_new_tokens=TOKENS, **their_way)
        if "do_sample" not in their_way:
            assert mine() == [ours.tokenizer.decode(peer()[0])]
        runs = {"MiniGPT": mine, "transformers": peer}
        rows.append(compare(task, TOKENS * batch, runs, repeats=5 if batch == 1 else 3))
    record("pretrained", f"{METHOD} transformers {transformers.__version__}.", rows)


if __name__ == "__main__":
    main()

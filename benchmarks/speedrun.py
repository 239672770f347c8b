"""Chapter 11's ladders: from the standard recipe to MixGPT, one change at a time."""

from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn

from benchmarks.kneser_ney import KneserNey
from benchmarks.record import SEEDS, record
from benchmarks.texts import real_texts
from minibook import FastConfig, FastGPT, MixGPT, add_kind, train_text
from minibook.app.models.recipes import Job, Recipe, adamw_recipe
from minibook.app.train.corpus import prepare_corpus
from minibook.batching import train_val_split

SHORT_SECONDS, LONG_SECONDS = 2, 12
METHOD = (
    "Validation loss, as the mean of three seeds ± half their range. Each text's held-out tenth is"
    f" set aside unread, and the rest is split again. Short runs get {SHORT_SECONDS} s, and long"
    f" ones {LONG_SECONDS} s. Without blocks, the gate sees the last token's embedding."
)


class RotaryGPT(FastGPT):
    """FastGPT with a plain embedding, trained as a MiniGPT is."""


def rotary_recipe(job: Job) -> Recipe:
    return adamw_recipe(job, FastConfig(job.vocab_size, order=1, rows=2), rate=0.005)


def trained(text: str, seconds: float, seed: int, **options: Any) -> float:
    lm = train_text(text, seconds=seconds, seed=seed, device="cpu", progress=False, **options)
    return float(lm.summary["val_loss"])


def without_blocks(text: str, seconds: float, seed: int) -> float:
    def build(model: MixGPT, config: Any, real: Any = MixGPT.__init__) -> None:
        real(model, config)
        model.blocks = nn.Sequential()

    with patch.object(MixGPT, "__init__", build):
        return trained(text, seconds, seed)


def without_window(text: str, seconds: float, seed: int) -> float:
    def nothing_earlier(keys: Tensor) -> tuple[Tensor, Tensor]:
        return torch.zeros_like(keys), torch.full_like(keys, -1)

    with patch("minibook.speedrun.look_back", nothing_earlier):
        return without_blocks(text, seconds, seed)


def measure(train: Callable[[str, float, int], float], text: str, seconds: float) -> str:
    losses = [train(text, seconds, seed) for seed in SEEDS]
    return f"{fmean(losses):.3f} ± {(max(losses) - min(losses)) / 2:.3f}"


def counted(text: str) -> str:
    corpus = prepare_corpus([text])
    model = KneserNey(corpus.train.long().numpy(), corpus.tokenizer.vocab_size)
    return f"{model.loss(corpus.val.long().numpy()):.3f}"


def main() -> None:
    add_kind("rotary", RotaryGPT, recipe=rotary_recipe)
    texts = {name: train_val_split(text)[0] for name, text in list(real_texts().items())[:2]}
    short: dict[str, Any] = {
        "MiniGPT and AdamW": partial(trained, model="gpt"),
        "a smaller model, with rotary positions": partial(trained, model="rotary"),
        "+ n-gram vectors and no wasted steps: FastGPT": partial(trained, model="fast"),
        "Kneser-Ney counts": None,
        "a gate over the text's counts": without_window,
        "+ the window's counts": without_blocks,
        "+ the Transformer's blocks: MixGPT": trained,
    }
    long = {"MixGPT without blocks": without_blocks, "MixGPT": trained}
    rows = []
    for run, rungs, seconds in [("short", short, SHORT_SECONDS), ("long", long, LONG_SECONDS)]:
        for name, train in rungs.items():
            losses = {
                n: measure(train, t, seconds) if train else counted(t) for n, t in texts.items()
            }
            rows.append({"run": run, "name": name} | losses)
            print(rows[-1], flush=True)
    record("speedrun", METHOD, rows)


if __name__ == "__main__":
    main()

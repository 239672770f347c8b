"""Chapter 9's ladder: from the bigram to MiniGPT on Tiny Shakespeare, one change at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.record import SEEDS, record
from minibook.attention import SelfAttention
from minibook.batching import train_val_split
from minibook.bigram import BigramLanguageModel, NextTokenModel
from minibook.files.datasets import load_shakespeare
from minibook.gpt import Block, GPTConfig, MiniGPT, feed_forward, start_small
from minibook.mlp import MLPConfig, MLPLanguageModel
from minibook.tokenizer import CharTokenizer
from minibook.training import Scheduled, by_steps, fit, whole_loss

STEPS, WIDTH = 1500, 64
METHOD = (
    f"Tiny Shakespeare, {STEPS:,} steps of 32 windows of 64, AdamW at 0.01 (the bigram at 0.1)"
    "\non the schedule of chapter 6. The loss is over the whole held-out tenth, for three seeds."
)


class OneLayer(MiniGPT):
    """MiniGPT's embeddings and head, with `layer` between them and no norm."""

    def __init__(self, vocab_size: int, layer: nn.Module) -> None:
        super().__init__(GPTConfig(vocab_size))
        self.blocks, self.norm = nn.Sequential(layer.apply(start_small)), nn.Identity()


def rungs(vocab_size: int) -> dict[str, Callable[[], NextTokenModel]]:
    around, attention = partial(OneLayer, vocab_size), partial(SelfAttention, WIDTH)
    return {
        "bigram": lambda: BigramLanguageModel(vocab_size),
        "MLP on 8 characters": lambda: MLPLanguageModel(MLPConfig(vocab_size)),
        "one attention head": lambda: around(attention(1)),
        "four heads": lambda: around(attention(4)),
        "+ feed-forward": lambda: around(nn.Sequential(attention(4), feed_forward(WIDTH))),
        "+ residuals": lambda: around(Block(attention(4), feed_forward(WIDTH), nn.Identity)),
        "+ norms": lambda: MiniGPT(GPTConfig(vocab_size, layers=1)),
        "two blocks: MiniGPT": lambda: MiniGPT(GPTConfig(vocab_size)),
    }


def measure(
    name: str, build: Callable[[], NextTokenModel], data: Tensor, steps: int
) -> dict[str, Any]:
    train, val = train_val_split(data)
    losses = []
    for seed in SEEDS:
        torch.manual_seed(seed)
        model = build()
        adamw = torch.optim.AdamW(model.parameters(), 0.1 if name == "bigram" else 0.01)
        fit(model, Scheduled(adamw, by_steps(steps)), train, val, steps, 32, 64, steps, seed)
        losses.append(round(whole_loss(model, val), 3))
    parameters = sum(p.numel() for p in model.parameters())
    print(name, losses, flush=True)
    return {"name": name, "parameters": parameters, "losses": losses}


def main() -> None:
    text = load_shakespeare()
    tokenizer = CharTokenizer(text)
    data, models = torch.tensor(tokenizer.encode(text)), rungs(tokenizer.vocab_size)
    rows = [measure(name, build, data, STEPS) for name, build in models.items()]
    for name, rung in {"MLP": "MLP on 8 characters", "MiniGPT": "two blocks: MiniGPT"}.items():
        rows.append(measure(f"{name}, 3 times the steps", models[rung], data, 3 * STEPS))
    record("ladder", METHOD, rows)


if __name__ == "__main__":
    main()

"""Chapter 11's ladders: from the standard recipe to FastGPT, one change at a time."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, cast

import torch
from torch import Tensor, nn

from benchmarks.kneser_ney import KneserNey
from benchmarks.record import SEEDS, record
from benchmarks.texts import real_texts
from minibook.app.models.fast_optimizer import Adam
from minibook.app.models.kinds import KINDS
from minibook.app.models.optimizers import ResumableFast
from minibook.app.models.plan import make_plan, warm_start
from minibook.app.models.recipes import Budget, Recipe
from minibook.app.tasks.text import make_recipe
from minibook.app.train.corpus import Corpus, prepare_corpus
from minibook.attention import SelfAttention
from minibook.batching import random_batches, train_val_split
from minibook.gpt import Block
from minibook.speedrun import FastGPT, frequencies, sampled_loss, shuffled_batches
from minibook.training import batch_loss, train_steps, whole_loss

SHORT = [
    "rotary positions",
    "n-gram rows",
    "only the rows used",
    "sampled softmax",
    "unigram bias",
    "dealt windows",
]
LONG = ["distrust rare rows", "forget", "average the weights"]
SHORT_SECONDS, LONG_SECONDS, LONG_CHARACTERS = 0.5, 10, 400_000
METHOD = (
    "Validation loss, as the mean of three seeds ± half their range. Each text's held-out tenth is"
    f"\nset aside unread, and the rest is split again. Short runs get {SHORT_SECONDS} s. Long runs"
    f" get {LONG_SECONDS} s\non the first {LONG_CHARACTERS:,} characters, which is several epochs."
)


class WithPositions(nn.Module):
    """An embedding plus chapter 8's table of positions."""

    def __init__(self, embed: nn.Module, block_size: int, width: int) -> None:
        super().__init__()
        self.embed, self.positions = embed, nn.Parameter(0.3 * torch.randn(block_size, width))

    def forward(self, idx: Tensor) -> Tensor:
        return torch.add(self.embed(idx), self.positions[: idx.size(1)])


class Silent(nn.Module):
    """Stands in for attention, and adds nothing."""

    def forward(self, x: Tensor) -> Tensor:
        return x.new_zeros(())


def remove_rotary(model: FastGPT) -> list[Tensor]:
    """Put plain attention and a table of positions in its place. Returns the weights for Adam."""
    config = model.config
    for block in cast(list[Block], model.blocks):
        block.attention = SelfAttention(config.width, config.heads, bias=False)
    model.embed = embed = WithPositions(
        cast(nn.Module, model.embed), config.block_size, config.width
    )
    return [*model.blocks.parameters(), embed.positions]


def fast_without(off: Collection[str], corpus: Corpus, budget: Budget, seed: int) -> Recipe:
    """The package's own recipe, with the changes named in `off` undone."""
    frequency = frequencies(corpus.train, corpus.tokenizer.vocab_size)
    plan = make_plan(len(corpus.train), frequency, budget.seconds)
    fields = {"sampled softmax": "sampled", **dict(zip(LONG, ["rare", "forget", "average"]))}
    undone: dict[str, Any] = {field: 0 for name, field in fields.items() if name in off}
    if "n-gram rows" in off:
        undone["config"] = replace(plan.config, order=1, rows=2)
    elif "only the rows used" in off:  # Adam steps every row, so it does better with few
        undone["config"] = replace(plan.config, rows=8192)
    plan, budget.max_steps = replace(plan, **undone), plan.max_steps
    model = FastGPT(plan.config)
    warm_start(model, plan, corpus.train, frequency)
    sampled, full = partial(sampled_loss, model, frequency), partial(batch_loss, model)
    optimizer: Any = ResumableFast(model, plan, len(corpus.train), budget.progress)
    if "unigram bias" in off:
        nn.init.zeros_(model.head.bias)
    if "only the rows used" in off:
        optimizer.finish()  # hands the table back to autograd
        optimizer.descent.step = Adam([optimizer.descent.weight], rate=0.1).step
    if "rotary positions" in off:
        weights = remove_rotary(model)
        optimizer.blocks = Adam(weights, plan.block_rate)
        optimizer.average.weights += weights  # the list whose gradients are cleared
    if "attention" in off:
        for block in cast(list[Block], model.blocks):
            block.attention = Silent()
        optimizer.blocks = Adam(model.blocks.parameters(), plan.block_rate)
    deal = random_batches if "dealt windows" in off else shuffled_batches
    batches = deal(corpus.train, plan.batch_size, plan.config.block_size, seed)
    return Recipe(model, sampled if plan.sampled else full, batches, optimizer)


def measure(text: str, seconds: float, off: Collection[str] | None) -> str:
    losses = []
    for seed in SEEDS:
        torch.manual_seed(seed)
        budget = Budget(seconds=seconds)
        corpus = prepare_corpus([text])
        classic = partial(make_recipe, KINDS["gpt"], device=torch.device("cpu"))
        recipe = (
            classic(corpus, budget, seed)
            if off is None
            else fast_without(off, corpus, budget, seed)
        )
        budget.begin()
        for _ in train_steps(recipe.loss_of, recipe.batches, recipe.optimizer):
            budget.taken += 1
            if budget.progress() >= 1:
                break
        recipe.optimizer.finish()
        losses.append(whole_loss(recipe.model, corpus.val))
    return f"{fmean(losses):.3f} ± {(max(losses) - min(losses)) / 2:.3f}"


def counted(text: str) -> str:
    corpus = prepare_corpus([text])
    model = KneserNey(corpus.train.long().numpy(), corpus.tokenizer.vocab_size)
    return f"{model.loss(corpus.val.long().numpy()):.3f}"


def main() -> None:
    texts = {name: train_val_split(text)[0] for name, text in list(real_texts().items())[:2]}
    starts = {name: text[:LONG_CHARACTERS] for name, text in texts.items()}
    short: dict[str, Any] = {"MiniGPT and AdamW": None, "a smaller model": SHORT + LONG}
    short |= {f"+ {name}": SHORT[i + 1 :] + LONG for i, name in enumerate(SHORT)}
    long = {"all of the above": LONG} | {f"+ {name}": LONG[i + 1 :] for i, name in enumerate(LONG)}
    short["(the same without attention)"] = ["attention", *LONG]
    long["(all three, without rotary)"] = ["rotary positions"]
    long["(all three, without attention)"] = ["attention"]
    rows = []
    for run, rungs, corpora, seconds in [
        ("short", short, texts, SHORT_SECONDS),
        ("long", long, starts, LONG_SECONDS),
    ]:
        for name, off in rungs.items():
            rows.append(
                {"run": run, "name": name}
                | {n: measure(t, seconds, off) for n, t in corpora.items()}
            )
            print(rows[-1], flush=True)
        rows.append(
            {"run": run, "name": "Kneser-Ney counts"} | {n: counted(t) for n, t in corpora.items()}
        )
    record("speedrun", METHOD, rows)


if __name__ == "__main__":
    main()

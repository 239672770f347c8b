"""Checks for the exercises of chapter 18."""

from collections.abc import Callable
from typing import Any
import torch
from torch import nn
from minibook.show.exercises import close, expect, expect_shape




def check_embedding_share(embedding_share: Callable[..., Any]) -> None:
    table, head = nn.Embedding(10, 4), nn.Linear(4, 10, bias=False)
    parts = {"position_embedding": nn.Embedding(15, 4), "token_embedding": table, "head": head}
    model = nn.ModuleDict(parts)
    untied = embedding_share(model)
    head.weight = table.weight
    share = embedding_share(model)
    expect(
        not close(share, 40),
        "Return a share between 0 and 1: divide by the number of all the parameters.",
    )
    expect(
        not close(share, 40 / 140) and not close(share, 80 / 140),
        "You counted the tied table twice. `state_dict()` lists it under both its names, and "
        "`parameters()` lists it once.",
    )
    expect(
        not close(share, 0.1),
        "You counted the rows of the table. Count all its numbers, with `numel()`.",
    )
    expect(not close(share, 1), "Count `token_embedding` alone, without `position_embedding`.")
    expect(
        close(share, 0.4),
        "My model has 100 parameters, 40 of them in `token_embedding`. You gave {share}.",
        share=share,
    )
    expect(
        close(untied, 40 / 140),
        "An untied head has weights of its own, which count towards the total.",
    )




def check_round_weights(round_weights: Callable[..., Any]) -> None:
    weight = torch.tensor([[-2.0, 0.2, 0.4], [0.9, -0.6, 1.2]])
    given = weight.clone()
    result = round_weights(given, 4)
    expect_shape(result, 2, 3)
    expect(close(given, weight), "You changed `weight` itself. Return a new tensor.")
    expect(
        not close(result, [[-4, 0, 1], [2, -1, 2]]),
        "Those are numbers of steps. Multiply by the step again, to get back to the size of "
        "the weights.",
    )
    expect(
        not close(result[0, 0], -2.1),
        "The step comes from the largest absolute value, which may belong to a negative weight.",
    )
    expect(
        close(result * 2, (result * 2).round()),
        "With a largest absolute value of 2 and 4 levels, every result is a multiple of 0.5. "
        "Use one step for the whole tensor.",
    )
    expect(
        close(result, [[-2, 0, 0.5], [1, -0.5, 1]]),
        "With a step of 0.5, 0.2 becomes 0 and 0.4 becomes 0.5. Go to the nearest multiple, "
        "with `round()`.",
    )
    expect(
        close(round_weights(torch.tensor([3.0, 1.0, -2.0]), 1), [3, 0, -3]),
        "With 1 level, [3, 1, -2] becomes [3, 0, -3]. Does your step depend on both arguments?",
    )


def check_move_block_in(move_block_in: Callable[..., Any]) -> None:
    attention = nn.ModuleDict({"qkv": nn.Linear(2, 6), "out": nn.Linear(2, 2)})
    think = nn.Sequential(nn.Linear(2, 8), nn.GELU(), nn.Linear(8, 2))
    first = {"norm_1": nn.LayerNorm(2), "attention": attention}
    block = nn.ModuleDict(first | {"norm_2": nn.LayerNorm(2), "feed_forward": think})
    layers = ["ln_1", "attn.c_attn", "attn.c_proj", "ln_2", "mlp.c_fc", "mlp.c_proj"]
    names = [f"{layer}.{part}" for layer in layers for part in ("weight", "bias")]
    weights = {name: torch.randn(w.t().shape) for name, w in zip(names, block.parameters())}
    move_block_in(block, dict(weights))
    for name, ours in zip(names, block.parameters()):
        theirs = weights[name]
        same_order = theirs.dim() == 2 and close(ours.flatten(), theirs.flatten())
        expect(not same_order, "{name} must be transposed, with `.T`.", name=name)
        expect(close(ours, theirs.t()), "{name} has not reached its layer.", name=name)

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


def check_as_linear(as_linear: Callable[..., Any]) -> None:
    for inputs, outputs in [(3, 3), (2, 5)]:
        weight, bias, x = torch.randn(inputs, outputs), torch.randn(outputs), torch.randn(4, inputs)
        layer = as_linear(weight.clone(), bias.clone())
        expect(isinstance(layer, nn.Linear), "Return the layer itself, an `nn.Linear`.")
        expect(
            not close(layer.weight.flatten(), weight.flatten()),
            "The table is not turned. `nn.Linear` keeps it as (outputs, inputs): use `.T`, since "
            "`view` and `reshape` turn nothing.",
        )
        expect(
            close(layer.weight, weight.T),
            "The layer does not hold the given table. Copy it, transposed, into `layer.weight`.",
        )
        expect(
            (layer.in_features, layer.out_features) == (inputs, outputs),
            "The sizes are the wrong way round: it is `nn.Linear(inputs, outputs)`.",
        )
        expect(
            close(layer(x), x @ weight + bias),
            "The table is right, but the outputs are not. Did you copy the bias?",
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

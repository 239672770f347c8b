"""Checks for the exercises of chapter 7."""

from collections.abc import Callable
from typing import Any

import torch

from minibook.show.exercises import close, expect, expect_shape


def check_mlp_size(mlp_size: Callable[..., Any]) -> None:
    got = mlp_size(11, 3, 5, 7)
    short = 255 - got
    expect(short not in (7, 11, 18), "A linear layer also has a bias for each of its outputs.")
    expect(short not in (55, 73), "Count the embeddings too: `width` numbers for each token.")
    expect(short != 70, "The first layer reads `context` vectors side by side, not one.")
    expect(short != -110, "There is one table of embeddings, which all the positions share.")
    expect(short != -5, "An embedding has no bias.")
    expect(short == 0, "For the sizes 11, 3, 5 and 7, I expected 255, and got {got}.", got=got)
    expect(mlp_size(2, 1, 3, 4) == 32, "It is right for some sizes only. Use all four arguments.")


def check_one_or_the_other(one_or_the_other: Callable[..., Any]) -> None:
    parts = one_or_the_other()
    expect(len(parts) == 3, "Return three things: the weight, the bias and the vote.")
    weight, bias, vote = (torch.as_tensor(part).float() for part in parts)
    expect_shape(weight, 2, 2)
    expect_shape(bias, 2)
    expect_shape(vote, 2)
    sums = torch.tensor([[0.0, 0], [0, 1], [1, 0], [1, 1]]) @ weight.T + bias
    got = sums.relu() @ vote
    expect(
        (sums < 0).any(),
        "No hidden unit ever goes below zero, so ReLU never bends, and the whole is still a "
        "weighted sum. Try a negative bias.",
    )
    expect(
        not close(got[:3], [0, 1, 1]) or close(got[3], 0),
        "Three cases are right. With both inputs on, it gives {got:g}, and should give 0. "
        "The unit that notices this case must cancel the other exactly.",
        got=got[3].item(),
    )
    expect(
        close(got, [0, 1, 1, 0]),
        "The inputs 00, 01, 10 and 11 give {got}, and should give [0, 1, 1, 0].",
        got=[round(each, 2) for each in got.tolist()],
    )


def check_blank_out(blank_out: Callable[..., Any]) -> None:
    joined = torch.arange(1.0, 73).view(2, 3, 12)
    for back, width, columns in [(0, 3, [9, 10, 11]), (1, 3, [6, 7, 8]), (5, 2, [0, 1])]:
        given = joined.clone()
        got = blank_out(given, back, width)
        expect_shape(got, 2, 3, 12)
        expect(close(given, joined), "You changed `joined` itself. Work on `joined.clone()`.")
        zeros = (got == 0).flatten(0, 1).all(dim=0).nonzero().flatten().tolist()
        expect(zeros or (got != 0).all(), "Put the zeros in the last dimension, at every position.")
        expect(zeros or back, "Nothing is zero. A slice that ends at `-0` is empty, as -0 is 0.")
        expect(len(zeros) != 1, "You blanked one number. A character has `width` of them.")
        expect(
            zeros != [11 - column for column in reversed(columns)],
            "You counted from the left, where the oldest is. The newest is at the right-hand end.",
        )
        expect(
            zeros == columns,
            "With back={back} and width={width}, the columns {columns} of 12 should be zero. "
            "Yours are {zeros}.",
            back=back, width=width, columns=columns, zeros=zeros,
        )  # fmt: skip
        kept = got != 0
        expect(
            kept.sum() == 6 * (12 - width) and close(got[kept], joined[kept]),
            "The other vectors must stay as they are.",
        )

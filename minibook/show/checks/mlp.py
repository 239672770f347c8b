"""Checks for the exercises of chapter 7."""

from collections.abc import Callable
from typing import Any
import torch
from torch import nn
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


def check_mlp_logits(mlp_logits: Callable[..., Any]) -> None:
    ids, table = torch.tensor([4, 0, 2]), torch.randn(5, 2)
    first, second = nn.Linear(6, 9), nn.Linear(9, 5)
    got = mlp_logits(ids, table, *first.parameters(), *second.parameters())
    x = table[ids].flatten()
    right = second(first(x).relu())
    expect_shape(got, 5)
    expect(not close(got, second(first(x))), "The activation function is missing.")
    expect(not close(got, right.relu()), "Logits may be negative: no ReLU after the last layer.")
    expect(not close(got, right.softmax(dim=-1)), "Return the logits, with no softmax.")
    expect(close(got, right), "Join the vectors oldest first, and add each layer's bias.")

"""Checks for the exercises of chapter 0."""

from collections.abc import Callable
from typing import Any

import torch

from minibook.show.exercises import close, expect, expect_shape


def check_last_rows(last_rows: Callable[..., Any]) -> None:
    stack = torch.arange(24.0).view(2, 3, 4)
    got = last_rows(stack.clone())
    expect(
        not close(got, stack[1]),
        "That is the last table. The first index picks tables: a colon there keeps them all.",
    )
    expect(
        not close(got, stack[:, :, 3]),
        "That is the last column of each table. The indices go table, row, column.",
    )
    expect(
        not close(got, stack[:, 2:]),
        "A slice such as `-1:` keeps its dimension, with length 1. A plain index drops it.",
    )
    expect_shape(got, 2, 4)
    expect(
        close(got, [[8, 9, 10, 11], [20, 21, 22, 23]]),
        "The shape is right, but these are not the last rows. The index -1 means the last.",
    )
    expect(
        close(last_rows(torch.arange(5.0).view(1, 5, 1)), [[4]]),
        "It works for tables of 3 rows only. The index -1 is the last row of any table.",
    )


def check_center_rows(center_rows: Callable[..., Any]) -> None:
    square = torch.tensor([[1.0, 3.0], [10.0, 30.0]])
    got = center_rows(square.clone())
    expect_shape(got, 2, 2)
    expect(
        not close(got, [[-1, -17], [8, 10]]),
        "You subtracted each row's mean from a column, not from that row. "
        "Without `keepdim=True`, the means lie in a row, and are stretched downwards.",
    )
    expect(
        not close(got, [[-4.5, -13.5], [4.5, 13.5]]),
        "You centred the columns. The mean of a row collapses the last dimension: `dim=-1`.",
    )
    expect(
        not close(got, square - 11),
        "You subtracted the mean of the whole table. Give `mean` a `dim`.",
    )
    expect(not close(got, [[-3, -1], [-30, -10]]), "You subtracted each row's sum, not its mean.")
    expect(
        close(got, [[-1, 1], [-10, 10]]),
        "The rows [1, 3] and [10, 30] should become [-1, 1] and [-10, 10]. I got {got}.",
        got=got.tolist(),
    )
    expect(
        close(center_rows(torch.tensor([[1.0, 2.0, 6.0]])), [[-2, -1, 3]]),
        "It works for two columns, but [1, 2, 6] should become [-2, -1, 3].",
    )


def check_walk_downhill(walk_downhill: Callable[..., Any]) -> None:
    def bowl(w: torch.Tensor) -> torch.Tensor:
        return ((w - 5) ** 2).sum()

    got = walk_downhill(bowl, 1.0, 0.1, 1)
    expect_shape(got)
    expect(not close(got, 1), "After one step, `w` has not moved. Step against `w.grad`.")
    expect(not close(got, 0.2), "You walked uphill. Subtract the gradient, do not add it.")
    expect(not close(got, 1.4), "You followed the chapter's `loss_at`. Use `loss_of`.")
    expect(
        close(got, 1.8),
        "From 1, with a gradient of -8 and a rate of 0.1, one step leads to 1.8. You reached "
        "{got:.2f}. Do you use `start`, `rate` and `steps`?",
        got=got.item(),
    )
    got = walk_downhill(bowl, 1.0, 0.1, 2)
    expect(
        not close(got, 3.24),
        "The second step is too long: the old gradient was added to the new one. "
        "Clear `w.grad` after each step.",
    )
    expect(not close(got, 1.8), "I asked for two steps and got one. Is `return` inside the loop?")
    expect(
        close(got, 2.44),
        "The first step is right, but not the second. Find the gradient afresh at every step.",
    )
    expect(
        close(walk_downhill(bowl, [1.0, 9.0], 0.25, 3), [4.5, 5.5]),
        "It went wrong with another rate, and a list for `start`. Do you use all four arguments?",
    )


def check_bill_loss(bill_loss: Callable[..., Any]) -> None:
    guess = torch.tensor([1.0, 2.0], requires_grad=True)
    baskets = torch.tensor([[1.0, 0.0], [0.0, 1.0], [2.0, 1.0]])
    got = bill_loss(guess, baskets, torch.tensor([2.0, 0.0, 8.0]))  # off by -1, 2 and -4
    expect(
        getattr(got, "requires_grad", False),
        "PyTorch cannot find gradients for this. Return the tensor itself, with no `.item()`.",
    )
    expect(got.numel() == 1, "A loss is one number. Take the mean over the baskets.")
    loss = got.item()
    expect(not close(loss, 21), "That is the sum of the squared errors. Take their mean.")
    expect(
        not close(abs(loss), 1),
        "Errors of opposite signs cancel out. Square each one before you take the mean.",
    )
    expect(
        close(loss, 7),
        "Errors of -1, 2 and -4 should give (1 + 4 + 16) / 3 = 7. I got {loss:.2f}.",
        loss=loss,
    )

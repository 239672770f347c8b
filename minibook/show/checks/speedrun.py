"""Checks for the exercises of chapter 11."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape




def check_turn_arrows(turn_arrows: Callable[..., Any]) -> None:
    arrows = torch.tensor([[1.0, 0], [1, 2], [3, 4]])
    angles = torch.tensor([torch.pi / 2, torch.pi / 2, torch.pi])
    given = arrows.clone()
    got = turn_arrows(given, angles)
    expect(
        getattr(got, "shape", ()) not in [(2, 3), (6,)],
        "The new x and y should be the two columns. Use `torch.stack` with `dim=-1`.",
    )
    expect_shape(got, 3, 2)
    expect(close(given, arrows), "You changed `arrows` itself. Build a new tensor.")
    expect(
        not close(got, [[0, -1], [2, -1], [-3, -4]]),
        "Your arrows turn clockwise. The minus sign belongs to the new x.",
    )
    expect(
        not close(got, [[0, 0], [-2, -2], [-3, -4]]),
        "The new y was made from the new x. Both must come from the old x and y.",
    )
    expect(
        close(got, [[0, 1], [-2, 1], [-3, -4]]),
        "A quarter turn should take (1, 2) to (-2, 1), and a half turn (3, 4) to (-3, -4). "
        "You have {got}.",
        got=[(round(x, 2), round(y, 2)) for x, y in got[1:].tolist()],
    )


def check_share_alone(share_alone: Callable[..., Any]) -> None:
    got = share_alone(torch.tensor([4, 7, 4, 12, 0, 4, 2, 2, 9, 9]))  # 7, 12 and 0 are alone
    expect(not close(got, 3), "That is a count. Divide it by the number of n-grams.")
    expect(
        not close(got, 0.6),
        "You counted the rows in use. Some of them are shared: count those with exactly one.",
    )
    expect(not close(got, 1), "To a `set` or `Counter`, tensors all differ. Use `rows.tolist()`.")
    expect(not close(got, 0.7), "That is the share that must share a row. Return the others.")
    expect(
        not close(got, 3 / 13) and not close(got, 0.5),
        "You divided by a number of rows. Divide by the number of n-grams.",
    )
    expect(close(got, 0.3), "3 of my 10 n-grams are alone, and you gave {got:.2f}.", got=got)
    expect(close(share_alone(torch.tensor([5, 5])), 0), "In `[5, 5]`, no n-gram is alone.")


def check_sum_of_rows(sum_of_rows: Callable[..., Any]) -> None:
    table, rows = torch.randn(30, 6), torch.randint(30, (2, 5, 4))
    a, b, c, d = table[rows].unbind(2)
    got = sum_of_rows(table, rows, 3)
    expect(
        getattr(got, "shape", ())[:2] in [(), (2, 5)],
        "Keep every text and position. Slice and sum only the third dimension, of the n-grams.",
    )
    expect(
        getattr(got, "shape", ()) not in [(2, 5, 3), (2, 5, 3, 6)],
        "The rows that you looked up are `(B, T, longest, C)`. Sum over the third dimension.",
    )
    expect_shape(got, 2, 5, 6)
    expect(not close(got, (a + b + c) / 3), "That is the average of the rows. Add them up.")
    expect(not close(got, b + c + d), "You kept the last rows. The shortest runs come first.")
    expect(not close(got, c), "That is the longest run's row alone. Add the shorter ones to it.")
    expect(not close(got, a + b + c + d), "With `longest` at 3, you added all four rows.")
    expect(
        close(got, a + b + c) and close(sum_of_rows(table, rows, 1), a),
        "Each position should get the sum of its first `longest` rows of `table`.",
    )


def check_ngram_vectors(ngram_vectors: Callable[..., Any]) -> None:
    table = torch.eye(50)  # so that a vector shows which rows went into it
    got = ngram_vectors([4, 2, 0, 7], table, 3)
    expect_shape(got, 4, 50)
    expect(
        close(got.sum(dim=-1), [1, 2, 3, 3]),
        "With an order of 3, the four positions should add up 1, 2, 3 and 3 rows.",
    )
    expect(close(got[0], table[5]), "The 1-gram of id 4 has the number 5.")
    expect(
        close(got[1], table[3] + table[48]),
        "After the ids 4, 2 the numbers are 3 and 98. Take the newest id first.",
    )
    expect(
        close(got[2:], table[torch.tensor([[1, 34, 9], [8, 49, 22]])].sum(dim=1)),
        "The 3-grams are wrong. Carry the number on from the 2-gram.",
    )

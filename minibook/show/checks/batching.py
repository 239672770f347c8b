"""Checks for the exercises of chapter 2."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape




def check_cut_window(cut_window: Callable[..., Any]) -> None:
    source = torch.tensor([5, 3, 8, 1, 9, 2, 7, 4])
    got = cut_window(source, 2, 3)
    expect(isinstance(got, tuple | list) and len(got) == 2, "Return two things: `x, y`.")
    x, y = got
    expect(
        close(x, [8, 1, 9]),
        "From position 2, a window of 3 is [8, 1, 9]. I got {x}. It ends at `start + block_size`.",
        x=torch.as_tensor(x).tolist(),
    )
    expect(
        not close(y, x),
        "The targets equal the inputs, so every question gives away its answer. Move them by one.",
    )
    expect(
        not close(y, x + 1),
        "You added 1 to the ids. Add it to the positions: ids are names, not amounts.",
    )
    expect(
        torch.as_tensor(y).numel() == 3,
        "A window of 3 holds 3 questions, so it needs 3 targets. Move both ends of the slice.",
    )
    expect(
        close(y, [1, 9, 2]),
        "Each target is the token right after its input: [1, 9, 2]. I got {y}.",
        y=torch.as_tensor(y).tolist(),
    )
    x, y = cut_window(source, 6, 1)
    expect(close(x, [7]) and close(y, [4]), "It fails for another `start` and `block_size`.")




def check_leaked_share(leaked_share: Callable[..., Any]) -> None:
    got = float(leaked_share([0, 20], [3, 4], 5))  # 0 to 4 and 20 to 24, against 3 to 8
    expect(
        got != 0,
        "The windows overlap, though their starts differ. Compare every position that they cover.",
    )
    expect(
        not close(got, 2), "That is how many leaked. Divide by the number of held-out positions."
    )
    expect(
        not close(got, 2 / 10),
        "Divide by the number of different held-out positions, not of training positions.",
    )
    expect(not close(got, 3 / 10), "Held-out windows overlap too. Count each position once.")
    expect(not close(got, 4 / 6), "That is the share that did not leak.")
    expect(
        close(got, 2 / 6),
        "A window of 5 that starts at 3 covers 3 to 7. So my held-out windows cover 3 to 8, "
        "and 2 of those 6 leaked. I got {got:.2f}.",
        got=got,
    )
    expect(close(leaked_share([0, 3], [1], 2), 0.5), "It fails for another `block_size`.")


def check_cut_batch(cut_batch: Callable[..., Any]) -> None:
    x, y = cut_batch(10 * torch.arange(7), 200, 3)
    expect_shape(x, 200, 3)
    expect_shape(y, 200, 3)
    expect(close(x[:, 1:], x[:, :-1] + 10), "Each row of `x` should be a stretch of `source`.")
    expect(close(y, x + 10), "Each target is the token after its input, in the same window.")
    expect(len(x.unique(dim=0)) > 1, "All your windows are the same. Pick a start for each.")
    expect(x.min() == 0, "The first window is never picked.")
    expect(y.max() == 60, "The last window is never picked, so the end is never learned.")

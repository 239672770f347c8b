"""Checks for the exercises of chapter 10."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from minibook.show.exercises import close, expect, expect_shape


def check_tokens_read(tokens_read: Callable[..., Any]) -> None:
    without, cached = tokens_read(10, 4)
    expect(without >= cached, "Return the count without a cache first.")
    expect(without != 40, "Without a cache, each step reads the whole text, and the text grows.")
    expect(
        without not in (50, 60) and cached != 14,
        "The last new token is never read: once it is chosen, we stop. The first step reads "
        "the prompt alone.",
    )
    expect(cached > 4, "Even with a cache, the first step must read the whole prompt.")
    for length, new, expected in [(10, 4, (46, 13)), (3, 1, (3, 3)), (1, 5, (15, 5))]:
        got = tuple(tokens_read(length, new))
        expect(
            got == expected,
            "For a prompt of {length} and {new} new, I expected {expected}, and got {got}.",
            length=length, new=new, expected=expected, got=got,
        )  # fmt: skip


def check_cached_step(cached_step: Callable[..., Any]) -> None:
    q, (k, v) = torch.randn(2, 3, 1, 4), torch.randn(2, 2, 3, 6, 4)

    def blend(end: int, scale: float = 2) -> Tensor:
        weights: Tensor = (q @ k[:, :, :end].mT / scale).softmax(dim=-1)
        return weights.matmul(v[:, :, :end])

    got = cached_step(q, k[:, :, 5:], v[:, :, 5:], k[:, :, :5], v[:, :, :5])
    expect(len(got) == 3, "Return three things: the output, the keys and the values.")
    output, keys, values = got
    expect(
        keys.shape[2] == values.shape[2] == 6,
        "Return the grown cache: the five old keys and values, and the new ones.",
    )
    expect(close(keys, k) and close(values, v), "Put the new key and value after the old ones.")
    expect_shape(output, 2, 3, 1, 4)
    expect(
        not close(output, blend(1)),
        "It received only the first value. A causal mask takes a lone query for position 0. "
        "The newest token needs no mask.",
    )
    expect(not close(output, blend(5)), "A token attends to itself too. Join first, then attend.")
    expect(not close(output, v[:, :, 5:]), "It saw only the new token. Attend to all the keys.")
    expect(not close(output, blend(6, 1)), "Calm the scores: divide them by the square root of D.")
    expect(close(output, blend(6)), "The output should be attention of `q` over all six positions.")


def check_jump_trade(jump_trade: Callable[..., Any]) -> None:
    read, held = jump_trade(20, 4)
    expect(read <= held, "Return the tokens read first, and the tokens in the window second.")
    expect(not close(read, 20), "That is the total for a cycle. Divide by its number of steps.")
    expect(
        not close(read, 23 / 4),
        "Just after a jump the window is not full, so there is less than `block_size` to read.",
    )
    expect(
        not close(held, 17.5),
        "The window jumps when one more token arrives, and that token is in it. A window of 20 "
        "with a jump of 4 holds 17, 18, 19 and 20.",
    )
    expect(not close(read, 17 / 4), "Each of the cheap steps reads one token too.")
    for size, jump, expected in [(20, 4, (5, 18.5)), (6, 1, (6, 6)), (9, 9, (1, 5))]:
        got = jump_trade(size, jump)
        expect(
            close(got, expected),
            "For a window of {size} and a jump of {jump}, I expected {expected}, and got {got}.",
            size=size, jump=jump, expected=expected, got=got,
        )  # fmt: skip

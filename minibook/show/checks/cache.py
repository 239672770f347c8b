"""Checks for the exercises of chapter 10."""

from collections.abc import Callable
from typing import Any
import torch
import torch.nn.functional as F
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


def check_make_cached_head(make_cached_head: Callable[..., Any]) -> None:
    x, (wq, wk, wv) = torch.randn(5, 6), 0.5 * torch.randn(3, 6, 4)
    q, k, v = x @ wq, x @ wk, x @ wv
    right = F.scaled_dot_product_attention(q, k, v, is_causal=True)
    step = make_cached_head(wq, wk, wv)
    expect_shape(first := step(x[0]), 4)
    expect(close(first, v[0]), "The first token sees only itself, so it gathers its own value.")
    got = torch.stack([first, *map(step, x[1:])])
    expect(not close(got, v), "Each token sees only itself. Keep the keys and values between calls.")
    unscaled = F.scaled_dot_product_attention(q, k, v, is_causal=True, scale=1)
    expect(not close(got, unscaled), "Divide the scores by the root of `D`.")
    expect(close(got, right), "Score the new query against every key so far, its own included.")
    expect(close(make_cached_head(wq, wk, wv)(x[1]), v[1]), "A new head needs an empty cache.")
    wv.zero_()  # values that were kept do not notice
    expect(step(x[0]).any(), "The old values are worked out again. Keep them, not the inputs.")

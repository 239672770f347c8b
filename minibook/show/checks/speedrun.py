"""Checks for the exercises of chapter 11."""

import math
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


def check_continuation_counts(continuation_counts: Callable[..., Any]) -> None:
    got = continuation_counts(list("abababcb"))
    expect(isinstance(got, dict), "Return a dictionary from each word to its count.")
    expect(
        got not in [{"a": 2, "b": 4, "c": 1}, {"a": 3, "b": 4, "c": 1}],
        "That is how often each word occurs. Count each different pair once.",
    )
    expect(got == {"a": 1, "b": 2, "c": 1}, "In `abababcb`, only b follows two different letters.")
    expect(
        continuation_counts(list("xyxz")) == {"y": 1, "x": 1, "z": 1},
        "Count the words that come before each word, not those that come after it.",
    )


def check_loss_with(loss_with: Callable[..., Any]) -> None:
    weights = torch.tensor([[0.2, 0.2, 0.6], [0.1, 0.3, 0.6]])
    probs = torch.tensor([[0.4, 0.6, 0.9], [0.1, 0.3, 0.0]])
    got = loss_with(weights, probs, torch.tensor([True, True, False]))
    expect(not close(got, -math.log(0.74 * 0.1) / 2), "The silenced expert still speaks.")
    expect(not close(got, -math.log(0.2 * 0.1) / 2), "The weights that are left must add up to 1.")
    expect(
        close(got, -math.log(0.5 * 0.25) / 2),
        "My two tokens should get probabilities of 0.5 and 0.25. Return their mean surprise.",
    )


def check_cache_probs(cache_probs: Callable[..., Any]) -> None:
    got = cache_probs([1, 2, 5, 1, 2, 7, 3, 2, 9, 1, 2, 5, 1, 2, 5, 1, 2], 2)
    expect(isinstance(got, dict), "Return a dictionary from each token to its probability.")
    expect(9 not in got, "A 9 followed 3, 2. The whole context must match.")
    expect(set(got) == {5, 7}, "The tokens just after the context 1, 2 were 5 and 7.")
    expect(got != {5: 3, 7: 1}, "Those are counts. Divide them by their sum.")
    expect(close([got[5], got[7]], [0.75, 0.25]), "Three times out of four, 5 came next.")
    expect(cache_probs([1, 2, 3], 2) == {}, "A new context should give an empty dictionary.")
    expect(cache_probs([4, 4, 4], 2) == {4: 1}, "In 4, 4, 4 the context 4, 4 was followed by 4.")

"""Checks for the exercises of chapter 15."""

from collections.abc import Callable
from typing import Any
import torch
import torch.nn.functional as F
from minibook.show.exercises import close, expect, expect_shape




def check_skip_gram_pairs(skip_gram_pairs: Callable[..., Any]) -> None:
    pairs = [tuple(pair) for pair in skip_gram_pairs(list("abcdef"), 2)]
    expect(("c", "c") not in pairs, "A word is not its own context. Leave out the centre's place.")
    expect(
        ("a", "f") not in pairs or ("a", "d") in pairs,
        "The first word got the last as a neighbour. In Python, an index below 0 counts from "
        "the end.",
    )
    expect(
        ("c", "b") in pairs and ("c", "d") in pairs, "The context lies on both sides of the centre."
    )
    expect(
        ("c", "a") in pairs and ("c", "e") in pairs,
        "A word that is exactly `window` places away belongs to the context, on either side.",
    )
    expect(
        ("a", "d") not in pairs, "With a window of 2, words that are 3 places apart make no pair."
    )
    expect(
        ("a", "b") in pairs and ("f", "e") in pairs,
        "The words at the two ends are centres too, with a shorter context.",
    )
    expect(
        len(pairs) == len(set(pairs)) == 18,
        "Six words and a window of 2 make 18 different pairs, and you gave {count}.",
        count=len(pairs),
    )
    twice = sorted(map("".join, skip_gram_pairs(list("aab"), 1)))
    expect(
        twice == ["aa", "aa", "ab", "ba"],
        "With a window of 1, 'a a b' has four pairs. A word may stand next to a copy of "
        "itself, so compare places, not words.",
    )




def check_yes_no_loss(yes_no_loss: Callable[..., Any]) -> None:
    u = torch.tensor([[1.0, 0.0], [1.0, 1.0], [0.0, 2.0]], requires_grad=True)
    v = torch.tensor([[2.0, 5.0], [3.0, -2.0], [1.0, -1.5]])  # the scores are 2, 1 and -3
    loss = yes_no_loss(u, v, torch.tensor([1.0, 0.0, 0.0]))
    expect(
        isinstance(loss, torch.Tensor) and loss.requires_grad,
        "Return a tensor that `backward` can follow: use PyTorch's functions, and no `.item()`.",
    )
    expect(loss.ndim == 0, "Return one number: the average over the pairs.")
    expect(loss > 0, "A surprise is never negative. Is the minus sign before the log missing?")
    expect(not close(loss, 1.4888), "That is the sum over the pairs. Take their average.")
    expect(
        not close(loss, 1.1629),
        "You treated every pair as real. For one that was made up, turn the sign of the score.",
    )
    expect(
        not close(loss, 1.8296),
        "Yes and no have changed places. An answer of 1 wants a high score.",
    )
    expect(
        not close(loss, 0.0423) and not close(loss, 0.5044),
        "The pairs with an answer of 0 must count too, by the surprise at 'no'.",
    )
    expect(
        close(loss, 0.4963),
        "With the scores 2, 1 and -3 and the answers 1, 0 and 0, the loss is 0.496. You gave "
        "{loss:.3f}. Is each row of `u` paired with its own row of `v` alone?",
        loss=loss.item(),
    )


def check_sgns_step(sgns_step: Callable[..., Any]) -> None:
    u, v = torch.randn(4, requires_grad=True), torch.randn(3, 4, requires_grad=True)
    loss = -F.logsigmoid(v[0] @ u) - F.logsigmoid(-v[1:] @ u).sum()
    for_u, for_v = torch.autograd.grad(loss, [u, v])
    new_u, new_v = sgns_step(u.detach().clone(), v.detach().clone(), 0.5)
    expect_shape(new_u, 4)
    expect_shape(new_v, 3, 4)
    expect(not close(new_u, u + 0.5 * for_u), "That is uphill. Subtract the gradient.")
    expect(not close(new_u, u - 0.5 * for_u / 3), "The loss is a sum: do not average the errors.")
    expect(
        close(new_u, u - 0.5 * for_u),
        "`u` is wrong. An error is the sigmoid of a score, minus 1 for the first row only.",
    )
    expect(close(new_v, v - 0.5 * for_v), "Each row of `v` moves by its error times the old `u`.")

"""Checks for the exercises of chapter 17."""

from collections.abc import Callable
from functools import partial
from typing import Any
import torch
import torch.nn.functional as F
from torch import Tensor
from minibook.show.exercises import close, expect, expect_shape




def check_given_and_targets(given_and_targets: Callable[..., Any]) -> None:
    ids = [5, 6, 7]
    both = given_and_targets(ids, 1, 2)
    expect(len(both) == 2, "Return two lists: `given, targets`.")
    given, targets = (torch.as_tensor(each).tolist() for each in both)
    expect(ids == [5, 6, 7], "You changed the list that you were given. Build new ones.")
    expect(
        given != targets,
        "Each target is the very token that is given there, so the decoder could just copy. "
        "Shift them by one.",
    )
    expect(
        given[0] == 1,
        "The first list, which is given, must begin with `start`: the decoder needs something "
        "to read.",
    )
    expect(
        targets[-1] == 2, "The last target must be `end`, or the model will never learn to stop."
    )
    expect(2 not in given, "After `end` there is nothing to predict, so it is never given.")
    expect(
        1 not in targets, "`start` is only ever given. The first target is the first real token."
    )
    expect(
        (given, targets) == ([1, 5, 6, 7], [5, 6, 7, 2]),
        "Each target is the token that follows what is given. For [5, 6, 7] you gave {given} "
        "and {targets}.",
        given=given,
        targets=targets,
    )






def check_cross_attend(cross_attend: Callable[..., Any]) -> None:
    target, source, (wq, wk, wv) = torch.randn(3, 6), torch.randn(5, 6), 0.5 * torch.randn(3, 6, 4)
    attend = partial(F.scaled_dot_product_attention, target @ wq, source @ wk, source @ wv)
    got = cross_attend(target, source, torch.ones(5, dtype=torch.bool), wq, wk, wv)
    expect_shape(got, 3, 4)
    expect(got.isfinite().all(), "`mask` is true at the real positions. Hide the others: `~mask`.")
    unscaled = any(close(got, attend(scale=scale)) for scale in (1, 6**-0.5))
    expect(not unscaled, "Divide the scores by the root of `D`.")
    expect(not close(got, attend(is_causal=True)), "There is no causal mask: all may see all.")
    expect(close(got, attend()), "Queries come from the target, keys and values from the source.")
    mask = torch.arange(5) < 3
    expect(
        close(cross_attend(target, source, mask, wq, wk, wv), attend(mask[None])),
        "The padding must get no weight. Set its scores to minus infinity, before the softmax.",
    )


def check_log_likelihood(log_likelihood: Callable[..., Any]) -> None:
    table = torch.tensor([[0.1, 0.5, 0.4], [0.2, 0.2, 0.6], [0.7, 0.2, 0.1]]).log()

    def model(source: Tensor, mask: Tensor, given: Tensor) -> Tensor:
        expect(source.dim() == given.dim() == 2, "The model takes a batch. Make one of one row.")
        expect(mask.shape == source.shape and mask.all(), "The mask is true for all of the source.")
        return table[given] + 3

    got, right = float(log_likelihood(model, [5, 6], [0, 1, 2])), table[0, 1] + table[1, 2]
    expect(not close(got, -right), "That is the loss. The log-likelihood is minus that.")
    expect(not close(got, right / 2), "Add the tokens' logs up. Do not average them.")
    expect(close(got, right), "Score each token of the target by the logits of the one before it.")

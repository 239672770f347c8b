"""Checks for the exercises of chapter 17."""

from collections.abc import Callable
from typing import Any

import torch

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


def check_cross_weights(cross_weights: Callable[..., Any]) -> None:
    q = torch.tensor([[2.0, 0, 0, 0], [0, 2, 0, 0]])
    k = torch.tensor([[1.0, 0, 0, 0], [0, 2, 0, 0], [3, 3, 0, 0]])
    real = cross_weights(q, k, torch.ones(3, dtype=torch.bool))
    weights = cross_weights(q, k, torch.tensor([True, True, False]))
    expect_shape(weights, 2, 3)
    expect(
        not close(weights[:, 2], [1, 1]),
        "Only the padding got attention. The mask is the wrong way round: it is true at the "
        "real places.",
    )
    expect(
        not close(real.sum(dim=0), [1, 1, 1]),
        "Your columns add up to 1. Each target token shares out its attention over the "
        "source: softmax over the last dimension.",
    )
    expect(close(real.sum(dim=1), [1, 1]), "Each row should add up to 1. Is the softmax missing?")
    expect(
        real[0, 1] > 0,
        "There is no causal mask here. Each target token may look at the whole source.",
    )
    expect(
        close(weights[:, 2], [0, 0]),
        "The padding still gets attention. Even a score of 0 earns a share: give it minus "
        "infinity.",
    )
    expect(
        close(weights.sum(dim=1), [1, 1]),
        "With padding, your rows add up to less than 1. Mask the scores before the softmax, "
        "not the weights after it.",
    )
    expect(
        close(weights, [[0.7311, 0.2689, 0], [0.1192, 0.8808, 0]]),
        "The weights are off. Divide the dot products by the square root of `C` before the "
        "softmax.",
    )


def check_object_first(object_first: Callable[..., Any]) -> None:
    result = object_first("개가 고양이를 봐")
    expect(isinstance(result, str), "Return one string: join the words with spaces.")
    expect(
        result != "고양이가 개를 봐",
        "The particles must move with their nouns, or the meaning changes.",
    )
    expect(
        result == "고양이를 개가 봐",
        "For 개가 고양이를 봐 I expected 고양이를 개가 봐, and got {result}.",
        result=result,
    )
    asked = "작은 고양이가 큰 빵을 좋아하지 않아"
    result = object_first(asked)
    expect(
        result == "큰 빵을 작은 고양이가 좋아하지 않아",
        "An adjective moves with its noun, and the whole verb stays last. From {asked} you "
        "made {result}.",
        asked=asked,
        result=result,
    )
    asked = "곰이 배고픈 가수를 따라가"
    result = object_first(asked)
    expect(
        result == "배고픈 가수를 곰이 따라가",
        "The subject ends at the first such word, in 이 or in 가: a verb may end in 가 too. From "
        "{asked} you made {result}.",
        asked=asked,
        result=result,
    )

"""Checks for the exercises of chapter 4."""

from collections.abc import Callable
from typing import Any
import torch
from torch import Tensor
from minibook.show.exercises import close, expect, expect_shape




def check_reheat(reheat: Callable[..., Any]) -> None:
    probs = torch.tensor([[0.8, 0.2], [0.4, 0.6]])
    got = reheat(probs.clone(), 0.5)
    expect_shape(got, 2, 2)
    expect(got.min() >= 0, "These are still logits. Softmax turns them back into probabilities.")
    expect(
        close(got.sum(dim=-1), [1, 1]),
        "Your first row sums to {total:.2f}, not 1. Finish with a softmax over the last dimension.",
        total=got[0].sum().item(),
    )
    expect(
        not close(got, (probs / 0.5).softmax(dim=-1)),
        "You divided the probabilities. Temperature divides logits, so take the log first.",
    )
    expect(not close(got, probs), "Nothing changed. Divide the logits by the temperature.")
    expect(
        got[0, 0] > 0.8,
        "A temperature below 1 should help the favourite. Divide by it, do not multiply.",
    )
    expect(
        close(got, [[16 / 17, 1 / 17], [4 / 13, 9 / 13]]),
        "At 0.5, [0.8, 0.2] should become about [0.94, 0.06]. Treat each row by itself.",
    )
    expect(
        close(reheat(torch.tensor([[0.9, 0.1, 0.0]]), 2.0), [[0.75, 0.25, 0]]),
        "At a temperature of 2, [0.9, 0.1, 0] should become [0.75, 0.25, 0].",
    )


def check_ban_token(ban_token: Callable[..., Any]) -> None:
    logits = torch.tensor([[2.0, 1.0, 0.5], [-1.0, 3.0, 3.0], [1.0, 0.0, -2.0]])
    for token in [1, 0]:
        given = logits.clone()
        got = ban_token(given, token)
        expect_shape(got, 3, 3)
        banned, others = got[:, token], torch.arange(3) != token
        expect(
            not got[token].isinf().all(),
            "You ruled out a row, which is a whole text. A token is a column.",
        )
        expect(
            banned.any(),
            "A score of 0 is an ordinary score: softmax still gives it a share. Use `-torch.inf`.",
        )
        expect(
            not got[:, others].isinf().all(),
            "You kept that token and ruled out all the other tokens. "
            "`masked_fill` fills where the test is true.",
        )
        expect(banned.isneginf().all(), "The token's score must be `-torch.inf`, in every row.")
        expect(close(got[:, others], logits[:, others]), "The other scores must stay as they were.")
        expect(
            close(given, logits),
            "You changed the logits that you were given, which may be the model's own table. "
            "Work on a copy: `logits.clone()`.",
        )
    expect_shape(ban_token(torch.zeros(1, 5), 4), 1, 5)


def check_count_choices(count_choices: Callable[..., Any]) -> None:
    def lower(logits: torch.Tensor) -> torch.Tensor:
        return logits - 2

    def cut(logits: torch.Tensor) -> torch.Tensor:
        return logits.masked_fill(logits < -1.5, -torch.inf)

    logits = torch.tensor([5.0, 2.0, 1.0, 0.0, -1.0, -3.0, -torch.inf])
    result = torch.as_tensor(count_choices(logits.clone(), []))
    expect(result.numel() == 1, "Return one number: the sum of a comparison counts its trues.")
    got = result.item()
    expect(got != 7, "You counted a token that is ruled out: its score is minus infinity.")
    expect(
        got not in (3, 4),
        "A score of 0 or less does not rule a token out. Only minus infinity does.",
    )
    expect(got == 6, "With no filters, 6 of my 7 tokens are possible. I got {got}.", got=got)
    counts = [int(count_choices(logits.clone(), each)) for each in ([lower, cut], [cut, lower])]
    expect(counts != [6, 6], "The filters had no effect. Keep what each one returns.")
    expect(
        counts == [3, 5],
        "Apply every filter, from first to last, each to the result of the one before.",
    )


def check_continue_ids(continue_ids: Callable[..., Any]) -> None:
    def by_length(ids: list[int]) -> Tensor:  # favours the token that is the text's length
        return -(torch.arange(8.0) - len(ids)).abs()

    got = continue_ids(by_length, [7, 7], 4, 1.0, 1)
    expect(all(isinstance(i, int) for i in got), "Each id should be a plain number: use `.item()`.")
    expect(len(got) == 6, "Return the prompt, and `count` new ids after it.")
    expect(got[2] != 0, "You appended a place among the `k` best. Look up which id stands there.")
    expect(got == [7, 7, 2, 3, 4, 5], "Predict afresh at each step, from all the ids so far.")
    logits = torch.tensor([0.1, 0.6, 0.3]).log()
    drawn = [int(i) for i in continue_ids(lambda ids: logits, [1], 2000, 0.5, 2)]
    expect(0 not in drawn, "A token outside the `k` best was drawn.")
    expect(2 in drawn, "The best token is always taken. Roll the die.")
    expect(
        0.75 < drawn.count(1) / len(drawn) < 0.85,
        "The shares are off. Divide the logits by the temperature, before the softmax.",
    )

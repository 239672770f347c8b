"""Checks for the exercises of chapter 3."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape




def check_perplexity_of(perplexity_of: Callable[..., Any]) -> None:
    result = torch.as_tensor(perplexity_of(torch.tensor([1 / 2, 1 / 4, 1 / 8])))
    expect(result.numel() == 1, "Return one number: average the surprises before you apply `exp`.")
    got = result.item()
    expect(
        not close(abs(got), 1.3863), "You stopped at the average. Perplexity is `exp` of the loss."
    )
    expect(not close(got, 1 / 4), "A minus sign is missing: the surprise is minus the log.")
    expect(not close(got, 64), "You added the surprises up. The loss is their mean.")
    expect(
        not close(got, 24 / 7),
        "You averaged the probabilities. Take the logs first, and average those.",
    )
    expect(not close(got, 14 / 3), "Average the surprises first, and apply `exp` last.")
    expect(
        close(got, 4),
        "For 1/2, 1/4 and 1/8 it should be 4. I got {got:.2f}. Is your log the natural one?",
        got=got,
    )
    expect(
        close(float(perplexity_of(torch.tensor([1, 1, 1 / 16, 1]))), 2),
        "For 1, 1, 1/16 and 1 it should be 2. Every place counts: average all the surprises.",
    )
    expect(
        close(float(perplexity_of(torch.full((5,), 0.1))), 10),
        "Five probabilities of 1/10 should give a perplexity of 10.",
    )


def check_unigram_table(unigram_table: Callable[..., Any]) -> None:
    got = unigram_table(torch.tensor([[0.0, 1.0, 4.0], [1.0, 0.0, 2.0], [0.0, 2.0, 0.0]]))
    expect(
        not close(got, [0.1, 0.3, 0.6]),
        "That is the right row. Now repeat it, once for each context.",
    )
    expect_shape(got, 3, 3)
    expect(
        close(got, got[0].expand(3, 3)),
        "Your rows differ. A model that ignores the context has the same row for every context.",
    )
    expect(
        close(got[0].sum(), 1),
        "Your rows sum to {total:.1f}. Divide by the total, to make each a distribution.",
        total=got[0].sum().item(),
    )
    expect(
        not close(got[0], [0.5, 0.3, 0.2]),
        "You counted how often each token comes first in a pair. For how often it comes next, "
        "collapse the rows: `dim=0`.",
    )
    expect(
        close(got[0], [0.1, 0.3, 0.6]),
        "My three tokens come next 1, 3 and 6 times, so each row should be [0.1, 0.3, 0.6].",
    )
    expect_shape(unigram_table(torch.ones(5, 5)), 5, 5)


def check_blend_tables(blend_tables: Callable[..., Any]) -> None:
    pairs, singles = torch.tensor([[1.0, 0.0], [0.2, 0.8]]), torch.tensor([[0.6, 0.4]] * 2)
    got = blend_tables(pairs.clone(), singles.clone(), 0.25)
    expect_shape(got, 2, 2)
    expect(
        close(got.sum(dim=-1), [1, 1]),
        "Your first row sums to {total:.2f}. What `singles` gains, `pairs` must give up: "
        "the two shares add up to 1.",
        total=got[0].sum().item(),
    )
    expect(
        not close(got[0], [0.7, 0.3]),
        "The shares are swapped: `share` is the part that comes from `singles`.",
    )
    expect(
        close(got, [[0.9, 0.1], [0.3, 0.7]]),
        "Three quarters of [1, 0] and a quarter of [0.6, 0.4] make [0.9, 0.1]. Blend every row so.",
    )
    expect(
        close(blend_tables(pairs.clone(), singles, 0.0), pairs),
        "With a share of 0, the result should be `pairs` itself.",
    )


def check_bigram_table(bigram_table: Callable[..., Any]) -> None:
    ids = [0, 1, 0, 1, 2, 0, 0]
    counts = torch.tensor([[1.0, 2, 0], [1, 0, 1], [1, 0, 0]])
    got = bigram_table(ids, 3, 0.0)
    expect_shape(got, 3, 3)
    expect(close(got.sum(dim=-1), [1, 1, 1]), "Each row must add up to 1. Divide by its own total, with `keepdim=True`.")
    expect(
        not close(got, counts.T / counts.sum(dim=0)[:, None]),
        "Rows and columns are swapped. The row is the token that comes first.",
    )
    expect(close(got, counts / counts.sum(dim=-1)[:, None]), "The counts are off. A pair that occurs twice must count 2.")
    expect(
        close(bigram_table(ids, 4, 0.5)[[0, 3]], [[0.3, 0.5, 0.1, 0.1], [0.25] * 4]),
        "Add the smoothing to every count, and only then divide.",
    )

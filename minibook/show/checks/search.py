"""Checks for the exercises of chapter 13."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape




def check_text_probability(text_probability: Callable[..., Any]) -> None:
    table = torch.tensor([[0.1, 0.5, 0.4], [0.3, 0.1, 0.6], [0.8, 0.15, 0.05]])
    got = text_probability(table, [0, 1, 2, 0])
    expect(not close(got, 0), "A product that starts at 0 stays there. Start at 1.")
    expect(got > 0, "That is the log of a probability. `exp` turns it back.")
    expect(got <= 1, "That is above 1. Multiply the probabilities; it is their logs that add.")
    expect(not close(got, 0.018), "This token picks the row, and the next token the column.")
    expect(not close(got, 0.3), "The last token's probability is missing.")
    expect(not close(got, 0.024), "The first token is given, so it has no probability to pay.")
    expect(
        close(got, 0.24) and close(text_probability(table, [2, 1]), 0.15),
        "Three steps with 0.5, 0.6 and 0.8 should give 0.24. You gave {got:.3f}.",
        got=got,
    )


def check_penalize_counts(penalize_counts: Callable[..., Any]) -> None:
    logits = torch.tensor([[4.0, -1, 3, 2, 1], [1, 2, 5, -2, 3]])
    idx, given = torch.tensor([[0, 1, 0, 0], [2, 2, 3, 1]]), logits.clone()
    counts = torch.tensor([[3.0, 1, 0, 0, 0], [0, 1, 2, 1, 0]])
    got = penalize_counts(given, idx, 0.5)
    expect_shape(got, 2, 5)
    expect(close(given, logits), "You changed `logits` itself. Work on `logits.clone()`.")
    paid = (logits - got) / 0.5
    expect(
        not close(paid, counts > 0),
        "A token that occurs three times paid only once. Count its occurrences first.",
    )
    expect(not close(paid, -counts), "Repeats have become likelier. Subtract the penalty.")
    expect(
        not close(paid[0], counts.sum(0)) and not close(paid[1], counts[0]),
        "Each text must pay for the tokens of its own row of `idx`, and no others.",
    )
    expect(
        close(paid, counts) and close(penalize_counts(given, idx, 2), logits - 2 * counts),
        "Each logit should fall by `penalty` times its count. With a penalty of 0.5 and the "
        "counts {counts}, yours fell by {fell}.",
        counts=counts.long().tolist(), fell=(logits - got).tolist(),
    )  # fmt: skip


def check_avoid_word(avoid_word: Callable[..., Any]) -> None:
    logits = torch.rand(4, 5) + 1
    idx = torch.tensor([[0, 4, 1, 2], [0, 0, 4, 4], [0, 0, 4, 2], [1, 2, 0, 0]])
    given = logits.clone()
    got = avoid_word(given, idx, [1, 2, 3])
    expect_shape(got, 4, 5)
    expect(close(given, logits), "You changed `logits` itself. Work on `logits.clone()`.")
    changed = got != logits
    expect(got[0, 3] != 0, "A score of 0 is still a fair chance. Rule out with `-torch.inf`.")
    expect(not changed[:, [0, 1, 2, 4]].any(), "Rule out the word's last token, and no other.")
    expect(
        got[0, 3] == -torch.inf,
        "The word is [1, 2, 3] and a text ends in 1, 2, but 3 is still allowed there.",
    )
    expect(not changed[1].any(), "Only a row that is about to finish the word loses the token.")
    expect(
        not changed[2].any(),
        "The word is [1, 2, 3], and a text that ends in 4, 2 lost the 3. Compare all of the "
        "word's start, not just one token.",
    )
    expect(not changed[3].any(), "The word's start counts only at the very end of the text.")
    banned = avoid_word(given, idx, [2, 0]).isinf().nonzero().tolist()
    expect(banned == [[0, 0], [2, 0]], "It works for a word of three tokens, but not of two.")


def check_beam_step(beam_step: Callable[..., Any]) -> None:
    texts, scores = torch.tensor([[7], [8]]), torch.tensor([-1.0, -2.0])
    log_probs = torch.tensor([[-1.2, -4.0, -0.6], [-0.3, -2.0, -3.0]])
    longer, totals = beam_step(texts, scores, log_probs)
    expect_shape(longer, 2, 2)
    expect_shape(totals, 2)
    expect(not close(totals, [-0.3, -0.6]), "Add each beam's score so far to its new tokens'.")
    expect(not close(totals, [-1.6, -2.3]), "Take the best of all. Both may come from one beam.")
    expect(close(totals, [-1.6, -2.2]), "The new scores are the `K` highest totals, best first.")
    expect(longer[:, 1].tolist() == [2, 0], "The scores are right, but not the new tokens.")
    expect(longer[:, 0].tolist() == [7, 7], "Each token goes after the beam that it grew from.")
    longer, _ = beam_step(texts, scores.flip(0), log_probs)
    expect(longer.tolist() == [[8, 0], [7, 2]], "Each token goes after the beam that it grew from.")

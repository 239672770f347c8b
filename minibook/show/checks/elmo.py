"""Checks for the exercises of chapter 16."""

from collections.abc import Callable
from typing import Any
import torch
from torch import nn
from minibook.show.exercises import close, expect, expect_shape




def check_note_left(note_left: Callable[..., Any]) -> None:
    left = float(note_left(torch.tensor(2.0), 3))
    expect(not close(left, 8), "A score is not yet a gate. The sigmoid brings it between 0 and 1.")
    expect(
        not close(left, 0.8808), "That is what is left after one word. The gate acts at every word."
    )
    expect(
        not close(left, 0.0017) and not close(left, 0.3167),
        "The gate says how much is kept, not how much is forgotten.",
    )
    expect(not close(left, 0.8959), "A gate is made by the sigmoid, not by tanh.")
    expect(
        close(left, 0.6833),
        "A score of 2 is a gate of 0.88, which multiplies the cell state again and again. "
        "Three words leave 0.68, and you gave {left:.2f}.",
        left=left,
    )
    expect(
        close(float(note_left(torch.tensor(0.0), 2)), 0.25),
        "A score of 0 halves the cell state at each word, so two words leave a quarter.",
    )




def check_sentence_vector(sentence_vector: Callable[..., Any]) -> None:
    static = {"a": torch.tensor([6.0, 0.0]), "b": torch.tensor([0.0, 3.0])}
    result = sentence_vector(["a", "b", "b"], static)
    expect(
        getattr(result, "shape", None) not in [(3,), ()],
        "Average over the words, `dim=0`, so that each of the `C` numbers stays.",
    )
    expect_shape(result, 2)
    expect(
        not close(result, [6, 6]),
        "That is the sum, which grows with the sentence. Take the average.",
    )
    expect(not close(result, [3, 1.5]), "A word that occurs twice counts twice.")
    expect(
        close(static["a"], [6, 0]),
        "You changed a word's own vector, perhaps with `+=`. Make a new tensor.",
    )
    expect(
        close(result, [2, 2]),
        "The average of [6, 0], [0, 3] and [0, 3] is [2, 2], and you gave {result}.",
        result=result.tolist(),
    )
    try:
        result = sentence_vector(["a", "?", "b"], static)
    except KeyError:
        expect(False, "You looked up a word that has no vector. Ask `word in static` first.")
    expect(
        close(result, [3, 1.5]),
        "A word without a vector should not count at all: divide by the number of known words.",
    )


def check_lstm_cell(lstm_cell: Callable[..., Any]) -> None:
    cell, (x, h, c) = nn.LSTMCell(3, 3), torch.randn(3, 3)
    w, u, b = cell.weight_ih, cell.weight_hh, cell.bias_ih + cell.bias_hh
    only_keep = torch.tensor([-30.0, 30, 0, 0]).repeat_interleave(3)
    new_h, new_c = lstm_cell(x, h, c, 0 * w, 0 * u, only_keep)
    expect_shape(new_h, 3)
    expect(not close(new_h, c), "Return the hidden state first, and the cell state second.")
    expect(
        close(new_c, c),
        "With the forget gate open and the input gate shut, the cell state must not change. "
        "The order is i, f, g, o.",
    )
    (new_h, new_c), right = lstm_cell(x, h, c, w, u, b), cell(x, (h, c))
    expect(close(new_c, right[1]), "The cell state is wrong. A gate takes a sigmoid, the news tanh.")
    expect(close(new_h, right[0]), "The hidden state is the output gate times tanh of the new `c`.")

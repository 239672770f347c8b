"""Checks for the exercises of chapter 19."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape



def check_lora_size(lora_size: Callable[..., Any]) -> None:
    size = lora_size(100, 30, 4)
    expect(
        size not in (400, 120),
        "The correction is two thin layers, `down` and `up`. You counted one.",
    )
    expect(
        size not in (800, 240),
        "My layer is not square: `down` reads the inputs, and `up` writes the outputs.",
    )
    expect(size not in (524, 550, 554), "`down` and `up` have no bias.")
    expect(
        size < 3000,
        "That is as much as the whole layer, which is frozen. Count only `down` and `up`, and "
        "add them.",
    )
    expect(
        size == 520 and lora_size(5, 7, 1) == 12,
        "`down` is a table of `inputs` by `rank`, and `up` is one of `rank` by `outputs`. For "
        "100, 30 and 4 you gave {size}.",
        size=size,
    )


def check_likelier_label(likelier_label: Callable[..., Any]) -> None:
    prefixes = {"1": "yes: ", "0": "no: ", "2": "maybe: "}
    losses = {"yes: fun": 1.0, "no: fun": 3.0, "maybe: fun": 2.0}
    losses |= {"yes: so-so": 3.0, "no: so-so": 2.0, "maybe: so-so": 1.0}

    def surprise(text: str) -> float:
        expect(
            text in losses,
            "You asked about {text!r}. Put the prefix, as it is, in front of the sentence, as in "
            "training.",
            text=text,
        )
        return losses[text]

    label = likelier_label("fun", prefixes, surprise)
    expect(
        label in prefixes,
        "Return the label, which is a key of `prefixes`. You gave {label!r}.",
        label=label,
    )
    expect(label != "0", "You chose the most surprising text. A lower loss means a likelier one.")
    expect(
        label == "1" and likelier_label("so-so", prefixes, surprise) == "2",
        "Try every label in `prefixes`, and keep the one with the lowest loss. There may be "
        "more than two.",
    )


def check_train_lora(train_lora: Callable[..., Any]) -> None:
    weight, x = torch.randn(6, 5), torch.randn(40, 5)
    y = x @ (weight + torch.randn(6, 2) @ torch.randn(2, 5)).T
    start = train_lora(given := weight.clone(), x, y, 2, 0)
    expect_shape(start, 6, 5)
    expect(close(start, weight), "With no steps, `weight + B @ A` is `weight`. Start `B` at zero.")
    low, enough = (train_lora(given, x, y, rank, 400).detach() for rank in (1, 2))
    expect(close(given, weight), "`weight` has changed. It must stay frozen.")
    expect(not close(low, weight), "Nothing was learned. If both start at zero, neither can move.")
    strengths = torch.linalg.svdvals(low - weight)
    expect(strengths[1] < 1e-3 * strengths[0], "The correction must pass through `rank` numbers.")
    expect(
        (x @ enough.T - y).square().mean() < 0.01 * (x @ weight.T - y).square().mean(),
        "It is far from `y`. Use the frozen layer plus the correction, and clear the gradients.",
    )

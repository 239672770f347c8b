"""Checks for the exercises of chapter 19."""

from collections.abc import Callable
from typing import Any

from minibook.show.exercises import expect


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


def check_with_replay(with_replay: Callable[..., Any]) -> None:
    new, old = [f"new {i}" for i in range(60)], [f"old {i}" for i in range(200)]
    mixed = list(with_replay(new, old, 0.25))
    expect(
        (len(new), len(old)) == (60, 200),
        "You changed a list that you were given, perhaps with `+=`. Build a new one.",
    )
    expect(
        sorted(row for row in mixed if row not in old) == sorted(new),
        "Keep every row of `new`, once.",
    )
    replayed = [row for row in mixed if row in old]
    expect(
        len(replayed) == 20,
        "With 60 new rows, 20 old ones are a quarter of the result. You took {count}.",
        count=len(replayed),
    )
    expect(len(set(replayed)) == 20, "Some old rows occur twice. Take different ones.")
    expect(
        len(with_replay(new, old, 0)) == 60,
        "A share of 0 adds no old rows. Take care: `old[-0:]` is the whole list.",
    )
    expect(
        len(with_replay(new, old, 0.1)) == 67,
        "For 60 rows and a share of 0.1, the exact count is 6.67. Use `round`.",
    )

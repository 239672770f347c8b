"""Compose the bundled customer-service dialogues from the turns in dialog_turns.toml."""

import random
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

TURNS = Path(__file__).resolve().with_name("dialog_turns.toml")
CORPUS = TURNS.parents[1] / "minibook" / "files" / "corpora" / "cs_dialogs.txt"
SPEAKERS = ("고객", "상담원")
SLOT = re.compile(r"\{(\w+)(?::(\w+/\w+))?\}")  # {product} or {product:은/는}
# A number that ends in 0 is read as 십, 백 or 천, which take the same particles as 영.
DIGIT_NAMES = str.maketrans("0123456789", "영일이삼사오육칠팔구")
RIEUL = 8  # the place of ㄹ among the 28 endings of a syllable; 0 is no consonant

T = TypeVar("T")


def with_particle(word: str, forms: str) -> str:
    """Add to `word` the one of two `forms`, such as "은/는", that fits its last sound."""
    after_consonant, after_vowel = forms.split("/")
    ending = (ord(word[-1].translate(DIGIT_NAMES)) - ord("가")) % 28
    like_vowel = ending == 0 or (ending == RIEUL and after_vowel == "로")
    return word + (after_vowel if like_vowel else after_consonant)


def fill(turn: str, **slots: str) -> str:
    """Put words, with their particles, into the slots of `turn`."""
    return SLOT.sub(lambda m: with_particle(slots[m[1]], m[2]) if m[2] else slots[m[1]], turn)


def pick(rng: random.Random, options: Sequence[T]) -> T:
    """Choose with `random()`, the one method whose results Python keeps across versions."""
    return options[int(rng.random() * len(options))]


def choose_exchanges(
    rng: random.Random, turns: dict[str, Any], topic: dict[str, Any]
) -> list[list[str]]:
    """Choose the [customer, clerk] pairs of one dialogue, with their slots still empty."""
    exchanges = [pick(rng, turns["greetings"])] if rng.random() < 0.15 else []
    exchanges.append(pick(rng, topic["openings"]))
    if "results" in topic:
        exchanges.append([pick(rng, turns["numbers"]), pick(rng, topic["results"])])
    if "second_orders" in topic and rng.random() < 0.7:
        exchanges.append(pick(rng, topic["second_orders"]))
    for _ in range(pick(rng, (0, 0, 1, 1, 2))):
        exchanges.append(pick(rng, [pair for pair in topic["follow_ups"] if pair not in exchanges]))
    if rng.random() < 0.3:
        exchanges.append(pick(rng, turns["closings"]))
    return exchanges


def compose_dialog(rng: random.Random, turns: dict[str, Any]) -> str:
    """Write one dialogue on a random topic, about one product."""
    topic = pick(rng, list(turns["topics"].values()))
    products = [name for kind in topic.get("products", []) for name in turns["products"][kind]]
    product = pick(rng, products) if products else ""
    lines = []
    for exchange in choose_exchanges(rng, turns, topic):
        number = str(pick(rng, range(1000, 10000)))
        for speaker, turn in zip(SPEAKERS, exchange, strict=True):
            lines.append(f"{speaker}: {fill(turn, product=product, number=number)}\n")
    return "".join(lines)


def load_turns() -> dict[str, Any]:
    """Read the turns, products and topics."""
    return tomllib.loads(TURNS.read_text(encoding="utf-8"))


def compose(characters: int = 200_000, seed: int = 0) -> str:
    """Write distinct dialogues, a blank line between them, until there are enough characters."""
    rng, turns = random.Random(seed), load_turns()
    dialogs: list[str] = []
    while characters > 0:
        dialog = compose_dialog(rng, turns)
        if dialog not in dialogs:
            dialogs.append(dialog)
            characters -= len(dialog) + 1
    return "\n".join(dialogs)


if __name__ == "__main__":
    CORPUS.write_text(compose(), encoding="utf-8", newline="\n")

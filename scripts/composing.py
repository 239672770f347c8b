"""What the scripts that compose the bundled corpora share: particles, choices and files."""

import random
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent
CORPORA = SCRIPTS.parent / "minibook" / "files" / "corpora"
SLOT = re.compile(r"\{(\w+)(?::(\w+/\w+))?\}")  # {product} or {product:은/는}
CHOICE = re.compile(r"\[(.*?)\]")  # [어제|오늘], or [어제|] for a word that may be left out
# A number that ends in 0 is read as 십, 백 or 천, which take the same particles as 영.
DIGIT_NAMES = str.maketrans("0123456789", "영일이삼사오육칠팔구")
RIEUL = 8  # the place of ㄹ among the 28 endings of a syllable; 0 is no consonant


def with_particle(word: str, forms: str) -> str:
    """Add to `word` the one of two `forms`, such as "은/는", that fits its last sound."""
    after_consonant, after_vowel = forms.split("/")
    ending = (ord(word[-1].translate(DIGIT_NAMES)) - ord("가")) % 28
    like_vowel = ending == 0 or (ending == RIEUL and after_vowel == "로")
    return word + (after_vowel if like_vowel else after_consonant)


def fill(frame: str, **slots: str) -> str:
    """Put words, with their particles, into the slots of `frame`."""
    return SLOT.sub(lambda m: with_particle(slots[m[1]], m[2]) if m[2] else slots[m[1]], frame)


def pick[T](rng: random.Random, options: Sequence[T]) -> T:
    """Choose with `random()`, the one method whose results Python keeps across versions."""
    return options[int(rng.random() * len(options))]


def shuffled[T](rng: random.Random, items: Iterable[T]) -> list[T]:
    """Shuffle, again with `random()` alone."""
    return sorted(items, key=lambda _: rng.random())


def say(rng: random.Random, frame: str, **slots: str) -> str:
    """Make each choice in `frame` at random, and fill its slots."""
    chosen = CHOICE.sub(lambda m: pick(rng, m[1].split("|")), frame)
    return " ".join(fill(chosen, **slots).split())


def load(name: str) -> dict[str, Any]:
    """Read a TOML file of this folder."""
    return tomllib.loads((SCRIPTS / f"{name}.toml").read_text(encoding="utf-8"))


def save(name: str, text: str) -> None:
    """Write a bundled corpus."""
    (CORPORA / f"{name}.txt").write_text(text, encoding="utf-8", newline="\n")

"""Compose the bundled English stories from the parts in stories.toml."""

import random
from typing import Any

from scripts.composing import load, pick, save, say

SLOTS = ["animal", "thing", "place", "food", "helper", "colour"]


def compose_story(rng: random.Random, source: dict[str, Any]) -> str:
    """An opening, a plot and an ending, with the same hero and props throughout."""
    child, she, her = pick(rng, [("girl", "she", "her"), ("boy", "he", "his")])
    slots = {slot: pick(rng, source[slot]) for slot in SLOTS}
    frame = " ".join(pick(rng, source[part]) for part in ["openings", "plots", "endings"])
    name = pick(rng, source[f"{child}s"])
    return say(rng, frame, name=name, child=child, she=she, her=her, **slots)


def compose(count: int = 500, seed: int = 0) -> str:
    """One story on each line."""
    rng, source = random.Random(seed), load("stories")
    return "".join(compose_story(rng, source) + "\n" for _ in range(count))


if __name__ == "__main__":
    save("stories", compose())

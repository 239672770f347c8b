"""Chapter 20's scaling law: MiniGPTs of several widths, given equal amounts of arithmetic."""

import random
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.record import record
from minibook.app.tasks.text import train_text
from minibook.gpt import GPTConfig, MiniGPT

BLOCK, BATCH, LAYERS = 32, 16, 2
WIDTHS = {  # for each budget, in billions of operations
    10: (4, 8, 16, 24, 32),
    40: (8, 16, 24, 32, 48),
    160: (16, 24, 32, 48, 64),
    640: (24, 32, 48, 64),
    2560: (48, 64),
}
METHOD = (
    f"MiniGPTs of {LAYERS} blocks, with {BATCH} windows of {BLOCK} characters a step, and one"
    "\nseed. The text is the ASCII files of sympy's Python code, in a random order. It is longer"
    "\nthan any run reads. The loss is over 100,000 held-out characters, from 100 other files."
)


@cache
def code() -> tuple[str, str]:
    spec = find_spec("sympy")
    assert spec and spec.origin
    texts = [path.read_text("utf-8") for path in sorted(Path(spec.origin).parent.rglob("*.py"))]
    texts = [text for text in texts if text.isascii() and 3000 < len(text) < 200_000]
    random.Random(0).shuffle(texts)
    middles = (text[len(text) // 2 :][:1000] for text in texts[:100])
    return "".join(texts[100:]), "".join(middles)


def measure(billions: int, width: int) -> dict[str, Any]:
    train, val = code()
    model = MiniGPT(GPTConfig(len({*train, *val}) + 1, BLOCK, width, layers=LAYERS))
    weights = sum(p.numel() for name, p in model.named_parameters() if "embedding" not in name)
    steps = round(billions * 1e9 / (6 * weights * BATCH * BLOCK))
    assert steps * BATCH * BLOCK < len(train)
    lm = train_text(
        train, val=val, model="gpt", width=width, layers=LAYERS, block_size=BLOCK,
        batch_size=BATCH, steps=steps, device="cpu", progress=False,
    )  # fmt: skip
    row = {"billions": billions, "width": width, "weights": weights}
    return row | {"tokens": steps * BATCH * BLOCK, "loss": round(lm.summary["val_loss"], 4)}


def main() -> None:
    rows = [measure(billions, width) for billions, widths in WIDTHS.items() for width in widths]
    record("laws", METHOD, rows)


if __name__ == "__main__":
    main()

from functools import partial
from pathlib import Path

import torch
from refusals import refused

from minibook.app.tasks.text import train_text
from minibook.files.datasets import load_corpus


def test_every_kind_trains_on_any_text_and_keeps_its_best():
    text = load_corpus("tiny_corpus")
    lm = train_text(text, model="mlp", steps=200, device="cpu")
    quick = partial(train_text, device="cpu", progress=False)
    assert lm.summary["best_step"] < lm.summary["steps"] == 200 and len(lm.history) == 10
    held_out = lm.evaluate(text[int(len(text) * 0.9) :])
    assert held_out["loss"] == lm.summary["val_loss"] < lm.history[-1]["val"]
    state = torch.get_rng_state()
    for kind in ["bigram", "mlp", "gpt", "fast", "mix"]:
        a, b, c = (
            quick(text, model=kind, steps=3, seed=seed).summary["val_loss"] for seed in (1, 1, 2)
        )
        assert a == b != c
        for short in [text[:100], text[:600], "a" * 100, ["ab"] * 40]:
            assert len(quick(short, model=kind, steps=2).generate("", 80, seed=0)) == 80
    assert torch.equal(state, torch.get_rng_state())
    assert quick(text, seconds=3600).summary["steps"] < 500  # it stops after a few epochs
    assert quick(text, seconds=1e-6).summary["steps"] == 1
    with refused("a.txt"):
        quick(Path("a.txt"))
    with refused("takes a string"):
        quick(b"bytes")
    with refused("no kind of model called 'lstm'"):
        quick(text, model="lstm")

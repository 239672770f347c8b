"""A speed-up means nothing against a broken baseline."""

import numpy as np
import pytest
import torch

from benchmarks import nanogpt
from benchmarks.kneser_ney import KneserNey
from minibook import CharTokenizer, load_corpus, train_val_split


def test_the_baseline_has_nanogpts_size_and_schedule():
    assert sum(p.numel() for p in nanogpt.Baseline(65).parameters()) == 804_096
    rates = [nanogpt.learning_rate(step) for step in (100, 1050, 2000)]
    assert rates == pytest.approx([1e-3, 5.5e-4, 1e-4])


def test_the_baseline_is_scored_on_every_target_once():
    model, val = nanogpt.Baseline(65), torch.randint(65, (101,))
    first, second = model(val[None, :64], val[None, 1:65]), model(val[None, 64:-1], val[None, 65:])
    expected = (64 * first + 36 * second).item() / 100
    assert nanogpt.held_out_loss(model, val) == pytest.approx(expected, abs=1e-5)


def test_kneser_ney_gives_distributions_and_uses_its_context():
    text = load_corpus("tiny_english")
    tokenizer = CharTokenizer(text)
    train, val = train_val_split(np.array(tokenizer.encode(text)))
    model, tokens = KneserNey(train, tokenizer.vocab_size), range(tokenizer.vocab_size)
    for context in ["the old ma", "bbbbbbbb"]:
        probs = [model.probabilities(np.array([*tokenizer.encode(context), i]))[-1] for i in tokens]
        assert sum(probs) == pytest.approx(1) and min(probs) > 0
    assert model.probabilities(np.array(tokenizer.encode("the old man")))[-1] > 0.8
    assert model.loss(val) < model.loss(val[::-1].copy()) / 2

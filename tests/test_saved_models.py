"""A model saved by a released version opens in every later one. Never regenerate these folders."""

import json
from pathlib import Path

import pytest

from minibook import load

MODELS = Path(__file__).parent / "models"
EXPECTED = json.loads((MODELS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_whole_and_predicts_as_it_did(name):
    lm, expected = load(MODELS / name, device="cpu"), EXPECTED[name]
    assert lm.evaluate(expected["text"]) == pytest.approx(expected["score"], abs=1e-4)
    assert lm.generate(expected["text"][:3], 30, temperature=0) == expected["greedy"]
    assert lm.summary == expected["summary"] and lm.history == expected["history"]

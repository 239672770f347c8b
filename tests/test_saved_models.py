"""A model saved by a released version opens in every later one. Never regenerate these folders.

The translator and ELMo are opened by their own test files.
"""

import json
import shutil
from pathlib import Path

import pytest

from minibook import load, train_text

MODELS = Path(__file__).parent / "models"
EXPECTED = json.loads((MODELS / "expected.json").read_text(encoding="utf-8"))
STOPPED = json.loads((MODELS / "stopped.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.peers) if n == "gpt2" else n for n in EXPECTED]
)
def test_it_opens_whole_and_predicts_as_it_did(name):
    lm, expected = load(MODELS / name, device="cpu"), EXPECTED[name]
    assert lm.evaluate(expected["text"]) == pytest.approx(expected["score"], abs=1e-4)
    assert lm.generate(expected["text"][:3], 30, temperature=0) == expected["greedy"]
    assert lm.summary == expected["summary"] and lm.history == expected["history"]


@pytest.mark.parametrize("name", STOPPED["val_loss"])
def test_a_stopped_run_opens_and_resumes(name, tmp_path):
    folder = shutil.copytree(MODELS / name, tmp_path / name)
    assert load(folder).summary["steps"] == 12
    summary = train_text(STOPPED["text"], out=folder, resume=True, device="cpu").summary
    assert summary["steps"] == 20
    assert summary["val_loss"] == pytest.approx(STOPPED["val_loss"][name], abs=0.01)

"""Experiments: the settings that `train` takes, and `compare`."""

import json
from pathlib import Path

import pytest
import torch

from minibook import compare, load, load_corpus, train_text

TEXT = load_corpus("tiny_corpus")
QUICK = {"steps": 20, "device": "cpu", "progress": False}
FIXTURES = Path(__file__).parent / "models"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_bytes(TEXT.encode())
    return tmp_path


@pytest.mark.parametrize("kind", ["gpt", "fast", "mix"])
@pytest.mark.parametrize("setting", [{"learning_rate": 1e-4}, {"dropout": 0.5}, {"heads": 2}])
def test_each_setting_changes_the_model_and_it_saves_whole(kind, setting, tmp_path):
    usual = train_text(TEXT, model=kind, **QUICK)
    changed = train_text(TEXT, model=kind, out=tmp_path, **setting, **QUICK)
    assert changed.summary["val_loss"] != usual.summary["val_loss"]
    assert load(tmp_path).generate("언어", 40, seed=0) == changed.generate("언어", 40, seed=0)
    assert load(tmp_path).evaluate(TEXT) == changed.evaluate(TEXT)


@pytest.mark.parametrize("kind", ["bigram", "mlp", "gpt", "fast", "mix"])
def test_a_tiny_learning_rate_moves_no_weight_far(kind):
    tiny = {"model": kind, "learning_rate": 1e-8, "device": "cpu", "progress": False}
    early, late = (train_text(TEXT, steps=steps, **tiny).model for steps in (1, 10))
    for before, after in zip(early.parameters(), late.parameters()):
        assert torch.allclose(before, after, atol=1e-3)


def test_a_dropout_of_zero_is_not_the_default():
    assert train_text(TEXT, model="gpt", **QUICK).model.config.dropout > 0
    assert train_text(TEXT, model="gpt", dropout=0, **QUICK).model.config.dropout == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--learning-rate 0", "learning-rate must be"),
        ("--learning-rate nan", "learning-rate must be"),
        ("--dropout 1", "dropout must be"),
        ("--heads 0", "heads must be"),
        ("--heads 3 --width 32", "heads"),
        ("--heads 3 --width 32 --model gpt", "heads"),
        ("--heads 2 --model mlp", "no setting for heads"),
        ("--dropout 0.1 --model bigram", "no setting for dropout"),
    ],
)
def test_a_bad_setting_is_refused_by_name(run, here, flags, words):
    assert words in run("train", "text.txt", "--out", "a", *flags.split(), status=2).err
    assert not Path("a").exists()


def test_compare_shows_what_differs_and_scores_as_eval_does(run, here):
    for name, rate in {"_a": 0.001, "b $x$": 0.01}.items():
        run("train", "text.txt", "--out", name, "--steps", 20, "--learning-rate", rate)
    found = json.loads(run("compare", "_a", "b $x$", "--text", "text.txt", "--json").out)
    assert found["settings"] == {"_a": {"learning_rate": 0.001}, "b $x$": {"learning_rate": 0.01}}
    for name, results in found["results"].items():
        lm = load(name)
        assert results["bits_per_byte"] == pytest.approx(lm.evaluate(TEXT)["bits_per_byte"])
        assert found["samples"][name] == lm.generate("", 150, temperature=0.8, seed=0)
        assert min(found["curves"][name][1]) == pytest.approx(lm.summary["bits_per_byte"], rel=0.02)
    legend = compare(["_a", "b $x$"]).plot().figure.axes[0].get_legend()
    assert [text.get_text().strip() for text in legend.texts] == ["_a", "b $x$"]

    shown = run("compare", "_a", "b $x$", "--prompt", "언어").out
    assert f"{load('_a').summary['bits_per_byte']:.4g}" in shown and "--- _a ---\n언어" in shown
    assert Path("compare.png").read_bytes()[1:4] == b"PNG" and "compare-2.png" in shown


def test_scores_on_different_texts_are_not_set_side_by_side(run, here):
    train_text(TEXT, out="a", **QUICK)
    train_text(TEXT[:2000], out="b", **QUICK)
    shown = run("compare", "a", "b", "--json")
    found = json.loads(shown.out)
    assert [each["bits_per_byte"] for each in found["results"].values()] == [None, None]
    assert "--text" in shown.err and "text" in found["settings"]["a"]


def test_released_language_models_can_be_compared(run, here):
    names = ["bigram", "mlp", "fast", "fast-bpe", "gpt-jamo", "rows", "tuned", "stopped-gpt"]
    names += ["mix"]
    shown = run("compare", *(FIXTURES / name for name in names)).out
    assert all(f"--- {FIXTURES / name} ---" in shown for name in names)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a"], "two or more"),
        (["a", "a"], "named once"),
        (["a", FIXTURES / "translator"], "a translator"),
        (["a", FIXTURES / "bigram", "--text", "text.txt"], "bigram: the character"),
        (["a", "b", "--out", "text.txt"], "exists"),
        (["a", "b", "--out", "plot.svg"], ".png"),
        (["a", "b", "--out", ""], "empty"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, here, arguments, words):
    train_text(TEXT, model="bigram", out="a", **QUICK)
    assert words in run("compare", *arguments, status=2).err
    assert {path.name for path in here.iterdir()} == {"a", "text.txt"}
    assert Path("text.txt").read_bytes() == TEXT.encode()

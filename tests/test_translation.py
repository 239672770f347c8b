"""`minibook train-translator` and `minibook translate`."""

import csv
import io
import json
from pathlib import Path

import pytest
import torch

from minibook import load, load_corpus, train_translator

PAIRS = [line.split("\t") for line in load_corpus("ko_en_pairs").splitlines()[:120]]
RELEASED = Path(__file__).parent / "models" / "translator"
TINY = ["--width", 32, "--layers", 1, "--steps", 3, "--device", "cpu", "--json"]


def table(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_any_layout_of_the_table_gives_the_same_model(run, tmp_path):
    numbered = [[i, ko, 7 * i, en] for i, (ko, en) in enumerate(PAIRS)]
    swapped = [["English", "KOREAN"], *([en, ko] for ko, en in PAIRS)]
    ways = [
        [table(tmp_path / "a.tsv", PAIRS, delimiter="\t")],
        [table(tmp_path / "b.tsv", numbered, "utf-8-sig", delimiter="\t")],
        [table(tmp_path / "c.csv", [["Q", "A", "label"], *([*p, 0] for p in PAIRS)], "cp949")],
        [table(tmp_path / "d.csv", swapped, "utf-16"), "--source", "korean", "--target", "english"],
        [table(tmp_path / "e.csv", swapped[1:], delimiter=";"), "--source", 2, "--target", 1],
    ]
    summaries = [
        json.loads(run("train-translator", *way, "--out", tmp_path / str(i), *TINY).out)
        for i, way in enumerate(ways)
    ]
    assert {(s["train_pairs"] + s["val_pairs"], s["val_loss"]) for s in summaries} == {
        (120, summaries[0]["val_loss"])
    }


def test_pairs_that_are_left_out_are_counted(run, tmp_path):
    rows = [["ko", "en"], *PAIRS, ["", "alone"], ["혼자", ""], ["", ""], ["가 " * 200, "long"]]
    out = run("train-translator", table(tmp_path / "t.csv", rows), "--out", tmp_path / "m", *TINY)
    summary = json.loads(out.out)
    assert (summary["empty_pairs"], summary["long_pairs"]) == (3, 1)
    assert "3 with an empty side, 1 with over 128 tokens" in out.err


def test_a_released_translator_opens_and_translates_as_it_did(run, monkeypatch):
    expected = json.loads(RELEASED.with_suffix(".json").read_text(encoding="utf-8"))
    sentences, translations = expected["sentences"], expected["translations"]
    assert load(RELEASED).summary == expected["summary"]
    assert run("translate", RELEASED, *sentences).out.splitlines() == translations

    typed = "\r\n".join([sentences[0], "", sentences[1], ""]).encode("cp949")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
    out = run("translate", RELEASED, "--encoding", "cp949", "--json").out
    assert json.loads(out) == {"translations": [translations[0], "", translations[1]]}


@pytest.mark.parametrize(
    "args, cause",
    [
        (["translate", RELEASED.with_name("bigram"), "a"], "this needs a translator"),
        (["translate", RELEASED, "a", "--beams", 0], "num-beams must be"),
        (["generate", RELEASED], "translat"),
    ],
)
def test_a_mistake_gets_one_line(run, args, cause):
    out = run(*args, status=2)
    assert cause in out.err and out.err.count("\n") == 1 and not out.out


def test_an_over_long_line_is_translated_in_parts_and_costs_no_other(run):
    first, second = (source for source, _ in PAIRS[:2])
    short = run("translate", RELEASED, first, f"{second}.").out.splitlines()
    done = run("translate", RELEASED, first, f"{second}. " * 60, "x" * 999)
    assert done.out.splitlines()[:2] == [short[0], " ".join([short[1]] * 60)]
    assert "in parts: sentence 2, 3" in done.err


def test_in_a_terminal_each_line_is_answered_at_once(run, monkeypatch, capsys):
    class Terminal:
        def isatty(self):
            return True

        def __iter__(self):
            yield PAIRS[0][0] + "\n"
            answers.append(capsys.readouterr().out)

    answers = []
    monkeypatch.setattr("sys.stdin", Terminal())
    run("translate", RELEASED)
    assert answers == [run("translate", RELEASED, PAIRS[0][0]).out]


def test_a_translator_run_resumes_to_the_same_weights(interrupted, tmp_path):
    options = {"width": 32, "layers": 1, "steps": 12, "device": "cpu"}
    whole = train_translator(PAIRS, **options).model.state_dict()
    with interrupted(at_step=5):
        assert train_translator(PAIRS, out=tmp_path, **options).summary["steps"] < 12
    with pytest.raises(ValueError, match="pairs is new or has changed"):
        train_translator(PAIRS[1:], out=tmp_path, resume=True)
    resumed = train_translator(PAIRS, out=tmp_path, resume=True, device="cpu").model.state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)

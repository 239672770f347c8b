"""Nothing is on both sides of the split, and a short text is held out whole."""

import json
import random
import shutil
from pathlib import Path

import pytest
from refusals import refused

from minibook import finetune, load, load_corpus, open_texts, train_text
from minibook.app.train.splitting import Split, as_texts, held_out, key_of

TEXT = load_corpus("tiny_corpus")


def sides(texts, val=None):
    return Split(as_texts(texts), val and as_texts(val)).sides()


def names(count):
    chance = random.Random(0)
    syllables = [a + b for a in "bdklmnrst" for b in "aeiou"]
    return ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(count)]


def test_many_short_texts_train_as_their_lines_do(tmp_path):
    for number, name in enumerate(names(1000)):
        (tmp_path / f"{number:04}.txt").write_text(name + "\n" * (number % 2))
    listed, folder, joined = (
        train_text(given, model="bigram", steps=150, progress=False).summary["val_loss"]
        for given in [names(1000), tmp_path, "\n".join(names(1000))]
    )
    assert listed == folder == pytest.approx(joined, abs=0.15)


def test_equal_rows_stay_on_one_side(tmp_path):
    rows = names(300) * 3 + ["the usual answer"] * 400
    (tmp_path / "a.csv").write_text("text\n" + "\n".join(rows[:700]))
    (tmp_path / "b.csv").write_text("text\n" + "\n".join(rows[700:]))
    training, val = sides(open_texts(tmp_path))
    assert sorted(training + val) == sorted(row + "\n" for row in rows)
    assert not {*training} & {*val} and 130 <= len(val) < 140 and len({*val}) > 30


@pytest.mark.parametrize("texts", ["ab", "a" * 9 + "b", "ab" * 20, "a" * 40, "abcdefghij"])
def test_both_sides_get_something(texts):
    assert 0 < held_out([key_of(text) for text in texts]).sum() < len(texts)


def test_a_long_text_among_short_ones_gives_its_last_tenth():
    training, val = sides([TEXT, *names(50)])
    assert val[0] == TEXT[int(0.9 * len(TEXT)) :] and len(val) == 1 + 5
    assert "".join(training).startswith(TEXT[: int(0.9 * len(TEXT))])


def test_the_validation_file_is_not_trained_on(tmp_path, run):
    (data := tmp_path / "data").mkdir()
    (data / "train.txt").write_bytes(TEXT[:2000].encode())
    (data / "val.txt").write_bytes(TEXT[2000:].encode())
    training, val = sides(open_texts(data), open_texts(data / "val.txt"))
    assert ("".join(training).strip(), "".join(val)) == (TEXT[:2000].strip(), TEXT[2000:])
    options = "--val", data / "val.txt", "--steps", 1, "--out"
    assert "not trained on" in run("train", data, *options, tmp_path / "a").err
    assert "not trained on" in run("finetune", tmp_path / "a", data, *options, tmp_path / "b").err
    assert "holds all" in run("train", data / "val.txt", *options, tmp_path / "c", status=2).err
    assert sides(names(50), ["\n".join(names(20))])[0] == [f"{n}\n" for n in names(50)[20:]]


def test_fine_tuning_learns_from_every_file(tmp_path):
    for name, text in {"a.txt": "abc " * 1000, "b.txt": "xyz " * 100}.items():
        (tmp_path / name).write_text(text)
    base = train_text("abcxyz " * 99, model="bigram", steps=1, progress=False)
    tuned = finetune(base, tmp_path, steps=200, progress=False)
    assert tuned.inspect("x")[0] == ("y", pytest.approx(1, abs=0.2))


def test_a_released_run_that_was_split_otherwise_says_so_and_still_opens(tmp_path):
    models = Path(__file__).parent / "models"
    text = json.loads((models / "stopped.json").read_bytes())["text"]
    out = shutil.copytree(models / "stopped-gpt", tmp_path / "run")
    with refused("from minibook 0.3 or earlier"):
        train_text(text.splitlines() * 9, out=out, resume=True)
    assert load(out).summary["steps"] == 12

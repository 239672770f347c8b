"""`minibook finetune` and `minibook export`, on the book's own models. They need no extra."""

import json
from functools import partial
from pathlib import Path

import pytest
import torch

from minibook import finetune, load, load_corpus, train_text
from minibook.app.commands.main import main
from minibook.files.checkpoints import read_config, write_checkpoint

TEXT = load_corpus("tiny_corpus")
OPINIONS = [line.split("\t") for line in load_corpus("opinions").splitlines()[:300]]
ROWS = [text for _, text in OPINIONS]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    train_text(TEXT, model="gpt", steps=30, out=folder, progress=False)
    return folder


@pytest.fixture
def table(tmp_path):
    lines = ["label\tdocument", "1\t", *map("\t".join, OPINIONS)]
    (path := tmp_path / "reviews.tsv").write_text("\n".join(lines), encoding="utf-8")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("rows", [True, False])
@pytest.mark.parametrize(
    "kind, tokenizer, lora",
    [
        ("bigram", "char", None),
        ("mlp", "jamo", 2),
        ("gpt", "bpe", None),
        ("gpt", "char", 4),
        ("fast", "char", None),
        ("fast", "bpe", 4),
        ("mix", "char", None),
        ("mix", "bpe", 4),
    ],
)
def test_every_kind_learns_and_its_base_does_not(tmp_path, kind, tokenizer, lora, rows):
    lm = train_text(TEXT, model=kind, tokenizer=tokenizer, steps=10)
    before, text = lm.evaluate(TEXT), "\n".join(ROWS)
    val = ROWS[:20] if rows else text[:500]
    tuned = finetune(lm, ROWS if rows else text, val=val, lora=lora, steps=24, out=tmp_path)
    assert tuned.summary["bits_per_byte"] < 0.95 * tuned.summary["base_bits_per_byte"]
    score = load(tmp_path).evaluate("\n".join(val) if rows else val)
    assert score["bits_per_byte"] == pytest.approx(tuned.summary["bits_per_byte"], rel=1e-4)
    assert score["unknown_tokens"] == 0 and lm.evaluate(TEXT) == before
    assert (tuned.summary["trained_parameters"] < tuned.summary["parameters"]) == bool(lora)


def test_rows_get_their_prefix_and_come_to_an_end(run, base, table, tmp_path):
    before, out = contents(base), tmp_path / "tuned"
    prefix = ["--prefix-column", "label", "--prefix-names", "0=부정,1=긍정"]
    done = run("finetune", base, table, *prefix, "--out", out, "--steps", 150)
    assert "before: held-out loss" in done.out and contents(base) == before
    for note in ["'긍정: '", "left out 1 empty rows", "the vocabulary grows"]:
        assert note in done.err
    many = ["--num-return-sequences", 10, "--top-k", 5, "--seed", 0, "--json"]
    for text in json.loads(run("generate", out, *many).out)["texts"]:
        assert text[:4] in ("긍정: ", "부정: ") and len(text) < 150 and text.isprintable()
    assert load(out).inspect("긍정: " + ROWS[0])[0][0] == "<end>"
    assert str(base) not in (out / "config.json").read_text() + json.dumps(load(out).summary)


def test_plain_text_is_running_text_unless_told(run, base, tmp_path):
    (path := tmp_path / "a.txt").write_text("\n".join(ROWS), encoding="utf-8")
    (val := tmp_path / "val.txt").write_text("\n".join(ROWS[:9]), encoding="utf-8")
    for flags in [[], ["--rows"], ["--rows", "--val", val, "--accumulate", 3]]:
        run("finetune", base, path, *flags, "--out", tmp_path / "b", "--steps", 2, "--overwrite")
        assert (load(tmp_path / "b").end_id is not None) == bool(flags)


@pytest.mark.parametrize("kind, lora", [("gpt", None), ("gpt", 2), ("fast", None), ("mix", None)])
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, interrupted, kind, lora):
    lm, tune = train_text(TEXT, model=kind, steps=5), partial(finetune, device="cpu")
    whole = tune(lm, ROWS, steps=20, lora=lora)
    with interrupted(at_step=9):
        assert tune(lm, ROWS, steps=20, lora=lora, out=tmp_path).summary["steps"] == 9
    with pytest.raises(ValueError, match="the base model"):
        tune(train_text(TEXT, model=kind, steps=6, seed=1), ROWS, out=tmp_path, resume=True)
    resumed = tune(lm, ROWS, out=tmp_path, resume=True)
    assert resumed.summary["train_tokens"] == whole.summary["train_tokens"]
    for a, b in zip(whole.model.parameters(), resumed.model.parameters(), strict=True):
        assert torch.equal(a, b)


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--lora", 0], "from 1 to 1,024"),
        (["--learning-rate", "nan"], "learning-rate must"),
        (["--batch-tokens", 0], "batch-tokens must"),
        (["--prefix-column", "stars"], "stars"),
        (["--prefix-names", "0=a"], "needs --prefix-column"),
        (["--prefix-column", "label", "--prefix-names", "0=a"], "no name for '1'"),
        (["--prefix-column", "label", "--prefix-names", "a,b"], "write it as"),
    ],
)
def test_a_mistake_is_one_line(run, base, table, tmp_path, flags, message):
    refused = run("finetune", base, table, "--out", tmp_path / "a", *flags, status=2)
    [line] = refused.err.splitlines()
    assert message in line and not (tmp_path / "a").exists()


def test_the_base_is_never_the_destination(run, base, table, tmp_path):
    before = contents(base)
    run("finetune", base, table, "--out", tuned := tmp_path / "tuned", "--steps", 1)
    for folder, cause in [(base, "written by train"), (tuned, "never changed")]:
        assert cause in run("finetune", folder, table, "--out", folder, "--overwrite", status=2).err
    for to in ["hf", "minibook"]:
        assert (
            "own folder"
            in run("export", base, "--to", to, "--out", base, "--overwrite", status=2).err
        )
    assert contents(base) == before


@pytest.mark.parametrize(
    "settings", [{"model": "fast"}, {"model": "mix"}, {"model": "gpt", "tokenizer": "jamo"}]
)
def test_what_transformers_cannot_hold_says_what_it_can(run, tmp_path, settings):
    train_text(TEXT, steps=1, out=tmp_path / "a", **settings)
    refused = run("export", tmp_path / "a", "--to", "hf", "--out", tmp_path / "b", status=2)
    assert "--model gpt" in refused.err and [path.name for path in tmp_path.iterdir()] == ["a"]


def test_train_says_beforehand_which_model_can_be_exported(capsys):
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    assert "export" in capsys.readouterr().out


def test_any_kind_is_shared_without_its_optimizer_state(run, tmp_path):
    files = {"weights.safetensors": b"w", "history.json": b'{"summary": {"base": "a/b"}}'}
    config = {"kind": "translator", "model": {"width": 8}, "run": {"texts": ["a checksum"]}}
    write_checkpoint(tmp_path / "a", config, files | {"resume.safetensors": b"state"}, False)
    run("export", tmp_path / "a", "--to", "minibook", "--out", tmp_path / "b")
    shared = read_config(tmp_path / "b")
    assert set(shared["files"]) == set(files) and "run" not in shared
    card = (tmp_path / "b" / "README.md").read_text(encoding="utf-8")
    assert (
        "base_model: a/b" in card and "| width | 8 |" in card and len(contents(tmp_path / "b")) == 4
    )


def test_an_export_replaces_only_an_export(run, base, tmp_path):
    train_text(TEXT, steps=1, out=(trained := tmp_path / "trained"))
    before, out = contents(trained), ["--out", tmp_path / "out"]
    for to in ["hf", "minibook"]:
        run("export", base, "--to", to, "--out", trained, "--overwrite", status=2)
    assert contents(trained) == before
    run("export", trained, "--to", "minibook", *out)
    assert "--overwrite" in run("export", base, "--to", "minibook", *out, status=2).err
    run("export", base, "--to", "minibook", *out, "--overwrite")
    assert set(contents(tmp_path / "out")) == {*contents(base), "README.md"}
    assert load(tmp_path / "out").generate(seed=0) == load(base).generate(seed=0)


def test_a_token_that_the_new_text_lacks_is_unlearned():
    base = train_text(load_corpus("cs_dialogs"), steps=100, device="cpu")  # many line breaks
    tuned = finetune(base, ROWS, steps=200, device="cpu")
    assert sum("\n" in text for text in tuned.generate_many([""] * 100, 50, seed=0)) < 10


def test_a_fine_tuned_model_saved_by_an_earlier_version_opens():
    """Never regenerate this folder."""
    models = Path(__file__).parent / "models"
    lm, expected = load(models / "tuned", "cpu"), json.loads((models / "tuned.json").read_bytes())
    assert lm.evaluate(expected["rows"]) == pytest.approx(expected["score"], abs=1e-4)
    assert lm.generate(temperature=0) == expected["greedy"]


def test_a_long_run_with_the_sampled_loss_learns_as_well():
    base = train_text(load_corpus("cs_dialogs"), model="fast", steps=100)
    short, long = (
        finetune(base, ROWS * copies, val=ROWS[:50], steps=1000, batch_tokens=128).summary
        for copies in (1, 200)
    )
    assert long["val_loss"] < 1.5 * short["val_loss"] < 0.5 * short["base_val_loss"]

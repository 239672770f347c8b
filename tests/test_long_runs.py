"""A run can be stopped, killed or starved, and loses nothing that it had saved."""

import json
import math
import random
import shutil
import signal
import sys
import time
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from forked import Command, saved_step, weights

from minibook import load, load_corpus, train_text
from minibook.app.train import checkpoint
from minibook.app.train.run import Loop
from minibook.files.checkpoints import read_config, saved_paths

TEXT = load_corpus("tiny_corpus")
DIALOGUES = load_corpus("cs_dialogs")[:20_000]  # enough characters for the sampled loss
train = partial(train_text, device="cpu", progress=False)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "text.txt").write_bytes(TEXT.encode())
    return tmp_path / "text.txt"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


@contextmanager
def during_step(number, action):
    """Call `action(recipe)` at the start of that step of this stretch of training."""
    steps, real = count(1), Loop._step

    def step(self, *args):
        if next(steps) == number:
            action(self.kept.recipe)
        return real(self, *args)

    with patch.object(Loop, "_step", step):
        yield


def stopped(step, text=TEXT, **options):
    with during_step(step, lambda _: signal.raise_signal(signal.SIGINT)):
        return train(text, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def losses(lm):
    return [(row["step"], row["train"], row["val"]) for row in lm.history]


@pytest.mark.parametrize(
    "options",
    [
        {"model": "bigram"},
        {"model": "mlp"},
        {"model": "gpt"},  # with dropout, as the text is short
        {"model": "gpt", "tokenizer": "bpe", "accumulate": 2, "seed": 7},
        {"model": "fast"},
        {"model": "fast", "text": DIALOGUES, "accumulate": 3},
        {"model": "mix"},
    ],
    ids=["bigram", "mlp", "gpt", "gpt-in-parts", "fast", "fast-in-parts", "mix"],
)
def test_a_resumed_run_equals_an_unbroken_one_bit_for_bit(tmp_path, out, options):
    options = {"text": TEXT, "steps": 100} | options
    whole = train(out=tmp_path / "whole", **options)
    assert stopped(3, out=out, **options).summary["stopped_early"] == "interrupted"
    assert stopped(74, options["text"], out=out, resume=True).summary["steps"] == 77
    assert math.isfinite(load(out).evaluate(TEXT)["loss"])
    last = []  # the best weights may be early ones, so the last are compared too
    with patch.object(checkpoint, "_keep_best") as spy:
        spy.side_effect = lambda kept: last.append(kept.history.weights) or ({"loss": 0}, 0)
        train(options["text"], out=shutil.copytree(out, tmp_path / "copy"), resume=True)
        train(**options)
    assert all(torch.equal(last[0][name], last[1][name]) for name in last[1])
    resumed = train(out=out, resume=True, **options)
    assert weights(out) == weights(tmp_path / "whole") and losses(resumed) == losses(whole)
    assert resumed.summary["stopped_early"] is None and len(contents(out)) == 5


def test_a_timed_run_resumes_with_the_time_that_is_left(out):
    first = stopped(5, model="gpt", seconds=1000, out=out)
    config = read_config(out)
    config["run"]["budget"][1] = 999.999
    (out / "config.json").write_text(json.dumps(config))
    summary = train(TEXT, out=out, resume=True).summary
    assert first.summary["steps"] == 5 and summary["steps"] == 6 and summary["train_seconds"] > 1000


def test_resume_refuses_what_has_changed_by_name(tmp_path, file, out):
    other = Path(shutil.copy(file, tmp_path / "other.txt"))
    with pytest.raises(ValueError, match="no run to resume"):
        train(TEXT, out=out, resume=True)
    stopped(3, [file, other], val=TEXT[:99], steps=9, out=out)
    before, resume = contents(out), partial(train, out=out, resume=True, val=TEXT[:99])
    assert not any(b"other.txt" in content for content in before.values())
    for text, changes, cause in [
        ([file], {}, "is new or has changed"),
        ([file, other, file], {}, "text.txt is new or has changed"),
        ([file, other], {"val": TEXT[:98]}, "held-out text is new or has changed"),
        ([file, other], {"val": None}, "began with --val"),
        ([file, other], {"steps": 10}, "has steps 9, not steps 10"),
        ([file, other], {"seconds": 5}, "has no seconds"),
        ([file, other], {"model": "gpt"}, "has model mix, not model gpt"),
        ([file, other], {"resume": False}, "continue its training with --resume"),
    ]:
        with pytest.raises((ValueError, OSError), match=cause):
            resume(text, **changes)
    other.write_bytes(TEXT.replace("모델", "델모", 1).encode())
    with pytest.raises(ValueError, match="other.txt is new or has changed"):
        resume([file, other])
    assert contents(out) == before
    (moved := tmp_path / "moved.txt").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-16"))
    assert resume([file, moved]).summary["steps"] == 9  # the text counts, not its name or bytes


def test_resuming_a_finished_run_changes_nothing(out, caplog):
    first, before = train(TEXT, steps=5, out=out), contents(out)
    again = train(TEXT, out=out, resume=True)
    assert again.summary == first.summary and again.evaluate(TEXT) == first.evaluate(TEXT)
    assert "use finetune" in caplog.text and contents(out) == before
    with pytest.raises(ValueError, match="to train it further, use finetune"):
        train(TEXT, steps=50, out=out, resume=True)


def test_the_old_model_stays_until_the_run_that_replaces_it_ends(out):
    train(TEXT, model="bigram", steps=2, out=out)
    old = weights(out)
    stopped(4, model="mlp", steps=9, out=out, overwrite=True, save_every=0)
    stopped(2, out=out, resume=True)
    assert weights(out) == old and load(out).block_size == 1 and saved_step(out) == 6
    assert train(TEXT, out=out, resume=True).summary["steps"] == 9
    assert load(out).summary["model"] == "mlp" and len(contents(out)) == 5


@pytest.mark.parametrize("kind", ["gpt", "fast", "mix"])
def test_a_nan_loss_stops_the_run_and_keeps_good_weights(out, kind, caplog):
    def poison(recipe):
        recipe.model.head.bias.data.fill_(torch.nan)

    with during_step(1, poison), pytest.raises(ValueError, match="before there was a model"):
        train(TEXT, model=kind, steps=100, out=out)
    assert not out.exists()
    with during_step(16, poison):
        summary = train(TEXT, model=kind, steps=100, out=out, save_every=0).summary
    assert "finite" in summary["stopped_early"] and "finite" in caplog.text
    assert summary["steps"] == saved_step(out) == 15
    assert load(out).evaluate(TEXT)["loss"] < math.log(load(out).tokenizer.vocab_size)


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_signal_saves_and_a_second_run_is_kept_out(file, out, number, status):
    args = "train", file, "--out", out
    first = Command(*args, "--steps", 10**6, "--save-every", 0.05).until(lambda: saved_step(out))
    for option in ["--resume", "--overwrite"]:
        assert "another run is using" in Command(*args, option).end(2).err
    with pytest.raises(OSError, match="another run is using"):
        load(out).save(out, overwrite=True)
    assert "continue with --resume" in first.send(number).end(status).err
    assert (
        f"stopped at step {saved_step(out)}," in first.err and len(load(out).generate("", 9)) == 9
    )
    step = saved_step(out)
    assert stopped(2, out=out, resume=True).summary["steps"] == step + 2


def test_a_notebooks_stop_button_saves(file, out):
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()
    try:
        call = f"Path({str(file)!r}), steps=10**6, out={str(out)!r}, save_every=0.05, device='cpu'"
        client.execute(f"from pathlib import Path\nimport minibook\nminibook.train_text({call})")
        deadline = time.monotonic() + 120
        while not saved_step(out) and time.monotonic() < deadline:
            time.sleep(0.05)
        manager.interrupt_kernel()
        while (reply := client.get_shell_msg(timeout=120))["msg_type"] != "execute_reply":
            pass
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok"
    assert load(out).summary["stopped_early"] == "interrupted"


def test_twenty_kills_at_random_moments_lose_nothing(tmp_path, file, out):
    args, chance, stage = (
        ["train", file, "--steps", 1000],
        random.Random(0),
        out / ".minibook-partial",
    )
    whole = Command(*args, "--out", tmp_path / "whole")
    step = in_a_save = 0
    for kill in range(20):
        run = Command(*args, "--out", out, "--save-every", 0.01, *["--resume"] * (kill > 0))
        run.until(lambda step=step: saved_step(out) > step)
        time.sleep(chance.uniform(0, 0.04))
        if kill % 2:
            run.until(stage.exists)
            time.sleep(chance.uniform(0, 0.002))
        run.send(signal.SIGKILL).end(-signal.SIGKILL)
        step, in_a_save = saved_step(out), in_a_save + stage.exists()
        assert math.isfinite(load(out).evaluate(TEXT[:99])["loss"])
    assert in_a_save >= 2 and step >= 20
    Command(*args, "--out", out, "--resume").end()
    whole.end()
    assert weights(out) == weights(tmp_path / "whole") and not stage.exists()
    assert losses(load(out)) == losses(load(tmp_path / "whole"))


def test_a_full_disk_is_reported_and_spares_what_was_saved(tmp_path, file, out):
    stopped(5, steps=20, out=out)
    before, args = contents(out), ["train", file, "--out", out, "--resume", "--save-every", 0]
    full = Command(*args, env={"TMPDIR": str(tmp_path)}, RLIMIT_FSIZE=50_000).end(2)
    assert full.err.splitlines()[-1].startswith(f"minibook: cannot save in {out}")
    assert "unharmed" in full.err and "Traceback" not in full.err and contents(out) == before
    assert json.loads(Command(*args, "--json").end().out)["steps"] == 20


def test_a_model_that_cannot_be_saved_in_its_folder_is_saved_elsewhere(tmp_path, out, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    block = during_step(2, lambda _: (out / ".minibook-partial").touch())
    with block, pytest.raises(OSError, match="cannot save in .* the model is in .*minibook-"):
        train(TEXT, steps=5, out=out)
    assert load(next(tmp_path.glob("minibook-*"))).summary["steps"] == 5


def test_a_damaged_or_newer_checkpoint_is_refused_and_left_alone(file, out):
    stopped(5, steps=20, out=out)
    state, config = saved_paths(out)["resume.safetensors"], out / "config.json"
    newer = config.read_bytes().replace(b'"minibook_format": 1', b'"minibook_format": 99')
    for path, content, cause in [
        (state, state.read_bytes()[:-9], f"{state.name} is damaged"),
        (config, config.read_bytes()[:99], "config.json is damaged"),
        (config, newer, "newer minibook"),
    ]:
        path.write_bytes(content)
        before = contents(out)
        with pytest.raises(ValueError, match=cause):
            train(TEXT, out=out, resume=True)
        assert contents(out) == before
        if path == state:
            assert load(out).summary["steps"] == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train {file} --out {out} --width 1000000", "width must be from 1 to 8,192"),
        ("train {file} --out {out} --block-size 100000", "block-size must be from 1 to 8,192"),
        ("train {file} --out {out} --layers 100000", "layers must be"),
        ("train {file} --out {out} --tokenizer bpe --vocab-size 1000000000", "vocab-size must"),
        ("train {file} --out {out} --model gpt --width 2048 --layers 8", "GB of memory"),
        ("train {file} --out {out} --width 2048 --layers 8", "GB of memory"),
        ("train {file} --out {out} --model mlp --batch-size 60000", "GB of memory"),
        ("train {wide} --out {out} --model bigram", "GB of memory"),
        ("train {wider} --out {out} --model bigram", "at most 8,000"),
        ("train {widest} --out {out}", "the limit is 29,999"),
        ("generate {old}/gpt-jamo --max-new-tokens 1000000000000", "max-new-tokens must"),
        ("generate {swollen}", "GB of memory"),
    ],
)
def test_what_would_not_fit_is_refused_under_a_memory_cap(tmp_path, file, out, command, cause):
    paths = {"file": file, "out": out, "old": Path(__file__).parent / "models"}
    for name, size in {"wide": 7900, "wider": 20_000, "widest": 40_000}.items():
        paths[name] = tmp_path / name
        paths[name].write_bytes("".join(map(chr, range(0x20000, 0x20000 + size))).encode())
    paths["swollen"] = shutil.copytree(paths["old"] / "gpt-jamo", tmp_path / "swollen")
    config = read_config(paths["swollen"])
    config["model"]["layers"] = 10**9
    (paths["swollen"] / "config.json").write_text(json.dumps(config))
    words = (word.format_map(paths) for word in command.split())
    [line] = Command(*words, RLIMIT_AS=1_000_000_000).end(2).err.splitlines()
    assert cause in line and not out.exists()


def test_a_long_run_saves_without_being_asked(file, out):
    run = Command("train", file, "--out", out, "--steps", 10**6).until(lambda: saved_step(out))
    run.send(signal.SIGKILL).end(-signal.SIGKILL)
    assert load(out).summary["stopped_early"] == "unfinished"

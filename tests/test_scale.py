"""Two real processes over Gloo on the loopback address, mapped corpora, and mixed precision."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import pytest
import torch
from forked import Command, saved_step, weights

from minibook import load, load_corpus, train_text

TEXT = load_corpus("cs_dialogs")  # long enough that the recipes use no dropout
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "text.txt"
    path.write_bytes(TEXT.encode())
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def pair(first, second=None):
    """Two processes with the environment that torchrun gives them. The second may differ."""
    env = LOOPBACK | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port(), "WORLD_SIZE": "2"}
    return [
        Command("train", *args, env=env | {"RANK": str(rank), "LOCAL_RANK": str(rank)})
        for rank, args in enumerate([first, second or first])
    ]


def curve(lm):
    return [row[key] for row in lm.history for key in ("train", "val")]


def assert_same_as_alone(folder, gain=0.5, **options):
    alone, shared = train_text(TEXT, device="cpu", progress=False, **options), load(folder)
    assert curve(shared) == pytest.approx(curve(alone), abs=2e-3) and len(shared.history) == 10
    assert shared.summary["val_loss"] == pytest.approx(alone.summary["val_loss"], abs=2e-3)
    assert shared.summary["val_loss"] < shared.history[0]["val"] - gain


def test_torchrun_gives_one_summary_and_the_loss_of_one_process(file, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launch += ["--master-addr", "127.0.0.1", "--master-port", free_port()]
    train = ["-m", "minibook", "train", file, "--out", tmp_path, "--steps", "20", "--json"]
    train += ["--model", "fast", "--device", "cpu"]
    done = subprocess.run([*launch, *train], env=os.environ | LOOPBACK, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout)["steps"] == 20 and done.stderr.count(b"training on") == 1
    assert_same_as_alone(tmp_path, model="fast", steps=20)


def test_two_processes_train_a_mix_as_one_does(file, tmp_path):
    for process in pair([file, "--steps", 20, "--batch-size", 3, "--out", tmp_path]):
        process.end()
    assert_same_as_alone(tmp_path, gain=0, steps=20, batch_size=3)  # its counts start it low


@pytest.mark.parametrize("kind", ["bigram", "mlp", "gpt", "fast"])
def test_uneven_shares_in_parts_give_the_same_loss_and_one_writer(file, tmp_path, kind):
    args = [file, "--model", kind, "--steps", 20, "--batch-size", 7, "--accumulate", 2, "--out"]
    first, second = pair([*args, tmp_path / "a"], [*args, tmp_path / "b"])
    assert "saved in" in first.end().out and second.end().out == second.err == ""
    assert not (tmp_path / "b").exists()
    assert_same_as_alone(tmp_path / "a", model=kind, steps=20, batch_size=7)


def test_a_time_budget_ends_both_on_the_same_step(file, tmp_path):
    # A process that took one step more than the other would wait for it, and fail.
    first, second = pair([file, "--out", tmp_path, "--model", "mlp", "--seconds", 1, "--json"])
    second.end()
    summary = json.loads(first.end().out)
    assert summary["stopped_early"] is None and summary["train_seconds"] >= 1


@pytest.mark.parametrize("kind", ["gpt", "fast", "mix"])
def test_a_signal_to_one_stops_both_and_they_resume_bit_for_bit(tmp_path, kind):
    (file := tmp_path / "short.txt").write_bytes(TEXT[:9000].encode())  # this one gets dropout
    args, out = [file, "--model", kind, "--steps", 120, "--batch-size", 4, "--out"], tmp_path / "a"
    first, second = pair([*args, out, "--save-every", 0])
    second.until(lambda: saved_step(out)).send(signal.SIGTERM).end(143)
    assert "continue with --resume" in first.end(143).err and saved_step(out) < 120
    elsewhere = tmp_path / "on another machine"
    for process in pair([*args, out, "--resume"], [*args, elsewhere, "--resume"]):
        process.end()
    for process in pair([*args, tmp_path / "whole"]):
        process.end()
    assert weights(out) == weights(tmp_path / "whole")


def test_processes_with_different_texts_are_refused(file, tmp_path):
    (other := tmp_path / "other.txt").write_bytes(TEXT[::-1].encode())
    args = ["--out", tmp_path / "m", "--steps", 5]
    for process in pair([file, *args], [other, *args]):
        assert "not all given the same" in process.end(2).err


@pytest.mark.parametrize("kind", ["gpt", "fast", "mix"])
def test_a_corpus_on_the_disk_trains_as_one_in_memory(file, kind, monkeypatch):
    train = partial(train_text, model=kind, steps=12, device="cpu", progress=False)
    in_memory = train(TEXT)
    monkeypatch.setattr("minibook.app.train.corpus.IN_MEMORY", 1000)
    monkeypatch.setattr("minibook.app.train.splitting.IN_MEMORY", 1000)
    assert curve(train(file)) == curve(in_memory)
    monkeypatch.setattr("minibook.app.tasks.text.MAX_SCORED", 8192)
    sampled, whole = train(file).summary, in_memory.summary
    assert sampled["val_tokens"] <= 8192 + 256 < whole["val_tokens"] / 2
    assert sampled["val_loss"] == pytest.approx(whole["val_loss"], abs=0.1)


needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.mark.parametrize("kind", ["mlp", "gpt", "fast", "mix"])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_mixed_precision_learns_as_full_precision_does(tmp_path, device, kind):
    train = partial(train_text, TEXT, model=kind, device=device, progress=False)
    steps = 200 if device == "cuda" else 10  # a CPU may be very slow at bfloat16
    full = train(steps=steps).summary["val_loss"]
    mixed = train(steps=steps, precision="bfloat16", accumulate=2, out=tmp_path).summary["val_loss"]
    assert 1e-6 < abs(mixed - full) < 0.1
    assert {weight.dtype for weight in load(tmp_path).model.parameters()} == {torch.float32}


@needs_cuda
@pytest.mark.parametrize("kind", ["gpt", "fast", "mix"])
def test_a_gpu_run_under_torchrun_stops_and_resumes(file, tmp_path, kind):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "1"]
    launch += ["--master-addr", "127.0.0.1", "--master-port", free_port(), "-m", "minibook"]
    train = ["train", file, "--out", tmp_path, "--model", kind, "--precision", "bfloat16"]
    env = os.environ | LOOPBACK | {"NCCL_SOCKET_IFNAME": "lo"}
    with subprocess.Popen([*launch, *train, "--steps", "600", "--save-every", "0"], env=env) as run:
        while run.poll() is None and not saved_step(tmp_path):
            time.sleep(0.01)
        run.terminate()
    assert 0 < saved_step(tmp_path) < 600
    summary = train_text(file, out=tmp_path, resume=True, progress=False).summary
    assert (summary["steps"], summary["device"]) == (600, "cuda:0") and summary["val_loss"] < 1

"""A command replaces only what the same command wrote, and never an input."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from forked import Command

from minibook import load, load_corpus, train_text
from minibook.files.checkpoints import saved_paths

MODELS = Path(__file__).parent / "models"
TEXT = load_corpus("tiny_corpus")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train_text(TEXT, model="gpt", steps=2, out=folder, progress=False)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("to", ["hf", "minibook"])
def test_an_export_spares_what_it_did_not_write(run, model, tmp_path, to):
    export = "export", model, "--to", to, "--overwrite", "--out"
    load(model).save(tmp_path / "saved")
    for name, file, content in [
        ("theirs", "config.json", '{"model_type": "llama"}'),
        ("project", "README.md", "My project"),
    ]:
        (tmp_path / name).mkdir()
        (tmp_path / name / file).write_text(content)
    for name, pattern in {"edited": "README.md", "retrained": "config.json"}.items():
        run(*export, tmp_path / name)
        path = tmp_path / name / pattern
        path.write_bytes(b" " + path.read_bytes())
    before = contents(tmp_path)
    for folder in sorted(tmp_path.iterdir()):
        assert "would be lost" in run(*export, folder, status=2).err
    assert contents(tmp_path) == before


def test_a_run_spares_what_another_command_wrote(run, model, tmp_path):
    (pairs := tmp_path / "pairs.tsv").write_bytes(load_corpus("ko_en_pairs").encode())
    trained = shutil.copytree(model, tmp_path / "trained")
    translator = shutil.copytree(MODELS / "translator", tmp_path / "translator")
    run("export", model, "--to", "minibook", "--out", tmp_path / "shared")
    before = contents(tmp_path)
    for flag in ["--overwrite", "--resume"]:
        for command, out, maker in [
            (["train-translator", pairs], trained, "train,"),
            (["finetune", model, pairs, "--column", 1], trained, "train,"),
            (["train"], translator, "train-translator"),
            (["train"], tmp_path / "shared", "export"),
        ]:
            assert f"written by {maker}" in run(*command, "--out", out, flag, status=2).err
    assert contents(tmp_path) == before
    load(model).save(tmp_path / "saved")
    run("train", "--steps", 1, "--out", tmp_path / "saved", "--overwrite")


def test_vectors_replace_only_our_own(run, tmp_path):
    (mine := tmp_path / "mine.txt").write_bytes(TEXT.encode())
    (theirs := tmp_path / "theirs.vec").write_text("1 2\nkite 0.1 0.2\n")
    embed, before = ("embed", mine, "--epochs", 1, "--out"), contents(tmp_path)
    for flags in [[], ["--overwrite"]]:
        for out in [mine, theirs]:
            assert "--overwrite" not in run(*embed, out, *flags, status=2).err
    assert contents(tmp_path) == before
    run(*embed, tmp_path / "v.txt")
    run(*embed, tmp_path / "v.txt", "--overwrite")
    run("embed", tmp_path / "v.txt", "--out", tmp_path / "v.txt", "--overwrite", status=2)


def test_an_empty_name_is_not_the_current_folder(run, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in [["train"], ["demo"], ["embed", "a.txt"], ["export", model, "--to", "hf"]]:
        assert "is empty" in run(*command, "--out", "", status=2).err
    assert not os.listdir()


def test_a_model_without_its_plot_is_exported(run, model, tmp_path):
    saved_paths(shutil.copytree(model, tmp_path / "a"))["loss.png"].unlink()
    run("export", tmp_path / "a", "--to", "minibook", "--out", tmp_path / "b")
    assert load(tmp_path / "b").summary == load(model).summary


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_a_killed_export_leaves_nothing_for_good(run, model, tmp_path, name):
    source, number = shutil.copytree(model, tmp_path / "a"), getattr(signal, name)
    history = saved_paths(source)["history.json"]
    history.unlink()
    os.mkfifo(history)  # so that the export waits, half done
    export = "--to", "minibook", "--out", tmp_path / "b"
    command = Command("export", source, *export).until((tmp_path / "b/.minibook-partial").exists)
    command.send(number).end(-number if name == "SIGKILL" else 128 + number)
    assert (tmp_path / "b").exists() == (name == "SIGKILL")
    run("export", model, *export)
    assert not list(tmp_path.rglob(".minibook*"))

"""A folder gives the user's texts, and a note names what was left out."""

import sys

import pytest
from refusals import refused

from minibook import embed_text, export, load, load_corpus, load_text, train_text

TEXT = load_corpus("tiny_corpus")
STRANGERS = {
    "id_rsa": "words",
    "notes/backup.txt": "-----BEGIN OPENSSH PRIVATE KEY-----",
    "credentials.json": '{"text": "words"}',
    "node_modules/left/README.md": "words",
    "env/pyvenv.cfg": "words",
    "run.log": "words",
    "notes/draft.md": "words",
    "prices.csv": "item,price\nred apple,3\n",
    "pairs.csv": "Q,A\nHow so?,Like so.\n",
    "picture.png": "\0\0\0",
}


def filled(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder


@pytest.fixture
def folder(tmp_path):
    rules = {".gitignore": "*.log\n", "notes/.gitignore": "draft.*\n!kept.log\n"}
    ours = {"a.txt": "first\n", "notes/kept.log": "second", "reviews.csv": "text\nthird\n"}
    return filled(tmp_path / "texts", STRANGERS | rules | ours)


def test_only_the_users_texts_are_read(folder, caplog):
    assert load_text(folder) == "first\nsecond\nthird\n"
    note = caplog.text.replace("\\", "/")
    assert all(name.split("/")[0] in note for name in STRANGERS) and "--include" in note


def test_include_chooses_files_and_brings_no_secret_by_accident(folder):
    assert load_text(folder, include="*.txt") == "first\n"
    assert load_text(folder, include=["*.md", "prices.csv"]) == "words\nred apple\n"
    assert load_text(folder, include="credentials.json") == "words\n"
    with refused("credentials.json (may be a secret)"):
        load_text(folder, include="*.json")


@pytest.mark.skipif(sys.platform == "win32", reason="links are made freely on Linux and macOS")
def test_a_linked_folder_is_read_once(tmp_path, caplog):
    filled(tmp_path, {"texts/a.txt": "first", "elsewhere/b.txt": "second"})
    for name, target in {"link": "elsewhere", "twice": "elsewhere", "up": "."}.items():
        (tmp_path / "texts" / name).symlink_to(tmp_path / target)
    assert load_text(tmp_path / "texts") == "first\nsecond" and "twice (a link" in caplog.text


def test_our_own_outputs_are_not_text(tmp_path, run, interrupted):
    filled(tmp_path, {"story.txt": TEXT})
    with interrupted(at_step=3):
        run("train", tmp_path, "--out", tmp_path, "--model", "gpt", "--steps", 6)
    for to in ["hf", "minibook"]:
        export(tmp_path, tmp_path / to, to=to)
    embed_text(TEXT, width=4, epochs=1).save(tmp_path / "vectors.txt")
    assert load_text(tmp_path) == TEXT
    run("train", tmp_path, "--out", tmp_path, "--resume")
    assert load(tmp_path).summary["steps"] == 6


def test_a_second_model_is_not_taken_for_text(tmp_path, run):
    train_text(TEXT, steps=1, out=tmp_path / "a", progress=False).save(tmp_path / "b")
    filled(tmp_path, {"b/notes.txt": "my notes", "text.txt": TEXT})
    paths = (tmp_path / name for name in ["a", "b", "text.txt"])
    assert "eval takes one model" in run("eval", *paths, status=2).err

"""The `minibook` command. Most tests call `main` here; those about the process start one."""

import json
import os
import shutil
import subprocess
import sys
import unicodedata

import pytest

from minibook import load, load_corpus
from minibook.app.commands.main import main

TEXT = load_corpus("tiny_corpus")
KINDS = ["bigram", "mlp", "gpt", "fast", "mix"]


@pytest.fixture(scope="module")
def text_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("텍스트") / "내 글.txt"
    path.write_bytes(TEXT.encode())
    return path


@pytest.fixture(scope="module")
def model(text_file):
    folder = text_file.parent / "내 모델"
    assert main(["train", str(text_file), "--out", str(folder), "--steps", "40"]) == 0
    return folder


def process(*args, **env):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, capture_output=True, env=os.environ | env, check=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_moved_folder_is_all_that_is_needed(run, tmp_path, text_file, kind):
    out = run("train", text_file, "--out", tmp_path / "a", "--model", kind, "--steps", 60, "--json")
    summary = json.loads(out.out)
    assert summary["steps"] == 60 and summary["val_loss"] < 3
    assert {"bits_per_byte", "train_seconds", "parameters"} < set(summary)
    folder = shutil.move(tmp_path / "a", tmp_path / "b")

    (tmp_path / "val.txt").write_bytes(TEXT[int(0.9 * len(TEXT)) :].encode())
    score = json.loads(run("eval", folder, tmp_path / "val.txt", "--json").out)
    assert score["loss"] == pytest.approx(summary["val_loss"], abs=1e-5)
    assert score["bits_per_byte"] == pytest.approx(summary["bits_per_byte"], abs=1e-5)
    assert (score["tokens"], score["unknown_tokens"]) == (299, 0)
    assert json.loads(run("inspect", folder, "언어 모", "--json").out)["next"][0]["token"] == "델"
    written = run("generate", folder, "--prompt", "언어", "--max-new-tokens", 90, "--seed", 1).out
    assert written == load(folder).generate("언어", 90, seed=1) + "\n" and len(written) == 93


@pytest.mark.parametrize("tokenizer", ["jamo", "bpe"])
def test_subword_models_are_saved_with_their_tokenizer(run, tmp_path, text_file, tokenizer):
    folder, held_out = tmp_path / "m", TEXT[int(0.9 * len(TEXT)) :]
    out = run(
        "train", text_file, "--out", folder, "--tokenizer", tokenizer, "--steps", 60, "--json"
    )
    summary, lm = json.loads(out.out), load(folder)
    assert summary["bits_per_byte"] == pytest.approx(lm.evaluate(held_out)["bits_per_byte"])
    nats = summary["val_loss"] * (len(lm.tokenizer.encode(held_out)) - 1)
    assert summary["bits_per_byte"] == pytest.approx(
        nats / 0.6931 / len(held_out.encode()), rel=0.02
    )
    for prompt in ["", "꽃😀 漢 ㅋㅋ", "언어 ", "모데"]:
        out = run("generate", folder, "--prompt", prompt, "--temperature", 0)
        assert out.out.startswith(prompt) and out.err == "" and "\ufffd" not in out.out
        assert out.out == lm.generate_many([prompt, "글"], temperature=0)[0] + "\n"
    assert len(json.loads(run("inspect", folder, "언어", "--json").out)["next"]) == 5


def test_every_decoding_control_reaches_the_model(run, model):
    def texts(*options):
        return json.loads(run("generate", model, "--json", "--seed", 0, *options).out)["texts"]

    lm, greedy = load(model), ["--prompt", "언어", "--temperature", 0]
    assert texts("--prompt", "언어", "--min-p", 1) == texts(*greedy) != texts("--prompt", "언어")
    assert texts(*greedy, "--repetition-penalty", 5) != texts(*greedy)
    [text] = texts(*greedy, "--no-repeat-ngram-size", 3)
    assert len({text[i : i + 3] for i in range(200)}) == 200
    first_word = texts(*greedy)[0].split(" ")[0] + " "
    assert texts(*greedy, "--stop-strings", "꽃", "--stop-strings", " ") == [first_word]
    assert texts(*greedy, "--eos-token-id", lm.tokenizer.stoi[" "]) == [first_word]
    assert texts(*greedy, "--prompt", TEXT[:90]) == [
        lm.generate(p, temperature=0) for p in ["언어", TEXT[:90]]
    ]
    assert len(set(texts("--num-return-sequences", 3))) == 3
    beams = texts("--beams", 3, "--num-return-sequences", 3, "--max-new-tokens", 9)
    assert len(set(beams)) == 3 and beams[0] == lm.generate("", 9, num_beams=3)
    assert run("generate", model, "--num-return-sequences", 2).out.count("\n---\n") == 1


def test_the_folder_holds_no_path_and_no_excerpt(model, text_file):
    saved = contents(model)
    assert sorted(name.split("-")[0] for name in saved) == [
        "config.json", "history", "loss", "tokenizer", "weights",
    ]  # fmt: skip
    for secret in [text_file.name, text_file.parent.name, TEXT[:10]]:
        for spelling in [secret, json.dumps(secret)[1:-1]]:
            assert not any(spelling.encode() in content for content in saved.values())


def test_a_model_is_replaced_only_on_request(run, model, text_file, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    (folder / "loss.png").write_bytes(b"mine")
    before = contents(folder)
    assert "--overwrite" in run("train", text_file, "--out", folder, status=2).err
    run("train", text_file, "--out", folder, "--overwrite", "--steps", 0, status=2)
    assert contents(folder) == before
    run("train", text_file, "--out", folder, "--overwrite", "--steps", 2, "--model", "bigram")
    assert load(folder).block_size == 1
    assert len(contents(folder)) == len(before) and contents(folder)["loss.png"] == b"mine"


def test_a_file_as_people_save_it_scores_the_same(run, model, text_file, tmp_path):
    clean = run("eval", model, text_file).out
    windows, decomposed = TEXT.replace("\n", "\r\n"), unicodedata.normalize("NFD", TEXT)
    for raw in [windows.encode("cp949"), windows.encode("utf-16"), decomposed.encode("utf-8-sig")]:
        (tmp_path / "t.txt").write_bytes(raw)
        assert run("eval", model, tmp_path / "t.txt").out == clean


def test_with_no_text_and_no_budget_it_says_what_it_chose(run, tmp_path, monkeypatch):
    monkeypatch.setattr("minibook.app.tasks.text.default_seconds", lambda characters: 1)
    assert "no budget given: training for up to 1 seconds" in run("train", "--out", tmp_path).err
    assert {"고", "객", "상", "담", "원"} < set(load(tmp_path).tokenizer.stoi)


def test_unknown_characters_are_noted_and_counted(run, model, tmp_path):
    out = run("generate", model, "--prompt", "꽃😀")
    assert out.out.startswith("꽃😀") and "'꽃😀'" in out.err and "\ufffd" not in out.out
    (tmp_path / "t.txt").write_bytes("언어 꽃😀 모델".encode())
    score = json.loads(run("eval", model, tmp_path / "t.txt", "--json").out)
    assert (score["tokens"], score["unknown_tokens"]) == (5, 2)


def test_terminal_escapes_stay_text(run, tmp_path):
    (tmp_path / "t.txt").write_bytes(b"\x1b[31m$x$<script>" * 30)
    run("train", tmp_path / "t.txt", "--out", tmp_path / "m", "--steps", 30, "--model", "bigram")
    for args in [
        ("generate", tmp_path / "m", "--prompt", "\x1b"),
        ("inspect", tmp_path / "m", ">"),
    ]:
        out = run(*args).out
        assert "\x1b" not in out and "\\x1b" in out
    inspected = run("inspect", tmp_path / "m", "\x9b>", "--json").out
    assert "\x9b" not in inspected and json.loads(inspected)["context"] == "\x9b>"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "required"),
        ("train {text}", "--out"),
        ("train nothing.txt --out new", "nothing.txt"),
        ("train short.txt --out new", "100 characters"),
        ("train a.pdf --out new", "a.pdf"),
        ("train {text} --out short.txt/new", "cannot write"),
        ("train {text} --out new --steps 5 --seconds 5", "not both"),
        ("train {text} --out new --seconds nan", "seconds must"),
        ("train {text} --out new --device tpu", "tpu"),
        ("train {text} --out new --model lstm", "lstm"),
        ("generate nowhere", "nowhere"),
        ("generate {model} --temperature -1", "temperature"),
        ("generate {model} --temperature nan", "temperature"),
        ("generate {model} --top-k -1", "top-k"),
        ("generate {model} --top-p 2", "top-p"),
        ("generate {model} --max-new-tokens 1000000000000", "max-new-tokens"),
        ("generate nowhere --beams 0", "num-beams"),
        ("generate {model} --beams 2 --top-k 3", "does not sample"),
        ("generate {model} --eos-token-id 9999", "eos-token-id"),
        ("train {text} --out new --tokenizer bpe --vocab-size 255", "vocab-size"),
        ("train {text} --out new --resume", "no run to resume"),
        ("train {text} --out new --column x", "no column 'x'"),
        ("train {text} --out new --accumulate 0", "accumulate must"),
        ("train {text} --out new --save-every nan", "save-every must"),
        ("train {text} --out new --model bigram --width 8", "no setting for width"),
        ("eval {model} short.txt --encoding klingon", "unknown encoding"),
        ("eval nowhere {text}", "nowhere"),
        ("eval {model} a.pdf", "a.pdf"),
        ("inspect {model} 모 --top-k 0", "top-k"),
    ],
)
def test_a_mistake_is_one_line(run, model, text_file, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.txt").write_bytes(b"Too short.")
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
    out = run(*(word.format(model=model, text=text_file) for word in command.split()), status=2)
    [line] = out.err.splitlines()
    assert line.startswith("minibook: ") and cause in line
    assert out.out == "" and not (tmp_path / "new").exists()


def test_the_demo_shows_text_before_and_after(run, tmp_path):
    out = run("demo", "--out", tmp_path, "--seconds", 1).out
    assert out.index("Before training") < out.index("After training") < out.index("likeliest")
    assert out.index("in English") < out.index("Once upon a time")
    assert str(next(tmp_path.glob("loss-*.png"))) in out


def test_help_does_not_import_torch():
    done = process("-X", "importtime", "-m", "minibook", "--help")
    assert b"generate" in done.stdout and b"argparse" in done.stderr
    assert b"torch" not in done.stderr


@pytest.mark.parametrize("console", ["ascii", "cp949"])
def test_output_is_utf8_on_any_console(model, console):
    env = {"LC_ALL": "C", "PYTHONIOENCODING": console, "PYTHONUTF8": ""}
    done = process("-m", "minibook", "inspect", model, "😀 모델은", "--top-k", 500, **env)
    assert {"␣", "↵", "델"} < set(done.stdout.decode()) and "😀" in done.stderr.decode()


def test_no_file_is_opened_in_the_locales_encoding(text_file, tmp_path):
    strict = ["-X", "warn_default_encoding", "-W", "always::EncodingWarning", "-m", "minibook"]
    args = ["train", text_file, "--out", tmp_path / "모델", "--steps", 2]
    done = process(*strict, *args, LC_ALL="C", PYTHONUTF8="")
    warned = [line for line in done.stderr.decode().splitlines() if "EncodingWarning" in line]
    assert [line for line in warned if "site-packages" not in line] == []
    assert "내 글.txt: utf-8" in done.stderr.decode() and load(tmp_path / "모델")

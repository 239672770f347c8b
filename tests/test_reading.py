"""The same text trains the same model, however it was saved."""

import csv
import io
import json

import pandas
import pytest

from minibook import fetch, load_corpus, load_pairs, load_rows, load_text
from minibook.app.commands.main import main
from minibook.files.plain import normalize_text

LINES = [*load_corpus("tiny_corpus").splitlines(), "NA", 'a "b", c;', "tab\tand\nbreak"]
ROWS = [[i, line, i % 2] for i, line in enumerate([*LINES[:9], "", *LINES[9:]])]


def table(separator=",", header=("id", "document", "label"), above=(), line_end="\n"):
    writer = csv.writer(saved := io.StringIO(), delimiter=separator, lineterminator=line_end)
    writer.writerows([*above, header, *ROWS])
    return saved.getvalue()


JSON_LINES = "".join(json.dumps({"n": n, "Text": text}) + "\n" for n, text, _ in ROWS)
SAVED = {
    "tabs.txt": table("\t", line_end="\r\n").encode("cp949"),
    "excel.CSV": table(";", above=[["Reviews", "", ""], ["", "", ""]]).encode("utf-8-sig"),
    "shouting.tsv": table("\t", header=["ID", "DOCUMENT", "LABEL"]).encode("utf-16"),
    "old mac.csv": table(line_end="\r\n").replace("\r\n", "\r").encode(),
    "rows.jsonl": JSON_LINES.encode(),
}


@pytest.fixture
def train(tmp_path, capsys):
    def train(*args, status=0):
        options = ["--out", tmp_path / "m", "--overwrite", "--model", "mlp", "--steps", 2, "--json"]
        assert main([str(arg) for arg in ["train", *args, *options]]) == status
        out = capsys.readouterr()
        return out.err if status else (json.loads(out.out)["val_loss"], out.err)

    (tmp_path / "plain.csv").write_bytes(table().encode())
    return train


@pytest.mark.parametrize("name", SAVED)
def test_as_a_file_in_a_folder_or_piped(train, tmp_path, monkeypatch, name):
    loss, _ = train(tmp_path / "plain.csv")
    (file := tmp_path / "folder" / name).parent.mkdir()
    file.write_bytes(SAVED[name])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAVED[name])))
    assert train(file)[0] == train(file.parent, "--column", 2)[0] == train("-")[0] == loss
    assert load_text(file) == "".join(line + "\n" for line in LINES)


def test_a_run_says_what_it_read(train, tmp_path, capsys):
    (file := tmp_path / "tabs.txt").write_bytes(SAVED["tabs.txt"])
    text = "".join(line + "\n" for line in LINES)
    read = f"read {file}: cp949, column document, {len(ROWS)} rows (1 empty), "
    read += f"{len(text) - len(LINES):,} characters"
    assert f"{read}, vocabulary {len(set(text)) + 1}\n" in train(file)[1]
    assert main(["eval", str(tmp_path / "m"), str(file)]) == 0
    assert capsys.readouterr().err == read + "\n"


def test_an_unclear_table_lists_its_columns(train, tmp_path):
    file, val = tmp_path / "chats.csv", tmp_path / "val.txt"
    file.write_bytes(("Q,A,label\n" + "How are you?,Very well.,0\n" * 30).encode())
    val.write_bytes(b"Well, very.")
    [line] = train(file, status=2).splitlines()
    assert "Q ('How are you?'), A ('Very well.'), label ('0')" in line
    assert "column A" in train(file, "--column", "a", "--val", val)[1]
    assert "column" not in train(file, "--format", "text")[1].replace(str(file), "")


def test_encoding_settles_an_ambiguous_file(tmp_path):
    (file := tmp_path / "a.txt").write_bytes(b"\xb0\xa1")
    assert load_text(file, "cp949") == "가" and load_text(file, "cp1252") == "°¡"


@pytest.mark.peers
def test_reviews_saved_on_korean_windows(tmp_path):
    lines = fetch("ratings_test.txt").read_text("utf-8").split("\n")[:2001]
    (tmp_path / "clean.txt").write_bytes("\n".join(lines).encode())
    (tmp_path / "windows.txt").write_bytes("\r\n".join(lines).encode("cp949"))
    assert load_text(tmp_path / "windows.txt") == load_text(tmp_path / "clean.txt")
    assert load_text(tmp_path / "windows.txt").count("\n") == 2000


@pytest.mark.peers
def test_the_public_tables_are_read_as_they_are():
    nsmc = pandas.read_csv(fetch("ratings_test.txt"), sep="\t", dtype=str, keep_default_na=False)
    expected = list(zip(map(normalize_text, nsmc.document), nsmc.label))
    assert load_rows(fetch("ratings_test.txt"), extra="label") == expected
    tatoeba = load_text(fetch("tatoeba_ko_en.tsv"), format="text").rstrip("\n").split("\n")
    pairs = [tuple(row.split("\t")[1::2]) for row in tatoeba]  # its quote marks are plain text
    assert load_pairs(fetch("tatoeba_ko_en.tsv")) == pairs
    assert len(load_pairs(fetch("ChatbotData.csv"))) == 11_823


def test_a_repeated_option_loses_nothing(train, run, tmp_path):
    (file := tmp_path / "chats.csv").write_bytes(b"Q,A\n" + b"How so?,Like so.\nWhy?,So.\n" * 30)
    assert "column Q, column A" in train(file, "--column", "Q", "--column", "A")[1]
    assert load_text(file, column=["Q", "A"]) == "How so?\nLike so.\nWhy?\nSo.\n" * 30
    twice = "train-translator", file, "--source", "Q", "--source", "A", "--out", tmp_path / "t"
    assert "only once" in run(*twice, status=2).err

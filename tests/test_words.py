"""`minibook embed` and `minibook similar`, and a saved ELMo."""

import json
import unicodedata
from pathlib import Path

import pytest
import torch

from minibook import load, load_corpus, train_elmo

LINES = load_corpus("everyday").splitlines()
QUICK = ["--width", 16, "--epochs", 1, "--device", "cpu"]


@pytest.fixture
def text(tmp_path):
    (tmp_path / "글.txt").write_bytes("\n".join(LINES).encode())
    return tmp_path / "글.txt"


def test_embed_then_similar(run, text, tmp_path):
    file = tmp_path / "new" / "vectors.txt"
    assert "vocabulary" in run("embed", text, "--out", file, "--width", 32).err
    found = json.loads(run("similar", file, "버스", "--top-k", 2, "--json").out)["similar"]
    vehicles = {"택시", "기차", "지하철", "자동차"}
    assert len(found) == 2 and {each["word"] for each in found} < vehicles
    analogy = run("similar", file, "서울", "--minus", "한국", "--plus", "프랑스", "--top-k", 1)
    assert analogy.out.split()[1:] == ["파리"]
    assert run("similar", file, "--", "-를").out.count("\n") == 10
    assert "did you mean 바나나" in run("similar", file, "바내나", status=2).err


def test_a_table_saved_on_windows_gives_the_same_vectors(run, text, tmp_path):
    rows = ["My sentences", "", "Id;Text", *(f"{i};{line}" for i, line in enumerate(LINES))]
    (tmp_path / "t.csv").write_bytes("\r\n".join(rows).encode("cp949"))
    run("embed", text, "--out", tmp_path / "a", *QUICK)
    run("embed", tmp_path / "t.csv", "--column", "text", "--out", tmp_path / "b", *QUICK)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_embed_replaces_a_file_only_when_asked_and_only_at_the_end(run, text, tmp_path):
    file = tmp_path / "mine.txt"
    file.write_bytes(earlier := b"1 2\na 0.5 1\n")
    assert "--overwrite" in run("embed", text, "--out", file, status=2).err
    too_small = run("embed", text, "--out", file, "--overwrite", "--min-count", 9999, status=2)
    assert "too small for a min-count of 9999" in too_small.err and file.read_bytes() == earlier
    assert "word2vec text format" in run("similar", text, "a", status=2).err
    run("embed", text, "--out", file, "--overwrite", "--cbow", *QUICK)
    assert file.read_bytes().split(b"\n")[0].endswith(b" 16")


def test_similar_prints_escapes_as_text_and_takes_decomposed_words(run, tmp_path):
    (tmp_path / "v").write_bytes("2 2\n사과 1 0\n\x1b[2J 1 1\n".encode())
    out = run("similar", tmp_path / "v", unicodedata.normalize("NFD", "사과")).out
    assert out == " 0.707  \\x1b[2J\n"


def test_a_released_elmo_opens_and_embeds_as_it_did():
    folder = Path(__file__).parent / "models"
    expected = json.loads((folder / "elmo.json").read_text(encoding="utf-8"))
    elmo = load(folder / "elmo", device="cpu")
    [vectors] = elmo.embed([expected["sentence"]])
    assert torch.allclose(vectors, torch.tensor(expected["vectors"]), atol=1e-4)
    assert elmo.summary == expected["summary"]


def test_an_elmo_run_resumes_to_the_same_weights(interrupted, tmp_path):
    text, options = "\n".join(LINES[:500]), {"width": 8, "steps": 12, "device": "cpu"}
    whole = train_elmo(text, **options).model.state_dict()
    with interrupted(at_step=5):
        assert train_elmo(text, out=tmp_path, **options).summary["steps"] < 12
    resumed = train_elmo(text, out=tmp_path, resume=True, device="cpu").model.state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)

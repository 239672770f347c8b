"""`minibook export --to onnx`, checked with onnxruntime. Without the extra, only the refusals."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import minibook as mb
from minibook.app.exchange import onnx as onnx_format
from minibook.app.models.tokenizers import build_tokenizer
from minibook.attention import attention_weights

MODELS = Path(__file__).parent / "models"
TOKENIZER = mb.OpenTokenizer("고객: 상담원 abcdefgh\n")
V = TOKENIZER.vocab_size
EARLIER = b"\x08\x0a\x12\x08minibook"  # how an export begins
GPTS = {
    "dropout": lambda: mb.MiniGPT(mb.GPTConfig(V, 16, 16, dropout=0.5)),
    "gpt2": lambda: mb.MiniGPT(mb.GPTConfig(V, 2, 12, 3, layers=1, gelu=True, tied=True)),
    "window of 1": lambda: mb.MiniGPT(mb.GPTConfig(V, 1, 8, heads=1, layers=1)),
    "fast": lambda: mb.FastGPT(mb.FastConfig(V, 32, 16, 2, layers=2, order=8, rows=50_000)),
    "fast, no n-grams": lambda: mb.FastGPT(mb.FastConfig(V, 4, 8, order=1, rows=2)),
}


def open_file(path):
    import onnxruntime

    return onnxruntime.InferenceSession(path.read_bytes())  # so it can lean on no other file


def facts_of(session):
    return {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}


def assert_agrees(session, model):
    size = model.config.block_size
    for batch, length in [(1, 1), (3, min(size, 3)), (2, size // 2 + 1), (1, size)]:
        ids = torch.randint(model.config.vocab_size, (batch, length))
        logits, attention = map(torch.from_numpy, session.run(None, {"ids": ids.numpy()}))
        with mb.evaluating(model):
            torch.testing.assert_close(logits, model(ids)[0], atol=1e-3, rtol=0)
            x = model.embed(ids)
            for block, found in zip(model.blocks, attention.unbind(1), strict=True):
                q, k, _ = block.attention.project(block.norm_1(x))
                torch.testing.assert_close(found, attention_weights(q, k), atol=1e-4, rtol=0)
                x = block(x)


@pytest.mark.peers
@pytest.mark.parametrize("name", GPTS)
def test_logits_and_attention_are_pytorchs_at_any_length(name, tmp_path):
    torch.manual_seed(0)
    model = GPTS[name]()
    for weight in model.state_dict().values():  # new weights are so small that errors would hide
        if weight.is_floating_point():
            weight.normal_(std=0.5)
    layers = [type(layer) for layer in model.modules()]
    mb.export(mb.LanguageModel(model, TOKENIZER), tmp_path / "gpt.onnx", to="onnx")
    assert model.training and layers == [type(layer) for layer in model.modules()]
    assert_agrees(open_file(tmp_path / "gpt.onnx"), model)


@pytest.mark.peers
def test_a_mix_with_two_tables_agrees_on_text_that_they_know(tmp_path):
    text = mb.load_corpus("stories")[:4000]
    lm = mb.finetune(MODELS / "mix", text, steps=20, device="cpu", progress=False)
    mb.export(lm, tmp_path / "mix.onnx", to="onnx")
    session = open_file(tmp_path / "mix.onnx")
    assert_agrees(session, lm.model)
    ids = torch.tensor(lm.tokenizer.encode(text[: 2 * lm.block_size])).view(2, -1)
    logits = torch.from_numpy(session.run(["logits"], {"ids": ids.numpy()})[0])
    torch.testing.assert_close(logits, lm.model(ids)[0], atol=1e-3, rtol=0)


@pytest.mark.peers
def test_the_command_writes_one_file_that_works_alone_and_names_no_folder(tmp_path):
    out, lm = tmp_path / "새 폴더" / "gpt.onnx", mb.load(MODELS / "fast-bpe", "cpu")
    command = ["minibook", "export", MODELS / "fast-bpe", "--to", "onnx", "--out", out]
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"saved in {out}\n", "")
    assert sorted(tmp_path.rglob("*")) == [out.parent, out]
    for trace in [str(MODELS.parent.parent), sys.prefix, "site-packages", ".py"]:
        assert trace.encode() not in out.read_bytes()

    session = open_file(out)
    assert_agrees(session, lm.model)
    facts = facts_of(session)
    assert (facts["kind"], facts["block_size"]) == ("fast", lm.block_size)
    assert build_tokenizer(facts["tokenizer"]).encode("언어 모델") == lm.tokenizer.encode(
        "언어 모델"
    )


@pytest.mark.peers
def test_overwrite_replaces_the_file_and_special_tokens_are_named(run, tmp_path):
    (old := tmp_path / "gpt.onnx").write_bytes(EARLIER)
    run("export", MODELS / "gpt2", "--to", "onnx", "--out", old, "--overwrite")
    out = old.rename(tmp_path / "gpt")  # an export is known under any name
    run("export", MODELS / "rows", "--to", "onnx", "--out", out, "--overwrite")
    lm, facts = mb.load(MODELS / "rows", "cpu"), facts_of(open_file(out))
    assert lm.end_id is not None
    assert (facts["start_id"], facts["end_id"]) == (lm.start_id, lm.end_id)
    assert facts["unknown_id"] == lm.tokenizer.unknown_id


@pytest.mark.peers
def test_a_failed_export_keeps_the_old_file(run, tmp_path, monkeypatch):
    def fill_the_disk(lm, path):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(onnx_format, "write_onnx", fill_the_disk)
    (out := tmp_path / "gpt.onnx").write_bytes(EARLIER)
    run("export", MODELS / "fast", "--to", "onnx", "--out", out, "--overwrite", status=2)
    assert list(tmp_path.iterdir()) == [out] and out.read_bytes() == EARLIER


@pytest.mark.peers
def test_too_large_a_model_and_too_long_a_text_are_refused(tmp_path, monkeypatch):
    lm = mb.LanguageModel(GPTS["fast, no n-grams"](), TOKENIZER)
    mb.export(lm, tmp_path / "gpt.onnx", to="onnx")
    with pytest.raises(Exception, match="ONNXRuntimeError"):
        open_file(tmp_path / "gpt.onnx").run(None, {"ids": [[0] * (lm.block_size + 1)]})
    monkeypatch.setattr(onnx_format, "MAX_ONNX_BYTES", 1000)
    with pytest.raises(ValueError, match="holds at most 1,000"):
        mb.export(lm, tmp_path / "large.onnx", to="onnx")


@pytest.mark.peers
def test_a_model_in_memory_must_be_a_gpt(tmp_path):
    with pytest.raises(ValueError, match="cannot hold a model of kind mlp"):
        mb.export(mb.load(MODELS / "mlp"), tmp_path / "gpt.onnx", to="onnx")


@pytest.mark.parametrize("kind", ["bigram", "mlp", "elmo", "translator"])
def test_other_kinds_are_refused_by_name(run, tmp_path, kind):
    refused = run("export", MODELS / kind, "--to", "onnx", "--out", tmp_path / "a.onnx", status=2)
    assert f"cannot hold a model of kind {kind}" in refused.err
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_replaced_unasked(run, tmp_path):
    export = ["export", MODELS / "fast", "--to", "onnx", "--out"]
    for name in ["gpt.onnx", "notes.txt"]:
        (tmp_path / name).write_text("mine")
        assert "not an ONNX" in run(*export, tmp_path / name, "--overwrite", status=2).err
    assert "is a folder" in run(*export, tmp_path, "--overwrite", status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]
    (tmp_path / "gpt.onnx").write_bytes(EARLIER)
    assert "--overwrite" in run(*export, tmp_path / "gpt.onnx", status=2).err


def test_a_missing_extra_is_named(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    refused = run("export", MODELS / "fast", "--to", "onnx", "--out", tmp_path / "a.onnx", status=2)
    assert 'pip install "minibook[onnx]"' in refused.err

"""GPT-2 folders in and out, checked against transformers. The folders hold random weights."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
import torch

from minibook import export, finetune, load, load_corpus, train_text
from minibook.app.commands.main import main

pytestmark = pytest.mark.peers
if find_spec("transformers"):  # `make test` collects this file without it, and runs none of it
    import tokenizers
    import transformers

TEXT = load_corpus("tiny_corpus")
ROWS = TEXT.splitlines()
SPECIAL = ["<s>", "</s>", "<usr>", "<pad>", "<sys>", "<unk>", "<mask>"]


def random_gpt2(vocab_size, **settings):
    torch.manual_seed(0)
    sizes = {"n_positions": 64, "n_embd": 32, "n_head": 2, "n_layer": 2, "initializer_range": 0.2}
    ends = {"bos_token_id": 0, "eos_token_id": 1}
    config = transformers.GPT2Config(vocab_size=vocab_size, **sizes | ends | settings)
    return transformers.GPT2LMHeadModel(config).eval()


def write_kogpt2_layout(folder, **settings):
    """51,200 tokens of characters with ▁ for a space, </s> at both ends, and pickled weights."""
    tokenizer = tokenizers.SentencePieceBPETokenizer()
    tokenizer.train_from_iterator([*ROWS, "긍정: 부정:"], 500, 1, SPECIAL, show_progress=False)
    description = json.loads(tokenizer.to_str())
    vocab = description["model"]["vocab"]
    syllables = [token for token in vocab if len(token) == 1 and "가" <= token <= "힣"]
    spare = (f"▁{a}{b}{c}" for a in syllables for b in syllables for c in syllables)
    while len(vocab) < 51_200:
        vocab.setdefault(next(spare), len(vocab))
    model = random_gpt2(51_200, pad_token_id=3, **settings)
    model.config.save_pretrained(folder)
    masks = {"transformer.h.0.attn.bias": torch.ones(1, 1, 4, 4)}
    masks["transformer.h.0.attn.masked_bias"] = torch.tensor(-1e4)
    torch.save(model.state_dict() | masks, folder / "pytorch_model.bin")
    (folder / "tokenizer.json").write_text(json.dumps(description), encoding="utf-8")
    return model


@pytest.fixture(scope="module")
def kogpt2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kogpt2")
    return folder, write_kogpt2_layout(folder)


@pytest.fixture
def small(tmp_path):
    """A folder in GPT-2's oldest layout, but for its weights, and the size of its vocabulary."""
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(ROWS, 300, 1, False, ["<pad>", "<|endoftext|>"])
    (folder := tmp_path / "small").mkdir()
    tokenizer.save_model(str(folder))
    return folder


def refusal(capsys, *args):
    capsys.readouterr()
    assert main([str(arg) for arg in args]) == 2
    [line] = capsys.readouterr().err.splitlines()
    return line


def pipeline_text(folder, prompt, **settings):
    pipe = transformers.pipeline("text-generation", str(folder), device="cpu")
    return pipe(prompt, **settings)[0]["generated_text"]


def test_kogpt2_layout_gives_the_logits_and_text_of_transformers(kogpt2):
    (folder, theirs), prompt = kogpt2, "언어 모델은"
    lm = load(folder, "cpu")
    cutter = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    idx = torch.tensor([cutter.encode(prompt)])
    assert lm.tokenizer.encode(prompt) == idx[0].tolist() and lm.end_id == SPECIAL.index("</s>")
    assert torch.allclose(lm.model(idx)[0], theirs(idx).logits, atol=1e-4)
    for beams in [1, 3]:
        ids = theirs.generate(idx, max_new_tokens=12, num_beams=beams)[0]
        assert lm.generate(prompt, 12, 0, num_beams=beams) == cutter.decode(ids)
    assert not lm.generate("", 5, seed=0).startswith(" ")


@pytest.mark.parametrize("lora", [None, 4])
def test_kogpt2_layout_is_fine_tuned_between_its_own_end_tokens(kogpt2, tmp_path, caplog, lora):
    rows, how = (
        ["긍정: 언어 모델", "부정: 다음 글자 꽃"],
        {"learning_rate": 0.03, "batch_tokens": 64},
    )
    val = [row.replace(":", "：") for row in rows]  # other texts, with the same ids
    finetune(kogpt2[0], rows * 8, val=val, steps=40, lora=lora, out=tmp_path / "a", **how)
    assert "no token for 1 characters: '꽃'" in caplog.text
    lm = load(tmp_path / "a")
    assert lm.document("언어")[::2] == [1, 1] and lm.summary["base"] is None
    assert lm.summary["bits_per_byte"] < lm.summary["base_bits_per_byte"]
    export(tmp_path / "a", tmp_path / "hf", to="hf")
    again = load(tmp_path / "hf")
    assert (again.start_id, again.end_id) == (1, 1)
    assert again.generate("긍정:", 9, 0) == lm.generate("긍정:", 9, 0)
    if not lora:  # which cannot do as much with a frozen random table
        assert lm.generate_many(["긍정:", "긍정: "], temperature=0) == ["긍정: 언어 모델"] * 2


def test_kogpt2_at_its_full_size_goes_through_the_commands(run, tmp_path):
    sizes = {"n_positions": 1024, "n_embd": 768, "n_head": 12, "n_layer": 12}
    write_kogpt2_layout(tmp_path / "base", initializer_range=0.02, **sizes)
    rows = "".join(f"{i}\t{row}\t{i % 2}\n" for i, row in enumerate(ROWS[:10]))
    (tmp_path / "a.txt").write_text("id\tdocument\tlabel\n" + rows, encoding="utf-8")
    flags = ["--column", "document", "--prefix-column", "label", "--prefix-names", "0=부정,1=긍정"]
    flags += ["--out", tmp_path / "tuned", "--steps", 2, "--json"]
    summary = json.loads(run("finetune", tmp_path / "base", tmp_path / "a.txt", *flags).out)
    assert round(summary["parameters"] / 1e6) == 125
    assert summary["val_loss"] < summary["base_val_loss"]
    written = run("generate", tmp_path / "tuned", "--prompt", "긍정:", "--max-new-tokens", 5).out
    assert written.startswith("긍정:") and "▁" not in written
    shutil.rmtree(tmp_path)  # a gigabyte


def test_an_end_token_left_at_the_default_is_not_believed(tmp_path):
    write_kogpt2_layout(tmp_path, eos_token_id=50256)
    assert load(tmp_path).end_id == SPECIAL.index("</s>")


def test_a_tokenizer_that_is_not_the_models_is_refused(kogpt2, small, tmp_path, capsys):
    folder = shutil.copytree(kogpt2[0], tmp_path / "mixed")
    tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).model.save(str(folder))
    (folder / "tokenizer.json").unlink()  # which leaves its tokens to be read in GPT-2's way
    assert "round trip" in refusal(capsys, "generate", folder)
    shutil.copytree(small, folder, dirs_exist_ok=True)
    assert "300 tokens, and the model has 51,200" in refusal(capsys, "generate", folder)
    (folder / "vocab.json").unlink()
    assert "no tokenizer.json" in refusal(capsys, "generate", folder)


@pytest.mark.parametrize("rows", [301, 302])
def test_added_tokens_are_read_even_if_one_has_no_row(small, rows):
    random_gpt2(rows).save_pretrained(small)
    (small / "added_tokens.json").write_text(json.dumps({"<b>": 301, "<a>": 300}))
    tokenizer = load(small, "cpu").tokenizer
    assert tokenizer.encode("<a>") == [300] and (tokenizer.encode("<b>") == [301]) == (rows == 302)
    assert tokenizer.decode(tokenizer.encode("<b>언어<a>")) == "<b>언어<a>"


def test_text_that_is_marked_special_survives_an_export(small, tmp_path):
    random_gpt2(302).save_pretrained(small)
    (small / "added_tokens.json").write_text(json.dumps({"ㅠㅠ": 300, "😀": 301}))
    export(small, tmp_path / "hf", to="hf")
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path / "hf")
    assert theirs.decode([300, 301, theirs.eos_token_id], skip_special_tokens=True) == "ㅠㅠ😀"


@pytest.mark.parametrize(
    "vocab_size, settings, saving",
    [
        (300, {"activation_function": "relu", "tie_word_embeddings": False}, {}),
        (320, {"n_inner": 128}, {"max_shard_size": "40KB"}),
    ],
)
def test_other_layouts_give_the_same_logits(small, vocab_size, settings, saving):
    theirs = random_gpt2(vocab_size, **settings)
    theirs.save_pretrained(small, **saving)
    lm = load(small, "cpu")
    idx = torch.tensor([lm.tokenizer.encode("언어 모델 😀")])
    assert lm.tokenizer.decode(idx[0]) == "언어 모델 😀"
    assert torch.allclose(lm.model(idx)[0], theirs(idx).logits, atol=1e-4)
    assert lm.generate("언어", 200, 5.0, seed=0).startswith("언어")


class NotAWeight:
    pass


def test_what_cannot_be_loaded_is_refused_by_name(small, capsys, monkeypatch):
    random_gpt2(300, scale_attn_by_inverse_layer_idx=True).save_pretrained(small)
    assert "scale_attn_by_inverse_layer_idx" in refusal(capsys, "generate", small)
    transformers.BertConfig().save_pretrained(small)
    assert '"bert"' in refusal(capsys, "generate", small)
    random_gpt2(300, n_layer=3).config.save_pretrained(small)
    assert "h.2.ln_1.weight is missing" in refusal(capsys, "generate", small)
    (small / "model.safetensors").write_bytes(b"cut short")
    assert "damaged" in refusal(capsys, "generate", small)
    (small / "model.safetensors").unlink()
    assert "no model.safetensors" in refusal(capsys, "generate", small)
    torch.save({"wte.weight": NotAWeight()}, small / "pytorch_model.bin")
    assert "more than weights" in refusal(capsys, "generate", small)
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert 'pip install "minibook[hub]"' in refusal(capsys, "generate", small)


@pytest.mark.parametrize("tokenizer", ["char", "bpe"])
def test_a_pipeline_writes_our_greedy_text(tmp_path, tokenizer):
    base = train_text(TEXT, model="gpt", tokenizer=tokenizer, steps=120, out=tmp_path / "base")
    tuned = finetune(base, ROWS, steps=40, out=tmp_path / "tuned")
    for name, lm in {"base": base, "tuned": tuned}.items():
        assert (
            main(
                [
                    "export",
                    str(tmp_path / name),
                    "--to",
                    "hf",
                    "--out",
                    str(tmp_path / "hf"),
                    "--overwrite",
                ]
            )
            == 0
        )
        for prompt in ["언어 모델", "모델은 .\n\n우리는", "꽃 모"]:
            text = lm.generate(prompt, 30, temperature=0)
            assert pipeline_text(tmp_path / "hf", prompt, max_new_tokens=30) == text
            assert load(tmp_path / "hf").generate(prompt, 30, temperature=0) == text
        room = lm.block_size - len(lm.tokenizer.encode("언어")) - (lm is tuned)
        assert pipeline_text(tmp_path / "hf", "언어") == lm.generate("언어", room, temperature=0)


def test_a_shared_folder_opens_by_its_name_on_the_hub(tmp_path):
    """The Hub's cache stands in for the Hub, with the library told to stay offline."""
    lm, repository = train_text(TEXT, steps=20), tmp_path / "models--someone--tiny"
    export(lm, repository / "snapshots" / ("a" * 40), to="minibook")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("a" * 40)
    env = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}

    def generate(name):
        command = [sys.executable, "-m", "minibook", "generate", name, "--seed", "0"]
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8")

    assert generate("someone/tiny").stdout == lm.generate(seed=0) + "\n"
    missing = generate("someone/else")
    assert missing.returncode == 2 and missing.stderr.count("\n") == 1
    assert "someone/else is not a folder" in missing.stderr

"""Inputs that have broken other projects, tried on a model of each kind."""

import math
import unicodedata
from copy import deepcopy

import pytest
import torch

from minibook import GPTConfig, LanguageModel, MiniGPT, load_corpus, train_bpe, train_text

TEXT = load_corpus("tiny_corpus")


@pytest.fixture(
    scope="module", params=["bigram-char", "mlp-char", "gpt-jamo", "fast-char", "fast-bpe"]
)
def lm(request):
    kind, tokenizer = request.param.split("-")
    return train_text(TEXT, model=kind, tokenizer=tokenizer, steps=20, device="cpu", progress=False)


def test_any_prompt_generates(lm):
    for prompt in ["", "꽃😀漢", TEXT[:900]]:
        written = lm.generate(prompt, 30, seed=0)
        assert written.startswith(prompt) and len(written) > len(prompt)
    typed_on_a_mac = unicodedata.normalize("NFD", "언어 모델\r\n")
    assert lm.generate(typed_on_a_mac, 30, seed=0) == lm.generate("언어 모델\n", 30, seed=0)


def test_extreme_settings_are_greedy_or_refused(lm):
    def write(**settings):
        return lm.generate("언어", 30, seed=0, **settings)

    assert write(temperature=0) == write(temperature=1e-8) == write(top_p=1e-9) == write(top_k=1)
    assert write(top_k=10**6) == write(top_k=0) == write() != write(temperature=0)
    for temperature in [-1, math.nan, math.inf]:
        with pytest.raises(ValueError, match="temperature"):
            write(temperature=temperature)


def test_prompts_in_a_batch_are_each_as_if_alone(lm):
    prompts = ["", "언", TEXT[:7], TEXT[:200]]
    assert lm.generate_many(prompts, 40, 0) == [lm.generate(prompt, 40, 0) for prompt in prompts]


def test_a_stream_never_holds_half_a_character(lm):
    pieces = list(lm.stream("언어", 300, temperature=2, seed=0))
    assert "".join(pieces) == lm.generate("언어", 300, temperature=2, seed=0)
    assert "\ufffd" not in "".join(pieces)


def test_padding_adds_nothing_to_the_loss(lm):
    x = torch.tensor([lm.tokenizer.encode(TEXT[:20])[:6]])
    padded = torch.cat([x[:, 1:4], torch.full((1, 3), -100)], dim=1)
    assert torch.allclose(lm.model(x, padded)[1], lm.model(x[:, :3], x[:, 1:4])[1], atol=1e-5)


def test_nothing_is_made_on_another_device_than_the_input(lm):
    x = torch.zeros(2, 5, dtype=torch.long, device="meta")  # a device that every machine has
    assert deepcopy(lm.model).to("meta")(x, x)[1].device.type == "meta"


def test_a_model_left_in_training_mode_drops_nothing_out():
    tokenizer = train_bpe("abab", 5000)
    assert tokenizer.vocab_size < 260  # it ran out of pairs
    lm = LanguageModel(MiniGPT(GPTConfig(tokenizer.vocab_size, dropout=0.5)), tokenizer)
    for use in [
        lambda: lm.generate("a", 20, 0),
        lambda: lm.evaluate(TEXT),
        lambda: lm.inspect("a"),
    ]:
        assert use() == use() and all(layer.training for layer in lm.model.modules())


@pytest.mark.parametrize("length", [0, 1, 64, 65, 600])
def test_a_tiny_corpus_trains_or_says_how_much_it_needs(length):
    if length < 100:
        with pytest.raises(ValueError, match=f"needs 100 characters of text, but got {length}"):
            train_text(TEXT[:length], steps=1)
    else:
        assert train_text(TEXT[:length], steps=1, progress=False).block_size < length

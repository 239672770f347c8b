import math
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

import torch
from refusals import refused
from torch import nn

from minibook.app.models.language import LanguageModel
from minibook.app.models.saving import weights_of
from minibook.app.tasks.loading import load
from minibook.bigram import BigramLanguageModel
from minibook.tokenizer import CharTokenizer, OpenTokenizer


def bigram():
    """After `a` comes `b`, and after `b` comes `a`."""
    lm = LanguageModel(BigramLanguageModel(3), OpenTokenizer("ab"))
    table = torch.tensor([[0.1, 0.4, 0.5], [0.4, 0.1, 0.5], [0.3, 0.2, 0.5]])  # to a, b, unknown
    lm.model.load_state_dict({"token_embedding_table.weight": table.log()})
    return lm


def test_writing():
    lm = bigram()
    assert lm.generate("a", 39, temperature=0) == "ab" * 20 and lm.generate("a", 0) == "a"
    assert set(lm.generate("", 500, temperature=100)) == {"a", "b"}  # never the unknown token
    assert len(lm.generate("", 7)) == 7 and len(lm.generate("ab" * 500, 7)) == 1007
    assert lm.generate("a", seed=1) == lm.generate("a", seed=1) != lm.generate("a", seed=2)
    with TestCase().assertLogs("minibook") as logs:
        assert lm.generate(unicodedata.normalize("NFD", "꽃"), 2, temperature=0) == "꽃ab"
    assert "'꽃'" in logs.output[0]
    assert [(token, round(p, 4)) for token, p in lm.inspect("a", 99)] == [("b", 0.8), ("a", 0.2)]
    pieces = lm.stream("a")
    next(pieces), next(pieces)
    assert (
        torch.is_grad_enabled() and lm.model.training
    )  # a half-read stream leaves nothing switched
    assert lm.generate_many(["a", "", "bb"], 2, 0, num_return_sequences=2) == [
        *["aba"] * 2,
        *["ba"] * 2,
        *["bbab"] * 2,
    ]
    assert (
        lm.generate_many("a", 2, num_beams=3, num_return_sequences=3)[0] == "aba"
        and lm.generate_many([]) == []
    )
    assert len(set(lm.generate_many("a", 30, seed=0, num_return_sequences=5))) == 5
    assert (
        lm.generate("a", 9, 0, eos_token_id=0)
        == lm.generate("a", 9, 0, stop_strings=["ba"])
        == "aba"
    )
    assert lm.generate("a", 3, 0, no_repeat_ngram_size=2) == "abaa"
    for beams in [1, 2]:
        with refused("no token is left"):
            lm.generate("a", **{"num_beams": beams, "no_repeat_ngram_size": 2})
    with refused("generate_many"):
        lm.generate(["a"])
    with refused("eos-token-id must"):
        lm.generate("a", eos_token_id=3)
    with refused("max-new-tokens must"):
        lm.generate("a", -1)
    with refused("seed must"):
        lm.generate("a", seed=-1)
    with refused("top-k must"):
        lm.inspect("a", 0)
    with refused("has 2 tokens"):
        LanguageModel(lm.model, CharTokenizer("ab"))


def test_scoring_and_saving():
    lm = bigram()
    score, surprise = lm.evaluate("ab꽃a"), -math.log(0.4) - math.log(0.3)
    assert (score["tokens"], score["unknown_tokens"]) == (2, 1)
    assert math.isclose(score["loss"], surprise / 2, rel_tol=1e-5)
    assert math.isclose(score["bits_per_byte"], surprise / math.log(2) / 2, rel_tol=1e-5)
    for text in ["", "a", "a꽃꽃"]:
        with refused("nothing to score"):
            lm.evaluate(text)
    with TemporaryDirectory() as folder:
        lm.save(folder)
        assert load(folder).generate("a", seed=0) == lm.generate("a", seed=0)
        with refused("already holds a model"):
            lm.save(folder)
        config = Path(folder, "config.json")
        config.write_bytes(config.read_bytes().replace(b'"vocab_size": 3', b'"vocab_size": 4'))
        with refused("does not match its weights"):
            load(folder)
        config.write_bytes(config.read_bytes().replace(b'"bigram"', b'"translator"'))
        with refused("holds a translator"):
            load(folder, task="text")


def test_a_model_of_rows_is_scored_on_rows():
    lm = bigram()
    rows = LanguageModel(lm.model, lm.tokenizer, start_id=1, end_id=1)  # "b" stands in for the end
    score, surprise = rows.evaluate("a\n\naa꽃"), -math.log(0.4 * 0.4 * 0.4 * 0.1 * 0.2)
    assert score == rows.evaluate(["a", " ", "aa꽃"]) and (
        score["tokens"],
        score["unknown_tokens"],
    ) == (5, 1)
    assert math.isclose(score["bits_per_byte"], surprise / math.log(2) / 5, rel_tol=1e-5)
    assert rows.generate("", 9, 0) == rows.generate("", 9, num_beams=2, length_penalty=1) == "a"
    with refused("no end token"):
        lm.evaluate(["a"])
    with refused("not in the vocabulary"):
        LanguageModel(lm.model, lm.tokenizer, end_id=3)


def test_a_weight_with_two_names_is_kept_once():
    model = nn.Sequential(layer := nn.Linear(2, 2), layer)
    assert list(weights_of(model)) == ["0.weight", "0.bias"]
    layer.weight.requires_grad_(False)
    assert list(weights_of(model, only_trainable=True)) == ["0.bias"]

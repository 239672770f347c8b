"""A new kind of model is one entry in the table: CONTRIBUTING.md's first recipe."""

from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

import pytest
import torch
from refusals import refused
from torch import nn

import minibook as mb
from minibook.app.models.kinds import KINDS

TEXT = mb.load_corpus("tiny_english")
train = partial(mb.train_text, TEXT, device="cpu", progress=False)


@pytest.fixture(autouse=True)
def own_table():
    with patch.dict(KINDS):
        yield


@dataclass(frozen=True)
class ToyConfig:
    vocab_size: int
    block_size: int
    width: int = 16


class Toy(mb.NextTokenModel):
    def __init__(self, config):
        super().__init__()
        self.config = config
        self.table = nn.Embedding(config.vocab_size, config.width)
        self.reader = nn.GRU(config.width, config.width, batch_first=True)
        self.head = nn.Linear(config.width, config.vocab_size)

    def logits(self, idx):
        return self.head(self.reader(self.table(idx))[0])


def test_a_toy_kind_trains_resumes_saves_loads_and_writes(tmp_path, interrupted, run):
    mb.add_kind(
        "toy",
        Toy,
        config=ToyConfig,
        count_weights=lambda c: (2 * c.vocab_size + 6 * c.width) * c.width,
        recipe=lambda job: mb.adamw_recipe(job, ToyConfig(job.vocab_size, job.window()), 0.03),
    )
    whole, out = train(model="toy", steps=30), tmp_path / "toy"
    assert whole.history[-1]["val"] < whole.history[0]["val"]
    with interrupted(at_step=12):
        assert train(model="toy", steps=30, out=out).summary["steps"] == 12
    assert train(out=out, resume=True).summary["val_loss"] == whole.summary["val_loss"]
    written = whole.generate("The", 40, seed=0)
    assert type(mb.load(out).model) is Toy and mb.load(out).generate("The", 40, seed=0) == written
    arguments = "--prompt", "The", "--max-new-tokens", 40, "--seed", 0
    assert run("generate", out, *arguments).out == written + "\n"
    assert type(mb.finetune(out, TEXT, steps=2, lora=2, progress=False).model) is Toy
    with refused("cannot hold a model of kind toy"):
        mb.export(out, tmp_path / "hf", to="hf")
    del KINDS["toy"]
    with refused("call add_kind first"):
        mb.load(out)


class MyGPT(mb.MiniGPT):
    def embed(self, idx, start=0):
        return 2 * super().embed(idx, start)


class ReadsAverages(mb.MiniGPT):
    def features(self, idx):
        return super().features(idx).cumsum(dim=1)


class HasNoStart(mb.MiniGPT):
    def embed(self, idx):
        return super().embed(idx)


def bundle(model_class):
    torch.manual_seed(0)
    return mb.LanguageModel(model_class(mb.GPTConfig(3)), mb.CharTokenizer("abc"))


@pytest.mark.parametrize("model_class", [MyGPT, ReadsAverages, HasNoStart])
def test_a_subclass_keeps_the_cache_unless_that_would_change_it(model_class, caplog):
    lm = bundle(model_class)
    assert bool(lm.predictor().cached) == (model_class is MyGPT) == ("cache" not in caplog.text)
    plain = lm.model.generate(torch.tensor([[0]]), 80, generator=mb.seeded(1))[0]
    assert lm.generate("a", 80, seed=1) == lm.tokenizer.decode(plain)


def test_saving_a_subclass_says_what_to_do(tmp_path):
    lm = bundle(MyGPT)
    with refused('call minibook.add_kind("mygpt", MyGPT) to save'):
        lm.save(tmp_path)
    mb.add_kind("mygpt", MyGPT)
    lm.save(tmp_path)
    again = mb.load(tmp_path)
    assert type(again.model) is MyGPT and again.predictor().cached
    assert again.evaluate("abcabc") == lm.evaluate("abcabc")


def test_the_books_own_kinds_cannot_be_replaced():
    with refused("one of the book's models"):
        mb.add_kind("gpt", MyGPT)
    with refused("one of the book's models"):
        mb.add_kind("mine", mb.MiniGPT)

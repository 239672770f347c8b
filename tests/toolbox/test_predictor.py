from unittest.mock import patch

import pytest
import torch
from torch import nn

from minibook.app.models.language import LanguageModel
from minibook.app.models.predictor import FastPredictor
from minibook.bigram import evaluating
from minibook.gpt import Block
from minibook.pretrained import GPTConfig, MiniGPT
from minibook.tokenizer import CharTokenizer


def test_it_predicts_as_the_model_does_and_leaves_it_alone():
    torch.manual_seed(0)
    model, idx = MiniGPT(GPTConfig(vocab_size=50, dropout=0.5)), torch.randint(50, (2, 9))
    threads, predict = torch.get_num_threads(), FastPredictor(model)
    with evaluating(model):
        assert torch.allclose(predict(idx[:, :8]), model.predict(idx[:, :8]), atol=1e-5)
        predict.select(torch.tensor([1, 1, 0]))
        assert torch.allclose(predict(idx[[1, 1, 0]]), model.predict(idx[[1, 1, 0]]), atol=1e-5)
    assert torch.get_num_threads() == threads and predict.cached.caches[0].length == 9
    assert type(model) is MiniGPT and all(part.training for part in model.modules())
    assert type(model.blocks[0]) is Block and predict.cached.model.head.weight is model.head.weight


def test_large_layers_give_the_same_logits():
    for tied, cores in [(False, 2), (True, 3)]:  # neither number of cores divides the vocabulary
        large = MiniGPT(GPTConfig(10_001, width=512, layers=1, tied=tied)).eval()
        nn.init.normal_(large.blocks[0].attention.qkv.bias)
        for B, T in [(1, 1), (1, 5), (3, 1), (3, 50)]:
            with patch("torch.get_num_threads", return_value=cores):
                predict = FastPredictor(large)
            assert type(predict.cached.model.head).__name__ == "_LargeLinear"
            ids = torch.randint(10_001, (B, T + 1))
            for seen in [ids[:, :-1], ids]:
                assert torch.allclose(predict(seen), large.predict(seen), atol=1e-4)
        assert type(large.head) is nn.Linear


@pytest.mark.parametrize("when", ["register_forward_hook", "register_forward_pre_hook"])
@pytest.mark.parametrize("name", ["head", "blocks", "blocks.0", "blocks.1.attention"])
def test_a_hook_fires_as_it_does_under_the_models_own_generate(name, when):
    lm, seen = LanguageModel(MiniGPT(GPTConfig(3)), CharTokenizer("abc")), []
    hook = getattr(lm.model.get_submodule(name), when)(lambda _, x, *y: seen.append(x[0].shape))
    lm.generate("ab", 5)
    lm.model.generate(torch.tensor([[0, 1]]), 5)
    assert len(seen) == 10 and seen[:5] == seen[5:]
    hook.remove()
    assert lm.predictor().cached


def test_a_hook_can_steer_the_text():
    lm = LanguageModel(MiniGPT(GPTConfig(3)), CharTokenizer("abc"))
    lm.model.head.register_forward_hook(lambda _, x, y: y + torch.tensor([0, 0, 99]))
    assert lm.generate("a", 4) == lm.generate("a", 4, num_beams=2) == "acccc"

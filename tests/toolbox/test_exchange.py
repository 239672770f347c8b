import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from refusals import refused
from torch import nn

from minibook.app.exchange.gpt2 import _check_weights, to_gpt2
from minibook.app.exchange.hub import check_settings, hub_name, is_foreign, local_folder, shards
from minibook.app.exchange.onnx import WithAttention
from minibook.app.models.saving import NoRandomStart
from minibook.pretrained import GPTConfig, MiniGPT, from_gpt2
from minibook.speedrun import FastConfig, FastGPT


def test_what_is_on_this_machine_comes_before_the_hub():
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name in ["runs", "gpt2"]:
            Path(name).mkdir()
        for name in ["runs/typo", "gpt2", "a/b/c", "/a/b", "../b", "내/모델", "", Path("a/b")]:
            assert hub_name(name) is None and local_folder(name) == Path(name)
        assert hub_name("a/b") == "a/b" and not is_foreign(Path("runs"))
        with patch.dict(sys.modules, huggingface_hub=None), refused('pip install "minibook[hub]"'):
            local_folder("a/b")
    assert shards({"weight_map": {"a": "../../x.bin", "b": "x.bin"}}) == ["x.bin"]


def test_settings_that_we_do_not_implement_are_refused():
    assert check_settings({"n_inner": 3072, "attn_pdrop": 0.5})["activation_function"] == "gelu_new"
    for name, value in {
        "n_inner": 768,
        "activation_function": "gelu",
        "n_head": "2",
        "n_layer": 0,
    }.items():
        with refused(name):
            check_settings({name: value})


def test_weights_must_be_what_the_configuration_promises():
    for tied in [False, True]:
        model, idx = MiniGPT(GPTConfig(20, tied=tied)), torch.randint(20, (1, 9))
        settings, weights = to_gpt2(model)
        weights, state = (
            {k.removeprefix("transformer."): w for k, w in weights.items()},
            torch.get_rng_state(),
        )
        _check_weights(settings, weights)
        with NoRandomStart():
            assert torch.allclose(from_gpt2(settings, weights)(idx)[0], model(idx)[0], atol=1e-5)
        assert torch.equal(state, torch.get_rng_state())
    _check_weights(settings, weights | {"lm_head.weight": weights["wte.weight"]})
    for changed, extra, message in [
        ({"n_layer": 3}, {}, "h.2.ln_1.weight is missing"),
        ({"n_positions": 1}, {}, "wpe.weight is (64, 64)"),
        ({}, {"score.weight": torch.zeros(2, 64)}, "score.weight"),
        ({}, {"lm_head.weight": torch.zeros(20, 64)}, "lm_head.weight"),
    ]:
        with refused(message):
            _check_weights(settings | changed, weights | extra)


def test_row_sums_give_the_same_logits():
    model, ids = FastGPT(FastConfig(vocab_size=30, layers=2)).eval(), torch.randint(30, (1, 5))
    nn.init.normal_(model.embed.table.weight), nn.init.uniform_(model.embed.trust)
    logits, attention = WithAttention(model)(ids)
    assert torch.allclose(logits, model(ids)[0], atol=1e-5)
    assert attention.shape == (1, 2, 1, 5, 5)

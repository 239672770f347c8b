from dataclasses import replace
from unittest.mock import patch

import pytest
import torch
from refusals import refused

from minibook.app.models.kinds import KINDS
from minibook.app.models.limits import check_config, check_sizes, check_training, choose_device
from minibook.bigram import BigramConfig
from minibook.pretrained import GPTConfig


def test_the_default_device():
    for cards, apple, expected in [(2, True, "cuda:0"), (0, True, "cpu"), (0, False, "cpu")]:
        with (
            patch("torch.cuda.device_count", return_value=cards),
            patch("torch.backends.mps.is_available", return_value=apple),
        ):
            assert str(choose_device()) == expected and str(choose_device("cpu")) == "cpu"
            assert not apple or str(choose_device("mps")) == "mps"
            with refused("choose from " + expected):
                choose_device("cuda:2")


def test_sizes_past_the_limits_are_refused():
    cpu = torch.device("cpu")
    check_sizes({"width": None, "layers": 128})
    for bad in [0, -1, 8193, 64.0, "64"]:
        with refused("block-size must be from 1 to"):
            check_sizes({"block_size": bad})
    with refused("GB of memory"):
        check_training(KINDS["gpt"], GPTConfig(100, 8192, 8192, layers=128), 10**6, cpu)
    with refused("at most 8,000"):
        check_training(KINDS["bigram"], BigramConfig(8001), 1, cpu)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_weights_are_counted_without_building_them(kind):
    sizes = {"elmo": (5000, 900), "translator": (2000, 500)}.get(kind.name, (500,))
    config = kind.config(*sizes)
    size = sum(weight.numel() for weight in kind.build(config).parameters())
    assert 0.97 * size < kind.count_weights(config) <= size
    with patch("minibook.app.models.limits.memory_limit", return_value=4 * 4 * size):
        check_config(kind, config)
        with refused("this run needs"):
            check_config(kind, config, training=True)
    with refused("GB of memory"):
        check_config(kind, replace(config, vocab_size=10**12))

import pytest
import torch

from minibook import estimate_loss, seeded
from minibook.gpt import GPTConfig, MiniGPT, window_start

WINDOW = torch.randint(50, (1, 64), generator=seeded(0))


def test_the_future_changes_nothing_and_the_short_cuts_agree():
    model = MiniGPT(GPTConfig(50))
    altered = torch.cat([WINDOW[:, :30], WINDOW[:, 30:].flip(1)], dim=1)
    assert torch.allclose(model(WINDOW)[0][:, :30], model(altered)[0][:, :30], atol=1e-5)
    assert torch.allclose(model.predict(WINDOW), model(WINDOW)[0][:, -1], atol=1e-4)
    assert torch.allclose(model.embed(WINDOW, 60), model.embed(WINDOW)[:, 60:])


@pytest.mark.parametrize("block_size", [1, 2, 7, 64])
def test_the_window_is_at_least_three_quarters_full(block_size):
    for length in range(1, 200):
        seen = length - window_start(length, block_size)
        assert min(length, 0.75 * block_size) <= seen <= block_size


def test_impossible_sizes_are_refused():
    with pytest.raises(ValueError, match="cannot be cut into 4 heads"):
        GPTConfig(10, width=30)
    with pytest.raises(ValueError, match="1 or more"):
        GPTConfig(10, heads=0)


def test_dropout_is_for_training_alone():
    noisy = MiniGPT(GPTConfig(50, block_size=8, dropout=0.5))  # in training mode
    assert not torch.equal(noisy(WINDOW[:, :8])[0], noisy(WINDOW[:, :8])[0])
    assert torch.equal(*(noisy.generate(WINDOW, 20, temperature=0) for _ in range(2)))
    first, second = (estimate_loss(noisy, WINDOW[0], WINDOW[0], 2, 8) for _ in range(2))
    assert first == second and noisy.training


def test_nothing_assumes_a_device():
    model = MiniGPT(GPTConfig(50, block_size=8)).to("meta")
    assert model.predict(WINDOW.to("meta")).device.type == "meta"

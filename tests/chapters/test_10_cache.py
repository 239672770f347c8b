import pytest
import torch

from minibook import CachedPredictor, GPTConfig, MiniGPT, evaluating, sample, seeded

IDX = torch.randint(50, (3, 70), generator=seeded(0))


@pytest.fixture
def small():
    with evaluating(model := MiniGPT(GPTConfig(vocab_size=50, block_size=16))):
        yield model


def agree(predict, model, idx):
    return torch.allclose(predict(idx), model.predict(idx), atol=1e-4)


def test_selected_rows_take_their_keys_along(small):
    predict, rows = CachedPredictor(small), torch.tensor([2, 2, 0, 1])
    predict(IDX[:, :9])
    predict.select(rows)
    assert agree(predict, small, IDX[rows, :10]) and predict.caches[0].length == 10
    predict.select(torch.tensor([3, 0, 0, 2]))  # as many rows as before: moved in place
    assert agree(predict, small, IDX[[1, 2, 2, 0], :11])
    for length in [40, 3, 3, 8, 9]:  # long prompts, and lengths that do not follow on
        assert agree(predict, small, IDX[:, :length])


@pytest.mark.parametrize("block_size", [1, 2, 5])
def test_tiny_windows_and_dropout(block_size):
    tiny = MiniGPT(GPTConfig(50, block_size, dropout=0.5))
    predict = CachedPredictor(tiny)  # made in training mode
    with evaluating(tiny):
        assert all(agree(predict, tiny, IDX[:, :t]) for t in range(1, 20))
    assert all(layer.training for layer in tiny.modules())


def test_the_cache_stays_useful_past_the_window(small):
    read = []
    small.blocks[0].feed_forward.register_forward_hook(lambda _, x, y: read.append(y.size(1)))
    list(sample(CachedPredictor(small), IDX[:, :14], 9))
    assert read == [14, 1, 1, 13, 1, 1, 1, 13, 1]

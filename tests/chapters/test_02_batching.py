import pytest
import torch

from minibook.batching import IGNORE, all_windows, get_batch, random_batches, train_val_split


def test_the_split_loses_nothing():
    parts = train_val_split(data := torch.arange(1_115_394))
    assert [len(part) for part in parts] == [1_003_854, 111_540]
    assert torch.equal(torch.cat(parts), data)


@pytest.mark.parametrize("length", [0, 1, 8])
def test_a_text_shorter_than_a_window_is_refused(length):
    with pytest.raises(ValueError, match="needs 9 tokens"):
        get_batch(torch.arange(length), 2, 8)


def test_one_window_is_enough():
    x, y = get_batch(torch.arange(9, dtype=torch.int32), 2, 8)
    assert x.tolist() == [list(range(8))] * 2 and torch.equal(y, x + 1) and x.dtype == torch.int64


def test_all_windows_asks_each_question_once():
    for length in range(2, 12):
        x, y = all_windows(torch.arange(length), 4)
        assert y[y != IGNORE].tolist() == list(range(1, length))
        assert torch.equal(x[y != IGNORE] + 1, y[y != IGNORE])


def test_batches_follow_from_the_seed_and_the_step():
    a, b, c = (random_batches(torch.arange(3000), 4, 8, seed) for seed in (0, 0, 1))
    first = next(a)[0]
    assert torch.equal(first, next(b)[0])
    assert not torch.equal(first, next(c)[0]) and not torch.equal(first, next(a)[0])

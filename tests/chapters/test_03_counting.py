import math
from collections import Counter
from itertools import pairwise

import torch

from minibook import bits_per_byte, count_pairs, normalize_rows, seeded


def test_pairs_are_counted_as_a_loop_counts_them():
    ids = torch.randint(20, (3000,), generator=seeded(0))
    counts = count_pairs(ids, 20)
    assert all(counts[a, b] == n for (a, b), n in Counter(pairwise(ids.tolist())).items())
    assert counts.sum() == len(ids) - 1


def test_smoothing_adds_to_every_count():
    smoothed = normalize_rows(torch.tensor([[0.0, 0, 2]]), 1)
    assert torch.allclose(smoothed, torch.tensor([[0.2, 0.2, 0.6]]))


def test_bits_are_spread_over_bytes():
    assert math.isclose(bits_per_byte(math.log(256), tokens=10, n_bytes=20), 4)

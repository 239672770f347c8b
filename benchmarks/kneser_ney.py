"""The counting baseline: interpolated n-grams with modified Kneser-Ney smoothing."""

import math

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def _as_numbers(ids: Ints, order: int, base: int) -> Ints:
    """Each run of `order` ids as one number, with the last id as its last digit."""
    keys = np.zeros(len(ids) - order + 1, dtype=np.int64)
    for i in range(order):
        keys = keys * base + ids[i : i + len(keys)]
    return keys


def _discounts(counts: Ints) -> Floats:
    """What to take off each count, by Chen and Goodman's estimates for 1, 2 and 3 or more."""
    n = np.maximum(1, np.bincount(counts.clip(max=5), minlength=5))
    y = n[1] / (n[1] + 2 * n[2])
    amounts = [0.0] + [min(k, max(0.1, k - (k + 1) * y * n[k + 1] / n[k])) for k in (1, 2, 3)]
    return np.array(amounts, dtype=np.float64).take(counts.clip(max=3))


def _look_up(keys: Ints, values: Floats, wanted: Ints) -> Floats:
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], 0.0)


class KneserNey:
    """Counts `train` when it is made. The order is 7, or the most that fits a 64-bit number."""

    def __init__(self, train: Ints, vocab_size: int) -> None:
        self.base, self.order = vocab_size, min(7, int(63 / math.log2(vocab_size)))
        self.tables = []
        keys, counts = np.unique(_as_numbers(train, self.order, self.base), return_counts=True)
        for n in range(self.order, 0, -1):
            contexts, first, owner = np.unique(keys // self.base, True, True)
            totals, taken = np.add.reduceat(counts, first), _discounts(counts)
            kept = 1 - np.add.reduceat(taken, first) / totals
            self.tables.append((keys, (counts - taken) / totals[owner], contexts, kept))
            # A shorter run counts once for each different token that was seen before it.
            keys, counts = np.unique(keys % self.base ** (n - 1), return_counts=True)

    def probabilities(self, ids: Ints) -> Floats:
        """Of each token of `ids` but the first, given those before it."""
        probs = np.full(len(ids), 1 / self.base)
        for n, (keys, own, contexts, kept) in enumerate(reversed(self.tables), start=1):
            runs = _as_numbers(ids, n, self.base)
            probs[n - 1 :] *= 1 - _look_up(contexts, kept, runs // self.base)
            probs[n - 1 :] += _look_up(keys, own, runs)
        return probs[1:]

    def loss(self, ids: Ints) -> float:
        return float(-np.log(self.probabilities(ids)).mean())

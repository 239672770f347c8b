from collections import Counter

import pytest
import torch

from minibook import MixConfig, MixGPT, evaluating, seeded
from minibook.speedrun import (
    SLOTS,
    Counts,
    context_keys,
    count_ngrams,
    mixture_loss,
    shuffled_batches,
)

DATA = torch.randint(5, (600,), generator=seeded(0))


def test_the_table_has_pythons_counts_without_the_contexts_that_occur_once():
    lengths, ids = [0, 1, 2, 4], [-1] * 5 + DATA.tolist()
    table = Counts(*count_ngrams([DATA], lengths))
    sums = table(context_keys(DATA[None, :-1], lengths)[0] + DATA[1:, None], 1)[0].view(-1, 4, 2)
    places, dropped = range(6, len(ids)), 0
    for k, (n, longer) in enumerate(zip(lengths, [1, 2, 4, 5])):
        ngrams = Counter(tuple(ids[t - n : t + 1]) for t in places)
        contexts = Counter(tuple(ids[t - n : t]) for t in places)
        extended = {tuple(ids[t - longer : t + 1]) for t in places}
        continuations = Counter(each[longer - n :] for each in extended)
        for t in places[5:]:
            ngram = tuple(ids[t - n : t + 1])
            kept = contexts[ngram[:-1]] > 1
            dropped += not kept
            expected = [kept * (ngrams[ngram] - 0.7), kept * (continuations[ngram] - 0.7)]
            assert sums[t - 6, k].tolist() == pytest.approx(expected, abs=1e-4)
    assert dropped > 100


def test_the_largest_ids_and_lengths_do_not_overflow():
    keys = context_keys(torch.full((1, 20), 29_999), [0, 1, 15, 16])
    assert (keys >= 0).all() and (keys + SLOTS > 0).all() and len(keys[0, -1].unique()) == 4


@pytest.mark.parametrize("tables", [0, 1, 3])
def test_both_ways_to_use_the_formula_agree(tables):
    torch.manual_seed(0)
    model = MixGPT(MixConfig(6, entries=[0] * max(1, tables)))  # with 0, its one table is empty
    for i in range(tables):
        model.tables[i] = Counts(*count_ngrams([DATA[i * 99 :]], model.config.lengths))
    ids = torch.randint(6, (3, 81))
    with evaluating(model):
        logits, loss = model(ids[:, :-1], ids[:, 1:])
        assert torch.allclose(logits.exp().sum(dim=-1), torch.ones(3, 80), atol=1e-4)
        assert torch.allclose(loss, mixture_loss(model, (ids[:, :-1], ids[:, 1:]), model.tables))
        assert torch.allclose(model.predict(ids[:, :-1]), logits[:, -1], atol=1e-4)


def test_a_deck_of_one_window():
    assert next(shuffled_batches(torch.arange(5), 8, 4))[1].tolist() == [[1, 2, 3, 4]]

from copy import deepcopy
from functools import partial
from itertools import islice

import pytest
import torch

from minibook import beam_search, load_corpus, train_steps
from minibook.app.models.translating import length_cap, translate_ids
from minibook.app.train.families import families, split_pairs
from minibook.embeddings import pad
from minibook.search import stop_at
from minibook.translation import (
    Seq2Seq,
    Seq2SeqConfig,
    pair_batches,
    train_pair_tokenizer,
    translation_loss,
)

PAIRS = [tuple(line.split("\t")) for line in load_corpus("ko_en_pairs").splitlines()[:400]]
TOKENIZER = train_pair_tokenizer(PAIRS, vocab_size=1000)
ENCODED = [TOKENIZER.encode(*pair) for pair in PAIRS]
SOURCES = [source for source, _ in ENCODED[:40]]
SHORT, LONG = min(SOURCES, key=len), max(SOURCES, key=len)


@pytest.fixture(scope="module")
def model():
    """Trained far enough to end its sentences, at various lengths."""
    torch.manual_seed(0)
    sizes = TOKENIZER.source.vocab_size, TOKENIZER.target.vocab_size
    model = Seq2Seq(Seq2SeqConfig(*sizes, width=64, dropout=0.0))
    optimizer, batches = torch.optim.AdamW(model.parameters(), 0.005), pair_batches(ENCODED, 600)
    list(train_steps(partial(translation_loss, model), islice(batches, 80), optimizer))
    return model.eval()


def test_a_family_is_never_split():
    chain = [("a", "x"), ("b", "y"), ("c", "z"), ("b", "x"), ("d", "w"), ("d", "v")]
    assert sorted(map(len, families(chain))) == [1, 2, 3]
    assert split_pairs([(str(i), "same") for i in range(20)], 2)[1] == []


def test_a_batch_changes_no_translation(model):
    in_batch = translate_ids(model, TOKENIZER, SOURCES)
    assert in_batch == [translate_ids(model, TOKENIZER, [source])[0] for source in SOURCES]
    assert len(set(map(len, in_batch))) > 1 and translate_ids(model, TOKENIZER, []) == []


@pytest.mark.parametrize("beams", [1, 2])
def test_a_translation_that_never_ends_stops_at_its_own_cap(model, beams):
    mute = deepcopy(model)
    mute.head.bias.data[TOKENIZER.end] = -1e9
    written = translate_ids(mute, TOKENIZER, [SHORT, LONG, [5] * 128], beams)
    assert list(map(len, written)) == [2 * len(SHORT) + 32, 2 * len(LONG) + 32, 128]


def test_beam_search_finds_the_same_without_the_cache(model):
    def uncached(idx):
        source, mask = pad([torch.tensor(LONG)] * len(idx))
        return model(source, mask, idx)[:, -1].detach()

    stop = stop_at([TOKENIZER.end], [], TOKENIZER.decode)
    best = beam_search(uncached, [TOKENIZER.start], length_cap(model, LONG), 3, stop=stop)[0]
    assert translate_ids(model, TOKENIZER, [LONG], 3) == [list(best.tokens)]

from itertools import chain

import pytest
import torch
import torch.nn.functional as F

from minibook import seeded
from minibook.embeddings import (
    WordTokenizer,
    batches_by_length,
    common_words,
    cosine,
    cut_piece,
    group_by_length,
    masked_mean,
)


def test_cosine_is_pytorchs():
    rows = torch.rand(5, 2, generator=seeded(0))
    assert torch.allclose(cosine(rows, rows)[0], F.cosine_similarity(rows[:1], rows))


def test_cutting_words():
    tokenizer = WordTokenizer({"결말"}, ["결말", "-이"])
    assert tokenizer.split("") == [] and tokenizer.split("Wow!!!!! ㅋㅋㅋㅋ") == [
        "wow",
        "!!",
        "ㅋㅋ",
    ]
    assert tokenizer.split("_private snake_case") == ["_private", "snake_case"]
    assert tokenizer.decode(tokenizer.encode("결말이 zzz")) == "결말 -이 \ufffd"
    saved = tokenizer.to_json()
    assert WordTokenizer(saved["nouns"], saved["words"]).encode("결말이 zzz") == [0, 1, 2]
    assert cut_piece({"집", "집으"}, "집으로") == ("집", "-으로")


def test_too_few_common_words():
    with pytest.raises(ValueError, match="too small for a min-count of 2"):
        common_words([["a", "b", "a"]], 2)


def test_the_mean_of_no_words_is_zero():
    assert masked_mean(torch.ones(1, 2, 3), torch.zeros(1, 2, dtype=torch.bool)).eq(0).all()


def test_an_epoch_holds_each_row_once_in_groups_that_fit():
    lengths = torch.randint(2, 10, (1200,), generator=seeded(0)).tolist()
    groups = group_by_length(range(1200), lengths, 64)
    assert all(len(group) * max(lengths[row] for row in group) <= 64 for group in groups)
    assert group_by_length([0], [100], 64) == [[0]]
    dealt = batches_by_length(lengths, 64)
    first, second = ([next(dealt) for _ in groups] for _ in range(2))
    assert sorted(chain(*first)) == sorted(chain(*second)) == list(range(1200)) and first != second

from functools import partial
from unicodedata import normalize

import pytest
import torch

from minibook import load_corpus, seeded
from minibook.embeddings import WordTokenizer, find_nouns
from minibook.word2vec import WordVectors, deal_runs, load_vectors, train_word2vec

LINES = load_corpus("everyday").splitlines()
SENTENCES = list(map(WordTokenizer(find_nouns(LINES)).split, LINES))
quick = partial(train_word2vec, SENTENCES, width=8, epochs=1)


@pytest.fixture(scope="module")
def vectors():
    return quick()


def test_saved_vectors_come_back_whole(vectors, tmp_path):
    vectors.save(tmp_path / "v.txt")
    again = load_vectors(tmp_path / "v.txt")
    assert again.words == vectors.words and torch.equal(again.vectors, vectors.vectors)


def test_an_unknown_word_gets_suggestions(vectors):
    for word, message in {"바내나": "did you mean 바나나", "qqq": "'qqq' is not among"}.items():
        with pytest.raises(ValueError, match=message):
            vectors[word]
    with pytest.raises(ValueError, match="did you mean .*머리"):
        vectors.most_similar("머리가")


def test_looking_up_forgives_form_and_case(vectors):
    assert torch.equal(vectors[normalize("NFD", "사과")], vectors["사과"])
    cased = WordVectors(["us", "US", "it"], torch.eye(3))
    assert [cased.row(word) for word in ["us", "US", "It"]] == [0, 1, 2]
    assert len(cased.most_similar("us", 99)) == 2


def test_texts_that_teach_nothing_are_refused():
    with pytest.raises(TypeError, match="list of words"):
        train_word2vec(LINES)
    with pytest.raises(ValueError, match="too small for a min-count of 5"):
        train_word2vec(SENTENCES[:2])
    with pytest.raises(ValueError, match="no line holds two"):
        train_word2vec([["a"], ["b"]] * 9)


@pytest.mark.parametrize(
    "name, value",
    [("window", 16), ("width", 0), ("epochs", 0), ("subsample", float("nan")), ("seed", -1)],
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        train_word2vec(SENTENCES, **{name: value})


def test_two_words_train_to_finite_vectors():
    assert train_word2vec([["a", "b"]], min_count=1).vectors.isfinite().all()
    assert train_word2vec([["a", "b"] * 50_000], subsample=1).vectors.isfinite().all()


def test_the_seed_decides(vectors):
    assert torch.equal(quick().vectors, vectors.vectors)
    assert not torch.equal(quick(seed=1).vectors, vectors.vectors)


def test_an_epoch_deals_every_place():
    dealt = torch.cat(list(deal_runs(torch.zeros(1000).long(), torch.ones(1), seeded(0))))
    assert dealt.unique().tolist() == list(range(1000))

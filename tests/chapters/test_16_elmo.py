import pytest
import torch

from minibook.elmo import (
    Classifier,
    ElmoConfig,
    ElmoTokenizer,
    LayerMix,
    TwoWayModel,
    contextual,
    questions,
    train_classifier,
)
from minibook.embeddings import pad

HURTS, LONG = ["머리", "-가", "아파요"], ["긴", "머리", "-를", "잘랐어요"]
TOKENIZER = ElmoTokenizer(["머리"], dict.fromkeys(HURTS + LONG))


@pytest.fixture
def model():
    torch.manual_seed(0)
    return TwoWayModel(ElmoConfig(TOKENIZER.vocab_size, TOKENIZER.characters.vocab_size, 64, 128))


def test_no_state_is_kept_and_padding_is_harmless(model):
    together = contextual(model, TOKENIZER, [HURTS, [], LONG * 3, HURTS])
    [alone] = contextual(model, TOKENIZER, [HURTS])
    assert torch.equal(alone, contextual(model, TOKENIZER, [HURTS])[0])
    assert all(torch.allclose(together[i], alone, atol=1e-4) for i in (0, 3))
    assert together[1].shape == (0, 3, 128) and contextual(model, TOKENIZER, []) == []
    assert contextual(model, TOKENIZER, [["😀", "x" * 500]])[0].isfinite().all()


def test_each_word_is_asked_for_both_its_neighbours(model):
    edge, (a, b, c) = TOKENIZER.vocab_size, TOKENIZER.look_up(HURTS)
    _, targets = questions(model, TOKENIZER.batch([HURTS, ["머리"]]))
    assert targets.tolist() == [b, c, edge, edge, edge, a, b, edge]


def test_the_mix_learns_and_the_classifier_ignores_padding(model):
    classifier, inputs = Classifier(LayerMix(3), 128), contextual(model, TOKENIZER, [HURTS, LONG])
    train_classifier(classifier, inputs, torch.tensor([0, 1]), steps=5)
    assert classifier.embed.scores.abs().max() > 0
    classifier.eval()
    assert torch.allclose(classifier(*pad(inputs))[0], classifier(*pad(inputs[:1]))[0], atol=1e-5)

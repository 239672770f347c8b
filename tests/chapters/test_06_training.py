import pytest
import torch

from minibook import BigramLanguageModel, all_windows, pair_loss, random_batches, seeded
from minibook.training import (
    Scheduled,
    batch_loss,
    by_steps,
    estimate_loss,
    fit,
    mean_loss,
    train_steps,
    warm_up_and_decay,
    whole_loss,
)

TRAIN, VAL = torch.randint(20, (2, 2692), generator=seeded(0))


def new_model():
    torch.manual_seed(0)
    return BigramLanguageModel(20)


def test_looking_changes_nothing():
    weights = []
    for eval_every in [1, 20]:
        model, state = new_model(), torch.get_rng_state()
        fit(model, torch.optim.AdamW(model.parameters()), TRAIN, VAL, 5, 4, 8, eval_every)
        assert torch.equal(state, torch.get_rng_state()) and model.training
        weights.append(model.token_embedding_table.weight)
    assert torch.equal(*weights)
    assert set(estimate_loss(model, TRAIN, VAL, 4, 8)) == {"train", "val"}


def test_the_whole_loss_is_exact_and_padding_adds_nothing():
    model = new_model()
    exact = pair_loss(model.token_embedding_table.weight.softmax(-1), TRAIN)
    assert abs(whole_loss(model, TRAIN) - exact) < 1e-4
    assert abs(mean_loss(model, *all_windows(TRAIN, 7)) - exact) < 1e-4


def test_gradients_that_are_not_numbers_move_no_weight():
    model, batches = new_model(), random_batches(TRAIN, 4, 8)
    optimizer = Scheduled(torch.optim.AdamW(model.parameters()), by_steps(5))
    with pytest.raises(FloatingPointError, match="no longer finite"):
        next(train_steps(lambda batch: batch_loss(model, batch) * torch.nan, batches, optimizer))
    assert torch.equal(model.token_embedding_table.weight, new_model().token_embedding_table.weight)


def test_the_schedule():
    assert [warm_up_and_decay(p) for p in (0, 0.1, 0.6, 1, 1.5)] == [0.1, 1, 0.5, 0, 0]

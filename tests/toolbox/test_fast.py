import math
from copy import deepcopy

import pytest
import torch
from torch import nn

from minibook import by_steps, get_batch, seeded
from minibook.app.models.fast_optimizer import Adam, Average, FastOptimizer, Forgetting
from minibook.app.models.plan import make_plan
from minibook.speedrun import (
    FastConfig,
    FastGPT,
    frequencies,
)
from minibook.support.ngram_table import NGramEmbedding, RowDescent, distrust_rare
from minibook.training import batch_loss

V = 370
DATA = torch.randint(V, (20_000,), generator=seeded(0))
FREQUENCY = frequencies(DATA, V)


def test_rows_move_along_the_gradients_that_autograd_finds():
    torch.manual_seed(0)
    ours, batch = FastGPT(FastConfig(V)), get_batch(DATA, 32, 64)
    dense, before = deepcopy(ours), ours.embed.table.weight.detach().clone()
    descent = RowDescent(ours.embed.table, rate=0.1)
    for each in (ours, dense):
        batch_loss(each, batch).backward()
    with torch.no_grad():
        descent.step(1.0)
    scale = 0.1 / descent.sums.grad.square().mean().sqrt() / (descent.visits[:, None] + 10).sqrt()
    assert torch.allclose(
        descent.weight - before, -scale * dense.embed.table.weight.grad, atol=1e-4
    )
    assert descent.visits.sum() == batch[0].numel() * 4


def test_adam_is_pytorchs():
    a, b = (nn.Parameter(torch.ones(3)) for _ in range(2))
    mine, theirs = Adam([a], 0.1), torch.optim.Adam([b], 0.1, (0.8, 0.99), 1e-10)
    for step in range(3):
        a.grad = b.grad = torch.randn(3, generator=seeded(step))
        with torch.no_grad():
            mine.step(1.0), theirs.step()
    assert torch.allclose(a, b)


def test_the_average_is_the_mean_of_its_snapshots():
    average = Average([weight := torch.zeros(1)])
    for value in [1.0, 2.0, 6.0]:
        weight.fill_(value), average.snapshot()
    average.adopt()
    assert weight.item() == 3


def test_only_the_rows_of_ngrams_fade():
    descent = RowDescent(nn.EmbeddingBag(V + 10, 4), rate=0.1)
    before = descent.weight.clone()
    Forgetting(descent, V, rate=math.log(2)).step(1.0)
    assert torch.equal(descent.weight[:V], before[:V])
    assert torch.allclose(descent.weight[V:], before[V:] / 2)


def test_trust_follows_the_counts():
    torch.manual_seed(0)
    embed = NGramEmbedding(FastConfig(3, order=2))
    distrust_rare(embed, torch.tensor([0, 1, 0, 1, 0, 1, 2]), rare=1)
    trust = embed.trust[embed.rows(torch.tensor([[0, 1, 2, 2]]))[0, 1:]]
    assert trust.tolist() == [[1, 0.75], [1, 0.5], [1, 0]]


def test_after_finish_any_optimizer_can_train_the_table():
    plan = make_plan(len(DATA), FREQUENCY, steps=1)
    model = FastGPT(plan.config)
    FastOptimizer(model, plan, len(DATA), by_steps(1)).finish()
    assert model.embed.table.weight.requires_grad


@pytest.mark.parametrize("length", [8, 90, 5_000, 10**6, 5 * 10**7])
def test_a_plan_fits_any_text_and_budget(length):
    for budget in [{"seconds": 1e-6}, {"seconds": 1e5}, {"steps": 1}, {"steps": 10**6}]:
        plan = make_plan(length, FREQUENCY, **budget)
        assert plan.batch_size >= 1 and 1 <= plan.config.block_size < length
        assert plan.config.rows * plan.config.width <= 2**24

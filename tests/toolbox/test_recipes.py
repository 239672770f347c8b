import math
from itertools import islice
from unittest.mock import patch

import pytest
import torch
from refusals import refused

from minibook.app.models.kinds import KINDS
from minibook.app.models.recipes import Budget, _sparse_loss
from minibook.app.tasks.text import make_recipe
from minibook.app.train.checkpoint import History
from minibook.app.train.corpus import prepare_corpus
from minibook.app.train.processes import Team, shared_steps
from minibook.files.datasets import load_corpus
from minibook.pretrained import GPTConfig, MiniGPT
from minibook.training import batch_loss


def test_a_budget_counts_steps_or_seconds():
    now = 0.0
    with patch.multiple("minibook.app.models.recipes", perf_counter=lambda: now):
        budget = Budget(seconds=10)
        now = 2.0
        budget.begin()
        assert budget.progress() == 0
        with budget.paused():
            now = 102.0
        now = 106.0
        assert (budget.elapsed(), budget.progress()) == (6, 0.5)
        later = Budget(seconds=10)
        later.restore(*budget.state())
        assert (later.elapsed(), later.progress()) == (6, 0.5)
        budget.taken, budget.max_steps = 3, 4
        assert budget.progress() == 0.75
        now = 200.0
        budget.begin()  # set-up alone overran the budget
        assert budget.progress() == 1
    for bad in [0, -1, math.nan, math.inf]:
        with refused("steps must"):
            Budget(**{"steps": bad})
        with refused("seconds must"):
            Budget(**{"seconds": bad})
    with refused("not both"):
        Budget(1, 1)


def recipe_for(kind, text, steps=1, **sizes):
    corpus = prepare_corpus([text])
    return make_recipe(KINDS[kind], corpus, Budget(steps), 0, torch.device("cpu"), **sizes)


def test_the_users_sizes_are_kept_and_rows_share_out_the_sampled_loss():
    sizes = dict(width=100, layers=3, block_size=20, batch_size=6)
    fast = recipe_for("fast", load_corpus("cs_dialogs"), 10, **sizes)
    config, batch = fast.model.eval().config, next(fast.batches)
    assert (config.width, config.layers, config.heads, batch[0].shape) == (100, 3, 2, (6, 20))
    halves = [fast.loss_of_rows(batch, rows) for rows in (slice(0, 3), slice(3, 6))]
    assert torch.allclose(sum(halves) / 2, fast.loss_of(batch))


def test_sizes_that_do_not_fit_are_refused():
    short = load_corpus("tiny_corpus")
    for kind in ["fast", "gpt"]:
        for sizes, cause in [({"width": 33}, "even"), ({"block_size": 4000}, "needs 4001 tokens")]:
            with refused(cause):
                recipe_for(kind, short, **sizes)
    with refused("no setting"):
        recipe_for("mlp", short, layers=2)
    with refused("at most 8,000"):
        recipe_for("bigram", "".join(map(chr, range(0xAC00, 0xAC00 + 9000))))
    with refused("choose from bigram, mlp, gpt, fast"):
        recipe_for("elmo", short)


@pytest.mark.parametrize("kind", ["fast", "gpt", "mix"])
def test_a_batch_in_any_number_of_parts_has_the_same_loss(kind):
    def losses(accumulate):
        torch.manual_seed(0)
        recipe = recipe_for(kind, load_corpus("cs_dialogs"), 8, batch_size=5)
        steps = shared_steps(recipe, Team(torch.device("cpu")), accumulate, "float32")
        return torch.tensor([*islice(steps, 8)])

    for accumulate in [2, 7]:
        assert torch.allclose(losses(accumulate), losses(1), atol=1e-3)


def test_the_sparse_loss_has_the_same_gradient():
    tied, batch = MiniGPT(GPTConfig(30, tied=True)), tuple(torch.randint(30, (2, 3, 9)))
    losses = [loss(tied, batch) for loss in (_sparse_loss, batch_loss)]
    sparse, dense = (torch.autograd.grad(loss, tied.head.weight)[0] for loss in losses)
    assert not sparse.is_sparse and torch.allclose(sparse, dense, atol=1e-6)


def test_history_keeps_the_best_weights_and_no_nan():
    weight = torch.zeros(1)
    history = History({"w": weight})
    for step, val in enumerate([3.0, 2.0, 2.5, math.nan], 1):
        weight += 1
        history.add_loss(1.0)
        history.record(step, 0.0, val)
    history.swap()
    assert weight == 2 and history.best["w"] == 4 and len(history.rows) == 3

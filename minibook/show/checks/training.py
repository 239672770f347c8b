"""Checks for the exercises of chapter 6."""

from collections.abc import Callable, Iterator
from typing import Any
import torch
from torch import Tensor
from minibook.show.exercises import close, expect, expect_shape






def check_step_once(step_once: Callable[..., Any]) -> None:
    def two_steps(clear: bool) -> tuple[Any, float, float]:
        w = torch.tensor(1.0, requires_grad=True)
        optimizer = torch.optim.SGD([w], lr=0.1)
        loss = step_once(lambda batch: (w - batch) ** 2, 5.0, optimizer, clear)
        first = w.item()
        step_once(lambda batch: (w - batch) ** 2, 5.0, optimizer, clear)
        return loss, first, w.item()

    loss, first, second = two_steps(True)
    expect(
        not close(first, 1),
        "The weights did not move. `backward` must come before `step`, "
        "with no `zero_grad` between them.",
    )
    expect(
        not close(second, 3.24),
        "The gradients pile up though `clear` is true. Call `optimizer.zero_grad()`.",
    )
    expect(close([first, second], [1.8, 2.44]), "Call `backward` once and `step` once.")
    expect(
        not isinstance(loss, torch.Tensor),
        "Return a plain number, with `.item()`. A tensor drags its whole record along.",
    )
    expect(close(loss, 16), "Return the loss that you measured before the step.")
    expect(
        close(two_steps(False)[2], 3.24),
        "When `clear` is false, the old gradients should stay. Skip `zero_grad` then.",
    )


def check_train_adamw(train_adamw: Callable[..., Any]) -> None:
    def train(rate: float, decay: float, steps: int) -> tuple[Any, float]:
        w = torch.tensor(10.0, requires_grad=True)
        losses = train_adamw([w], lambda batch: batch * w, [3.0] * steps, rate, decay)
        return losses, w.item()

    losses, w = train(0.5, 0.0, 1)
    expect(
        not isinstance(losses, Iterator),
        "Nothing has been trained yet: a generator works only when it is asked for values. "
        "`list` asks for them all.",
    )
    expect(not close(w, 10, 1e-6), "The weights did not move. Give `weights` to the optimizer.")
    expect(not close(w, 8.5), "That was plain gradient descent. Use `torch.optim.AdamW`.")
    expect(
        not close(w, 9.45),
        "The weights shrank though `decay` is 0. AdamW has a decay of its own, "
        "unless you set `weight_decay`.",
    )
    expect(
        close(w, 9.5),
        "The first step should be as long as the rate, 0.5, but was {moved:.3f}. Set `lr`.",
        moved=10 - w,
    )
    expect(
        close(train(0.1, 0.5, 1)[1], 9.4),
        "The weights do not decay as they should. Use AdamW, not Adam, and set `weight_decay`.",
    )
    expect(
        close(train(1.0, 0.0, 3)[0], [30, 27, 24]), "Return a list with one loss for each batch."
    )


def check_run_adam(run_adam: Callable[..., Any]) -> None:
    def gradient_of(w: Tensor) -> Tensor:
        return torch.tensor([30.0, 0.02]) * w

    got = run_adam(gradient_of, torch.ones(2), 0.1, 1)
    expect_shape(got, 2)
    expect(got.isfinite().all(), "You divided by zero. Count the steps from 1, not from 0.")
    expect(
        close(got[0], got[1]),
        "Both weights should move equally far at first. Divide by the square root of `v`.",
    )
    expect(close(got, [0.9, 0.9]), "The first step should be the rate. Correct both averages.")
    w = torch.ones(2)
    adam = torch.optim.Adam([w], lr=0.1)
    for _ in range(30):
        w.grad = gradient_of(w)
        adam.step()
    expect(
        close(run_adam(gradient_of, torch.ones(2), 0.1, 30), w),
        "The first step is right, but later ones are not. Keep `m` and `v` from step to step, "
        "uncorrected, and take a new gradient each time.",
    )

"""Checks for the exercises of chapter 6."""

from collections.abc import Callable, Iterator
from typing import Any

import torch

from minibook.show.exercises import close, expect


def check_steps_since_best(steps_since_best: Callable[..., Any]) -> None:
    rows = [(0, 5.0, 5.1), (40, 3.0, 3.3), (80, 2.5, 3.5), (120, 2.0, 3.4), (150, 1.9, 3.6)]
    history = [{"step": step, "train": train, "val": val} for step, train, val in rows]
    got = steps_since_best(list(history))
    expect(
        got != 0, "My training loss is lowest at the end, as usual. Judge by the validation loss."
    )
    expect(got != 150, "The best loss is the lowest, not the highest.")
    expect(got != 40, "That is the best step. How many steps came after it?")
    expect(got != 3, "You counted rows. There are many steps between rows: look at 'step'.")
    expect(
        got == 110,
        "My run was best at step 40 and ended at step 150, so it is 110. I got {got}.",
        got=got,
    )
    expect(steps_since_best(history[:2]) == 0, "If the last row is the best, the answer is 0.")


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
        "The slopes pile up though `clear` is true. Call `optimizer.zero_grad()`.",
    )
    expect(close([first, second], [1.8, 2.44]), "Call `backward` once and `step` once.")
    expect(
        not isinstance(loss, torch.Tensor),
        "Return a plain number, with `.item()`. A tensor drags its whole record along.",
    )
    expect(close(loss, 16), "Return the loss that you measured before the step.")
    expect(
        close(two_steps(False)[2], 3.24),
        "When `clear` is false, the old slopes should stay. Skip `zero_grad` then.",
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

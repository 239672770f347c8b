"""Checks for the exercises of chapter 20."""

from collections.abc import Callable
from typing import Any
import torch
from torch import Tensor
from minibook.show.exercises import close, expect




def check_training_days(training_days: Callable[..., Any]) -> None:
    days = training_days(1000, 86_400, 100)
    expect(not close(days, 60 * 86_400), "Those are seconds. A day has 24 × 60 × 60 of them.")
    expect(not close(days, 60 * 24), "Those are hours. Divide by 24.")
    expect(
        not close(days, 20),
        "Two operations for each weight and token are the forward pass alone. The backward "
        "pass adds four.",
    )
    expect(not close(days, 10), "Each weight costs six operations for each token, not one.")
    expect(
        close(days, 60) and close(training_days(200, 43_200, 600), 1),
        "The operations are 6 × weights × tokens. Divide them by the speed, and then by the "
        "seconds in a day.",
    )




def check_floor_forecast(floor_forecast: Callable[..., Any]) -> None:
    compute = torch.tensor([1.0, 4.0, 16.0]).double().numpy()
    above = 8 / compute**0.5  # 8, 4 and 2, and so 1 at a budget of 64
    plain = float(floor_forecast(compute, above, 0.0, 256.0))
    expect(not close(plain, -0.6931), "That is the logarithm of the loss. Undo it with `np.exp`.")
    expect(
        abs(plain) > 1e-9,
        "The forecast is next to nothing. The line is in logarithms, so it needs the "
        "logarithm of `budget` too.",
    )
    expect(
        close(plain, 0.5),
        "With no floor, losses of 8, 4 and 2 at budgets of 1, 4 and 16 lead to 0.5 at 256. "
        "You gave {loss:.3f}. Fit a line to the logarithms of both.",
        loss=plain,
    )
    loss = float(floor_forecast(compute, above + 1.5, 1.5, 256.0))
    expect(not close(loss, 0.5), "That is the part above the floor. Add the floor back.")
    expect(
        close(loss, 2),
        "With a floor of 1.5 I expected 2, and got {loss:.3f}. Subtract the floor before the "
        "logarithm, and add it after `np.exp`.",
        loss=loss,
    )


def check_step_in_parts(step_in_parts: Callable[..., Any]) -> None:
    w, gradients_seen = torch.tensor(0.0, requires_grad=True), []
    x = torch.zeros(1, 3, dtype=torch.long)
    parts = [(x, torch.tensor([[4, -100, -100]])), (x, torch.tensor([[1, 1, 2]]))]

    def loss_of(part: tuple[Tensor, Tensor]) -> Tensor:
        gradients_seen.append(w.grad is not None and bool(w.grad))
        return (w - part[1][part[1] != -100]).square().mean()

    w.grad = torch.tensor(100.0)
    loss = step_in_parts(loss_of, parts, torch.optim.SGD([w], lr=0.1))
    expect(w > -1, "Old gradients have got into the step. Clear them first.")
    expect(not close(w, 8 / 15), "The parts count equally. Weigh each by its real targets.")
    expect(close(w, 0.4), "Clear once, call `backward` on each part's share, and step once.")
    expect(gradients_seen[-1], "Call `backward` on each part before you start on the next.")
    expect(close(loss, 5.5), "Return the sum of the parts' shares of the loss.")

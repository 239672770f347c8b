"""Checks for the exercises of chapter 20."""

from collections.abc import Callable
from typing import Any

import torch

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


def check_part_weights(part_weights: Callable[..., Any]) -> None:
    parts = [torch.tensor([[0, 4, -100, -100]]), torch.tensor([[7, 0, 0, 2]])]
    parts.append(torch.tensor([[3, 3, 3, -100]]))
    weights = [float(weight) for weight in part_weights(parts)]
    expect(len(weights) == 3, "Return one number for each part.")
    expect(
        not close(weights, [1 / 3] * 3),
        "You gave equal weights, but my parts have 2, 4 and 3 real targets. Leave the padding "
        "out of the count.",
    )
    expect(
        not close(weights, [2 / 3, 0, 1 / 3]),
        "You counted the padding. Count the real targets, which are not -100.",
    )
    expect(
        not close(weights, [1 / 6, 2 / 6, 3 / 6]), "The id 0 is a real token. Only -100 is padding."
    )
    expect(
        close(sum(weights), 1),
        "Your weights add up to {total:.2f}. Divide by the real targets of all parts "
        "together, and they add up to 1.",
        total=sum(weights),
    )
    expect(
        close(weights, [2 / 9, 4 / 9, 3 / 9]),
        "Each part counts in proportion to its real targets, so 2, 4 and 3 of them give 2/9, "
        "4/9 and 3/9.",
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

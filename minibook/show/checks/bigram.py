"""Checks for the exercises of chapter 5."""

from collections.abc import Callable
from typing import Any
import torch
import torch.nn.functional as F
from torch import Tensor
from minibook.show.exercises import close, expect, expect_shape

from torch.overrides import TorchFunctionMode



class _Calls(TorchFunctionMode):
    """Notes which of PyTorch's functions are called, under whatever name they were imported."""

    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.names.add(getattr(func, "__name__", ""))
        return func(*args, **kwargs or {})


def check_surprises(surprises: Callable[..., Any]) -> None:
    probs = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.2, 0.7, 0.1]])
    logits, targets = probs.log() + 4, torch.tensor([1, 2, 0])
    given = torch.tensor([0.25, 0.8, 0.2])
    with _Calls() as calls:
        got = surprises(logits, targets)
    expect(
        not any(name.startswith("cross_entropy") for name in calls.names),
        "That is `F.cross_entropy`. Do its work yourself: softmax, pick, and minus the log.",
    )
    expect(torch.as_tensor(got).dim() != 0, "Return a surprise for each question, not their mean.")
    expect(
        torch.as_tensor(got).dim() != 2,
        "Pick one cell from each row: index with a list of rows and a list of columns together.",
    )
    expect_shape(got, 3)
    expect(not close(got.abs(), given), "Those are the probabilities. Now take minus the log.")
    expect(not close(got, given.log()), "A surprise is never negative: it is minus the log.")
    expect(
        not close(got.abs(), given.log() + 4) and not close(got, -(given.log() + 4).log()),
        "Logits are not probabilities yet. Apply softmax first.",
    )
    expect(
        not close(got, -logits.log_softmax(dim=0)[[0, 1, 2], targets]),
        "Your softmax runs down the columns. Each row is one distribution: `dim=-1`.",
    )
    expect(
        close(got, -given.log()),
        "My targets have the probabilities 0.25, 0.8 and 0.2, so the surprises should be about "
        "1.39, 0.22 and 1.61.",
    )
    expect_shape(surprises(torch.zeros(2, 5), torch.tensor([4, 0])), 2)


def check_embedding_from(embedding_from: Callable[..., Any]) -> None:
    probs = torch.tensor([[0.7, 0.2, 0.1], [0.1, 0.1, 0.8], [0.25, 0.5, 0.25]])
    got = embedding_from(probs.clone())
    expect(
        isinstance(got, torch.nn.Embedding),
        "Return the `nn.Embedding` itself, not its weights. I got {kind}.",
        kind=type(got).__name__,
    )
    expect_shape(got.weight, 3, 3)
    expect(
        not close(got.weight, probs),
        "You stored the probabilities, and softmax will flatten them. The table holds logits: "
        "which function does softmax undo?",
    )
    expect(
        not close(got.weight, -probs.log()),
        "You stored the surprises, so the likeliest token has the lowest score. Drop the minus.",
    )
    expect(
        close(got.weight.softmax(dim=-1), probs),
        "The softmax of your rows is not `probs`. Did you write into the table's `weight`?",
    )
    expect_shape(embedding_from(torch.full((2, 2), 0.5)).weight, 2, 2)


def check_twice_softmaxed(twice_softmaxed: Callable[..., Any]) -> None:
    logits = torch.tensor([[[0.9, 0.1], [0.7, 0.3]]]).log()
    result = torch.as_tensor(twice_softmaxed(logits, torch.tensor([[0, 1]])))
    expect(result.numel() == 1, "Return one number, the average over all positions.")
    got = result.item()
    expect(
        not close(got, 0.6547, 1e-3),
        "That is the correct loss! Here we want the bug: hand over probabilities, not logits.",
    )
    expect(
        close(got, 0.6421, 1e-3),
        "I expected 0.642, and got {got:.3f}. Apply one softmax of your own, over the last "
        "dimension, where the tokens are.",
        got=got,
    )


def check_table_step(table_step: Callable[..., Any]) -> None:
    table, x, y = torch.randn(4, 4), torch.tensor([0, 2, 3, 0, 0]), torch.tensor([1, 2, 0, 3, 1])

    def gradient(n: int) -> Tensor:
        copy = table.clone().requires_grad_()
        return torch.autograd.grad(F.cross_entropy(copy[x[:n]], y[:n]), copy)[0]

    got = table_step(given := table.clone(), x[:3], y[:3], 0.5)
    expect_shape(got, 4, 4)
    expect(close(given, table), "The old table has changed. `-=` does that, and `-` does not.")
    expect(not close(got, table + 0.5 * gradient(3)), "That is uphill. Subtract the gradient.")
    expect(not close(got, table - 1.5 * gradient(3)), "The loss is an average: divide by `N`.")
    expect(
        close(got, table - 0.5 * gradient(3)),
        "A row's error is its softmax, minus 1 at the right answer. Only the rows in `x` move.",
    )
    expect(
        close(table_step(table.clone(), x, y, 2.0), table - 2 * gradient(5)),
        "When a token is repeated in `x`, its errors must add up.",
    )

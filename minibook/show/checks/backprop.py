"""Checks for the exercises of appendix A."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
import torch
import torch.nn.functional as F
from minibook.show.exercises import close, expect, expect_shape


def check_divide(divide: Callable[..., Any]) -> None:
    a, b = SimpleNamespace(data=6.0), SimpleNamespace(data=4.0)
    result = divide(a, b)
    expect(close(result.data, 1.5), "The data should be the quotient: 6 / 4 is 1.5.")
    local = {id(source): derivative for source, derivative in result.sources}
    expect(local.keys() == {id(a), id(b)}, "Its sources are `a` and `b` themselves.")
    expect(close(local[id(a)], 0.25), "A nudge to `a` is divided by `b`.")
    expect(local[id(b)] < 0, "As `b` grows, the result falls. Its derivative has a minus sign.")
    expect(close(local[id(b)], -0.375), "For `b`, multiply the derivative of 1/b by `a`.")


def check_softmax_backward(softmax_backward: Callable[..., Any]) -> None:
    scores, d_p = torch.randn(3, 3, requires_grad=True), torch.randn(3, 3)
    p = scores.softmax(dim=-1)
    got = softmax_backward(p.detach(), d_p)
    expect_shape(got, 3, 3)
    expect(not close(got, p * (1 - p) * d_p), "A score also lowers the other probabilities.")
    expect(
        close(got.sum(dim=-1), [0, 0, 0]),
        "Raising all of a row's scores changes nothing, so its gradients must add up to 0. "
        "Did you sum each row, with `keepdim=True`?",
    )
    expect(close(got, torch.autograd.grad(p, scores, d_p)[0]), "That is not autograd's answer.")


def check_attention_backward(attention_backward: Callable[..., Any]) -> None:
    q, k, v = (torch.randn(4, 3, requires_grad=True) for _ in range(3))
    d_out = torch.randn(4, 3)
    right = torch.autograd.grad(F.scaled_dot_product_attention(q, k, v), [q, k, v], d_out)
    d_q, d_k, d_v = attention_backward(q.detach(), k.detach(), v.detach(), d_out)
    expect(close(d_v, right[2]), "`d_v` is wrong. It is the weights, transposed, times `d_out`.")
    expect(not close(d_q, right[0] * math.sqrt(3)), "The scaling applies on the way back too.")
    expect(close(d_q, right[0]), "`d_q` is wrong. Go back through the softmax, then times `k`.")
    expect(close(d_k, right[1]), "`d_k` is wrong. Keys are the columns of the scores: transpose.")

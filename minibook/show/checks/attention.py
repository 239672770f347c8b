"""Checks for the exercises of chapter 8."""

from collections.abc import Callable
from typing import Any
import torch
import torch.nn.functional as F
from torch import Tensor
from minibook.show.exercises import close, expect, expect_shape




def check_soft_lookup(soft_lookup: Callable[..., Any]) -> None:
    query, keys = torch.ones(4), torch.tensor([[1.0, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1]])
    values = torch.tensor([[1.0, 0], [0, 1], [2, 5]])
    scores = torch.tensor([2.0, 0, 4])
    got = soft_lookup(query, keys, values)
    expect(
        getattr(got, "shape", ()) != (3,),
        "That is a number for each key. Go on, and use the weights to blend the values.",
    )
    expect_shape(got, 2)

    def blends(weights: Tensor) -> bool:
        return close(got, weights @ values)

    expect(
        not any(map(blends, [scores, scores / 2, scores / 6])),
        "Scores are not weights yet. Pass them through softmax.",
    )
    expect(not blends(scores.softmax(0)), "Calm the scores: divide them by the square root of D.")
    expect(not blends((scores / 4).softmax(0)), "You divided by D. Divide by its square root.")
    expect(
        not blends((scores / 3**0.5).softmax(0)),
        "You took the number of keys for D. D is how many numbers one key has.",
    )
    expect(not blends(scores.softmax(0) / 2), "Divide before the softmax, not after it.")
    expect(not close(got, values[2]), "That is the best key's value alone. Blend all the values.")
    expect(close(got, [1.5752, 3.4162]), "I expected softmax(scores / √D) @ values.")


def check_look_one_back(look_one_back: Callable[..., Any]) -> None:
    for T in [5, 12]:
        pair = look_one_back(T)
        expect(len(pair) == 2, "Return two tensors: the queries, then the keys.")
        q, k = pair
        expect_shape(q, T, T)
        expect_shape(k, T, T)
        expect(
            q.is_floating_point() and k.is_floating_point(),
            "Attention needs decimals, and these are whole numbers. Use `.float()`.",
        )
        scores = q @ k.T / T**0.5
        for t in range(1, T):
            best, weights = int(scores[t].argmax()), scores[t, : t + 1].softmax(0)
            if weights[t - 1] >= 0.9:
                continue
            expect(scores[t].std() > 0, "Position {t} gives every key the same score.", t=t)
            expect(best != t, "Position {t} asks for itself. Shift its query by one place.", t=t)
            expect(
                best < t,
                "Position {t} asks for {best}, which is in its future and is masked. "
                "Shift the other way.",
                t=t, best=best,
            )  # fmt: skip
            expect(best == t - 1, "Position {t} asks for position {best}.", t=t, best=best)
            expect(
                False,
                "With T = {T}, position {t} prefers the right key, but gives it only {weight:.3f}. "
                "Ask louder: larger queries make larger gaps between the scores.",
                T=T, t=t, weight=weights[t - 1].item(),
            )  # fmt: skip


def _peeking(*places: int) -> Callable[[Tensor], Tensor]:
    """A layer that sums the past, and at `places` adds the next position too."""
    weights = torch.ones(6, 6).tril()
    for t in places:
        weights[t, t + 1] = 1
    return lambda x: weights[: x.size(1), : x.size(1)] @ x


def check_leaks(leaks: Callable[..., Any]) -> None:
    def finds(*places: int) -> bool:
        x = torch.randn(2, 6, 4)
        given = x.clone()
        found = leaks(_peeking(*places), given)
        expect(close(given, x), "You changed `x` itself. Alter `x.clone()`, and compare the two.")
        return bool(found)

    honest, blatant = finds(), finds(0, 1, 2, 3, 4)
    expect(blatant or not honest, "It is the wrong way round. `True` means that there is a leak.")
    expect(
        not honest,
        "It accuses a layer that only looks back. Compare only the outputs before the first "
        "position that you changed.",
    )
    expect(blatant, "It misses a layer in which every position reads the next one.")
    for t in range(5):
        expect(
            finds(t),
            "It misses a layer in which only position {t} of 0 to 5 reads the next one. "
            "Try every cut before you return `False`.",
            t=t,
        )


def check_multi_head(multi_head: Callable[..., Any]) -> None:
    x, (wq, wk, wv, wo) = torch.randn(5, 6), 0.5 * torch.randn(4, 6, 6)

    def attention(heads: int, causal: bool = True, scale: float | None = None) -> Tensor:
        q, k, v = ((x @ w).view(5, heads, -1).transpose(0, 1) for w in (wq, wk, wv))
        y = F.scaled_dot_product_attention(q, k, v, is_causal=causal, scale=scale)
        return y.transpose(0, 1).flatten(1)

    one, two = (multi_head(x, wq, wk, wv, wo, heads) for heads in (1, 2))
    expect_shape(one, 5, 6)
    expect(not close(one, attention(1, causal=False) @ wo), "It sees the future. Add the mask.")
    expect(not close(one, attention(1, scale=1) @ wo), "Divide the scores by the root of `D`.")
    expect(not close(one, attention(1)), "The last step is missing: mix the result with `wo`.")
    expect(
        close(one, attention(1) @ wo),
        "Even one head is wrong. Put minus infinity above the diagonal, before a softmax over "
        "each query's row.",
    )
    expect(not close(two, attention(2, scale=6**-0.5) @ wo), "Scale by the root of `D`, not of `C`.")
    expect(close(two, attention(2) @ wo), "One head is right. With two, each has its own columns.")

"""Checks for the exercises of chapter 9."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from minibook.show.exercises import close, expect, expect_shape




def check_parameter_share(parameter_share: Callable[..., Any]) -> None:
    block = nn.ModuleDict({"attention": nn.Linear(4, 3), "norm": nn.LayerNorm(4)})  # 15 and 8
    model = nn.ModuleDict({"block": block, "head": nn.Linear(8, 3)})  # and 27
    got = parameter_share(model, "attention")
    expect(not close(got, 0), "It finds nothing. The word may be anywhere in a name: use `in`.")
    expect(not close(got, 15), "That is a count. Divide it by the count for the whole model.")
    expect(not close(got, 30), "That is a percentage. Return a share from 0 to 1.")
    expect(not close(got, 1 / 3), "You counted tensors. Count the numbers in them, with `numel`.")
    head = parameter_share(model, "head")
    expect(not close(head, 0.3), "`len` counts only a tensor's rows. `numel` counts its numbers.")
    expect(
        close(got, 0.3) and close(head, 0.54),
        "In my model, 15 of the 50 numbers belong to `attention` and 27 to `head`. "
        "You gave the shares {got:.2f} and {head:.2f}.",
        got=got, head=head,
    )  # fmt: skip


def check_logits_after(logits_after: Callable[..., Any]) -> None:
    blocks = nn.Sequential(*(nn.Linear(4, 4) for _ in range(3)))
    tokens, places = nn.Embedding(7, 4), nn.Embedding(5, 4)
    norm, head = nn.LayerNorm(4), nn.Linear(4, 7)
    model = SimpleNamespace(
        token_embedding=tokens, position_embedding=places, dropout=nn.Identity(),
        embed=lambda idx: tokens(idx) + places.weight, blocks=blocks, norm=norm, head=head,
    )  # fmt: skip
    idx = torch.randint(7, (2, 5))
    stages = [blocks[:depth](model.embed(idx)) for depth in range(4)]
    doubled = stages[0] + stages[1]
    for depth in [1, 2, 0, 3]:
        got = logits_after(model, idx, depth)
        expect(model.blocks is blocks, "You changed the model's blocks. Leave it as it is.")
        expect(
            getattr(got, "shape", ()) != (2, 5, 4),
            "These are still vectors, `(B, T, C)`. The head turns them into logits.",
        )
        expect_shape(got, 2, 5, 7)
        expect(not close(got, head(stages[depth])), "The last norm must come before the head.")
        expect(
            not close(got, head(norm(doubled))),
            "A block already adds its input to its result. `x = block(x)` is enough.",
        )
        expect(
            not close(got, head(norm(blocks[:depth](tokens(idx))))),
            "The positions are missing. `model.embed` adds them to the tokens' vectors.",
        )
        ran = [n for n, x in enumerate(stages) if close(got, head(norm(x)))]
        expect(ran, "Go from `model.embed`, through each block in turn, to the norm and the head.")
        expect(ran == [depth], "For a depth of {depth}, you ran {n} blocks.", depth=depth, n=ran[0])


def check_digits_right(digits_right: Callable[..., Any]) -> None:
    replies = {"No. 2468? No. ": "2468", "No. 1357? No. ": "1375", "No. 9021? No. ": "9521"}

    def generate(prompt: str, max_new_tokens: int = 200, temperature: float = 1, **how: Any) -> str:
        greedy = temperature == 0 or how.get("top_k") == 1
        expect(greedy, "Write greedily, with `temperature=0`, so that luck has no part.")
        return prompt + replies[prompt].ljust(max_new_tokens, ".")[:max_new_tokens]

    cases = [(prompt, prompt[4:8]) for prompt in replies]
    lm = SimpleNamespace(generate=generate)
    got = digits_right(lm, cases)
    expect(
        not close(got, 0),
        "No digit matches. `generate` returns the prompt too: ask for four characters, and "
        "compare the last four.",
    )
    expect(
        not close(got, 1),
        "My model makes mistakes, but you found none. Score every case, and only the new "
        "characters: the prompt holds the number too.",
    )
    expect(not close(got, 1 / 3), "You scored whole numbers. Give credit for each digit.")
    expect(not close(got, 11 / 12), "A digit counts only if it is in the right place.")
    expect(got <= 1, "That is above 1. Divide by the number of digits, which is four for a case.")
    expect(
        close(got, 0.75) and close(digits_right(lm, cases[1:]), 0.625),
        "2468, 1375 and 9521, written for 2468, 1357 and 9021, have 9 of 12 digits right. "
        "Add up over all the cases, and then divide.",
    )


def check_gpt_block(gpt_block: Callable[..., Any]) -> None:
    x, up, down = 3 * torch.randn(5, 4) + 1, torch.randn(4, 16), torch.randn(16, 4)

    def attention(x: Tensor) -> Tensor:
        return x.cumsum(dim=0)

    idle = gpt_block(x.clone(), torch.zeros_like, up, 0 * down)
    expect_shape(idle, 5, 4)
    expect(close(idle, x), "If both layers give zero, `x` must come out as it went in. Add to it.")
    half, got = x + attention(F.layer_norm(x, [4])), gpt_block(x.clone(), attention, up, 0 * down)
    expect(not close(got, x + attention(x)), "Normalise what goes into attention.")
    expect(
        close(got, half, 1e-3),
        "The norm is off. Centre each row, and divide by the root of its mean square. "
        "(`std` and `var` divide by C - 1, unless you give them `correction=0`.)",
    )
    flat = gpt_block(torch.ones(5, 4), attention, up, down)
    expect(flat.isfinite().all(), "A row of equal numbers gives nan. Add epsilon under the root.")
    right = half + (F.layer_norm(half, [4]) @ up).relu() @ down
    expect(
        close(gpt_block(x.clone(), attention, up, down), right, 1e-3),
        "The first half is right. The second normalises its result, then: up, ReLU, down, add.",
    )

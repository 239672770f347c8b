"""Checks for the exercises of chapter 14."""

from collections.abc import Callable
from typing import Any
import torch
from minibook.show.exercises import close, expect, expect_shape




def check_closest_row(closest_row: Callable[..., Any]) -> None:
    table = torch.tensor([[20.0, 2.0], [1.0, 0.5], [4.0, 4.2], [-3.0, -2.0]])
    row = closest_row(torch.tensor([1.0, 1.0]), table)
    one = torch.as_tensor(row)
    expect(
        one.numel() == 1 and not one.is_floating_point(),
        "Return the number of the row, not its vector or its similarity: use `argmax`.",
    )
    expect(
        row != 0,
        "You chose the longest row, as a plain dot product would. In a cosine, lengths play "
        "no part.",
    )
    expect(
        row != 1,
        "You chose the nearest row by distance. Another is further away, but points more "
        "nearly the same way.",
    )
    expect(row != 3, "You chose the least similar row. A higher cosine means more alike.")
    for wanted in range(4):
        got = int(closest_row(0.1 * table[wanted], table))
        expect(
            got == wanted,
            "A shorter copy of row {wanted} is most like row {wanted}, but you chose {got}.",
            wanted=wanted,
            got=got,
        )


def check_masked_max(masked_max: Callable[..., Any]) -> None:
    x = torch.tensor([[[-3.0, 1], [-2, 0], [9, 9], [9, 9]], [[1, 8], [5, 2], [3, 4], [0, 0]]])
    x, mask = torch.cat([x, x[1:]]), torch.arange(4) < torch.tensor([[2], [4], [1]])
    given = x.clone()
    result = masked_max(given, mask)
    expect(
        not isinstance(result, tuple),
        "`max(dim=...)` returns the values and their places. Take its `.values`, or use `amax`.",
    )
    expect(
        getattr(result, "shape", None) != (3, 4),
        "You kept one number for each word. Collapse the words, `dim=1`, and keep the `C` numbers.",
    )
    expect_shape(result, 3, 2)
    expect(
        result[1, 0] > 0,
        "A sentence with no padding lost its words. Is the mask the wrong way round? It is "
        "true at the real words.",
    )
    expect(result[0, 0] != 9, "The padding won. Rule it out before you take the largest.")
    expect(
        result[0, 0] != 0,
        "The real values were -3 and -2, and you got 0. Padding of 0 beats every negative number.",
    )
    expect(
        close(result, [[-2, 1], [5, 8], [1, 8]]),
        "For the words [-3, 1] and [-2, 0], the answer is [-2, 1]. Take the largest of each "
        "number separately.",
    )
    expect(
        close(given, x),
        "You changed `x` itself, and its owner may still need it. Make a new tensor.",
    )




def check_with_pairs(with_pairs: Callable[..., Any]) -> None:
    given = ["a", "b", "c", "d"]
    result = list(with_pairs(given))
    expect(
        given == ["a", "b", "c", "d"], "You changed the list that you were given. Build a new one."
    )
    expect(
        all(isinstance(each, str) for each in result),
        "Each pair should be one string, such as 'a b'.",
    )
    expect("a" in result, "Keep the single words too, and put the pairs after them.")
    expect(
        "ab" not in result,
        "Put a space between the two words of a pair, or it may look like another word.",
    )
    expect("b c" in result or "a b" not in result, "The pairs overlap: after 'a b' comes 'b c'.")
    expect("d a" not in result, "The last word has no next word, so it starts no pair.")
    expect(
        result == [*"abcd", "a b", "b c", "c d"],
        "For a, b, c, d I expected those four, then 'a b', 'b c' and 'c d'. I got {result}.",
        result=result,
    )
    expect(list(with_pairs(["a"])) == ["a"], "A single word has no pairs, so it comes back alone.")


def check_pad_and_pool(pad_and_pool: Callable[..., Any]) -> None:
    table = torch.randn(5, 4)
    idx, mask, vectors = pad_and_pool([[3, 0, 1], [2]], table)
    expect(close(idx, [[3, 0, 1], [2, 0, 0]]), "Pad each row at its end, to the longest length.")
    expect(
        close(mask, [[1, 1, 1], [1, 0, 0]]),
        "The mask is true at the real words, and 0 can be one of them. Go by the lengths.",
    )
    expect_shape(vectors, 2, 4)
    expect(close(vectors[0], table[[3, 0, 1]].mean(dim=0)), "Average the rows of the words.")
    expect(not close(vectors[1], table[2] / 3), "Divide by the number of real words, not by `T`.")
    expect(close(vectors[1], table[2]), "The padding has got into the sum. Use the mask.")

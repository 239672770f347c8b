"""Checks for the exercises of chapter 12."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from minibook.show.exercises import close, expect



def check_fair_score(fair_score: Callable[..., Any]) -> None:
    got, bit = fair_score(2.0, 3, "한글 a"), 0.693147  # 6 nats, 4 characters, 8 bytes
    expect(
        not close(got, 1.5 / bit) and not close(got, 1.5),
        "`len(text)` counts characters. A Korean syllable is three bytes: use `utf8(text)`.",
    )
    expect(not close(got, 0.75), "That is nats per byte. One bit is log 2 nats.")
    expect(not close(got, 0.75 * bit), "A bit is less than a nat, so divide by log 2.")
    expect(not close(got, 0.25 / bit), "The loss is for one token. Multiply by their number.")
    expect(not close(got, 2 / bit), "That is bits per token. Share the total among the bytes.")
    expect(
        close(got, 1.0820) and close(fair_score(bit, 4, "ab"), 2),
        "3 tokens at 2 nats each, over 8 bytes, make 1.08 bits per byte. You gave {got:.2f}.",
        got=got,
    )


def check_spell_token(spell_token: Callable[..., Any]) -> None:
    merges = [(97, 110), (98, 256), (256, 97), (257, 258), (237, 149)]
    got = spell_token(97, merges)
    expect(isinstance(got, bytes | bytearray), "Return bytes. A token may be half a character.")
    expect(got != bytes(97), "`bytes(97)` makes 97 zeros. For the one byte, write `bytes([97])`.")
    try:
        spelled = {token: spell_token(token, merges) for token in [97, 237, *range(256, 261)]}
    except ValueError:
        expect(False, "An id above 255 is not a byte. It is a merge itself, so spell it in turn.")
    except IndexError:
        expect(False, "You looked past the end of the list. Token 256 is `merges[0]`.")
    expect(spelled[237] != "í".encode(), "`chr` makes a character, not a byte. Use `bytes([...])`.")
    right = [b"a", b"\xed", b"an", b"ban", b"ana", b"banana", b"\xed\x95"]
    for (token, got), expected in zip(spelled.items(), right):
        expect(
            got == expected,
            "With the merges {merges}, token {token} is {expected}, and you gave {got}.",
            merges=merges, token=token, expected=expected, got=got,
        )  # fmt: skip


def check_ends_cleanly(ends_cleanly: Callable[..., Any]) -> None:
    pieces = [" cat", "the", " c", *"the cas"]

    def cut(text: str) -> list[str]:
        return re.findall("|".join(pieces), text)

    tokenizer = SimpleNamespace(
        cut=cut,
        encode=lambda text: [pieces.index(piece) for piece in cut(text)],
        decode=lambda ids: "".join(pieces[i] for i in ids),
    )
    expect(
        ends_cleanly(tokenizer, "the", " cat") and ends_cleanly(tokenizer, "the cat", "s"),
        "It rejects a prompt that ends between two tokens. Compare the prompt's ids with just "
        "the beginning of the whole text's.",
    )
    for prompt, rest in [
        ("the ", "cat"),
        ("the c", "at"),
        ("the cat the ", "cat"),
        ("th", "e the"),
    ]:
        expect(
            not ends_cleanly(tokenizer, prompt, rest),
            "It accepts {start}, though the whole text is cut as {whole}. Compare ids, and all "
            "of the prompt's. Encode `prompt + rest` as one text.",
            start=cut(prompt), whole=cut(prompt + rest),
        )  # fmt: skip


def check_merge_once(merge_once: Callable[..., Any]) -> None:
    pair, words = merge_once({(1, 2, 1, 2, 1): 1, (3, 4): 4, (5, 3, 4, 5): 1}, 9)
    expect(pair == (3, 4), "A pair counts as often as its word occurs. I expected (3, 4).")
    expect(
        words == {(1, 2, 1, 2, 1): 1, (9,): 4, (5, 9, 5): 1},
        "Replace both halves of the pair by `new`, and keep every other id and each word's count.",
    )
    expect(merge_once({(4, 3): 2, (1, 2): 2}, 9)[0] == (1, 2), "In a tie, take the lowest pair.")
    expect(
        merge_once({(7, 7, 7, 7, 7): 1}, 9)[1] == {(9, 9, 7): 1},
        "Merge from left to right, wherever the pair occurs. Five 7s become 9, 9, 7.",
    )

"""Checks for the exercises of chapter 1."""

from collections.abc import Callable
from typing import Any
from minibook.show.exercises import close, expect





def check_encode_words(encode_words: Callable[..., Any]) -> None:
    text = "to be or not to be"
    got = list(encode_words(text))
    expect(len(got) != len(text), "That is an id for each character. Cut the text with `split`.")
    expect(
        len(got) == 6,
        "The text has 6 words, repeats included, and each needs an id. I got {count}.",
        count=len(got),
    )
    expect(all(isinstance(each, int) for each in got), "Return the ids, not the words.")
    expect(got[:2] == got[4:], "The same word must get the same id every time.")
    expect(
        set(got) == {0, 1, 2, 3},
        "Four different words need the ids 0 to 3, but I got {got}. "
        "Remove repeats with `set`, and count from 0.",
        got=got,
    )
    expect(
        got == [3, 0, 2, 1, 3, 0] and list(encode_words("e c a f b d")) == [4, 2, 0, 5, 1, 3],
        "The ids are not in alphabetical order. Sort the vocabulary before you number it.",
    )
    expect(
        list(encode_words("b\na  b")) == [1, 0, 1],
        "A line break ends a word too. With no argument, `split()` cuts at any white space.",
    )


def check_unknown_share(unknown_share: Callable[..., Any]) -> None:
    got = float(unknown_share(list("aabc"), list("xxyaaaab")))
    expect(not close(got, 3), "That is how many are unknown. Divide by the length of `new`.")
    expect(not close(got, 37.5), "That is a percentage. Return a share from 0 to 1.")
    expect(not close(got, 5 / 8), "That is the share that is known. Count the others.")
    expect(
        not close(got, 2 / 4) and not close(got, 2 / 8),
        "An unknown token counts every time that it occurs, so do not make a set of `new`.",
    )
    expect(
        close(got, 3 / 8),
        "Of the 8 new tokens, 3 are unknown, which is 0.375. I got {got:.3f}.",
        got=got,
    )
    expect(
        close(unknown_share(["to", "be"], ["be", "b"]), 0.5),
        "It works for characters, but not for words. Compare whole tokens.",
    )


def check_make_codec(make_codec: Callable[..., Any]) -> None:
    encode, decode = make_codec("banana")
    got = encode("nab")
    expect(max(got) < 3, "Each different character gets one id. Remove the repeats first.")
    expect(got == [2, 0, 1], "Sorted, a is 0, b is 1 and n is 2. For nab I got {got}.", got=got)
    expect(encode("x!") == [3, 3], "Every unknown character gets the id after the last known one.")
    expect(decode([2, 0, 1, 3]) == "nab?", "`decode` should give one string, with ? for unknown.")
    expect(
        make_codec("a?")[0]("a?!") == [1, 0, 2],
        "A corpus may hold a real question mark. It keeps its own id, apart from the unknown one.",
    )
    expect(make_codec("zy")[0]("zab") == [1, 2, 2], "It should work for any corpus.")

import json
import random

import pytest
import torch

from minibook import OpenTokenizer, load_corpus
from minibook.app.models.jamo import JamoTokenizer
from minibook.app.models.tokenizer_json import to_tokenizers_json
from minibook.subwords import WORD, BPETokenizer, ByteTokenizer, decode_stream, train_bpe

TEXT = load_corpus("tiny_english") + load_corpus("tiny_corpus") + load_corpus("cs_dialogs")
EVERYTHING = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)
AWKWARD = [
    *"aZ9 \n\r\t\0가각힣ㅋㅏ漢é😀<$\\\u00a0\u200d\ufeff\ufffd\u1100\u1161\u11a8",
    "<|end|>",
    " 고객",
]
JAMO, BPE = JamoTokenizer(), train_bpe(TEXT, 1000, special_tokens=["<|end|>"])


def test_words_are_short_and_no_character_falls_between_them():
    for long in [EVERYTHING, "a" * 9999, " " * 9999, "가나" * 9999]:
        words = WORD.findall(long)
        assert "".join(words) == long and max(map(len, words)) <= 33
    for tokenizer in [JAMO, BPE]:
        assert tokenizer.decode(tokenizer.encode(EVERYTHING[:70_000])) == EVERYTHING[:70_000]


def test_small_vocabularies():
    assert JAMO.vocab_size == 374 and train_bpe("", 300).vocab_size == 256
    assert [len(JAMO.encode(ch)) for ch in "가각ㅋa漢\u1100"] == [2, 3, 1, 1, 3, 3]
    assert BPETokenizer([]).encode("a한") == list("a한".encode())
    assert train_bpe("ab", 300, ["<a>", "<b>"]).special_ids == {"<a>": 257, "<b>": 258}
    assert BPE.decode([999]) == "<|end|>" and train_bpe(TEXT, 256).merges == []
    assert train_bpe("banana", 258).cut("banana") == [b"ban", b"an", b"a"]
    assert len(BPE.cut(" the")) == 1 and BPE.cut("the") != BPE.cut(" the")


@pytest.mark.parametrize("tokenizer", [ByteTokenizer(), JAMO, BPE])
def test_json_and_damaged_input(tokenizer):
    saved = json.loads(json.dumps(tokenizer.to_json()))
    assert saved == tokenizer.to_json() and saved.pop("class") == type(tokenizer).__name__
    again = type(tokenizer)(**saved)
    assert again.spelling == tokenizer.spelling and tokenizer.encode("") == []
    assert tokenizer.decode(torch.tensor(again.encode("고객 a"))) == "고객 a"
    assert tokenizer.decode([-1, 97, 10**9]) == "\ufffda\ufffd"
    assert set(tokenizer.decode(tokenizer.encode("a\udc80"))) == {"a", "\ufffd"}


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (train_bpe, ["abc", 255], "256 tokens or more, not 255"),
        (train_bpe, ["abc", 256, ["<a>"]], "257 tokens or more"),
        *[(BPETokenizer, [[bad]], "cannot be a merge") for bad in [(97, 256), (-1, 97), (97, 255)]],
        (BPETokenizer, [[(97, 98), (97, 98)]], "the same token"),
        *[(BPETokenizer, [[], bad], "different names") for bad in ["<a>", [""], ["<a>", "<a>"]]],
        (to_tokenizers_json, [BPETokenizer([], ["a"])], "another name"),
    ],
)
def test_refusals(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("tokenizer", [OpenTokenizer(TEXT), ByteTokenizer(), JAMO, BPE])
def test_a_stream_joins_to_what_decode_gives(tokenizer):
    rng = random.Random(0)
    for _ in range(300):
        whole = tokenizer.encode("".join(rng.choices(AWKWARD, k=rng.randrange(30))))
        noise = rng.choices(range(tokenizer.vocab_size), k=30)
        for ids in [whole, noise, [i for i in whole if rng.random() < 0.8]]:
            assert "".join(decode_stream(tokenizer, iter(ids))) == tokenizer.decode(ids)


def arrivals(tokenizer, ids):
    """Each piece of the stream, with the number of ids that had been read when it came."""
    rest = iter(ids)
    return [(piece, len(ids) - rest.__length_hint__()) for piece in decode_stream(tokenizer, rest)]


def test_a_stream_waits_no_longer_than_it_must():
    assert arrivals(JAMO, JAMO.encode("하한a")) == [("하", 3), ("한", 5), ("a", 6)]
    assert arrivals(BPETokenizer([]), list("한a".encode())) == [("한", 3), ("a", 4)]
    assert arrivals(BPE, [128] * 3) == [("\ufffd", 1), ("\ufffd", 2), ("\ufffd", 3)]
    assert arrivals(JAMO, [256] * 3) == [("ㄱ", 2), ("ㄱ", 3), ("ㄱ", 3)]


def test_remembered_words_change_no_id():
    remembering, line = train_bpe(load_corpus("tiny_corpus"), 400), "언어 모델은 언어"
    first = remembering.encode(line)
    assert " 언어" in remembering.merger.seen and remembering.encode(line) == first
    assert first == remembering.encode(line + "\n" + load_corpus("tiny_corpus"))[: len(first)]


@pytest.mark.peers
def test_both_regular_expression_engines_cut_alike():
    import tokenizers

    rng, gaps = random.Random(0), ["", "a", " ", "  ", "1", ".", "\n"]
    splitter = tokenizers.pre_tokenizers.Split(tokenizers.Regex(WORD.pattern), "isolated")
    mixed = "".join(ch + rng.choice(gaps) for ch in EVERYTHING[:66_000])
    for long in [EVERYTHING, mixed, " " * 99 + "a" * 99 + "1" * 99 + "\r\n" * 9 + " "]:
        assert [word for word, _ in splitter.pre_tokenize_str(long)] == WORD.findall(long)
    theirs = tokenizers.Tokenizer.from_str(json.dumps(to_tokenizers_json(BPE)))
    assert theirs.token_to_id("<|end|>") == 999 and theirs.get_vocab_size() == BPE.vocab_size

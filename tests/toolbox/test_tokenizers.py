import pytest
from refusals import refused

from minibook.app.models.language import LanguageModel
from minibook.app.models.tokenizer_json import to_tokenizers_json
from minibook.app.models.tokenizers import HubTokenizer, build_tokenizer, encode_all, vocabulary_of
from minibook.bigram import BigramLanguageModel
from minibook.files.datasets import load_corpus
from minibook.subwords import train_bpe
from minibook.tokenizer import CharTokenizer, OpenTokenizer


def test_encode_all_is_encode():
    text = load_corpus("cs_dialogs") * 2 + "😀"
    tokenizer = CharTokenizer(text)
    assert encode_all(tokenizer, text).tolist() == tokenizer.encode(text)
    assert encode_all(tokenizer, "").tolist() == []
    with refused("'뷁'"):
        encode_all(tokenizer, "뷁")


def test_a_tokenizer_is_built_from_its_json():
    assert build_tokenizer(OpenTokenizer("가a").to_json()).encode("a가?") == [0, 1, 2]


def test_a_tokenizer_of_ones_own_needs_only_the_contract():
    class Digits:
        vocab_size = 10

        def encode(self, text):
            return [int(ch) for ch in text]

        def decode(self, ids):
            return "".join(map(str, ids))

    lm = LanguageModel(BigramLanguageModel(10), Digits())
    assert lm.generate("1", 5).isdigit() and lm.evaluate("12345")["tokens"] == 4
    assert len(lm.inspect("1", 3)) == 3


@pytest.mark.peers
def test_a_wrapped_tokenizer_spells_as_ours():
    bpe = train_bpe(load_corpus("tiny_corpus"), 400)
    wrapped = HubTokenizer(to_tokenizers_json(bpe), bpe.vocab_size)
    assert wrapped.spelling == bpe.spelling and wrapped.encode("언어 모델") == bpe.encode(
        "언어 모델"
    )


@pytest.mark.peers
def test_a_wrapped_tokenizer_may_fall_back_on_bytes():
    vocab = {"a": 0, "▁b": 1} | {f"<0x{byte:02X}>": 2 + byte for byte in range(256)}
    spaces = {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}
    fallback = {
        "model": {"type": "BPE", "vocab": vocab, "merges": [], "byte_fallback": True},
        "decoder": {"type": "Sequence", "decoders": [spaces, {"type": "ByteFallback"}]},
    }
    wrapped = HubTokenizer(fallback, len(vocab))
    assert wrapped.decode([1, *wrapped.encode("a꽃")]) == " ba꽃" and vocabulary_of(wrapped).knows(
        "꽃"
    )

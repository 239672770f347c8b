from tempfile import TemporaryDirectory

import pytest
import torch
from refusals import refused

from minibook.app.models.language import LanguageModel
from minibook.app.tasks.export import export
from minibook.app.tasks.finetune import _encode, _split, _text_lessons, adapted, finetune
from minibook.app.tasks.loading import load
from minibook.app.tasks.text import train_text
from minibook.bigram import BigramLanguageModel
from minibook.files.datasets import load_corpus, load_shakespeare
from minibook.tokenizer import CharTokenizer


def test_a_grown_vocabulary_changes_no_prediction():
    for kind, unit in [
        ("fast", "char"),
        ("fast", "bpe"),
        ("gpt", "jamo"),
        ("mlp", "char"),
        ("bigram", "char"),
    ]:
        base = train_text(
            load_corpus("tiny_corpus"), model=kind, tokenizer=unit, steps=20, device="cpu"
        )
        grown, text = adapted(base, "꽃ㅋ모 a", rows=True), "언어 모델은\n다음"
        assert grown.tokenizer.encode(text) == base.tokenizer.encode(text)
        assert grown.tokenizer.decode(grown.tokenizer.encode("꽃 aㅋ")) == "꽃 aㅋ"
        idx, old = torch.tensor([base.tokenizer.encode(text)]), base.tokenizer.vocab_size - 1
        logits = grown.model.eval()(idx)[0]
        assert torch.allclose(logits[..., :old], base.model(idx)[0][..., :old], atol=1e-5)
        if unit != "jamo":
            assert torch.allclose(
                logits[..., grown.end_id], logits[..., base.tokenizer.encode("\n")[0]], atol=1e-5
            )
        again = adapted(grown, "꽃", rows=False)
        assert (again.tokenizer, again.start_id, again.end_id) == (
            grown.tokenizer,
            None,
            grown.end_id,
        )


def test_what_is_trained_on_and_scored():
    assert _split(["a", " ", "b\r\nc"], ["", "d"]) == (["a", "b\nc"], ["d"], True)
    for too_few in [[], ["a"], [""] * 20]:
        with refused("needs one of each"):
            _split(too_few, None)
    lm = LanguageModel(BigramLanguageModel(3), CharTokenizer("ab "))
    for text in ["ab " * 50_000, "a" * 140_000, ""]:
        assert _encode(lm, text).tolist() == lm.tokenizer.encode(text)
    with refused("at least 8 and 2"):
        _text_lessons(lm, "ab", "ab", 64, 0)
    lessons = _text_lessons(lm, "ab " * 99, "ab " * 1000, 64, 0)
    assert lessons.score(10**6)["tokens"] == 2999 and lessons.score(300)["tokens"] == 300


@pytest.mark.peers
def test_distilgpt2_is_tuned_and_writes_the_same_in_transformers():
    from transformers import pipeline

    plays = load_shakespeare()
    with TemporaryDirectory() as saved, TemporaryDirectory() as shared:
        how = {"steps": 4, "batch_tokens": 256, "device": "cpu", "out": saved}
        summary = finetune("distilbert/distilgpt2", plays[:50_000], val=plays[-800:], **how).summary
        assert (
            summary["val_loss"] < summary["base_val_loss"]
            and summary["base"] == "distilbert/distilgpt2"
        )
        export(saved, shared, to="hf")
        [theirs] = pipeline("text-generation", shared, device="cpu")("ROMEO:", max_new_tokens=20)
        assert theirs["generated_text"] == load(saved).generate("ROMEO:", 20, temperature=0)

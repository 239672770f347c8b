import unicodedata
from tempfile import TemporaryDirectory
from unittest.mock import patch

from refusals import refused

from minibook.app.tasks.loading import load
from minibook.app.tasks.text import train_text
from minibook.app.tasks.translation import _fitting, prepare_pairs, train_translator
from minibook.files.datasets import load_corpus

PAIRS = [line.split("\t") for line in load_corpus("ko_en_pairs").splitlines()]


def test_pairs_that_cannot_be_used_are_counted_or_refused():
    rows = PAIRS[:100]
    corpus = prepare_pairs(
        [*rows, ("", "no source"), ("no target", " "), ("가 " * 200, "too long")]
    )
    assert corpus.counts["empty_pairs"] == 2 and corpus.counts["long_pairs"] == 1
    assert sum(corpus.counts.values()) == 103
    odd = [*rows, ("!", "12345 ?"), ("😀", "é")]
    assert _fitting(corpus.tokenizer, odd) == [corpus.tokenizer.encode(*pair) for pair in odd]
    with refused("needs 10 pairs"):
        prepare_pairs(rows[:9])
    with refused("two strings"):
        prepare_pairs(["ab"] * 20)
    with refused("two strings"):
        prepare_pairs([("a", None)] * 20)
    with refused("share a sentence"):
        prepare_pairs([(a, "yes") for a, _ in rows])
    with refused("100 with over 128"):
        prepare_pairs([(f"{a} " * 99, b) for a, b in rows])
    with patch.multiple("minibook.app.tasks.translation", MAX_PAIRS=50), refused("the limit is 50"):
        prepare_pairs(rows)


def test_a_translator_learns_is_saved_and_refuses_bad_input():
    translator = train_translator(PAIRS, width=64, layers=1, steps=60, progress=False)
    probe = [source for source, _ in PAIRS[:20]] + ["never seen 😀 <end>"]
    messy = [unicodedata.normalize("NFD", f" {each}\t") for each in probe]
    with TemporaryDirectory() as folder:
        translator.save(folder)
        again = load(folder, task="translation")
        train_text(load_corpus("greetings"), steps=1, progress=False).save(folder, overwrite=True)
        with refused("a model that continues text"):
            load(folder, task="translation")
    assert again.translate_many(messy, 2) == translator.translate_many(probe, 2)
    assert again.model.head.weight is again.model.embed_target.table.weight
    assert translator.translate_many(["", probe[0], " "]) == [
        "",
        translator.translate(probe[0]),
        "",
    ]
    assert translator.history[-1]["val"] < translator.history[0]["val"]
    with refused("a list of them"):
        translator.translate_many("one string")
    with refused("one string"):
        translator.translate(["a list"])
    with refused("num-beams must be"):
        translator.translate("a", num_beams=0)
    with refused("multiple of 32"):
        train_translator(PAIRS, width=50)
    with refused("GB of memory"):
        train_translator(PAIRS, width=8192, layers=128)

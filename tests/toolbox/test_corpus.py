import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from refusals import refused

from minibook.app.models.tokenizers import encode_all
from minibook.app.train.corpus import prepare_corpus
from minibook.batching import train_val_split
from minibook.files.datasets import load_corpus
from minibook.files.text import open_texts


def test_texts_are_cleaned_split_and_tokenized():
    corpus = prepare_corpus(["a" * 90 + "b" * 9, "c" * 90 + "d" * 9])
    assert corpus.tokenizer.decode(corpus.train) == "a" * 90 + "c" * 90
    clean = load_corpus("tiny_corpus")
    messy = "\ufeff" + unicodedata.normalize("NFD", clean).replace("\n", "\r\n")
    assert torch.equal(prepare_corpus([messy]).train, prepare_corpus([clean]).train)
    given = prepare_corpus([clean], val="꽃 모델")
    assert len(given.train) == len(clean) and given.tokenizer.decode(given.val) == "꽃 모델"
    for length in [0, 1, 64, 65]:
        with refused(f"100 characters of text, but got {length}"):
            prepare_corpus(["a" * length])
    with refused("0 held out"):
        prepare_corpus([clean], val="")
    for kind in ["jamo", "bpe"]:
        cut = prepare_corpus([clean], kind=kind)
        assert tuple(map(cut.tokenizer.decode, (cut.train, cut.val))) == train_val_split(clean)
        assert encode_all(cut.tokenizer, "").tolist() == []
    assert (
        len(prepare_corpus([clean], "뷁" * 9999, "bpe").val) == 3 * 9999
    )  # no merge from held-out text
    with refused("from 256 to"):
        prepare_corpus([clean], None, "bpe", 255)
    with refused("setting of the bpe"):
        prepare_corpus([clean], None, "char", 300)
    with refused("limit"):
        prepare_corpus(["".join(map(chr, range(131072, 163840)))])


def test_tables_and_texts_on_the_disk():
    text = load_corpus("cs_dialogs") * 2 + "😀"
    with TemporaryDirectory() as folder:
        rows = [f"{'ab'[i >= 500]} {i}" for i in range(1000)]  # sorted by label
        Path(folder, "t.csv").write_text("text\n" + "\n".join(rows))
        table = prepare_corpus(open_texts(Path(folder, "t.csv")))
        train, val = (table.tokenizer.decode(ids).splitlines() for ids in (table.train, table.val))
        assert sorted(train + val) == sorted(rows) and len(val) == 100
        assert 35 < sum(row.startswith("a") for row in val) < 65

        Path(folder, "long.txt").write_bytes((text * 3).encode("utf-16"))
        for kind, name in [("char", "."), ("jamo", "t.csv"), ("bpe", "t.csv")]:
            whole = prepare_corpus(open_texts(Path(folder, name)), kind=kind)
            small = patch.multiple("minibook.app.train.corpus", IN_MEMORY=1000)
            mapped = small(prepare_corpus)(open_texts(Path(folder, name)), kind=kind)
            assert mapped.maps and not whole.maps and len(mapped.train_sample()) > 1000
            assert all(map(torch.equal, mapped.val_windows(8, 100), whole.val_windows(8, 100)))
            assert torch.equal(mapped.train, whole.train) and torch.equal(mapped.val, whole.val)
            if kind == "char":
                expected = whole.tokenizer.encode(train_val_split(text * 3 + "\n")[0])
                assert whole.train[: len(expected)].tolist() == expected

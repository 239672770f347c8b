import unicodedata
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from refusals import refused

from minibook.app.tasks.loading import load
from minibook.app.tasks.words import embed_text, train_elmo
from minibook.files.datasets import load_corpus


def test_word2vec_reads_any_spelling():
    text = load_corpus("everyday")
    clean = embed_text(text, width=8, epochs=1, device="cpu")
    messy = unicodedata.normalize("NFD", text).replace("\n", "\r\n\r\n")
    assert torch.equal(embed_text(messy, width=8, epochs=1, device="cpu").vectors, clean.vectors)
    with refused("too small for a min-count of 5"):
        embed_text("")
    with refused("one string"):
        embed_text([text])
    with patch.multiple("minibook.app.tasks.words", MAX_CHARACTERS=10), refused("the limit"):
        embed_text(text)


def test_elmo_learns_is_saved_and_refuses_bad_input():
    text = load_corpus("everyday")
    elmo = train_elmo(text, width=16, steps=30, progress=False)
    assert elmo.history[-1]["val"] < elmo.history[0]["val"]
    with TemporaryDirectory() as folder:
        elmo.save(folder)
        again = load(folder)
    probe = ["머리가 아파요", "", "never seen 😀"]
    decomposed = [unicodedata.normalize("NFD", each) for each in probe]
    assert all(map(torch.equal, elmo.embed(probe), again.embed(decomposed)))
    assert again.summary == elmo.summary
    with refused("a list of sentences"):
        elmo.embed("머리가 아파요")
    with refused("each one string"):
        elmo.embed([["머리", "가"]])
    with refused("10 lines"):
        train_elmo("a b\n" * 9, steps=1)
    with refused("too small for a min-count"):
        train_elmo(text, min_count=10**6, steps=1)
    with refused("width must be"):
        train_elmo(text, width=0, steps=1)
    with refused("one process"):
        train_elmo(text, accumulate=2, steps=1)
    one_line = train_elmo(text[:20_000].replace("\n", " "), width=8, steps=2, progress=False)
    assert one_line.summary["steps"] == 2

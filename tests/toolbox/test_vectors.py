from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from refusals import refused

from minibook.files.vectors import read_vectors, write_vectors


def test_vectors_come_back_and_bad_files_are_refused():
    words, table = (
        ["사과", "#", '"'],
        np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32),
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "new", "v.txt")
        write_vectors(path, words, table)
        text = path.read_text(encoding="utf-8")
        with refused("already exists"):
            write_vectors(path, words, table)
        with refused("'a b'"):
            write_vectors(path, ["a b"], table[:1], True)
        with refused(""):
            write_vectors(path, ["\ud800"], table[:1], True)
        with refused("cannot write"):
            write_vectors(path / "below", words, table)
        with refused("is a folder"):
            write_vectors(folder, words, table)
        assert list(path.parent.iterdir()) == [path] and path.read_text(encoding="utf-8") == text

        for saved in [text.encode(), text.replace("\n", " \r\n\r\n").encode("utf-16")]:
            path.write_bytes(saved)
            found, vectors = read_vectors(path)
            assert found == words and (vectors == table).all()
        for bad in ["", "just prose\n", "a 1\n"]:
            path.write_text(bad)
            with refused("not in the word2vec text format"):
                read_vectors(path)
        for bad in ["2 2\na 1 2\n", "2 2\na 1 2\nb 1\n", "1 1\na nan\n", "1 1\na\n", "0 1\n"]:
            path.write_text(bad)
            with refused("damaged"):
                read_vectors(path)

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from refusals import refused

from minibook.files.plain import MAX_BYTES
from minibook.files.text import describe, load_pairs, load_rows, load_text, open_texts


def test_files_folders_and_pipes():
    scratch = TemporaryDirectory()
    folder = Path(scratch.name)

    def saved(raw, name="a.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(raw)
        return folder / name

    with refused("c.pdf is not"):
        load_text(saved(b"%PDF-1.4\n1 0 obj\n", "c.pdf"))
    with refused("missing.txt"):
        load_text(folder / "missing.txt")
    saved(b"first"), saved(b"second", "sub/d.md"), saved(b"secret", ".git/e.txt")
    saved(b'{"minibook_format": 1, "files": {}}', "model/config.json")
    assert load_text(folder) == "first\nsecond"
    with refused("no file looks like a table"):
        load_text(folder, column="text")
    with refused("no column 'text'"):
        load_text(folder / "a.txt", column="text")
    table = saved(b"q,a\nHow so?,Like so.\n \nWhy not?,\n", "t.csv")
    with refused("no clear text column"):
        load_text(folder, include="*.csv")
    assert load_text(folder, column="A") == "first\nsecond\nLike so.\n"
    assert load_text(table, format="text") == table.read_text()
    assert load_pairs(table) == [("How so?", "Like so."), ("", ""), ("Why not?", "")]
    assert load_rows(saved(b"one\n\ntwo")) == [("one", ""), ("", ""), ("two", "")]
    [source] = open_texts(table, column=2)
    assert list(source.pieces()) == ["Like so.\n"]
    assert describe([source]).endswith("t.csv: utf-8, column a, 3 rows (2 empty), 8 characters")
    (folder / "empty").mkdir()
    with refused("no text file"):
        load_text(folder / "empty")
    with saved(b"").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with refused("the limit is"):
        load_text(folder / "a.txt")
    # A pipe counts towards the limit, with the files beside it, and is not read to its end first.
    with patch("sys.stdin", io.TextIOWrapper(pipe := io.BytesIO(b"word\n" * 2_000_000))):
        with refused("the limit is 1,000"):
            open_texts("-", limit=1000)
        assert pipe.tell() < 2_000_000
    with patch("sys.stdin", io.TextIOWrapper(pipe := io.BytesIO(b"word\n" * 200))):
        assert open_texts("-", limit=1000)[0].file.size == 1000
        pipe.seek(0)
        with refused("1,001 bytes"):
            open_texts("-", saved(b"a"), limit=1000)
    scratch.cleanup()

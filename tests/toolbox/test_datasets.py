import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from refusals import refused

from minibook.files.datasets import (
    DATASETS,
    _shuffled_rows,
    fetch,
    load_chats,
    load_reviews,
    load_shakespeare,
)


def test_missing_data_says_what_to_do():
    with refused("choose from tinyshakespeare.txt"):
        fetch("nope.txt")
    with TemporaryDirectory() as folder, patch.dict(os.environ, MINIBOOK_DATA=folder):
        with refused("unset MINIBOOK_DATA"):
            load_shakespeare()
        Path(folder, "tinyshakespeare.txt").write_bytes(b"To be")
        with refused("missing or altered"):
            load_shakespeare()
    with (
        patch.dict(os.environ, MINIBOOK_DATA=""),
        patch("pooch.retrieve", side_effect=OSError),
        refused("set MINIBOOK_DATA"),
    ):
        load_shakespeare()


def test_no_row_is_lost():
    with TemporaryDirectory() as folder:  # no row is merged, lost or read as "nan"
        table = Path(folder, "t.tsv")
        table.write_bytes(b'id\tdocument\n1\t\n2\tNA\n3\t"a ""b""\tc\nd"\n')
        with patch.multiple("minibook.files.datasets", fetch=lambda name: table):
            assert sorted(_shuffled_rows("t", "\t").document) == ["", "NA", 'a "b"\tc\nd']


@pytest.mark.peers
def test_the_public_files_are_whole():
    assert all(fetch(name).is_file() for name in DATASETS)
    assert load_reviews().count("\n") == 50_000 and "\nnan\n" not in load_reviews()
    assert load_chats().count("\n\n") == 11_823
    assert set(_shuffled_rows("ChatbotData.csv", ",").label[-1000:].str.strip()) == {"0", "1", "2"}

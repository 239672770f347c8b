import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from refusals import refused

from minibook.files.checkpoints import (
    _locate,
    check_destination,
    read_checkpoint,
    saved_paths,
    write_checkpoint,
)
from minibook.files.writing import locked, replacing_file


def test_a_save_is_whole_or_not_at_all():
    scratch = TemporaryDirectory()
    folder = Path(scratch.name, "새 모델")
    with refused("holds no model"):
        read_checkpoint(folder)
    write_checkpoint(folder, {"n": 1}, {"a.bin": b"old", "b.bin": b"same"}, overwrite=False)
    (folder / "a.bin").write_bytes(b"mine")
    new = {"a.bin": b"new", "b.bin": b"same"}
    with refused("--overwrite"):
        write_checkpoint(folder, {}, new, overwrite=False)
    for writes_that_succeed in range(3):  # the disk fills up at each point of a save
        with (
            patch("os.fsync", side_effect=[None] * writes_that_succeed + [OSError("full")]),
            refused("full"),
        ):
            write_checkpoint(folder, {"n": 2}, new, True)
        config, contents = read_checkpoint(folder, "a.bin", "b.bin")
        assert (config["n"], contents) == (1, [b"old", b"same"]) and len(os.listdir(folder)) == 4
    write_checkpoint(folder, {"n": 2}, new, overwrite=True)
    assert read_checkpoint(folder, "a.bin", "b.bin")[1] == [b"new", b"same"]
    assert len(os.listdir(folder)) == 4 and (folder / "a.bin").read_bytes() == b"mine"
    write_checkpoint(
        folder, {}, {"a.bin": lambda path: path.write_text("new")}, True, keep=["b.bin"]
    )
    assert read_checkpoint(folder, "a.bin", "b.bin")[1] == [b"new", b"same"]
    with locked(folder / "x" / "y"), locked(folder / "x" / "y"):
        pass
    assert not (folder / "x").exists()
    saved_paths(folder)["a.bin"].write_bytes(b"ne")
    with refused("is damaged"):
        read_checkpoint(folder, "a.bin")
    with refused("cannot write to"):
        check_destination(folder / "a.bin" / "x", False)
    assert _locate(folder, "../../x.txt", "/../../y").parent == folder
    for content, message in [
        (b'{"minibook_format": 2}', "newer minibook"),
        (b'{"model_type": "gpt2"}', "does not belong"),
        (b'{"minibook_fo', "is damaged"),
    ]:
        (folder / "config.json").write_bytes(content)
        with refused(message):
            read_checkpoint(folder)
        with refused(message):
            write_checkpoint(folder, {}, new, overwrite=True)
    scratch.cleanup()


def test_a_file_is_replaced_whole_and_what_a_killed_writer_left_is_cleared(tmp_path):
    path = tmp_path / "notes.txt"
    with pytest.raises(KeyboardInterrupt), replacing_file(path) as new:
        new.write_text("half")
        raise KeyboardInterrupt
    assert os.listdir(tmp_path) == []
    new.parent.mkdir()
    (new.parent / "other").write_text("left behind")
    with replacing_file(path) as new:
        new.write_text("whole")
    assert os.listdir(tmp_path) == ["notes.txt"] and path.read_text() == "whole"

import io
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from refusals import refused

from minibook.app.playground.storage import Models, Texts, Upload
from minibook.files.plain import MAX_BYTES


def test_any_name_stays_inside_the_folder():
    scratch = TemporaryDirectory()
    texts = Texts(Path(scratch.name, "texts"))
    for name in ["../../x.txt", "..", "C:\\a\\b.txt", "가" * 300 + ".csv", "-", "\x1b\0<b>"]:
        texts.add(name, io.BytesIO(b"some words"))
        assert (
            texts.folder / texts.chosen().file
        ).resolve().parent.parent == texts.folder.resolve()
        assert list(texts.open(texts.chosen()).pieces())[0].startswith("some words")
    models = Models(Path(scratch.name))
    Path(scratch.name, "model-9-abc").mkdir(), Path(scratch.name, "model-10-abc").mkdir()
    assert models.place_for({})[::2] == (11, False) and models.saved() == {}
    assert (
        models.place_for({"a": 1, "b": 2})
        == models.place_for({"b": 2, "a": 1})
        != models.place_for({})
    )
    scratch.cleanup()


def test_an_upload_is_kept_only_when_whole():
    kept = {}
    upload = Upload(lambda name, file: kept.update({name: (file.seek(0), file.read())[1]}))
    upload.receive("a.txt", 10, 0, b64encode(b"hello").decode())
    assert not kept
    upload.receive("a.txt", 10, 5, b64encode(b" you!").decode())
    upload.receive("b.txt", 2, 0, b64encode(b"hi").decode())
    upload.receive("empty.txt", 0, 0, "")
    assert kept == {"a.txt": b"hello you!", "b.txt": b"hi", "empty.txt": b""}
    with refused("upload it again"):
        upload.receive("c.txt", 9, 5, "aGk=")
    with refused("the limit is"):
        upload.receive("c.txt", MAX_BYTES + 1, 0, "aGk=")

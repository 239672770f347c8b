import io
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from refusals import refused

from minibook.files.plain import TextFile
from minibook.show.plots import plot_bars


def test_encodings_and_line_ends():
    sentence = "언어 모델은 다음 글자를 예측합니다.\n오늘은 날씨가 맑습니다.\n"
    scratch = TemporaryDirectory()

    def read(raw, encoding=None):
        Path(scratch.name, "a.txt").write_bytes(raw)
        return "".join(TextFile(Path(scratch.name, "a.txt"), encoding).pieces())

    for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949"]:
        for line_end in ["\n", "\r\n", "\r"]:
            assert read(sentence.replace("\n", line_end).encode(encoding)) == sentence, encoding
        assert read((sentence * 40_000).encode(encoding)) == sentence * 40_000, encoding
    late = "plain words\n" * 200_000 + sentence * 9  # the first blocks give no hint
    assert read(late.encode("cp949")) == late
    assert read(unicodedata.normalize("NFD", sentence * 20_000).encode()) == sentence * 20_000
    french = "Le modèle prédit le caractère suivant, déjà très sûr de lui. “Voilà”, dit-il. " * 3
    assert read(french.encode("cp1252")) == french
    assert read("日本語の文".encode("shift_jis"), "shift_jis") == "日本語の文"
    odd = [
        "",
        "a",
        "가",
        "é",
        "ㅋㅋㅋ 😀😀 ㅠㅠ!!!" * 50,
        "\x1b[31m빨강\x1b[0m <b> $x$\n" * 50,
        "£5 ±°",
    ]
    for text in [*odd, "# coding: cp1252\n한글", "plain " * 50_000 + "é" + " words" * 50_000]:
        assert read(text.encode()) == text, text[:30]
    with refused("a.txt is not"):
        read(plot_bars({"": {"a": 1}}).png)
    with refused("a.txt is not"):
        read(b"%PDF-1.4\n1 0 obj\n")
    with refused("as utf-8"):
        read(sentence.encode("cp949"), "utf-8")
    with refused("unknown encoding"):
        read(b"abc", "klingon")
    with refused("damaged bytes"):
        read((sentence * 3).encode()[:-3] + b" and more")
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(sentence.encode("utf-16")))):
        piped = TextFile(Path("-"))
    assert "".join(piped.lines()) == "".join(piped.pieces()) == sentence
    scratch.cleanup()

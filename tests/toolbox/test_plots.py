import warnings

import matplotlib as mpl

from minibook.show.labels import printable, visible
from minibook.show.plots import plot_bars, plot_lines, plot_losses, plot_points, plot_ranking
from minibook.show.reports import (
    generation_table,
    plot_race,
    plot_transfer,
    race_table,
    transfer_table,
)


def test_control_characters_stay_text():
    assert visible("a b\n\t") == "a␣b↵⇥"
    assert printable("\x1b[2J\x9b\r\n가😀") == "\\x1b[2J\\x9b\\r\n가😀"
    assert printable("\udcff").encode() == b"\\udcff"


def test_any_label_has_its_glyphs():
    before = dict(mpl.rcParams)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph is a warning
        hard = ["뷁", "ㅋ", "ᄒ", " ", "\n", "\t", "\ufffd", "$\\nope$", "<script>", "\x1b[31m"]
        assert plot_bars({"한글": dict.fromkeys(hard, 1.0)}).png.startswith(b"\x89PNG")
        assert plot_losses(
            [{"step": 0, "train": 2, "val": 3}], ("학습", "검증"), "단계", "손실"
        ).png
        assert plot_lines(
            {"가": ([0.01, 10], [-1, 1])}, "초", "손실", levels={"나": 0}, log_x=True
        ).png
        assert plot_points({"가": {"나": (0, -1)}}, "가로", "세로").png
        assert plot_ranking({"가": 1.0}, "손실").png
    assert dict(mpl.rcParams) == before


def test_a_missing_glyph_is_noticed():
    with warnings.catch_warnings(record=True) as caught:  # the check above can fail
        warnings.simplefilter("always")
        assert plot_bars({"": {"𓀀": 1.0}}).png
    assert "missing" in str(caught[0].message)


def test_reports():
    def result(model, loss, seconds, **more):
        times = {"train_seconds": seconds, "command_seconds": seconds + 4}
        return {"text": "t", "model": model, "val_loss": loss, **times, **more}

    rows = [result("nanoGPT", 2, 96, curve=[[1, 3]]), result("Kneser-Ney", 1, 1)]
    rows += [result("MixGPT", loss, seconds) for loss, seconds in [(1.1, 1), (0.9, 2), (0.8, 3)]]
    rows += [result("no budget given", 0.7, 9, saved_mb=5)]
    assert race_table(rows).t["the first run to beat it"] == "0.900, 2.00 s"
    speeds = [{"task": "a", "M": 9, "transformers": 3}, {"task": "b", "M": 8, "M, no cache": 2}]
    assert generation_table(speeds, ["M"])["times faster"].tolist() == [3, 4]
    runs = [{"name": n, "labels": k, "accuracy": [k, k + 2]} for n in "ba" for k in (20, 3)]
    assert transfer_table(runs).loc["a"].to_dict() == {
        "20 labels": "21.0 ± 1.4",
        "3 labels": "4.0 ± 1.4",
    }
    assert plot_transfer(runs).png.startswith(b"\x89PNG")
    assert plot_race(rows, "t").png.startswith(b"\x89PNG")

import json
from itertools import count

import torch
from refusals import refused

from minibook.show.frames import Bars, Curves, Grid, Note, Points, Tokens, explore


def frames_of(box):
    labels = json.loads(box.labels)

    def unpack(part):
        if isinstance(part, dict) and "@" in part:
            return unpack(labels["parts"][part["@"]])
        if isinstance(part, dict):
            return {name: unpack(each) for name, each in part.items()}
        return [unpack(each) for each in part] if isinstance(part, list) else part

    return unpack(labels["frames"])


def starts(box):
    return [slider["start"] for slider in json.loads(box.labels)["sliders"]]


def shown(panel):
    return frames_of(explore(lambda n: panel, n=[0]))[0][0]


def test_frames():
    # The last slider turns fastest, and `start` and `draw` are names like any other.
    box = explore(
        lambda start, draw: Note(f"{start}{draw}"), {"draw": "c"}, start=torch.arange(2), draw="abc"
    )
    assert [frame[0]["text"] for frame in frames_of(box)] == ["0a", "0b", "0c", "1a", "1b", "1c"]
    assert starts(box) == [0, 2]
    assert starts(explore(lambda x: [], {"x": 0.3}, x=torch.linspace(0, 1, 11))) == [3]

    # Tensors of any kind do, and so do numbers that JSON cannot write.
    odd = torch.tensor([[1 / 3, -torch.inf], [torch.nan, 123456]], requires_grad=True)
    assert shown(Grid(odd))["matrix"] == [[0.33333, "-Infinity"], ["NaN", 123456]]
    assert shown(Grid(torch.eye(2).bool(), lit=torch.eye(2).nonzero()))["lit"] == [[0, 0], [1, 1]]
    assert shown(Bars({" a": odd[0, 0], 2: 1}))["texts"] == ["33.3%", "100.0%"]
    assert shown(Tokens(["a b", b"\xed\x95", "\udcff"], below=odd[0, :1].repeat(3))) == {
        "kind": "Tokens",
        "title": "",
        "tokens": ["a␣b", "ed 95", "\\udcff"],
        "lit": [],
        "dim": [],
        "below": ["0.333"] * 3,
    }

    # A frame shows a tensor as it was at the time of the call.
    total = torch.zeros(1, 1)
    box = explore(lambda n: Grid(total.add_(1)), n=range(2))
    assert [frame[0]["matrix"] for frame in frames_of(box)] == [[[1]], [[2]]]

    # A curve that every frame shows is stored once.
    curve = {"sine": (range(500), torch.arange(500).sin())}
    sizes = [len(explore(lambda x: Curves(curve, [(x, 0)]), x=range(n)).labels) for n in (1, 20)]
    assert sizes[1] < 2 * sizes[0]

    # A user's text is in no part of the state that a page embeds as it stands.
    widget = explore(lambda text: Note(text), text=["</script>", "a"])
    assert "</script>" not in str({**widget.get_state(), "labels": None})


def test_bad_sliders_and_panels_are_refused():
    def never(**settings):
        raise AssertionError("bad sliders must be refused before any frame is drawn")

    for begin, choices, message in [
        (None, {}, "1 to 4 sliders"),
        (None, dict.fromkeys("abcde", [1]), "got 5"),
        (None, {"a": range(10**12)}, "over 1,000 frames"),
        (None, {"a": count()}, "over 1,000 frames"),
        (None, {"a": range(40), "b": range(40)}, "over 1,000 frames"),
        (None, {"a": []}, "numbers or strings for a"),
        (None, {"a": [print]}, "numbers or strings for a"),
        (None, {"a": 3}, "a list of values for a"),
        ({"a": 3}, {"a": [1, 2]}, "begin at a=3"),
        ({"b": 1}, {"a": [1, 2]}, "begin at b=1"),
    ]:
        with refused(message):
            explore(never, begin, **choices)

    for panel, message in [
        (None, "got NoneType"),
        (Tokens("abc", below=[1]), "3 labels below"),
        (Tokens("a" * 5001), "at most 5,000"),
        (Grid([1, 2]), "got shape (2,)"),
        (Grid(torch.zeros(80, 80)), "at most 5,000"),
        (Grid([[1, 2]], columns="a"), "2 column labels"),
        (Bars({"a": 1}, top=0), "a top above 0"),
        (Curves({"a": ([1, 2], [1])}), "as many xs as ys"),
        (Curves({}, log="z"), "got 'z'"),
        (Curves({}, log="y", ylim=(0, 1)), "fit the axis"),
        (Points(torch.zeros(2, 3)), "got shape (2, 3)"),
    ]:
        with refused(message):
            shown(panel)
    with refused("smaller frames"):
        explore(lambda n: Note(f"{n}" * 10**6), n=range(9))

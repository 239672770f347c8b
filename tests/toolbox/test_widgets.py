import json
import math
from dataclasses import replace

import numpy as np
import torch
from refusals import refused

from minibook.show.cuts import _parts, explore_cuts
from minibook.show.panels import LossCurve
from minibook.show.steps import Example, Step, _drawn, explore_steps
from minibook.show.widgets import explore_attention, explore_next, top_k_stops


def sliders(view):
    """Each slider's first stop, by its name. A user's text must be in no part of the state that
    a page embeds as it stands."""
    assert not any("</script>" in v for v in view.get_state().values() if isinstance(v, str))
    return {
        each["name"]: each["stops"][each["start"]] for each in json.loads(view.labels)["sliders"]
    }


def test_arrays_and_labels_reach_the_view():
    # Arrays arrive as float32 in row order, whatever their type and layout, with -inf intact.
    logits = (
        torch.tensor([[0.0, 1.0], [-torch.inf, 2.0], [3.0, 4.0]], requires_grad=True).double().T
    )
    view = explore_next(logits, ["</script>", "a b\n"], "xyz", start="a b\n")
    assert np.frombuffer(view.array, "<f4").tolist() == logits.flatten().tolist()
    assert json.loads(view.labels)["contexts"] == ["</script>", "a␣b↵"]
    assert sliders(view) == {
        "context": "a␣b↵",
        "temperature": "1.00",
        "top-k": "3",
        "top-p": "1.00",
    }


def test_sliders_and_refusals():
    assert top_k_stops(1) == [1] and top_k_stops(10) == list(range(1, 11))
    assert top_k_stops(300)[:10] == list(range(1, 11)) and top_k_stops(300)[-1] == 300

    assert sliders(explore_attention(torch.eye(3)[None], "abc")) == {"head": "0", "query": "2"}

    with refused("got (2, 3)"):
        explore_next(torch.zeros(2, 3), "ab", "ab")
    with refused("got (0, 2)"):
        explore_next(torch.zeros(0, 2), [], "ab")
    with refused("start='ab'"):
        explore_next(torch.zeros(2, 2), "ab", "ab", start="ab")
    with refused("(H, 2, 2)"):
        explore_attention(torch.eye(2), "ab")


def test_cuts():
    assert _parts("a b") == ["a␣b"] and _parts(b"\x1b") == ["\\x1b"] and _parts(b"") == [""]
    assert _parts("한a글".encode()[1:-1]) == ["", "95 9c", "a", "ea b8", ""]

    view = explore_cuts(["</script>", ""], {"</script>": list}, {5: str.split, 0: list})
    assert sliders(view) == {"sentence": "</script>", "merges": "0"}
    assert json.loads(view.labels)["merges"][1] == [5, [[["</script>"]], []]]
    for sentences, by_merges in [([], {0: list}), ("abc", {0: list}), (["a"], {})]:
        with refused("need a list"):
            explore_cuts(sentences, {}, by_merges)


def test_steps():
    table = {
        "<s>": ({"The": 0.9, "cat": 0.06, "is": 0.04}, [0.8, 0.2]),
        "The": ({"cat": 0.85, "The": 0.1, "is": 0.05}, [0.95, 0.05]),
        "cat": ({"sleeps": 0.6, "is": 0.3, "sitting": 0.1}, [0.2, 0.8]),
        "is": ({"sitting": 0.7, "sleeps": 0.2, "</s>": 0.1}, [0.1, 0.9]),
        "sitting": ({"</s>": 0.9, "is": 0.06, "The": 0.04}, [0.4, 0.6]),
        "sleeps": ({"</s>": 0.95, "sitting": 0.03, "The": 0.02}, [0.5, 0.5]),
    }

    def record(output, translation):
        given, steps = ["<s>"], []
        for token, right in zip(output.split(), translation.split()):
            probs, attention = table[given[-1]]
            steps.append(Step(given, list(probs.items()), right, probs[right], attention))
            given = [*given, token]
        return steps

    sleeps, sits = "The cat sleeps </s>", "The cat is sitting </s>"
    examples = [
        Example(["고양이가", "자"], record(sleeps, sleeps), record(sleeps, sleeps)),
        Example(["고양이가", "앉아있어"], record(sits, sits), record(sleeps, sits)),
    ]
    view = explore_steps(examples)
    assert [each["stops"][-1] for each in json.loads(view.labels)["sliders"]] == ["2", "5"]
    second = json.loads(view.labels)["examples"][1]
    assert [step["added"] for step in second["training"]] == sits.split()
    assert [step["added"] for step in second["inference"]] == sleeps.split()
    assert second["training"][2]["loss"] == "1.20" and len(second["training"][2]["bars"]) == 3

    step = Step(["</script>"], [(" a", 1.0)], "b", 0.0, [1.0])
    assert _drawn(step)["bars"] == [("␣a", 1), ("b", 0)] and _drawn(step)["loss"] == "∞"
    assert _drawn(replace(step, right=" a", right_probability=1.0))["loss"] == "0.00"
    unknown = replace(step, right=None, right_probability=None)
    assert _drawn(unknown)["loss"] is None and _drawn(unknown)["bars"] == [("␣a", 1)]
    assert sliders(explore_steps([Example(["</script>"], [step], [unknown])]))["step"] == "1"

    with refused("at least one example"):
        explore_steps([])
    for training, cause in [
        ([], "at least one step"),
        ([unknown], "needs its right token"),
        ([replace(step, attention=[0.5, 0.5])], "one attention weight"),
        ([replace(step, top=[])], "top tokens"),
        ([replace(step, given=[])], "an input"),
        ([replace(step, right_probability=None)], "a probability"),
        ([replace(step, right_probability=math.nan)], "between 0 and 1"),
        ([replace(step, top=[("a", -2.3)])], "between 0 and 1"),
    ]:
        with refused(cause):
            explore_steps([Example(["a"], training, [step])])


def test_a_loss_curve_goes_on_from_its_history():
    curve, history = LossCurve(), []
    for step in range(1, 1001):  # made-up losses, to have something to draw
        loss = 1 + 300 / (step + 100)
        if step % 100 == 0:
            history.append({"step": step, "train": loss, "val": loss + step / 2000})
        curve.add(step, loss, step / 1000, history)
    curve.draw(history, 1000)
    assert len(curve.losses["train"]) == 100 and curve.losses["val"][-1] == [1000, 1.7727]
    resumed = LossCurve()
    resumed.add(251, 2.0, 0.251, history[:2])
    assert resumed.losses["steps"] == 1000  # the first step is drawn at once
    resumed.add(252, 3.0, 0.252, history[:2])
    resumed.draw(history[:2], 252)
    assert resumed.losses["train"] == [[100, 2.5], [200, 2.0], [252, 2.5]]

"""The widgets in a real JupyterLab, with a kernel, on awkward numbers and hostile labels."""

import json

import nbformat
import pytest
import torch
from explorers import exercise
from lab_server import run_all, serve

from minibook.show import widgets
from minibook.show.labels import visible

pytestmark = pytest.mark.browser

HOSTILE = [
    "</script><script>window.hacked = true</script>",
    "<img src=x onerror='window.hacked = true'>",
    "<!--<script>",
    "$x$",
    r"\(x\)",
    "\x1b[31m",
    " ",
    "\n",
    "😀",
]
VOCABULARY = HOSTILE + [chr(ord("가") + offset) for offset in range(300 - len(HOSTILE))]
CONTEXTS = [*HOSTILE[:3], "고객: 주문한 물건이 아직 오지 않았어요. " * 3, *HOSTILE[3:5]]
TOKENS = VOCABULARY[:64]

generator = torch.Generator().manual_seed(0)
LOGITS = (2 * torch.randn(len(CONTEXTS), len(VOCABULARY), generator=generator)).round()  # ties
LOGITS[:, : len(HOSTILE)] += 5
LOGITS[0] = -torch.inf  # nothing can follow
LOGITS[2, 3:] = -torch.inf  # three tokens can
future = torch.ones(64, 64, dtype=torch.bool).triu(1)
WEIGHTS = torch.randn(4, 64, 64, generator=generator).masked_fill(future, -torch.inf).softmax(-1)

CELLS = [
    "import torch\n"
    "from minibook.show.widgets import explore_attention, explore_next\n"
    "logits, weights = torch.load('arrays.pt')",
    f"explore_next(logits, {CONTEXTS!r}, {VOCABULARY!r}, start={CONTEXTS[3]!r}, top_p=True)",
    f"explore_attention(weights, {TOKENS!r})",
]

# These widgets work out what to draw in Python, so the test makes each a second time to compare.
SET_UP = f"""
import torch
from minibook.show.frames import Bars, Curves, Grid, Note, Points, Tokens, explore
from minibook.show.maps import explore_neighbours, explore_senses
from minibook.show.steps import Example, Step, explore_steps

hostile, words = {HOSTILE!r}, {VOCABULARY!r}
vectors = torch.randn(len(words), 8, generator=torch.Generator().manual_seed(0))
vectors[:16] = 0.01 * vectors[:16] + 1  # a crowd on one spot, with the longest labels
models = {{hostile[0]: vectors[-9:], hostile[1]: torch.ones(9, 1)}}
sentences = [each + "$x$" for each in hostile]
top = list(zip(hostile, [0.6, 0.3, 0.1, 1e-9]))
chances = [*top, (hostile[4], 0)]
training = [Step(hostile[:n], top, *chances[n], [1, 0]) for n in range(1, 5)]
inference = [Step(hostile[:1] * n, top, None, None, [0.3, 0.7]) for n in range(1, 7)]
examples = [Example(hostile[:2], training, steps) for steps in (inference[:2], inference)]

odd = torch.tensor([0.5, -2, torch.nan, torch.inf, -torch.inf, 0, 1e-3, 30, -0.25])

def boxes(text, a_slider_with_a_very_long_name):
    n = a_slider_with_a_very_long_name
    lit = [(0, 1), (n - 1, 0)]
    return [
        Tokens(words[: 9 * n], lit=[1, n], dim=[0], below=(hostile * n), title=text),
        Grid(n * odd.view(3, 3), hostile[:3], hostile[3:6], lit, title=text),
        Grid(vectors[-n:] / 10**n),
        Bars(dict(zip(hostile[: 2 * n], odd)), title=text, format="<b>{{:.2f}}"),
        Bars({{text: 0.3 * n}}, top=1),
        *[Note((text + "\\n") * n)] * (n > 1),
    ]

def charts(log, size):
    lines = {{hostile[0]: (range(9), size * odd), hostile[3]: ([1, 5, 2000], [3, 2, size])}}
    return [
        Curves(lines, [(2, size), (torch.nan, 1)], *hostile[:3], log=log),
        Curves({{"": ([0, 1, 2], [0, size, 1])}}, [(1, 1)], xlim=(0, 1.5), ylim=(-1, 2)),
        Points(size * vectors[-40:, :2], words[:40], (hostile * 5)[:40], title=hostile[1]),
        Points(odd[:8].view(4, 2)),
    ]
"""
CALLS = [
    "explore_neighbours(vectors, words, count=15)",
    "explore_senses(models, sentences, (hostile[:4] * 3)[:9], '$x$', hostile)",
    "explore_steps(examples)",
    "explore(boxes, text=hostile, a_slider_with_a_very_long_name=range(1, 5))",
    "explore(charts, {'size': 1}, log=['', 'x', 'y', 'xy'], size=[0, 1, 2.5])",
]


@pytest.fixture
def notebook_url(tmp_path):
    """Serve a notebook of those cells from JupyterLab."""
    torch.save((LOGITS, WEIGHTS), tmp_path / "arrays.pt")
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source) for source in [*CELLS, SET_UP, *CALLS]],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, tmp_path / "widgets.ipynb")
    with serve(tmp_path / "widgets.ipynb") as url:
        yield url


def test_widgets_work_in_jupyterlab(notebook_url, page, problems):
    run_all(page, notebook_url, height=12000)

    boxes = page.locator(".mb-explorer")
    assert boxes.first.locator(".mb-context").text_content() == visible(CONTEXTS[3])
    for number, array in enumerate([LOGITS, WEIGHTS]):
        made = eval(CELLS[number + 1], vars(widgets) | {"logits": LOGITS, "weights": WEIGHTS})
        exercise(boxes.nth(number), array, json.loads(made.labels))
    names = {}
    exec(SET_UP, names)
    for number, call in enumerate(CALLS, start=2):
        exercise(boxes.nth(number), None, json.loads(eval(call, names).labels))

    assert boxes.locator("script, img, mjx-container").count() == 0
    assert page.evaluate("window.hacked") is None
    assert [each for each in problems if each.startswith(("script", "outside"))] == []

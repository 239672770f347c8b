"""Hold each panel that `explore` draws to Python's data, by measuring it as a reader would."""

import math
from itertools import combinations

import numpy as np
from pytest import approx

READ_FRAME = """async box => {
  await document.fonts.ready;
  const within = (node, selector, read) => [...node.querySelectorAll(selector)].map(read);
  const content = node => node.textContent;
  const text = (node, selector) => node.querySelector(selector)?.textContent ?? "";
  const edges = node => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  const centre = node => edges(node).slice(0, 2).map((edge, n) => (edge + edges(node)[n + 2]) / 2);
  const onScreen = (node, x, y) => {
    const point = new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
    return [point.x, point.y];
  };
  const corners = path => [...path.getAttribute("d").matchAll(/([ML])([^,]+),([^MLh]+)/g)].map(
    ([, pen, x, y]) => ({ joined: pen === "L", at: onScreen(path, Number(x), Number(y)) }));
  const readPanel = panel => ({
    title: text(panel, ".mb-caption"),
    text: text(panel, ".mb-words"),
    tokens: within(panel, ".mb-place", place =>
      [text(place, ".mb-box"), text(place, ".mb-below"), place.matches(".mb-on"),
        place.matches(".mb-off")]),
    rows: within(panel, ".mb-row", content),
    columns: within(panel, ".mb-col", content),
    cells: within(panel, ".mb-line:has(.mb-cell)", line => within(line, ".mb-cell", cell => ({
      text: content(cell),
      lit: cell.matches(".mb-on"),
      colour: getComputedStyle(cell).backgroundColor.match(/[\\d.]+/g).map(Number),
    }))),
    bars: within(panel, ".mb-bar", bar => {
      const [fill, track] = [".mb-fill", ".mb-track"].map(name => edges(bar.querySelector(name)));
      const ends = [fill[0], fill[2]].map(edge => (edge - track[0]) / (track[2] - track[0]));
      return { label: text(bar, ".mb-label"), text: text(bar, ".mb-percent"), ends };
    }),
    axes: within(panel, ".mb-axis", content).reverse(),
    key: within(panel, ".mb-sample", content),
    paper: within(panel, ".mb-paper", edges)[0],
    ticks: ["x", "y"].map((axis, n) => within(panel, `.mb-rule-${axis}`, rule =>
      [content(rule), centre(rule.querySelector("line"))[n]])),
    curves: within(panel, ".mb-plot .mb-curve", corners),
    dots: within(panel, ".mb-bead", centre),
    points: within(panel, ".mb-plot .mb-point", point => ({
      at: onScreen(point, 0, 0),
      label: content(point),
      look: getComputedStyle(point).fill + point.getAttribute("d"),
    })),
    tags: within(panel, ".mb-point-name", tag => ({ text: content(tag), at: centre(tag) })),
  });
  return {
    settings: within(box, ".mb-shown .mb-chosen-text", content),
    panels: within(box, ".mb-shown .mb-panel", readPanel),
    overflow: box.scrollWidth - box.clientWidth,
  };
}"""
SPELLINGS = str.maketrans(
    {"−": "-", "∞": "inf", ",": "", "M": "e6", "B": "e9", "T": "e12"}  # as in −∞, 1,000 and 2M
)


def number(text):
    return float(text.translate(SPELLINGS))


def finite(panels, name):
    """Every finite number that `panels` hold under `name`."""
    values = np.concatenate([np.array(panel[name], float).flatten() for panel in panels])
    return values[np.isfinite(values)]


def check_note(drawn, panel, alike):
    assert drawn["text"] == panel["text"]


def check_tokens(drawn, panel, alike):
    below = panel["below"] or [""] * len(panel["tokens"])
    lit, dim = set(panel["lit"]), set(panel["dim"])
    assert drawn["tokens"] == [
        [token, below[at], at in lit, at in dim - lit] for at, token in enumerate(panel["tokens"])
    ]


def check_grid(drawn, panel, alike):
    assert (drawn["rows"], drawn["columns"]) == (panel["rows"], panel["columns"])
    assert [len(row) for row in drawn["cells"]] == [len(row) for row in panel["matrix"]]
    largest, own = (abs(finite(each, "matrix")).max(initial=0) for each in (alike, [panel]))
    for (row, column), value in np.ndenumerate(np.array(panel["matrix"], float, ndmin=2)):
        cell = drawn["cells"][row][column]
        assert number(cell["text"]) == approx(value, abs=0.051 * own, nan_ok=True)
        if "." in cell["text"] and "e" not in cell["text"]:
            decimals = len(cell["text"].partition(".")[2])
            assert number(cell["text"]) == approx(value, abs=0.501 * 10**-decimals)
        elif own < 100 and cell["text"].isdigit():
            assert number(cell["text"]) == value
        assert cell["lit"] == ([row, column] in panel["lit"])
        if value and math.isfinite(value):
            red, _, blue, alpha = cell["colour"]
            assert alpha == approx(0.55 * abs(value) / largest, abs=0.01)
            assert (red > blue) == (value < 0)


def check_bars(drawn, panel, alike):
    assert [bar["label"] for bar in drawn["bars"]] == panel["labels"]
    assert [bar["text"] for bar in drawn["bars"]] == panel["texts"]
    values = finite(alike, "values")
    low = max(values.min(initial=0), -(panel["top"] or math.inf))
    high = panel["top"] or values.max(initial=0)
    for bar, value in zip(drawn["bars"], np.array(panel["values"], float), strict=True):
        ends = np.sort([0, np.nan_to_num(value).clip(low, high)])
        assert bar["ends"] == approx((ends - low) / (high - low or 1), abs=0.005)


def pixels(drawn, places, log=""):
    """Where the numbers printed along the axes say that each (x, y) belongs; NaN if nowhere."""
    columns = []
    for axis, ticks, values in zip("xy", drawn["ticks"], np.array(places, float).reshape(-1, 2).T):
        assert len(ticks) >= 2, f"the {axis} axis cannot be read"
        scale = np.log10 if axis in log else np.asarray
        marks, at = scale([number(text) for text, _ in ticks]), [pixel for _, pixel in ticks]
        slope = (at[-1] - at[0]) / (marks[-1] - marks[0])
        assert at == approx(at[0] + slope * (marks - marks[0]), abs=0.5)
        assert (slope > 0) == (axis == "x")
        with np.errstate(all="ignore"):
            columns.append(at[0] + slope * (scale(values) - marks[0]))
    return np.stack(columns, axis=1)


def check_places(drawn, found, expected, may_leave=False):
    """Whatever has a place is drawn there, and on the chart unless its limits were set by hand."""
    expected = expected[np.isfinite(expected).all(1)]
    found = np.array(found, float).reshape(-1, 2)
    assert found.shape == expected.shape
    on_chart = ((drawn["paper"][:2] <= expected) & (expected <= drawn["paper"][2:])).all(1)
    assert may_leave or on_chart.all()
    assert np.allclose(found[on_chart], expected[on_chart], atol=1, rtol=0)


def check_curves(drawn, panel, alike):
    assert drawn["axes"] == panel["axes"]
    assert drawn["key"] == [name for name, _, _ in panel["lines"] if name]
    assert drawn["paper"] and len(drawn["curves"]) == len(panel["lines"])
    limited = any(panel["limits"])
    for corners, (_, xs, ys) in zip(drawn["curves"], panel["lines"]):
        expected = pixels(drawn, list(zip(xs, ys)), panel["log"])
        check_places(drawn, [corner["at"] for corner in corners], expected, limited)
        placed = np.isfinite(expected).all(1)
        joined = [at > 0 and placed[at - 1] for at in np.flatnonzero(placed)]
        assert [corner["joined"] for corner in corners] == joined
    check_places(drawn, drawn["dots"], pixels(drawn, panel["dots"], panel["log"]), limited)
    if all(panel["limits"]):
        (left, bottom), (right, top) = pixels(drawn, np.transpose(panel["limits"]), panel["log"])
        assert drawn["paper"] == approx([left, top, right, bottom], abs=15)


def check_points(drawn, panel, alike):
    assert drawn["paper"]
    expected = pixels(drawn, panel["xy"])
    check_places(drawn, [point["at"] for point in drawn["points"]], expected)
    placed = np.flatnonzero(np.isfinite(expected).all(1))
    labels = [panel["labels"][at] if panel["labels"] else "" for at in placed]
    groups = [panel["groups"][at] if panel["groups"] else "" for at in placed]
    assert [point["label"] for point in drawn["points"]] == labels
    looks = [point["look"] for point in drawn["points"]]
    assert len(set(zip(groups, looks))) == len(set(looks)) == len(set(groups))
    assert set(drawn["key"]) >= {group for group in groups if group and panel["named"]}

    # A label stands near its own point, and clear of the other labels.
    short = [label if len(label) <= 14 else label[:13] + "…" for label in labels]
    assert len(drawn["tags"]) >= min(20, sum(map(bool, labels)))
    for tag in drawn["tags"]:
        own = [point["at"] for point, text in zip(drawn["points"], short) if text == tag["text"]]
        assert any(math.dist(tag["at"], at) < 100 + 6 * len(tag["text"]) for at in own)
    for a, b in combinations(drawn["tags"], 2):
        room = [2 * (len(a["text"]) + len(b["text"])), 14]
        assert (abs(np.subtract(a["at"], b["at"])) > room).any()


PANELS = {
    "Note": check_note,
    "Tokens": check_tokens,
    "Grid": check_grid,
    "Bars": check_bars,
    "Curves": check_curves,
    "Points": check_points,
}


def unpack(part, parts):
    if isinstance(part, dict) and "@" in part:
        return unpack(parts[part["@"]], parts)
    if isinstance(part, dict):
        return {name: unpack(each, parts) for name, each in part.items()}
    return [unpack(each, parts) for each in part] if isinstance(part, list) else part


def is_long(slider):
    return any(len(stop.encode("utf-16-le")) > 2 * 14 for stop in slider["stops"])


def check_frames(drawn, array, frames, parts):
    sliders, stops = drawn["sliders"], list(drawn["stops"].values())
    assert drawn["settings"] == [drawn["values"][each["name"]] for each in filter(is_long, sliders)]
    assert drawn["overflow"] <= 0

    frames = unpack(frames, parts)
    frame = frames[np.ravel_multi_index(stops, [len(slider["stops"]) for slider in sliders])]
    assert len(drawn["panels"]) == len(frame)
    for at, (shown, panel) in enumerate(zip(drawn["panels"], frame)):
        alike = [each[at] for each in frames if each[at:] and each[at]["kind"] == panel["kind"]]
        assert shown["title"] == panel["title"]
        PANELS[panel["kind"]](shown, panel, alike)

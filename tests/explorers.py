"""Move a widget's sliders by keyboard, and hold what it draws to Python's data."""

import time

import torch
from pytest import approx

from minibook.sampling import next_probs

# Every slider visits both ends, and then rests off its default while the later ones move.
KEYS = ["Home", "ArrowRight", "End", "ArrowLeft", "PageDown", "PageDown", "ArrowRight"]

READ_PAGE = """box => {
  const all = (selector, read) => [...box.querySelectorAll(selector)].map(read);
  const text = (node, selector) => node.querySelector(selector)?.textContent;
  const rect = (node, selector) => node.querySelector(selector).getBoundingClientRect();
  const alpha = node => Number(getComputedStyle(node).backgroundColor.match(/[\\d.]+/g)[3] ?? 1);
  const canvas = box.querySelector("canvas");
  const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return {
    sliders: Object.fromEntries(all(".widget-slider", slider =>
      [text(slider, ".widget-label"), Number(text(slider, ".widget-readout"))])),
    bars: all(".mb-bar", bar => ({
      index: bar.dataset.index ? Number(bar.dataset.index) : null,
      label: text(bar, ".mb-label"),
      percent: text(bar, ".mb-percent"),
      length: rect(bar, ".mb-fill").width / rect(bar, ".mb-track").width,
    })),
    context: text(box, ".mb-context"),
    tokens: all(".mb-token", token => token.textContent),
    shades: all(".mb-token", alpha),
    outlined: all(".mb-token", token => token.matches(".mb-query")).indexOf(true),
    cuts: all(".mb-cut", cut => ({
      way: text(cut, ".mb-way"),
      count: parseInt(text(cut, ".mb-count")),
      tokens: [...cut.querySelectorAll(".mb-piece")].map(piece =>
        [...piece.childNodes].map(part => part.textContent)),
    })),
    twigs: all(".mb-twig", twig => twig.textContent),
    leading: all(".mb-leading", twig => twig.textContent).join(""),
    map: pixels && [...pixels].filter((_, index) => index % 4 === 3),
    markedRow: canvas && canvas.height *
      (rect(box, ".mb-marker").top - rect(box, "canvas").top) / rect(box, "canvas").height,
  };
}"""


def check_bars(bars, shares, labels, order):
    """The bars show `shares` for the indices in `order`, and then for all the others together."""
    expected = [(index, labels[index], shares[index].item()) for index in order]
    if len(order) < len(shares):
        expected.append((None, "others", (shares.sum() - shares[order].sum()).item()))
    assert [(bar["index"], bar["label"]) for bar in bars] == [each[:2] for each in expected]
    for bar, (_, _, share) in zip(bars, expected):
        assert bar["length"] == approx(share, abs=0.001)
        printed = 0 if bar["percent"] == "<0.1%" else float(bar["percent"].removesuffix("%"))
        assert printed == approx(100 * share, abs=0.051)


def largest(values, count, above):
    order = values.argsort(descending=True, stable=True)[:count]
    return order[values[order] > above].tolist()


def check_next(drawn, array, contexts, vocabulary):
    sliders = drawn["sliders"]
    row = int(sliders.get("context", 0))
    logits = array.view(len(contexts), len(vocabulary))[row]
    assert drawn["context"] == contexts[row]
    order = largest(logits, 10, above=-torch.inf)
    if not order:
        assert drawn["bars"] == []
        return

    def check(top_p):
        top_k = int(sliders.get("top-k", 1))
        probs = next_probs(logits[None], sliders["temperature"], top_k=top_k, top_p=top_p)[0]
        check_bars(drawn["bars"], probs, vocabulary, order)

    top_p = sliders.get("top-p")
    if top_p is None or top_p == 1:
        return check(top_p)
    # Where some tokens add up to exactly p, rounding decides, and either side is right.
    try:
        check(top_p - 1e-5)
    except AssertionError:
        check(top_p + 1e-5)


def check_attention(drawn, array, tokens):
    head, query = (int(drawn["sliders"].get(name, 0)) for name in ("head", "query"))
    weights = array.view(-1, len(tokens), len(tokens))[head]
    shades = (weights / weights.amax(-1, keepdim=True)).nan_to_num()
    assert drawn["tokens"] == tokens
    assert drawn["outlined"] == query
    assert drawn["markedRow"] == approx(query, abs=0.1)
    assert drawn["shades"] == approx((0.75 * shades[query]).tolist(), abs=0.01)
    assert drawn["map"] == approx((255 * shades).flatten().tolist(), abs=1)
    labels = [f"{token}{position}" for position, token in enumerate(tokens)]
    check_bars(drawn["bars"], weights[query], labels, largest(weights[query], 5, above=0))


def check_cuts(drawn, array, sentences, ways, merges):
    row = int(drawn["sliders"].get("sentence", 0))
    count = int(drawn["sliders"].get("merges", merges[0][0]))
    last = (f"BPE, {count} merge{'s' * (count != 1)}", dict(merges)[count])
    assert drawn["context"] == sentences[row]
    assert drawn["cuts"] == [
        {"way": way, "count": len(tokens[row]), "tokens": tokens[row]}
        for way, tokens in [*ways, last]
    ]


def check_beams(drawn, array, twigs, texts):
    width, step, _, log_prob = array.view(-1, 4).T
    chosen = width == drawn["sliders"].get("beams", 1)
    grown = (chosen & (step <= drawn["sliders"]["step"])).nonzero().flatten().tolist()
    last = [row for row in grown if step[row] == drawn["sliders"]["step"]]
    assert drawn["twigs"] == [twigs[row] for row in grown]
    assert len(drawn["leading"]) >= step[last[0]] and texts[last[0]].endswith(drawn["leading"])
    assert [bar["label"] for bar in drawn["bars"]] == [texts[row] for row in last]
    lengths = [bar["length"] for bar in drawn["bars"]]
    assert lengths == approx(log_prob[last].exp().tolist(), abs=0.001)


# Each kind of widget, known by a label that only it has.
CHECKS = {
    "contexts": check_next,
    "tokens": check_attention,
    "sentences": check_cuts,
    "twigs": check_beams,
}


def eventually(check, seconds=5):
    """Repeat `check` until it passes: a redraw may come a moment after the key."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            return check()
        except AssertionError:
            time.sleep(0.05)
    return check()


def exercise(box, array, labels):
    """Check the explorer at locator `box` after every key press on each of its sliders."""
    [compare] = [CHECKS[name] for name in labels if name in CHECKS]

    def check():
        drawn = box.evaluate(READ_PAGE)
        compare(drawn, array, **labels)
        return drawn["sliders"]

    box.locator(".mb-view").wait_for()
    names = list(eventually(check))
    assert names, "no sliders"
    for name, handle in zip(names, box.get_by_role("slider").all(), strict=True):
        values = set()
        for key in KEYS:
            handle.press(key)
            values.add(eventually(check)[name])
        assert len(values) > 1, f"the keyboard does not move {name}"

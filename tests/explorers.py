"""Move a widget's sliders by keyboard, and hold what it draws to Python's data."""

import math
import time
from itertools import combinations

import torch
from frame_panels import READ_FRAME, check_frames, is_long
from pytest import approx

from minibook.files.phrases import say
from minibook.sampling import next_probs

# Every slider visits both ends, and then rests off its default while the later ones move.
KEYS = ["Home", "ArrowRight", "End", "ArrowLeft", "PageDown", "PageDown", "ArrowRight"]

READ_SLIDERS = """sliders => sliders.map(slider => {
  const [range, box] = slider.querySelectorAll("input");
  return [range.valueAsNumber, range.ariaLabel, range.ariaValueText, box.value];
})"""
READ_PAGE = """box => {
  const within = (node, selector, read) => [...node.querySelectorAll(selector)].map(read);
  const all = (selector, read) => within(box, selector, read);
  const content = node => node.textContent;
  const text = (node, selector) => node.querySelector(selector)?.textContent;
  const rect = (node, selector) => node.querySelector(selector).getBoundingClientRect();
  const alpha = node => Number(getComputedStyle(node).backgroundColor.match(/[\\d.]+/g)[3] ?? 1);
  const readBar = bar => ({
    index: bar.dataset.index ? Number(bar.dataset.index) : null,
    label: text(bar, ".mb-label"),
    percent: text(bar, ".mb-percent"),
    length: rect(bar, ".mb-fill").width / rect(bar, ".mb-track").width,
  });
  // A node's edges, as fractions of its map, and its centre, measured from the middle of the map.
  const edges = node => {
    const [own, map] = [node, node.closest(".mb-chart")].map(each => each.getBoundingClientRect());
    const [x, y] = [own.x - map.x, own.y - map.y];
    return [x, y, x + own.width, y + own.height].map(edge => edge / map.width);
  };
  const centre = node => {
    const [left, top, right, bottom] = edges(node);
    return [(left + right - 1) / 2, (1 - top - bottom) / 2];
  };
  const canvas = box.querySelector("canvas");
  const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return {
    bars: all(".mb-bar", readBar),
    context: text(box, ".mb-context"),
    tokens: all(".mb-token", content),
    shades: all(".mb-token", alpha),
    outlined: all(".mb-token", token => token.matches(".mb-query")).indexOf(true),
    cuts: all(".mb-cut", cut => ({
      way: text(cut, ".mb-way"),
      count: Number(text(cut, ".mb-count").match(/\\d+/)),
      tokens: [...cut.querySelectorAll(".mb-piece")].map(piece =>
        [...piece.childNodes].map(part => part.textContent)),
    })),
    twigs: all(".mb-twig", content),
    leading: all(".mb-leading", content).join(""),
    menu: text(box, "option:checked"),
    dots: all(".mb-dot", centre),
    lit: all(".mb-lit", centre).reverse(),
    tags: all(".mb-tag", tag => ({ text: content(tag), edges: edges(tag) })).reverse(),
    sentence: ["sentence", "word", "gloss", "meant"].map(name => text(box, `.mb-${name}`)),
    models: all(".mb-model", model => ({
      name: text(model, ".mb-name"),
      points: within(model, ".mb-chart > .mb-sense", centre),
      colours: within(model, ".mb-chart > .mb-sense", point => getComputedStyle(point).fill),
      shapes: within(model, ".mb-chart > .mb-sense", point => point.getAttribute("d")),
      ring: centre(model.querySelector(".mb-ring")),
      spot: text(model, ".mb-spot"),
    })),
    halves: all(".mb-half", half => ({
      words: ["phase", "progress", "answer", "loss", "rule"].map(name => text(half, `.mb-${name}`)),
      chips: within(half, ".mb-chip", content),
      parted: within(half, ".mb-chip", chip => chip.matches(".mb-parted")),
      source: within(half, ".mb-token", content),
      shades: within(half, ".mb-token", alpha),
      weights: within(half, ".mb-weight", weight => parseInt(content(weight))),
      bars: within(half, ".mb-bar", readBar),
      ticked: text(half, ".mb-right .mb-label"),
    })),
    map: pixels && [...pixels].filter((_, index) => index % 4 === 3),
    markedRow: canvas && canvas.height *
      (rect(box, ".mb-marker").top - rect(box, "canvas").top) / rect(box, "canvas").height,
  };
}"""


def check_bars(bars, shares, labels, order):
    """The bars show `shares` for the indices in `order`, and then for all the others together."""
    expected = [(index, labels[index], shares[index].item()) for index in order]
    if len(order) < len(shares):
        expected.append((None, say("others"), (shares.sum() - shares[order].sum()).item()))
    assert [(bar["index"], bar["label"]) for bar in bars] == [each[:2] for each in expected]
    check_shares(bars, [share for _, _, share in expected])


def check_shares(bars, shares):
    for bar, share in zip(bars, shares, strict=True):
        assert bar["length"] == approx(share, abs=0.001)
        printed = 0 if bar["percent"] == "<0.1%" else float(bar["percent"].removesuffix("%"))
        assert printed == approx(100 * share, abs=0.051)


def largest(values, count, above):
    order = values.argsort(descending=True, stable=True)[:count]
    return order[values[order] > above].tolist()


def check_next(drawn, array, contexts, vocabulary):
    sliders, row = drawn["values"], drawn["stops"]["context"]
    logits = array.view(len(contexts), len(vocabulary))[row]
    assert drawn["context"] == contexts[row]
    order = largest(logits, 10, above=-torch.inf)
    if not order:
        assert drawn["bars"] == []
        return

    def check(top_p):
        top_k = int(sliders["top-k"])
        probs = next_probs(logits[None], float(sliders["temperature"]), top_k=top_k, top_p=top_p)[0]
        check_bars(drawn["bars"], probs, vocabulary, order)

    top_p = float(sliders["top-p"])
    if top_p == 1:
        return check(top_p)
    # Where some tokens add up to exactly p, rounding decides, and either side is right.
    try:
        check(top_p - 1e-5)
    except AssertionError:
        check(top_p + 1e-5)


def check_attention(drawn, array, tokens):
    head, query = drawn["stops"].values()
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
    row, count = drawn["stops"]["sentence"], int(drawn["values"]["merges"])
    last = (say("BPE, with {count} merges", count=count), dict(merges)[count])
    assert drawn["context"] == sentences[row]
    assert drawn["cuts"] == [
        {"way": way, "count": len(tokens[row]), "tokens": tokens[row]}
        for way, tokens in [*ways, last]
    ]


def check_beams(drawn, array, twigs, texts):
    width, step, _, log_prob = array.view(-1, 4).T
    beams, steps = map(int, drawn["values"].values())
    chosen = width == beams
    grown = (chosen & (step <= steps)).nonzero().flatten().tolist()
    last = [row for row in grown if step[row] == steps]
    assert drawn["twigs"] == [twigs[row] for row in grown]
    assert len(drawn["leading"]) >= step[last[0]] and texts[last[0]].endswith(drawn["leading"])
    assert [bar["label"] for bar in drawn["bars"]] == [texts[row] for row in last]
    lengths = [bar["length"] for bar in drawn["bars"]]
    assert lengths == approx(log_prob[last].exp().tolist(), abs=0.001)


def check_places(drawn, places):
    """The points are at `places`, all scaled alike, and they fill most of the map."""
    drawn, places = torch.tensor(drawn).float(), torch.tensor(places).float()
    scale = drawn[:, 0].max() / places[:, 0].max() if places.any() else 0.9
    assert 0.8 < scale < 1
    assert torch.allclose(drawn, scale * places, atol=0.01)


def check_tags(tags, words):
    """Each word has a tag, perhaps cut short, that is on the map and covers no other."""
    for tag, word in zip(tags, words, strict=True):
        assert tag["text"] == (word if len(word) <= 18 else word[:17] + "…")
        assert all(0 <= edge <= 1 for edge in tag["edges"])
    for a, b in combinations([tag["edges"] for tag in tags], 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def check_neighbours(drawn, array, words, places, neighbours, similarities):
    row = drawn["stops"]["word"]
    lit = [row, *neighbours[row]]
    assert drawn["menu"] == words[row]
    check_places(drawn["dots"], places)
    assert drawn["lit"] == [approx(drawn["dots"][index], abs=0.003) for index in lit]
    check_tags(drawn["tags"], [words[index] for index in lit])
    assert [bar["label"] for bar in drawn["bars"]] == [words[index] for index in neighbours[row]]
    for bar, similarity in zip(drawn["bars"], similarities[row], strict=True):
        assert float(bar["percent"]) == approx(similarity, abs=0.00051)
        assert bar["length"] == approx(max(0, similarity), abs=0.002)


def check_senses(drawn, array, maps, word, around, senses, glosses):
    row = drawn["stops"]["sentence"]
    gloss = glosses[row] if glosses else ""
    assert drawn["sentence"] == [word.join(around[row]), word, gloss, senses[row]]
    for model, (name, places) in zip(drawn["models"], maps, strict=True):
        assert model["name"] == name
        check_places(model["points"], places)
        assert model["ring"] == approx(model["points"][row], abs=0.005)
        coincide = places == [places[0]] * len(places)
        assert model["spot"] == (
            say("all {count} on one spot", count=len(places)) if coincide else None
        )
        for looks in (model["colours"], model["shapes"]):  # one for each sense
            assert len(set(zip(senses, looks))) == len(set(looks)) == len(set(senses))


def check_step(half, step, source):
    assert half["source"] == source
    weights = torch.tensor(step["attention"])
    assert half["weights"] == approx((100 * weights).tolist(), abs=0.51)
    assert half["shades"] == approx((0.6 * weights / weights.max()).nan_to_num().tolist(), abs=0.01)
    assert [bar["label"] for bar in half["bars"]] == [token for token, _ in step["bars"]]
    check_shares(half["bars"], [share for _, share in step["bars"]])
    assert half["ticked"] == step["right"]
    if step["right"] is not None:
        probability = dict(step["bars"])[step["right"]]
        loss = float(step["loss"].replace("∞", "inf"))
        assert math.exp(-loss) == approx(probability, rel=0.006, abs=1e-6)


def check_steps(drawn, array, examples):
    example = examples[drawn["stops"]["sentence"]]
    number = int(drawn["values"]["step"])
    sides = [
        ("Training", "the right token", example["training"], example["inference"]),
        ("Inference", "its own choice", example["inference"], example["training"]),
    ]
    for half, (title, fed, steps, others) in zip(drawn["halves"], sides, strict=True):
        step, count = steps[:number][-1], len(steps)
        progress = "step {number} of {last}" if number <= count else "ended at step {last}"
        progress = say(progress, number=number, last=count)
        rule = f"{say('Fed next:' if number < count else 'Ends with')} {say(fed)}"
        assert half["words"] == [say(title), progress, step["right"], step["loss"], rule]
        ours, theirs = ([*each["given"], each["added"]] for each in (step, others[-1]))
        assert half["chips"] == ours
        assert half["parted"] == [[token] != theirs[at : at + 1] for at, token in enumerate(ours)]
        check_step(half, step, example["source"])


# Each kind of widget, known by a label that only it has.
CHECKS = {
    "contexts": check_next,
    "tokens": check_attention,
    "sentences": check_cuts,
    "twigs": check_beams,
    "neighbours": check_neighbours,
    "senses": check_senses,
    "examples": check_steps,
    "frames": check_frames,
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


def choose_on_maps(box, check, labels):
    """Choose without the slider, in each way that a map offers. The slider must follow."""

    def expect(*rows):
        def arrived():
            [row] = check().values()
            assert row in rows
            return int(row)

        return eventually(arrived)

    for number, (_, places) in enumerate(labels.get("maps") or [("", labels["places"])]):
        points = box.locator(".mb-chart").nth(number).locator("> :is(.mb-dot, .mb-sense)")
        for row in (places.index(min(places)), places.index(max(places))):
            box.get_by_role("slider").press("End" if row == 0 else "Home")
            spot = points.nth(row).bounding_box()
            click = {
                "clientX": spot["x"] + spot["width"] / 2,
                "clientY": spot["y"] + spot["height"] / 2,
            }
            points.nth(row).dispatch_event("click", click)
            # A click lands on a whole pixel, which may be nearer to another point.
            expect(*(at for at, place in enumerate(places) if math.dist(place, places[row]) < 0.02))
    if "neighbours" in labels:
        box.locator("select").select_option(value="1")
        row = expect(1)
        for target in (box.locator(".mb-bar").first, box.locator(".mb-tag.mb-near").last):
            target.click()
            row = expect(labels["neighbours"][row][0])


def read_sliders(box, sliders):
    """The stop of every slider, by its name. Each one on show must say its name and its stop."""
    stops = {slider["name"]: 0 for slider in sliders}
    movable = [slider for slider in sliders if slider["stops"][1:]]
    found = box.locator(".mb-slider").evaluate_all(READ_SLIDERS)
    for slider, (stop, name, spoken, shown) in zip(movable, found, strict=True):
        assert (name, spoken) == (say(slider["name"]), slider["stops"][stop])
        assert shown == (str(stop + 1) if is_long(slider) else spoken)
        stops[slider["name"]] = stop
    return stops


def exercise(box, array, labels):
    """Check the explorer at locator `box` after every key press, and after typing in each box."""
    [compare] = [CHECKS[name] for name in labels if name in CHECKS]
    sliders = labels["sliders"]
    data = {name: value for name, value in labels.items() if name not in ("kind", "sliders")}

    def check():
        drawn = box.evaluate(READ_FRAME if compare is check_frames else READ_PAGE)
        stops = drawn["stops"] = read_sliders(box, sliders)
        drawn["values"] = {each["name"]: each["stops"][stops[each["name"]]] for each in sliders}
        compare(drawn | {"sliders": sliders}, array, **data)
        return stops

    box.locator(".mb-view").wait_for()
    assert list(eventually(check).values()) == [slider["start"] for slider in sliders]
    names = [slider["name"] for slider in sliders if slider["stops"][1:]]
    height = box.bounding_box()["height"]
    for name, row in zip(names, box.locator(".mb-slider").all(), strict=True):
        handle, typed = row.get_by_role("slider"), row.get_by_role("textbox")
        values = {}
        for key in KEYS:
            handle.press(key)
            values[eventually(check)[name]] = typed.input_value()
            if compare is check_frames:
                assert box.bounding_box()["height"] == approx(height, abs=0.5), "the page jumps"
        assert len(values) > 1, f"the keyboard does not move {name}"
        for stop in [max(values), [*values][-1]]:
            typed.fill(values[stop])
            typed.press("Tab")
            assert eventually(check)[name] == stop, f"typing does not move {name}"
    if compare in (check_neighbours, check_senses):
        choose_on_maps(box, check, labels)

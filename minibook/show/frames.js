// The view behind minibook.show.frames. Python computes every frame; this file only draws one.
// frames_boxes.js and frames_charts.js are appended to it, and share its helpers.

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

const most = (values, floor = -Infinity) => values.reduce((a, b) => Math.max(a, b), floor);
const least = (values, ceiling = Infinity) => values.reduce((a, b) => Math.min(a, b), ceiling);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const finite = (values) => values.filter(Number.isFinite);
const distinct = (values) => [...new Set(values)];
const minus = (text) => text.replaceAll("-", "−");

// Roughly how wide a text is, in ems, whatever the font.
function letterWidth(letter) {
  if (/[ .,:;'!|ijlft]/.test(letter)) return 0.36;
  if (/[!-$&-?a-ln-vx-z−]/.test(letter)) return 0.62;
  return /[A-LN-VX-Z]/.test(letter) ? 0.74 : 1;
}
const ems = (text) => [...text].reduce((sum, letter) => sum + letterWidth(letter), 0);
const widest = (texts) => most(distinct(texts).map(ems), 0);

// Each kind of panel is a function of `all`, the panels that its place holds in all frames. It fixes
// the scales, and returns `draw` and `outline`. Panels with the same outline take the same room.
const KINDS = { Note, Tokens, Grid, Bars, Curves, Points };

// Put the stored parts back. A part refers only to earlier ones.
function unpack({ frames, parts }) {
  const whole = [];
  const restore = (part) => {
    if (Array.isArray(part)) return part.map(restore);
    if (part === null || typeof part !== "object") return part;
    return "@" in part
      ? whole[part["@"]]
      : Object.fromEntries(Object.entries(part).map(([name, each]) => [name, restore(each)]));
  };
  parts.forEach((part) => whole.push(restore(part)));
  return frames.map(restore);
}

// Each frame as rows of panels that can draw themselves. Only grids share a row.
function layOut(frames) {
  const kinds = {};
  return frames.map((frame) => {
    const rows = [];
    frame.forEach((panel, at) => {
      const alike = () =>
        distinct(frames.map((each) => each[at])).filter((each) => each?.kind === panel.kind);
      const kind = (kinds[`${panel.kind} ${at}`] ??= KINDS[panel.kind](alike()));
      const draw = (width) => {
        const title = panel.title ? [element("div", "caption", panel.title)] : [];
        return element("div", `panel is-${panel.kind.toLowerCase()}`, ...title, ...kind.draw(panel, width));
      };
      if (panel.kind !== "Grid" || frame[at - 1]?.kind !== "Grid") rows.push([]);
      rows.at(-1).push({ draw, outline: [panel.kind, panel.title.replace(/\d/g, "0"), kind.outline(panel)] });
    });
    return rows;
  });
}

// Each possible content lies unseen under the one on show, so that a row never changes its height.
function stack(ghosts) {
  const shown = element("div", "shown");
  return {
    shown,
    node: element("div", "stack", ...ghosts.map((nodes) => element("div", "ghost", ...nodes)), shown),
  };
}

function build(view, data) {
  const frames = layOut(unpack(data));
  // A stop that is too long for its slider's box is printed above the panels.
  const setting = (name, text) => [
    element("div", "setting", element("span", "axis", say(name)), element("span", "chosen-text", text)),
  ];
  const settings = data.sliders.map(({ name, stops }) => isLong(stops) && stack(stops.map((text) => setting(name, text))));
  const rows = Array.from({ length: most(frames.map((frame) => frame.length)) }, (_, at) => {
    const contents = frames.map((frame) => frame[at] ?? []);
    const outlines = new Map(contents.map((row) => [JSON.stringify(row.map(({ outline }) => outline)), row]));
    return stack([...outlines.values()].map((row) => row.map(({ draw }) => draw(0))));
  });
  view.classList.add("mb-frames");
  view.append(...[...settings, ...rows].filter(Boolean).map(({ node }) => node));

  let [width, frame] = [0, []];
  const redraw = () => {
    rows.forEach(({ shown }, at) => {
      const scrolled = [...shown.querySelectorAll(".mb-scroll")].map((node) => node.scrollLeft);
      shown.replaceChildren(...(frame[at] ?? []).map(({ draw }) => draw(width)));
      shown.querySelectorAll(".mb-scroll").forEach((node, n) => (node.scrollLeft = scrolled[n] ?? 0));
    });
  };
  // Charts are drawn in pixels, so that their text keeps its size on a phone.
  new ResizeObserver(() => {
    if (view.clientWidth < 100 || view.clientWidth === width) return;
    width = view.clientWidth;
    redraw();
  }).observe(view);

  return (...chosen) => {
    let index = 0;
    data.sliders.forEach(({ name, stops }, n) => {
      index = index * stops.length + chosen[n];
      if (settings[n]) settings[n].shown.replaceChildren(...setting(name, stops[chosen[n]]));
    });
    frame = frames[index];
    redraw();
  };
}

export default explorer(build);

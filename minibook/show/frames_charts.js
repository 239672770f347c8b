// Appended to frames.js: the panels that have axes.

const COLOURS = 6;
const MARKED_POINTS = 25; // a curve with more points than this is a bare line
const TAG_LETTERS = 14; // a longer label of a point is cut short
const MAX_TAGS = 200;
const GAPS = [5, 12, 20, 30, 42, 56, 72, 90]; // between a point and its label, in pixels
const TURNS = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5]; // in sixteenths, best first
const SHAPES = [
  "M-4,0 a4,4 0 1,0 8,0 a4,4 0 1,0 -8,0",
  "M0,-5 L4.8,3.6 H-4.8 Z",
  "M-3.6,-3.6 H3.6 V3.6 H-3.6 Z",
  "M0,-5 L5,0 L0,5 L-5,0 Z",
  "M0,5 L4.8,-3.6 H-4.8 Z",
  "M-1.6,-4.6 h3.2 v3 h3 v3.2 h-3 v3 h-3.2 v-3 h-3 v-3.2 h3 Z",
];

// The ends of an axis that holds `values` with a small margin, as logarithms if it is a log axis.
function extent(values, log, limits) {
  const places = finite((limits ?? values).map((value) => (log ? Math.log10(value) : value)));
  const [low, high] = places.length ? [least(places), most(places)] : [0, 1];
  const margin = (limits ? 0.02 : 0.05) * (high - low) || 0.1 * Math.abs(low) || 1;
  return [low - margin, high + margin];
}

// Round numbers between the two ends, at most about `count` of them.
function ticks([low, high], log, count) {
  const multiples = (step) => {
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.min(50, Math.floor(high / step) - first + 1) },
      (_, n) => (first + n) * step,
    );
  };
  if (!log) {
    const unit = 10 ** Math.floor(Math.log10((high - low) / count));
    return multiples(unit * [1, 2, 5, 10].find((size) => (high - low) / (size * unit) <= count * 1.001));
  }
  if (high - low < 1) return ticks([10 ** low, 10 ** high], false, count).filter((value) => value > 0);
  if (high - low >= Math.max(2, count / 3))
    return multiples(Math.ceil((high - low) / count)).map((power) => 10 ** power);
  const rounds = [0, 1, 2, 3].flatMap((n) => [1, 2, 5].map((size) => size * 10 ** (Math.floor(low) + n)));
  return rounds.filter((value) => low <= Math.log10(value) && Math.log10(value) <= high);
}

function tickText(value) {
  const size = Math.abs(value);
  if (size && (size >= 1e15 || size < 0.99e-4))
    return minus(Number(value.toPrecision(6)).toExponential().replace("+", ""));
  const notation = size >= 1e6 ? "compact" : "standard";
  return minus((value || 0).toLocaleString("en", { notation, maximumSignificantDigits: 8 }));
}

// Axes that fill `width` by `height` pixels. With `square`, a step is as long on one as on the other.
function axes(extents, log, width, height, square) {
  const tall = height - 22;
  const marks = (ends, axis, count) => ticks(ends, log.includes(axis), count);
  const left =
    8 +
    11 *
      most(
        marks(extents[1], "y", 6).map((value) => ems(tickText(value))),
        square ? 2.3 : 1,
      );
  const sizes = [width - left - 2, tall];
  const perPixel = most(extents.map(([low, high], n) => (high - low) / sizes[n]));
  const widen = ([low, high], n) => [-1, 1].map((side) => (low + high + side * perPixel * sizes[n]) / 2);
  const ends = square ? extents.map(widen) : extents;
  const share = (value, n) => {
    const place = log.includes("xy"[n]) ? Math.log10(value) : Number(value);
    return Number.isFinite(place)
      ? clamp((place - ends[n][0]) / (ends[n][1] - ends[n][0]), -1000, 1000)
      : NaN;
  };
  const [x, y] = [(value) => sizes[0] * share(value, 0), (value) => tall * (1 - share(value, 1))];
  const rule = (axis, value, line, text) => {
    return shape(
      "g",
      { class: `mb-rule-${axis}${value ? "" : " mb-nought"}` },
      shape("line", line),
      shape("text", text, tickText(value)),
    );
  };
  const across = marks(ends[0], "x", clamp(Math.round(sizes[0] / 60), 4, 8)).map((value) => {
    const [at, half] = [left + x(value), 5.5 * ems(tickText(value))];
    return rule(
      "x",
      value,
      { x1: at, x2: at, y1: 0, y2: tall },
      { x: Math.min(at, width - half), y: tall + 13 },
    );
  });
  const up = marks(ends[1], "y", 6).map((value) => {
    return rule(
      "y",
      value,
      { x1: left, x2: left + sizes[0], y1: y(value), y2: y(value) },
      { x: left - 6, y: Math.max(6, y(value)) },
    );
  });
  const area = { x: left, y: 0, width: sizes[0], height: tall };
  const chart = (description, ...drawn) => {
    const paper = shape("rect", { class: "mb-paper", rx: 4, ...area });
    const inside = shape("svg", { class: "mb-inside", ...area }, ...drawn);
    return shape(
      "svg",
      { width, height, role: "img", "aria-label": description },
      paper,
      ...across,
      ...up,
      inside,
    );
  };
  return { x, y, sizes, chart };
}

function key(names, icon) {
  const entries = names.map((name, at) => {
    const sample = shape("svg", { viewBox: "-11 -6 22 12", "aria-hidden": true }, icon(name, at));
    return name ? element("span", "sample", sample, name) : "";
  });
  return element("div", "samples", ...entries);
}

function Curves(all) {
  const names = distinct(all.flatMap(({ lines }) => lines.map(([name]) => name)));
  // A name keeps its colour from frame to frame, unless there are too many names for that.
  const look = (name, at) => `mb-hue-${(names.length <= COLOURS ? names.indexOf(name) : at) % COLOURS}`;
  const values = [0, 1].map((n) => [
    ...distinct(all.flatMap(({ lines }) => lines.map((line) => line[n + 1]))).flat(),
    ...all.flatMap(({ dots }) => dots.map((dot) => dot[n])),
  ]);
  const plot = ({ title, lines, dots, log, limits, axes: [xlabel, ylabel] }, width) => {
    const extents = [0, 1].map((n) => extent(values[n], log.includes("xy"[n]), limits[n]));
    const { x, y, chart } = axes(extents, log, width, 230);
    const placed = ([cx, cy]) => Number.isFinite(cx + cy);
    const curves = lines.map(([name, xs, ys], at) => {
      const points = xs.map((_, n) => [x(xs[n]), y(ys[n])]);
      const d = points.map((point, n) =>
        !placed(point) ? "" : n && placed(points[n - 1]) ? `L${point}` : `M${point}h0`,
      );
      const marked = points.length <= MARKED_POINTS && points.length !== 2 ? points.filter(placed) : [];
      const marks = marked.map(([cx, cy]) => shape("circle", { cx, cy, r: 2.5 }));
      return shape(
        "g",
        { class: look(name, at) },
        shape("path", { class: "mb-curve", d: d.join("") }),
        ...marks,
      );
    });
    const spots = dots.map((dot) => [x(dot[0]), y(dot[1])]).filter(placed);
    const description = `${title} ${say("{y} against {x}", { y: ylabel || "y", x: xlabel || "x" })}`;
    return chart(
      description,
      ...curves,
      ...spots.map(([cx, cy]) => shape("circle", { class: "mb-bead", cx, cy, r: 4.5 })),
    );
  };
  const lineNames = ({ lines }) => lines.map(([name]) => name);
  const draw = (panel, width) => [
    element(
      "div",
      "over",
      element("span", "axis", panel.axes[1]),
      key(lineNames(panel), (name, at) =>
        shape("path", { class: `mb-curve ${look(name, at)}`, d: "M-10,0H10" }),
      ),
    ),
    styled(element("div", "plot", width ? plot(panel, width) : ""), { height: "230px" }),
    element("div", "axis under", panel.axes[0]),
  ];
  return { draw, outline: (panel) => [lineNames(panel), panel.axes] };
}

// Each label takes the nearest free place around its point. One that finds none is left out.
function placeTags(points, [width, height]) {
  const taken = points.map(({ x, y }) => ({ x, y, w: 8, h: 8 }));
  const apart = (a, b) => Math.abs(a.x - b.x) >= (a.w + b.w) / 2 || Math.abs(a.y - b.y) >= (a.h + b.h) / 2;
  const inside = ({ x, y, w, h }) => x >= w / 2 && x <= width - w / 2 && y >= h / 2 && y <= height - h / 2;
  const drawn = [];
  const place = (point, gap) => {
    const letters = [...point.label];
    if (letters.length > TAG_LETTERS) letters.splice(TAG_LETTERS - 1, Infinity, "…");
    const [w, h] = [12 * ems(letters) + 3, 15];
    return TURNS.some((turn) => {
      const [dx, dy] = [Math.cos((turn * Math.PI) / 8), Math.sin((turn * Math.PI) / 8)];
      const [x2, y2] = [point.x + gap * dx, point.y + gap * dy];
      const [x, y] = [x2 + (clamp(1.5 * dx, -1, 1) * w) / 2, y2 + (clamp(1.5 * dy, -1, 1) * h) / 2];
      const tag = { x, y, w, h };
      if (!inside(tag) || !taken.every((other) => apart(tag, other))) return false;
      taken.push(tag);
      if (gap > GAPS[0]) drawn.push(shape("line", { class: "mb-leader", x1: point.x, y1: point.y, x2, y2 }));
      drawn.push(shape("text", { class: "mb-point-name", x, y }, letters.join("")));
      return true;
    });
  };
  let waiting = points.filter(({ label }) => label).slice(0, MAX_TAGS);
  for (const gap of GAPS) waiting = waiting.filter((point) => !place(point, gap));
  return drawn;
}

function Points(all) {
  const names = distinct(all.flatMap(({ groups }) => groups));
  const extents = [0, 1].map((n) =>
    extent(
      all.flatMap(({ xy }) => xy.map((place) => place[n])),
      false,
    ),
  );
  const spans = extents.map(([low, high]) => high - low);
  const marker = (group, x, y, ...children) => {
    const n = Math.max(0, names.indexOf(group));
    const transform = `translate(${x} ${y})`;
    const d = SHAPES[(n + Math.floor(n / COLOURS)) % SHAPES.length];
    return shape("path", { class: `mb-point mb-hue-${n % COLOURS}`, d, transform }, ...children);
  };
  const plot = ({ title, xy, labels, groups }, width) => {
    const { x, y, sizes, chart } = axes(extents, "", width, 350, most(spans) < 5 * least(spans));
    const points = xy
      .map((place, at) => ({ x: x(place[0]), y: y(place[1]), label: labels[at] ?? "", group: groups[at] }))
      .filter((point) => Number.isFinite(point.x + point.y));
    const markers = points.map((point) =>
      marker(point.group, point.x, point.y, shape("title", {}, point.label)),
    );
    const description = `${title} ${say("a map of {count} points", { count: points.length })}`;
    return chart(description, ...placeTags(points, sizes), ...markers);
  };
  const draw = (panel, width) => [
    key(panel.named ? names : [], (name) => marker(name, 4, 0)),
    styled(element("div", "plot", width ? plot(panel, width) : ""), { height: "350px" }),
  ];
  return { draw, outline: ({ named }) => named };
}

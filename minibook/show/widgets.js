// The views behind minibook.show.widgets. Python computes the arrays; this file only draws them.

const BLUE = [0, 114, 178];
const NEXT_BARS = 10;
const ATTENTION_BARS = 5;
const LABELLED_MAP_SIZE = 20; // a larger map has no room for a label on each row

const sum = (values) => values.reduce((total, value) => total + value, 0);
const descending = (values) => [...values].sort((a, b) => b - a || 0);
const ranking = (values) => [...values.keys()].sort((a, b) => values[b] - values[a] || a - b);
const atLeast = (scores, floor) => scores.map((score) => (score < floor ? -Infinity : score));

function softmax(scores) {
  const [best] = descending(scores);
  const weights = scores.map((score) => Math.exp(score - best));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

function keepTopP(scores, p) {
  const sorted = descending(scores);
  let mass = 0;
  const last = softmax(sorted).findIndex((prob) => (mass += prob) >= p);
  return p >= 1 || last < 0 ? scores : atLeast(scores, sorted[last]);
}

// The twin of minibook.sampling.next_probs. A browser test holds the two together.
function nextProbs(logits, temperature, k, p) {
  if (temperature < 1e-6) {
    const [best] = ranking(logits);
    return logits.map((_, id) => Number(id === best));
  }
  const scores = logits.map((logit) => logit / temperature);
  return softmax(keepTopP(atLeast(scores, descending(scores)[k - 1]), p));
}

function bar(label, share, mark) {
  const fill = element("div", "fill");
  fill.style.width = `${100 * share}%`;
  const track = element("div", "track", fill);
  if (mark !== undefined) {
    track.appendChild(element("div", "mark")).style.left = `${100 * mark}%`;
  }
  const row = element("div", "bar", element("span", "label", label), track);
  row.append(element("span", "percent", percent(share)));
  row.classList.toggle("mb-zero", share === 0);
  return row;
}

// One bar for each of the `shown` indices, and a last one for all the others together.
function bars(labels, shares, shown, marks) {
  const rest = (values) => sum(values.filter((_, index) => !shown.includes(index)));
  const rows = shown.map((index) => bar(labels[index], shares[index], marks?.[index]));
  rows.forEach((row, rank) => (row.dataset.index = shown[rank]));
  const others = bar(say("others"), rest(shares), marks && rest(marks));
  others.classList.add("mb-others");
  return element("div", "bars", ...rows, ...(shown.length < shares.length ? [others] : []));
}

function drawNext({ array, contexts, vocabulary }, sliders) {
  const [row, size] = [sliders[0].stop, vocabulary.length];
  const logits = array.slice(row * size, (row + 1) * size);
  const prompt = element("div", "prompt", element("span", "context", contexts[row]));
  prompt.append(element("span", "blank", "?"));
  const possible = ranking(logits).filter((id) => logits[id] > -Infinity);
  if (!possible.length) return [prompt, element("div", "note", say("No token can come next."))];

  const [temperature, k, p] = sliders.slice(1).map(({ stops, stop }) => Number(stops[stop]));
  const probs = nextProbs(logits, temperature, k, p);
  const left = probs.filter((prob) => prob > 0).length;
  const note = element("div", "note", element("span", "", say("{left} of {size} can be drawn", { left, size })));
  note.append(element("span", "legend", say("before temperature and filters")));
  return [prompt, bars(vocabulary, probs, possible.slice(0, NEXT_BARS), softmax(logits)), note];
}

// Weights as fractions of the largest, so that a row spread over many positions still shows.
function shades(weights) {
  const largest = Math.max(...weights) || 1;
  return weights.map((weight) => weight / largest);
}

function shadedText(tokens, weights, query, choose) {
  const cells = shades(weights).map((shade, position) => {
    const cell = element("span", "token", tokens[position]);
    cell.style.background = `rgba(${BLUE}, ${0.75 * shade})`;
    cell.title = percent(weights[position]);
    cell.onclick = () => choose(position);
    cell.classList.toggle("mb-query", position === query);
    cell.classList.toggle("mb-zero", position > query && shade === 0);
    return cell;
  });
  return element("div", "text", ...cells);
}

function attentionMap(tokens, rows, query) {
  const size = tokens.length;
  const canvas = Object.assign(element("canvas", "pixels"), { width: size, height: size });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", say("Attention weights: a row per query, a column per key"));
  const pixels = rows.flatMap(shades).flatMap((shade) => [...BLUE, 255 * shade]);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), size), 0, 0);

  const marker = element("div", "marker");
  Object.assign(marker.style, { top: `${(100 * query) / size}%`, height: `${100 / size}%` });
  const fits = size <= LABELLED_MAP_SIZE;
  const ticks = () => (fits ? tokens : []).map((token) => element("span", "tick", token));
  return element(
    "div",
    "map",
    element("div", "key-title", say("key: the position looked at")),
    element("div", "key-ticks", ...ticks()),
    element("div", "query-title", say("query: the position that looks")),
    element("div", "query-ticks", ...ticks()),
    element("div", "square", canvas, marker),
  );
}

function drawAttention({ array, tokens }, [head, { stop: query, move }]) {
  const size = tokens.length;
  const first = head.stop * size;
  const rows = tokens.map((_, row) => array.slice((first + row) * size, (first + row + 1) * size));
  const weights = rows[query];
  const shown = ranking(weights).filter((position) => weights[position] > 0);
  const labels = tokens.map((token, position) => {
    return element("span", "", token, element("small", "position", position));
  });
  const title = element("div", "note", say("Where position {query} looks most", { query }));
  const side = element("div", "side", title);
  side.append(bars(labels, weights, shown.slice(0, ATTENTION_BARS)));
  side.append(element("div", "note", say("In each row, the strongest blue is the largest weight.")));
  const panels = element("div", "panels", attentionMap(tokens, rows, query), side);
  return [shadedText(tokens, weights, query, move), panels];
}

// The beams of one search, as a list of steps. Each beam knows its place, and the beam it grew from.
function beamColumns({ array, twigs, texts }, width) {
  const columns = [];
  twigs.forEach((twig, row) => {
    const [beams, step, parent, logProb] = array.slice(4 * row, 4 * row + 4);
    if (beams !== width) return;
    const column = (columns[step - 1] ??= []);
    const from = columns[step - 2]?.[parent];
    column.push({ twig, text: texts[row], logProb, from, x: 56 * step - 16, y: 40 * column.length + 20 });
  });
  return columns;
}

function drawBeams(data, sliders) {
  const [width, step] = sliders.map(({ stop }) => stop + 1);
  const all = beamColumns(data, width);
  const columns = all.slice(0, step);
  const line = (beam) => (beam ? [beam, ...line(beam.from)] : []);
  const [leading, alive] = [line(columns.at(-1)[0]), columns.at(-1).flatMap(line)];
  const twigs = columns.flat().map((beam) => {
    const { x, y, from = { x: -15, y: 20 } } = beam;
    const [start, end] = [from.x + 15, x - 15];
    const middle = (start + end) / 2;
    const state = leading.includes(beam) ? "mb-leading" : alive.includes(beam) ? "" : "mb-zero";
    return shape(
      "g",
      { class: `mb-twig ${state}` },
      shape("path", { d: `M${start},${from.y} C${middle},${from.y} ${middle},${y} ${end},${y}` }),
      shape("rect", { x: x - 15, y: y - 14, width: 30, height: 28, rx: 6 }),
      shape("text", { x, y }, beam.twig),
    );
  });
  const viewBox = `0 0 ${56 * all.length + 4} ${40 * width}`;
  const tree = shape("svg", { viewBox, role: "img", "aria-label": say("The beams at each step") }, ...twigs);
  const rows = columns.at(-1).map((beam) => bar(beam.text, Math.exp(beam.logProb)));
  const note = element("div", "note", say("The beams at this step, and the probability of each"));
  return [tree, note, element("div", "bars wide", ...rows)];
}

export default explorer((view, data, sliders) => {
  const draw = { next: drawNext, attention: drawAttention, beams: drawBeams }[data.kind];
  return () => view.replaceChildren(...draw(data, sliders));
});

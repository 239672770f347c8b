// The views behind minibook.show.maps. Python computes places and neighbours; this file draws them.

const WORD_MAP = 330; // the side of a map, in its own units
const SENSE_MAP = 200;
const MARGIN = 16;
const TAG_HEIGHT = 20;
const TAG_LETTERS = 18; // a longer word is cut short on the map, but not in the list
const SHAPES = [
  "M-3.2,0 a3.2,3.2 0 1,0 6.4,0 a3.2,3.2 0 1,0 -6.4,0",
  "M0,-4.2 L4,3 H-4 Z",
  "M-3,-3 H3 V3 H-3 Z",
  "M0,-4.2 L4.2,0 L0,4.2 L-4.2,0 Z",
];

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const cheapest = (items, cost) =>
  items.map((item) => [cost(item), item]).reduce((a, b) => (b[0] < a[0] ? b : a))[1];

function positions(places, side) {
  const scale = side - 2 * MARGIN;
  return places.map(([x, y]) => ({ x: side / 2 + scale * x, y: side / 2 - scale * y }));
}

// A square map. A click chooses the nearest point, so a finger need not hit a dot.
function chart(side, description, points, choose, ...children) {
  const attributes = { viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": description };
  const svg = shape("svg", { class: "mb-chart", ...attributes }, ...children);
  svg.addEventListener("click", ({ clientX, clientY }) => {
    const click = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    choose(cheapest([...points.keys()], (index) => distance(points[index], click)));
  });
  return svg;
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + 2 &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + 2;

// Whether the line from a tag to its point passes through `box`.
function crosses(tag, box) {
  const steps = Math.ceil(distance(tag, tag.point) / 6);
  return Array.from({ length: steps }, (_, step) => step / steps).some((t) => {
    const [x, y] = ["x", "y"].map((axis) => tag[axis] + t * (tag.point[axis] - tag[axis]));
    return overlap({ x, y, width: 0, height: 0 }, box);
  });
}

// Neighbours often share a spot, so each tag takes the nearest free place and gets a line.
function placeTags(words, points) {
  const dots = points.map((point) => ({ ...point, width: 14, height: 14 }));
  const tags = [];
  words.forEach((word, rank) => {
    const letters = [...word];
    if (letters.length > TAG_LETTERS) letters.splice(TAG_LETTERS - 1, Infinity, "…");
    const width = letters.reduce((sum, each) => sum + (/[ -?a-ln-vx-z]/.test(each) ? 8 : 13), 10);
    const options = [];
    for (let x = width / 2 + 2; x < WORD_MAP - width / 2; x += 6) {
      for (let y = TAG_HEIGHT / 2 + 2; y < WORD_MAP - TAG_HEIGHT / 2; y += 6) {
        options.push({ x, y, width, height: TAG_HEIGHT, point: points[rank] });
      }
    }
    const cost = (tag) => {
      const count = (boxes, test) => boxes.filter((box) => test(tag, box)).length;
      const covered = 10 * count(tags, overlap) + count(dots, overlap);
      const length = distance(tag, tag.point);
      if (covered || length > 100) return 1000 * covered + 2 * length;
      return length + 25 * count(tags, (a, b) => crosses(a, b) || crosses(b, a));
    };
    tags.push({ ...cheapest(options, cost), text: letters.join("") });
  });
  return tags;
}

function wordMap(words, points, lit, choose) {
  const dots = points.map(({ x, y }, index) => {
    return shape("circle", { class: "mb-dot", cx: x, cy: y, r: 2 }, shape("title", {}, words[index]));
  });
  const tags = placeTags(lit.map((index) => words[index]), lit.map((index) => points[index]));
  const layers = tags.map(({ x, y, width, height, point, text }, rank) => {
    const kind = rank ? "mb-near" : "mb-chosen";
    const box = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 });
    const tag = shape("g", { class: `mb-tag ${kind}` }, box, shape("text", { x, y }, text));
    tag.addEventListener("click", (event) => {
      event.stopPropagation();
      choose(lit[rank]);
    });
    return [
      shape("line", { class: kind, x1: x, y1: y, x2: point.x, y2: point.y }),
      shape("circle", { class: `mb-lit ${kind}`, cx: point.x, cy: point.y, r: rank ? 3.5 : 4.5 }),
      tag,
    ];
  });
  const stacked = [0, 1, 2].flatMap((layer) => layers.map((each) => each[layer]).reverse());
  const facts = { count: words.length, word: words[lit[0]] };
  const description = say("A map of {count} words, with {word} and its neighbours lit", facts);
  return chart(WORD_MAP, description, points, choose, ...dots, ...stacked);
}

function similarityBar(word, similarity, onclick) {
  const fill = element("div", "fill");
  fill.style.width = `${100 * Math.max(0, similarity)}%`;
  const row = element("div", "bar", element("span", "label", word), element("div", "track", fill));
  row.append(element("span", "percent", similarity.toFixed(3)));
  return Object.assign(row, { onclick });
}

// Each view fills `view` once, and returns the function that shows a choice.
function neighboursView(view, { words, places, neighbours, similarities }, choose) {
  const points = positions(places, WORD_MAP);
  const order = [...words.keys()].sort((a, b) => words[a].localeCompare(words[b]));
  const menu = element("select", "menu", ...order.map((index) => new Option(words[index], index)));
  menu.onchange = () => choose(Number(menu.value));
  const [frame, list] = [element("div", "frame"), element("div", "bars")];
  const ranking = element("div", "ranking", element("label", "heading", say("Nearest to"), menu), list);
  ranking.append(element("div", "note", say("Ranked by cosine similarity, not by distance on the map.")));
  view.append(element("div", "atlas", frame, ranking));
  return (chosen) => {
    menu.value = chosen;
    frame.replaceChildren(wordMap(words, points, [chosen, ...neighbours[chosen]], choose));
    const bar = (index, rank) => similarityBar(words[index], similarities[chosen][rank], () => choose(index));
    list.replaceChildren(...neighbours[chosen].map(bar));
  };
}

function marker(kind, { x, y }, scale = 1) {
  const transform = `translate(${x} ${y}) scale(${scale})`;
  return shape("path", { class: `mb-sense mb-sense-${kind}`, d: SHAPES[kind], transform });
}

function senseMap([name, places], kinds, chosen, choose) {
  const points = positions(places, SENSE_MAP);
  const { x, y } = points[chosen];
  const drawn = points.map((point, index) => marker(kinds[index], point));
  drawn.push(shape("g", { class: "mb-picked" }, marker(kinds[chosen], { x, y }, 1.7)));
  drawn.push(shape("circle", { class: "mb-ring", cx: x, cy: y, r: 10 }));
  if (places.length > 1 && places.flat().every((coordinate) => coordinate === 0)) {
    const note = say("all {count} on one spot", { count: places.length });
    drawn.push(shape("text", { class: "mb-spot", x, y: y + 30 }, note));
  }
  const svg = chart(SENSE_MAP, say("{name}: a point for each sentence", { name }), points, choose, ...drawn);
  return element("div", "model", element("b", "name", name), svg);
}

function sensesView(view, { maps, word, around, senses, glosses }, choose) {
  const names = [...new Set(senses)];
  const kinds = senses.map((sense) => names.indexOf(sense));
  return (chosen) => {
    const parts = around[chosen].flatMap((part) => [element("b", "word", word), part]).slice(1);
    const keys = names.map((name, kind) => {
      const icon = shape("svg", { viewBox: "-5 -5 10 10", "aria-hidden": true }, marker(kind, { x: 0, y: 0 }));
      return element("span", kind === kinds[chosen] ? "key meant" : "key", icon, name);
    });
    view.replaceChildren(
      element("div", "quote", element("div", "sentence", ...parts), element("div", "gloss", glosses[chosen] ?? "")),
      element("div", "models", ...maps.map((map) => senseMap(map, kinds, chosen, choose))),
      element("div", "keys", ...keys, element("span", "note", say("The ring is this sentence. Click a point to read another."))),
    );
  };
}

export default explorer((view, data, [{ move }]) => (data.senses ? sensesView : neighboursView)(view, data, move));

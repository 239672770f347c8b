// The view behind minibook.show.cuts. Python cuts the sentences; this file only draws the pieces.

// A token's parts take turns: whole characters, then stray bytes in hexadecimal, and so on.
function piece(parts) {
  const nodes = parts.map((part, index) => (index % 2 ? element("small", "hex", part) : part));
  return element("span", "piece", ...nodes);
}

function cut(name, tokens) {
  const count = `${tokens.length} token${tokens.length === 1 ? "" : "s"}`;
  const title = element("div", "note", element("b", "way", name), element("span", "count", count));
  return element("div", "cut", title, element("div", "pieces", ...tokens.map(piece)));
}

function draw(model, { sentences, ways, merges }) {
  const row = model.get("sentence");
  const [count, merged] = merges[model.get("merges_stop")];
  const cuts = [...ways, [`BPE, ${count} merge${count === 1 ? "" : "s"}`, merged]];
  return [
    element("div", "prompt", element("span", "context", sentences[row])),
    ...cuts.map(([name, tokens]) => cut(name, tokens[row])),
    element("div", "note", "Small pairs of digits are bytes that make no whole character."),
  ];
}

function render({ model, el }) {
  const labels = JSON.parse(new TextDecoder().decode(model.get("labels")));
  const redraw = () => el.replaceChildren(element("div", "view", ...draw(model, labels)));
  model.on("change", redraw);
  redraw();
}

export default { render };

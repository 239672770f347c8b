// The view behind minibook.show.cuts. Python cuts the sentences; this file only draws the pieces.

// A token's parts take turns: whole characters, then stray bytes in hexadecimal, and so on.
function piece(parts) {
  const nodes = parts.map((part, index) => (index % 2 ? element("small", "hex", part) : part));
  return element("span", "piece", ...nodes);
}

function cut(name, tokens) {
  const count = say("tokens: {count}", { count: tokens.length });
  const title = element("div", "note", element("b", "way", name), element("span", "count", count));
  return element("div", "cut", title, element("div", "pieces", ...tokens.map(piece)));
}

function draw({ sentences, ways, merges }, row, stop) {
  const [count, merged] = merges[stop];
  const cuts = [...ways, [say("BPE, with {count} merges", { count }), merged]];
  return [
    element("div", "prompt", element("span", "context", sentences[row])),
    ...cuts.map(([name, tokens]) => cut(name, tokens[row])),
    element("div", "note", say("A small pair such as ec is a byte, in hexadecimal, that is only part of a character.")),
  ];
}

export default explorer((view, data) => (...stops) => view.replaceChildren(...draw(data, ...stops)));

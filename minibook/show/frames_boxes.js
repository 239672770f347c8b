// Appended to frames.js: the panels that are made of text and boxes.

function Note() {
  return {
    outline: ({ text }) => text.replace(/\d/g, "0"),
    draw: ({ text }) => [element("div", "words", text)],
  };
}

function Tokens(all) {
  const count = most(all.map(({ below }) => below.length));
  const widths = Array.from({ length: count }, (_, at) => widest(all.map(({ below }) => below[at] ?? "")));
  const draw = ({ tokens, lit, dim, below }) => {
    const boxes = tokens.map((token, at) => {
      const state = lit.includes(at) ? " on" : dim.includes(at) ? " off" : "";
      const box = element("span", `place${state}`, element("span", "box", token));
      const minWidth = `${Math.min(12, widths[at] ?? 0)}em`;
      if (count) box.append(styled(element("small", "below", below[at] ?? ""), { minWidth }));
      return box;
    });
    return [element("div", "boxes", ...boxes)];
  };
  return { draw, outline: ({ tokens, below }) => [tokens, below.map((text) => ems(text) > 12 && text)] };
}

// The numbers of a matrix as text, with as many decimals as suit the largest.
function cellTexts(matrix) {
  const values = finite(matrix.flat());
  const largest = most(values.map(Math.abs), 0);
  const whole = values.every(Number.isInteger);
  const decimals = whole ? 0 : [100, 10, 0.1, 0.01].filter((size) => largest < size).length;
  const text = (value) => {
    if (!Number.isFinite(value)) return value.replace("Infinity", "∞");
    if (value && (largest >= 1e6 || largest < 0.001)) return value.toExponential(1).replace("+", "");
    return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
  };
  return matrix.map((row) => row.map((value) => minus(text(value))));
}

function Grid(all) {
  const largest = most(finite(all.flatMap(({ matrix }) => matrix.flat())).map(Math.abs), 0) || 1;
  const numbers = widest(all.flatMap(({ matrix }) => cellTexts(matrix).flat()));
  const heads = Math.min(5, widest(all.flatMap(({ columns }) => columns)));
  const cellWidth = `${Math.max(2.1, numbers + 0.45, heads + 0.2)}em`;
  const sideWidth = `${Math.min(8, widest(all.flatMap(({ rows }) => rows)) + 0.6)}em`;
  const head = (text, scope) => {
    const label = styled(element("div", "fit", text), { width: scope === "row" ? sideWidth : cellWidth });
    return Object.assign(element("th", `head ${scope}`, label), { scope });
  };
  const cell = (value, text, lit) => {
    const node = styled(element("div", lit ? "cell on" : "cell", text), { width: cellWidth });
    const [colour, shade] = [value < 0 ? "230, 159, 0" : "0, 114, 178", Math.abs(value) / largest];
    if (Number.isFinite(value)) node.style.backgroundColor = `rgba(${colour}, ${0.55 * shade})`;
    else node.classList.add("mb-odd");
    return element("td", "entry", node);
  };
  const draw = ({ matrix, rows, columns, lit }) => {
    const on = new Set(lit.map(String));
    const lines = cellTexts(matrix).map((texts, row) => [
      rows.length ? head(rows[row], "row") : "",
      ...texts.map((text, column) => cell(matrix[row][column], text, on.has(`${row},${column}`))),
    ]);
    const corner = rows.length ? element("td", "entry") : "";
    if (columns.length) lines.unshift([corner, ...columns.map((text) => head(text, "col"))]);
    const table = element("table", "matrix", ...lines.map((cells) => element("tr", "line", ...cells)));
    return [element("div", "scroll", table)];
  };
  return { draw, outline: ({ matrix, rows, columns }) => [matrix.length, matrix[0]?.length, rows, columns] };
}

function Bars(all) {
  const numbers = finite(all.flatMap(({ values }) => values));
  const [low, high] = [least(numbers, 0), most(numbers, 0)];
  const room = (name) => `${widest(all.flatMap((panel) => panel[name])) + 0.3}em`;
  const gridTemplateColumns = `min(${room("labels")}, 40%) minmax(0, 1fr) min(${room("texts")}, 35%)`;
  const draw = ({ labels, values, texts, top }) => {
    const [left, right] = top ? [Math.max(low, -top), top] : [low, high];
    const place = (value) => (100 * (clamp(Number(value) || 0, left, right) - left)) / (right - left || 1);
    const rows = labels.map((label, at) => {
      const [from, to] = [place(0), place(values[at])].sort((a, b) => a - b);
      const fill = element("div", values[at] < 0 ? "fill negative" : "fill");
      const track = element("div", "track", styled(fill, { marginLeft: `${from}%`, width: `${to - from}%` }));
      if (left < 0) track.append(styled(element("div", "origin"), { left: `${place(0)}%` }));
      const text = element("span", "percent", texts[at]);
      return element("div", "bar", element("span", "label", label), track, text);
    });
    return [styled(element("div", "bars", ...rows), { gridTemplateColumns })];
  };
  const mayWrap = (text) => ems(text) > 4 && text.replace(/\d/g, "0");
  return { draw, outline: ({ labels, texts }) => [labels.map(mayWrap), texts.map(mayWrap)] };
}

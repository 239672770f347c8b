// What every view builds its page from. Children are nodes or plain text, never HTML.

// An HTML element. Each of the space-separated `names` becomes a class "mb-name".
function element(tag, names, ...children) {
  const node = document.createElement(tag);
  if (names) node.classList.add(...names.split(" ").filter(Boolean).map((name) => `mb-${name}`));
  node.append(...children);
  return node;
}

// An SVG element.
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

// `text` in the reader's language, with `values` in its braces. Python puts WORDS above this script.
function say(text, values = {}) {
  return (WORDS.get(text) ?? text).replace(/\{(\w+)\}/g, (braces, name) => values[name] ?? braces);
}

function percent(share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

// A box for controls. A notebook would take Enter and the arrows for its own shortcuts.
function controlBox(names, ...children) {
  const box = element("div", names, ...children);
  box.dataset.lmSuppressShortcuts = "true";
  box.addEventListener("keydown", (event) => event.stopPropagation());
  return box;
}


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


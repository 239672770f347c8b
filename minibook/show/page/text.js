// The text so far, a box for each token. Tokens that make one character share a box.
// Characters reach the page as text, never as HTML.
import { element, shades } from "./widgets.js";

const SHOWN = 400; // of a very long prompt, only the last tokens

export class Text {
  constructor(node, decode) {
    Object.assign(this, { node, decode, blank: element("span", "blank", "?") });
  }

  begin(tokens) {
    this.first = Math.max(0, tokens.length - SHOWN);
    this.ids = tokens.slice(0, this.first).map(([id]) => id);
    this.boxes = [];
    this.node.replaceChildren(this.blank);
    tokens.slice(this.first).forEach(([id, unseen]) => this.add(id, "lg-typed", unseen));
  }

  add(id, kind = "lg-written", unseen = undefined) {
    let box = this.boxes.at(-1);
    const before = box ? this.decode(this.ids.slice(box.start)) : "";
    this.ids.push(id);
    const joins = box && (before.endsWith("\ufffd") || !this.decode(this.ids.slice(box.start)).startsWith(before));
    if (!joins) {
      box = { start: this.ids.length - 1, node: Object.assign(element("span", ""), { className: kind }) };
      box.node.dataset.position = box.start;
      box.node.classList.toggle("lg-unseen", unseen !== undefined);
      this.boxes.push(box);
      this.blank.before(box.node);
    }
    this.#fill(box, unseen);
  }

  // Drop the token at `position` and all after it.
  cutAt(position) {
    if (position === this.ids.length) return;
    const wasCut = !this.boxes.some(({ start }) => start === position);
    this.ids.length = position;
    while (this.boxes.at(-1)?.start >= position) this.boxes.pop().node.remove();
    if (wasCut) this.#fill(this.boxes.at(-1));
  }

  #fill({ start, node }, unseen) {
    node.textContent = unseen ?? this.decode(this.ids.slice(start)).replaceAll("\ufffd", "");
    node.classList.toggle("lg-line", node.textContent === "\n");
  }

  // Mark the token at `position`, and shade those just before it by their `weights`.
  shade(position, weights) {
    const [strengths, from] = [shades(weights), position - weights.length];
    let guessed = this.blank;
    this.boxes.forEach(({ start, node }, n) => {
      const end = this.boxes[n + 1]?.start ?? this.ids.length;
      const own = end > from ? strengths.slice(Math.max(0, start - from), end - from) : [];
      node.style.setProperty("--lg-shade", own.length ? Math.max(...own).toFixed(2) : "");
      node.classList.toggle("lg-outside", !own.length);
      if (node.classList.toggle("lg-guessed", start <= position && position < end)) guessed = node;
    });
    this.blank.classList.toggle("lg-outside", guessed !== this.blank);
    this.#scrollTo(guessed);
  }

  // Within the panel only: scrollIntoView would move the page as well.
  #scrollTo({ offsetTop: top }) {
    const { scrollTop, clientHeight } = this.node;
    this.node.scrollTop = Math.min(top - 12, Math.max(scrollTop, top + 40 - clientHeight));
  }
}

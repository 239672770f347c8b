// The text so far, a box for each character. Characters reach the page as text, never as HTML.
import { element, shades } from "./widgets.js";

const SHOWN = 400; // of a very long prompt, only the end

export class Text {
  constructor(node, isKnown) {
    Object.assign(this, { node, isKnown, blank: element("span", "blank", "?") });
  }

  begin(prompt) {
    this.first = Math.max(0, prompt.length - SHOWN);
    this.characters = prompt.slice(0, this.first);
    this.boxes = [];
    this.node.replaceChildren(this.blank);
    prompt.slice(this.first).forEach((character) => this.add(character, "lg-typed"));
  }

  add(character, kind = "lg-written") {
    const box = Object.assign(element("span", "", character), { className: kind });
    box.dataset.position = this.characters.push(character) - 1;
    box.classList.toggle("lg-line", character === "\n");
    box.classList.toggle("lg-unseen", !this.isKnown(character));
    this.boxes.push(box);
    this.blank.before(box);
  }

  // Mark the character at `position`, and shade those just before it by their `weights`.
  shade(position, weights) {
    const [strengths, start] = [shades(weights), position - weights.length - this.first];
    this.boxes.forEach((box, index) => {
      const strength = strengths[index - start];
      box.style.setProperty("--lg-shade", strength?.toFixed(2) ?? "");
      box.classList.toggle("lg-outside", strength === undefined);
      box.classList.toggle("lg-guessed", index + this.first === position);
    });
    this.blank.classList.toggle("lg-outside", position < this.characters.length);
    this.#scrollTo(this.boxes[position - this.first] ?? this.blank);
  }

  // Within the panel only: scrollIntoView would move the page as well.
  #scrollTo({ offsetTop: top }) {
    const { scrollTop, clientHeight } = this.node;
    this.node.scrollTop = Math.min(top - 12, Math.max(scrollTop, top + 40 - clientHeight));
  }
}

// The model as the page sees it: ids in, a guess out. Nothing loads before the first guess.
import { makeTokenizer } from "./tokens.js";

// The twin of minibook.gpt.window_start. A browser test holds the two together.
function windowStart(length, blockSize) {
  const jump = Math.max(1, Math.floor(blockSize / 4));
  return Math.ceil(Math.max(0, length - blockSize) / jump) * jump;
}

// Pick an id, each with its own probability.
export function draw(probs) {
  let total = 0;
  const ends = probs.map((prob) => (total += prob));
  const dart = (1 - Math.random()) * total;
  return ends.findIndex((end) => end >= dart);
}

export class Model {
  ready = false;
  #worker = null;
  #waiting = [];

  constructor(facts) {
    this.facts = facts;
    this.tokenizer = makeTokenizer(facts.tokenizer);
  }

  // The twin of make_prompt in Python: a prompt's tokens, and the ids that may not follow them.
  read(prompt) {
    const { startId, endId, blank, unspaced, labels } = this.facts;
    const text = prompt.replace(/^\ufeff/, "").normalize();
    const spellsSpace = text.endsWith(" ") && unspaced.length > 0; // the next token brings it along
    const tokens = this.tokenizer.cut(spellsSpace ? text.slice(0, -1) : text);
    if (startId !== null) tokens.unshift([startId]);
    if (!tokens.length) tokens.push(...(endId === null ? this.tokenizer.cut(blank) : [[endId]]));
    const last = tokens.slice(-2).map(([id]) => id);
    const alters = (id) => !this.tokenizer.decode([...last, id]).startsWith(this.tokenizer.decode(last));
    const altering = this.facts.tokenizer.kind === "Jamo" && text ? [...labels.keys()].filter(alters) : [];
    return { tokens, notFirst: spellsSpace ? unspaced : altering };
  }

  // The logits for what follows `ids`, and each head's attention over their window.
  predict(ids) {
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      this.#worker.postMessage(ids.slice(windowStart(ids.length, this.facts.blockSize)));
      this.#waiting.push({ resolve, reject });
    });
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.postMessage(this.facts.files);
    worker.onmessage = ({ data }) => {
      this.ready = true;
      this.#waiting.shift().resolve(data);
    };
    worker.onerror = (event) => {
      worker.terminate();
      [this.#worker, this.ready] = [null, false]; // the next guess starts afresh
      this.#waiting.splice(0).forEach(({ reject }) => reject(event));
    };
    return worker;
  }
}

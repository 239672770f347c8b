// The model as the page sees it: characters in, a guess out. Nothing loads before the first guess.

// The twin of minibook.gpt.window_start. A browser test holds the two together.
export function windowStart(length, blockSize) {
  const jump = Math.max(1, Math.floor(blockSize / 4));
  return Math.ceil(Math.max(0, length - blockSize) / jump) * jump;
}

// As in Python, a prompt is put into whole syllables, and an empty one stands for a new line.
export const toCharacters = (prompt) => [...(prompt.replace(/^\ufeff/, "").normalize() || "\n")];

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

  constructor({ characters, blockSize }) {
    this.ids = new Map(characters.slice(0, -1).map((character, id) => [character, id]));
    this.blockSize = blockSize;
  }

  // The logits for what follows `characters`, and each head's attention over their window.
  predict(characters) {
    const window = characters.slice(windowStart(characters.length, this.blockSize));
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      this.#worker.postMessage(window.map((character) => this.ids.get(character) ?? this.ids.size));
      this.#waiting.push({ resolve, reject });
    });
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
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

// Works the form of templates/live_gpt.html, which holds every word that a reader sees.
import { Model, draw, toCharacters } from "./model.js";
import { Text } from "./text.js";
import { bars, nextProbs, ranking, softmax } from "./widgets.js";

const LENGTH = 120; // characters that Write adds
const PAUSE = 1000 / 70; // milliseconds for each: any faster, and there is nothing to watch
const BARS = 8;

const form = document.querySelector(".live-gpt");
const part = (selector) => form.querySelector(selector);
const { prompt, write, step, temperature, top_k, top_p, position, layer, head } = form.elements;
const examples = [...form.querySelectorAll(".lg-example")];
const data = JSON.parse(part("script").textContent);
const model = new Model(data);
const text = new Text(part(".lg-text"), (character) => model.ids.has(character));

let guess; // the model's answer on display, and the `position` that it is for
let job = {}; // the latest request: an earlier one stops when it sees that it has been replaced

// The unknown token is the last, and is never written.
const knownLogits = () => guess.logits.slice(0, -1);
const topK = () => data.topKStops[top_k.value];
const probs = () => nextProbs(knownLogits(), temperature.valueAsNumber, topK(), top_p.valueAsNumber);

function show() {
  const logits = knownLogits();
  const chart = bars(data.labels, probs(), ranking(logits).slice(0, BARS), softmax(logits));
  chart.querySelector(".mb-others .mb-label").textContent = part(".lg-bars").dataset.others;
  const taken = model.ids.get(text.characters[guess.position]);
  chart.querySelector(`[data-index="${taken}"]`)?.classList.add("lg-taken");
  part(".lg-bars").replaceChildren(chart);
  for (const slider of form.querySelectorAll("[type=range]")) {
    const value = slider === top_k ? topK() : slider.valueAsNumber;
    const shown = value.toFixed(slider.step < 1 ? 2 : 0);
    slider.setAttribute("aria-valuetext", shown);
    slider.nextElementSibling.textContent = shown;
  }
  text.shade(guess.position, guess.attention[layer.valueAsNumber * data.heads + head.valueAsNumber]);
}

function adopt(answer, at) {
  guess = { ...answer, position: at };
  Object.assign(position, { min: text.first + 1, max: text.characters.length, value: at });
  show();
}

// Show the guess for position `at`, then write `count` characters, one guess after another.
async function run(at, count = 0) {
  const mine = (job = { writing: count > 1 });
  const state = (name) => job === mine && (form.dataset.state = name);
  form.classList.toggle("lg-writing", mine.writing);
  state(model.ready ? "busy" : "loading");
  for (let due = 0; ; count--) {
    const answer = await model.predict(text.characters.slice(0, at)).catch(() => null);
    if (job !== mine) return;
    if (answer) adopt(answer, at);
    if (!answer || count === 0) {
      mine.writing = false;
      form.classList.remove("lg-writing");
      return state(answer ? "ready" : "failed");
    }
    state("busy");
    due = Math.max(due + PAUSE, performance.now() - 5 * PAUSE);
    if (mine.writing) await new Promise((wake) => setTimeout(wake, due - performance.now()));
    if (job !== mine) return;
    text.add(data.characters[draw(probs())]);
    at++;
  }
}

// While an input method composes a syllable, its loose letters are no cause for a note.
function describePrompt(composing) {
  const example = examples.find(({ value }) => value === prompt.value);
  examples.forEach((each) => each.setAttribute("aria-pressed", each === example));
  part("#lg-gloss").textContent = example?.dataset.gloss ?? "";
  form.classList.toggle("lg-composing", composing);
  part(".lg-unknown").hidden = composing || !part(".lg-unseen");
}

function restart(count, composing = false) {
  text.begin(toCharacters(prompt.value));
  describePrompt(composing);
  run(text.characters.length, count);
}

const writeOrStop = () => (job.writing ? run(text.characters.length) : restart(LENGTH));

write.onclick = writeOrStop;
step.onclick = () => run(text.characters.length, 1);
prompt.oninput = (event) => restart(0, event.isComposing === true);
prompt.addEventListener("compositionend", () => describePrompt(false));
prompt.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) writeOrStop();
};
for (const example of examples) {
  example.onclick = () => {
    prompt.value = example.value;
    restart(LENGTH);
  };
}
for (const slider of [temperature, top_k, top_p, layer, head]) slider.oninput = show;
position.oninput = () => run(position.valueAsNumber);
text.node.onclick = ({ target }) => {
  const at = target === text.blank ? text.characters.length : Number(target.dataset.position);
  if (at > text.first && getSelection().isCollapsed) run(at);
};
form.onsubmit = (event) => event.preventDefault();

text.begin(toCharacters(prompt.defaultValue));
describePrompt(false);
adopt(data.first, text.characters.length);
form.dataset.state = "ready";
if (prompt.value !== prompt.defaultValue) restart(0); // typed before this script arrived

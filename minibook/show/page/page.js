// Works each form of form.html, which holds every word that a reader sees.
import { Model, draw } from "./model.js";
import { Text } from "./text.js";
import { bars, nextProbs, ranking, softmax } from "./widgets.js";

const LENGTH = 120; // tokens that Write adds at least
const LINGER = 60; // and so many more at most, to end where the sliders have a choice to change
const SURE = 0.6; // a guess with this much on one token leaves them little
const PAUSE = 1000 / 70; // milliseconds for each token: any faster, and there is nothing to watch
const BARS = 8;

function work(form) {
  const part = (selector) => form.querySelector(selector);
  const { prompt, write, step, again, temperature, top_k, top_p, position, layer, head } = form.elements;
  const examples = [...form.querySelectorAll(".lg-example")];
  const facts = JSON.parse(part("script").textContent);
  const model = new Model(facts);
  const isMark = (id) => id === facts.startId || id === facts.endId;
  const text = new Text(part(".lg-text"), (ids) => model.tokenizer.decode(ids.filter((id) => !isMark(id))));

  let start; // the prompt's `tokens`, and the ids that are `notFirst` after them
  let guess; // the model's answer on display, and the `position` that it is for
  let job = {}; // the latest request: an earlier one stops when it sees that it has been replaced

  const topK = () => facts.topKStops[top_k.value];
  const probs = () => nextProbs(guess.logits, temperature.valueAsNumber, topK(), top_p.valueAsNumber);

  function show() {
    const chart = bars(facts.labels, probs(), ranking(guess.logits).slice(0, BARS), softmax(guess.logits));
    chart.querySelector(".mb-others .mb-label")?.replaceChildren(part(".lg-bars").dataset.others);
    chart.querySelector(`[data-index="${text.ids[guess.position]}"]`)?.classList.add("lg-taken");
    part(".lg-bars").replaceChildren(chart);
    for (const slider of form.querySelectorAll("[type=range]")) {
      const value = slider === top_k ? topK() : slider.valueAsNumber;
      const shown = value.toFixed(slider.step < 1 ? 2 : 0);
      slider.setAttribute("aria-valuetext", shown);
      slider.nextElementSibling.textContent = shown;
    }
    text.shade(guess.position, guess.attention[layer.valueAsNumber * facts.heads + head.valueAsNumber]);
  }

  function adopt({ logits, attention }, at) {
    const banned = new Set([facts.unknownId, ...(at === start.tokens.length ? start.notFirst : [])]);
    guess = { logits: logits.map((logit, id) => (banned.has(id) ? -Infinity : logit)), attention, position: at };
    Object.assign(position, { min: text.first + 1, max: text.ids.length, value: at });
    show();
  }

  // Show the guess for position `at`. With a `count`, write that many tokens from there.
  async function run(at, count = 0) {
    const mine = (job = { writing: count > 1, at });
    const state = (name) => job === mine && (form.dataset.state = name);
    const wantsMore = () => count > 0 || (mine.writing && count > -LINGER && Math.max(...softmax(guess.logits)) > SURE);
    form.classList.toggle("lg-writing", mine.writing);
    state(model.ready ? "busy" : "loading");
    for (let due = 0, ended = false; ; count--) {
      const answer = await model.predict(text.ids.slice(0, mine.at)).catch(() => null);
      if (job !== mine) return;
      if (answer) adopt(answer, mine.at);
      if (!answer || ended || !wantsMore()) {
        mine.writing = false;
        form.classList.remove("lg-writing");
        return state(answer ? "ready" : "failed");
      }
      state("busy");
      due = Math.max(due + PAUSE, performance.now() - 5 * PAUSE);
      if (mine.writing) await new Promise((wake) => setTimeout(wake, due - performance.now()));
      if (job !== mine) return;
      const id = draw(probs());
      text.cutAt(mine.at++);
      ended = id === facts.endId;
      if (ended) mine.at--;
      else text.add(id);
    }
  }

  // While an input method composes a syllable, its loose letters are no cause for a note.
  function describePrompt(composing) {
    const example = examples.find(({ value }) => value === prompt.value);
    examples.forEach((each) => each.setAttribute("aria-pressed", each === example));
    part(".lg-gloss").textContent = example?.dataset.gloss ?? "";
    form.classList.toggle("lg-composing", composing);
    part(".lg-unknown").hidden = composing || !part(".lg-unseen");
  }

  function begin(words, composing = false) {
    start = model.read(words);
    text.begin(start.tokens);
    describePrompt(composing);
  }

  function restart(count, composing) {
    begin(prompt.value, composing);
    run(text.ids.length, count);
  }

  write.onclick = () => run(job.at, job.writing ? 0 : LENGTH);
  step.onclick = () => run(job.at, 1);
  again.onclick = () => restart(LENGTH);
  prompt.oninput = (event) => restart(0, event.isComposing === true);
  prompt.addEventListener("compositionend", () => describePrompt(false));
  prompt.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) write.click();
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
    const at = target === text.blank ? text.ids.length : Number(target.dataset.position);
    if (at > text.first && getSelection().isCollapsed) run(at);
  };
  form.onsubmit = (event) => event.preventDefault();

  begin(prompt.defaultValue);
  adopt(facts.first, (job.at = text.ids.length));
  form.dataset.state = "ready";
  if (prompt.value !== prompt.defaultValue) restart(0); // typed before this script arrived
}

const forms = [...document.querySelectorAll(".live-gpt")];
forms.forEach(work);

// A page with several models has a button for each.
const choices = [...document.querySelectorAll(".lg-models button")];
for (const choice of choices) {
  choice.onclick = () => {
    choices.forEach((each, n) => {
      each.setAttribute("aria-pressed", each === choice);
      forms[n].hidden = each !== choice;
    });
  };
}

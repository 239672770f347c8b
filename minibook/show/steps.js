// The view behind minibook.show.steps. Python records the steps; this file only draws them.

const SIDES = {
  training: { title: say("Training"), fed: say("the right token"), other: "inference" },
  inference: { title: say("Inference"), fed: say("its own choice"), other: "training" },
};

const section = (caption, ...children) =>
  element("div", "section", element("div", "note", caption), ...children);

// The largest weight gets the strongest blue, as in the attention widget.
function shadedSource(source, weights) {
  const largest = Math.max(...weights) || 1;
  const cells = source.map((token, position) => {
    const cell = element("span", "token", token);
    cell.style.background = `rgba(0, 114, 178, ${(0.6 * weights[position]) / largest})`;
    const weight = element("small", "weight", `${Math.round(100 * weights[position])}%`);
    return element("span", "looked", cell, weight);
  });
  return element("div", "source", ...cells);
}

function bar([token, share], right) {
  const fill = element("div", "fill");
  fill.style.width = `${100 * share}%`;
  const row = element("div", "bar", element("span", "label", token), element("div", "track", fill));
  row.append(element("span", "percent", percent(share)));
  row.classList.toggle("mb-right", token === right);
  return row;
}

function verdict({ right, loss }) {
  if (right === null) return [element("div", "note", say("No right token to compare with, so no loss."))];
  return [
    section(say("Right token"), element("span", "answer", right)),
    section(say("Loss: −log of its probability"), element("span", "loss", loss)),
  ];
}

function side(name, example, number) {
  const { title, fed, other } = SIDES[name];
  const steps = example[name];
  const step = steps[Math.min(number, steps.length) - 1];
  const last = example[other].at(-1);
  const theirs = [...last.given, last.added];
  const chip = (token, position) => {
    return element("span", token === theirs[position] ? "chip" : "chip parted", token);
  };
  const ended = number > steps.length;
  const count = { number, last: steps.length };
  const progress = ended ? say("ended at step {last}", count) : say("step {number} of {last}", count);
  const given = element("div", "given", ...step.given.map(chip), element("span", "blank", "?"));
  // Later tokens keep their room, so that the bars below stay put as the input grows.
  const later = steps.at(-1).given.slice(step.given.length);
  given.append(...later.map((token) => element("span", "later", token)));
  const rule = number < steps.length ? say("Fed next:") : say("Ends with");
  const next = element("span", "rule", rule, " ", element("b", "fed", fed));
  return element(
    "div",
    ended ? "half ended" : "half",
    element("div", "title", element("b", "phase", title), element("span", "progress", progress)),
    section(say("The decoder is given"), given),
    section(say("It attends to the source"), shadedSource(example.source, step.attention)),
    section(say("It predicts"), element("div", "bars", ...step.bars.map((each) => bar(each, step.right)))),
    element("div", "verdict", ...verdict(step)),
    element("div", "next", next, chip(step.added, step.given.length)),
  );
}

function draw(example, number) {
  const halves = element("div", "halves", ...Object.keys(SIDES).map((name) => side(name, example, number)));
  const note = halves.querySelector(".mb-parted")
    ? [element("span", "chip parted", say("Marked")), " ", say("tokens differ between the two sides.")]
    : [say("So far, the two sides agree.")];
  return [halves, element("div", "footnote", ...note)];
}

export default explorer((view, { examples }) => (sentence, step) => {
  view.replaceChildren(...draw(examples[sentence], step + 1));
});

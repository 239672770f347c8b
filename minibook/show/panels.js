// The panels behind minibook.show.panels. All but the curve need Python, and sleep until it answers.

const CHUNK = 1 << 19; // bytes in one message; servers drop a connection that sends many megabytes
const PATIENCE = 2000; // milliseconds before a missing answer is mentioned
const ASLEEP = say("These controls wake up when Python is free to answer. To use them, run this notebook in JupyterLab or Colab.");
const WAITING = say("Waiting for Python. If no cell is running, run the notebook again.");

const control = (tag, properties, ...children) =>
  Object.assign(element(tag, "", ...children), properties);
const row = (...children) => control("div", { className: "mb-panel-row" }, ...children);
const button = (text, onclick) => control("button", { type: "button", onclick }, text);
const labelled = (text, ...inputs) => control("label", {}, control("span", {}, text), ...inputs);
const decoded = (bytes) => new TextDecoder().decode(bytes);

// What a panel needs to talk to Python: a way to ask, and a line for what comes of it.
function connect(model) {
  const line = control("div", { className: "mb-panel-line" });
  line.setAttribute("role", "status");
  const tell = (text, isError = false) => {
    line.textContent = text;
    line.classList.toggle("mb-panel-error", isError);
  };

  const waiting = new Map();
  model.on("msg:custom", (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  const send = (action, values) => {
    return new Promise((resolve) => {
      const id = Math.random().toString(36);
      waiting.set(id, resolve);
      model.send({ id, action, values });
    });
  };
  const ask = async (action, values = {}) => {
    const timer = setTimeout(() => tell(WAITING), PATIENCE);
    const reply = await send(action, values);
    clearTimeout(timer);
    if (line.textContent === WAITING) tell("");
    if ("error" in reply) throw new Error(reply.error);
    return reply.answer;
  };

  let queue = Promise.resolve(); // one job at a time, in order
  const inTurn = (job) => (queue = queue.then(job).catch((error) => tell(error.message, true)));
  return { line, tell, send, ask, inTurn };
}

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(say("The browser cannot read this file.")));
    reader.readAsDataURL(blob);
  });
}

function textPanel({ line, tell, ask, inTurn }) {
  const preview = control("div", { className: "mb-panel-text" });
  const column = control("input", { type: "text", placeholder: say("automatic") });
  const encoding = control("input", { type: "text", placeholder: say("automatic") });
  const plain = control("input", { type: "checkbox" });
  const options = control(
    "details",
    {},
    control("summary", {}, say("Reading options")),
    row(labelled(say("column"), column), labelled(say("encoding"), encoding), labelled(say("not a table"), plain)),
  );

  const show = async () => {
    preview.textContent = "";
    const found = await ask("look");
    [column.value, encoding.value, plain.checked] = [found.column, found.encoding, found.plain];
    preview.textContent = found.start;
    tell(found.line, !found.start);
    options.open ||= !found.start;
  };
  const choose = (action, values) => inTurn(() => ask(action, values).then(show));
  const upload = (file) => {
    inTurn(async () => {
      const { name, size } = file;
      for (let offset = 0; offset === 0 || offset < size; offset += CHUNK) {
        tell(say("Sending {name}: {done}%", { name, done: Math.floor((100 * offset) / (size || 1)) }));
        const data = await base64(file.slice(offset, offset + CHUNK));
        await ask("receive", { name, size, offset, data });
      }
      await show();
    });
  };

  const picker = control("input", { type: "file", hidden: true });
  picker.onchange = () => {
    if (picker.files.length) upload(picker.files[0]);
    picker.value = ""; // so that the same file can be chosen again
  };
  const box = control("textarea", { rows: 4 });
  const paste = () => {
    if (box.value.trim()) upload(new File([box.value], "pasted.txt"));
    else tell(say("The box is empty, so the chosen text stays. Paste a text into it first."), true);
  };
  box.onchange = () => box.value.trim() && paste(); // leaving the box is enough
  options.onchange = () => {
    choose("read_as", { column: column.value, encoding: encoding.value, plain: plain.checked });
  };
  const buttons = row(
    button(say("Use the pasted text"), paste),
    button(say("Upload a file"), () => picker.click()),
    button(say("Use the book's text"), () => choose("reset")),
  );
  const parts = [labelled(say("Paste a text"), box), buttons, picker, line, options, preview];
  return { parts, wake: () => inTurn(show) };
}

function slider(text, min, max, step, value) {
  const input = control("input", { type: "range", min, max, step, value, ariaLabel: text });
  const readout = control("span", { className: "mb-panel-readout" }, input.value);
  input.oninput = () => (readout.textContent = input.value);
  return Object.assign(labelled(text, input, readout), { className: "mb-panel-slider" });
}

function writePanel({ line, tell, ask, inTurn }, model) {
  const first = JSON.parse(decoded(model.get("first")));
  const prompt = control("textarea", { rows: 2, maxLength: 2000, value: first.settings.prompt });
  const sliders = {
    temperature: slider(say("temperature"), 0, 2, 0.05, first.settings.temperature),
    top_k: slider("top-k", 1, 100, 1, first.settings.top_k),
    top_p: slider("top-p", 0.05, 1, 0.05, first.settings.top_p),
    max_new_tokens: slider(say("length"), 20, 1000, 20, first.settings.max_new_tokens),
  };
  const written = control("div", { className: "mb-panel-text" }, first.text);

  let [seed, newest] = [first.settings.seed, 0];
  const write = () => {
    const mine = ++newest;
    inTurn(async () => {
      if (mine !== newest) return; // a slider has moved on since
      const values = { prompt: prompt.value, seed };
      for (const [name, label] of Object.entries(sliders)) values[name] = label.control.valueAsNumber;
      const answer = await ask("write", values);
      written.textContent = answer.text;
      tell(answer.line);
    });
  };
  const inputs = control("div", { oninput: write }, labelled(say("Prompt"), prompt));
  inputs.append(...Object.values(sliders));
  const again = button(say("Write another"), () => {
    seed += 1;
    write();
  });
  return { parts: [inputs, row(again), line, written], wake: write };
}

function downloadPanel({ line, tell, ask, inTurn }) {
  const download = async (form) => {
    tell(say("Packing the model"));
    const { name, size, note } = await ask("pack", { form });
    const chunks = [];
    for (let offset = 0; offset < size; offset += CHUNK) {
      tell(say("Fetching {name}: {done}%", { name, done: Math.floor((100 * offset) / size) }));
      const data = atob(await ask("chunk", { name, offset, length: CHUNK }));
      const bytes = new Uint8Array(data.length);
      for (let i = 0; i < data.length; i++) bytes[i] = data.charCodeAt(i);
      chunks.push(bytes);
    }
    const href = URL.createObjectURL(new Blob(chunks, { type: "application/zip" }));
    control("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 600_000);
    tell(say("Your browser has {name} ({size} MB).", { name, size: (size / 1e6).toFixed(1) }) + (note ? ` ${note}` : ""));
  };
  const offer = (text, form) => button(text, () => inTurn(() => download(form)));
  const buttons = row(offer(say("Download the model"), "model"), offer(say("Download it as a web page"), "page"));
  return { parts: [buttons, line] };
}

// Round numbers from 0 to just past `most`.
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((each) => 5 * each >= most);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, i) => +(i * gap).toPrecision(6));
}

function drawCurve({ train = [], val = [], steps = 0, done = 0, ended = false }, width) {
  const [left, right, top, bottom] = [46, width - 22, 10, 196];
  const xs = ticks(Math.max(5, steps));
  const ys = ticks(Math.max(1, ...[...train, ...val].map(([, loss]) => loss)));
  const x = (step) => left + ((right - left) * step) / xs.at(-1);
  const y = (loss) => bottom - ((bottom - top) * loss) / ys.at(-1);
  const path = (points, name) => {
    return shape("polyline", { class: name, points: points.map(([a, b]) => [x(a), y(b)]).join(" ") });
  };
  const text = (words, attributes) => shape("text", { "text-anchor": "middle", ...attributes }, words);
  const plot = shape(
    "svg",
    { viewBox: `0 0 ${width} 236`, role: "img", "aria-label": say("The loss at each step of training") },
    ...ys.map((loss) => shape("line", { x1: left, x2: right, y1: y(loss), y2: y(loss) })),
    ...ys.map((loss) => text(loss, { x: left - 6, y: y(loss) + 4, "text-anchor": "end" })),
    ...xs.map((step) => text(step.toLocaleString("en"), { x: x(step), y: bottom + 16 })),
    text(say("step"), { x: (left + right) / 2, y: bottom + 34 }),
    text(say("loss (nats per token)"), { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }),
    path(train, "mb-panel-train"),
    path(val, "mb-panel-val"),
    ...val.map(([a, b]) => shape("circle", { class: "mb-panel-val", cx: x(a), cy: y(b), r: 3 })),
  );
  // These figures are from samples. Once the run has ended, the exact one is printed below instead.
  const key = (name, className, points) => {
    const latest = points.at(-1)?.[1].toFixed(3) ?? "…";
    return control("span", { className }, ended ? name : `${name} ${latest}`);
  };
  const keys = [key(say("training"), "mb-panel-train", train), key(say("validation"), "mb-panel-val", val)];
  return [row(...keys, control("span", {}, say("{done}% done", { done: Math.floor(100 * done) }))), plot];
}

function render({ model, el }) {
  const box = controlBox("panel-box");
  el.append(box);
  if (model.get("kind") === "curve") {
    const width = () => Math.max(260, box.clientWidth - 32);
    const redraw = () => box.replaceChildren(...drawCurve(model.get("losses"), width()));
    const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
    observer.observe(box);
    model.on("change:losses", redraw);
    redraw();
    return () => observer.disconnect();
  }

  const python = connect(model);
  const build = { text: textPanel, write: writePanel, download: downloadPanel }[model.get("kind")];
  const { parts, wake } = build(python, model);
  const controls = control("fieldset", { disabled: true }, ...parts);
  const notice = control("div", { className: "mb-panel-asleep" }, ASLEEP);
  box.append(notice, controls);
  python.send("hello", {}).then(() => {
    notice.remove();
    controls.disabled = false;
    wake?.();
  });
}

export default { render };

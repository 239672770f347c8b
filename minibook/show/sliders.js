// The sliders above a view. Each has a list of stops, and a box that shows its stop and takes typing.

const SHORT_STOP = 14; // letters; a slider with a longer stop counts its stops instead
const isLong = (stops) => stops.some((stop) => stop.length > SHORT_STOP);
const toNumber = (text) => Number(text.replaceAll(",", "").replace("−", "-").trim() || NaN);

// The stop that a reader has typed: the very one, the nearest number, or one that begins so.
function findStop(readouts, typed) {
  const text = typed.normalize();
  const names = [text.trim(), text.replaceAll(" ", "␣"), text.replace("\\n", "↵")];
  const exact = readouts.findIndex((readout) => names.includes(readout));
  if (exact >= 0 || !text.trim()) return exact;
  const gaps = readouts.map((readout) => Math.abs(toNumber(readout) - toNumber(text)));
  if (gaps.every(Number.isFinite)) return gaps.indexOf(Math.min(...gaps));
  return readouts.findIndex((readout) => readout.toLowerCase().startsWith(names[0].toLowerCase()));
}

class Slider {
  constructor({ name, stops, start, keys }, onmove, onmiss) {
    const title = say(name);
    this.stops = stops;
    this.readouts = isLong(stops) ? stops.map((_, n) => `${n + 1}`) : stops;
    this.range = Object.assign(element("input", "range"), { type: "range", max: stops.length - 1 });
    this.box = Object.assign(element("input", "readout"), { spellcheck: false, autocapitalize: "off" });
    this.range.setAttribute("aria-label", title);
    this.box.setAttribute("aria-label", say("{name}: type a value", { name: title }));
    const width = (text) => text.length + (text.match(/[^\0-\u10ff]/g)?.length ?? 0);
    this.box.style.minWidth = `${Math.max(4, ...this.readouts.map(width)) + 2}ch`;
    this.keys = (keys ? stops : []).map((stop, n) => {
      const key = element("button", "keycap", stop);
      return Object.assign(key, { type: "button", tabIndex: -1, onclick: () => this.move(n) });
    });
    this.node = element("div", "slider", element("span", "slider-name", title), this.range, this.box);
    if (keys) this.node.append(element("div", "keycaps", ...this.keys));

    this.move = (stop) => {
      this.show(stop);
      onmove();
    };
    this.range.oninput = () => this.move(this.range.valueAsNumber);
    this.box.onfocus = () => this.box.select();
    this.box.onchange = () => {
      const typed = this.box.value;
      const stop = findStop(this.readouts, typed);
      this.move(stop < 0 ? this.stop : stop);
      if (stop < 0) onmiss(say("“{typed}” is not a choice for {name}.", { typed, name: title }));
      if (this.box.matches(":focus")) this.box.select();
    };
    this.show(start);
  }

  show(stop) {
    this.stop = this.range.value = stop;
    this.range.setAttribute("aria-valuetext", this.stops[stop]);
    this.box.value = this.readouts[stop];
    this.keys.forEach((key, n) => key.setAttribute("aria-pressed", n === stop));
    const key = this.keys[stop];
    if (key) requestAnimationFrame(() => reveal(key));
  }
}

// Scroll a key's own box to it. scrollIntoView would move the page as well.
function reveal({ offsetTop: top, offsetHeight: height, parentNode: box }) {
  box.scrollTop = Math.min(top - 4, Math.max(box.scrollTop, top + height + 4 - box.clientHeight));
}

// A widget of sliders over a view. `build` gets the view's node, Python's data and the sliders.
// It returns a function that draws the view, given the stop of each slider.
function explorer(build) {
  const render = ({ model, el }) => {
    const data = JSON.parse(new TextDecoder().decode(model.get("labels")));
    const bytes = model.get("array");
    data.array = Array.from({ length: bytes.byteLength / 4 }, (_, n) => bytes.getFloat32(4 * n, true));

    const [view, miss] = [element("div", "view"), element("div", "miss")];
    miss.setAttribute("role", "status");
    const redraw = () => {
      miss.textContent = "";
      draw(...sliders.map(({ stop }) => stop));
    };
    const sliders = data.sliders.map((each) => new Slider(each, redraw, (text) => (miss.textContent = text)));
    const draw = build(view, data, sliders);
    const movable = sliders.filter(({ stops }) => stops.length > 1).map(({ node }) => node);
    el.replaceChildren(controlBox("explorer", element("div", "sliders", ...movable), miss, view));
    redraw();
  };
  return { render };
}


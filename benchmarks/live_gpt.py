"""Time the GPT on the site's front page, in Chromium. Run `make book` first."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.record import record

SITE = Path(__file__).resolve().parent.parent / "_build" / "html"
RUNS = 3
METHOD = f"""Headless Chromium, with the site served from the same machine. The median of {RUNS}
presses of Start again, on the Shakespeare model,
each from the press to the last character on the page; the longest frame is the
worst of them all. The page holds itself to about 70 characters a second, to give something to
watch. The model alone is the same worker on full windows, with nothing drawn."""

PRESS = """async (name) => {
    const form = document.querySelector('.live-gpt'), start = performance.now();
    let [last, longest] = [start, 0];
    form.elements[name].click();
    while (form.dataset.state !== 'ready') {
        if (form.dataset.state === 'failed') throw new Error('the model did not load');
        await new Promise(requestAnimationFrame);
        [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    }
    const seconds = (last - start) / 1000;
    return { seconds, longest, speed: form.querySelectorAll('.lg-written').length / seconds };
}"""
ALONE = """async () => {
    const { Model } = await import('../_static/live-gpt/model.js');
    const data = JSON.parse(document.querySelector('.live-gpt script').textContent);
    const [model, text] = [new Model(data), Array(data.blockSize).fill(1)];
    await model.predict(text);
    const start = performance.now();
    for (let count = 0; count < 300; count++) await model.predict(text);
    return 300_000 / (performance.now() - start);
}"""


def measure(page: Page) -> list[dict[str, Any]]:
    page.wait_for_selector(".live-gpt[data-state=ready]")
    first = page.evaluate(PRESS, "step")
    runs = [page.evaluate(PRESS, "again") for _ in range(RUNS)]
    figures = {
        "loading and the first character, ms": 1000 * first["seconds"],
        "writing, characters a second": median(run["speed"] for run in runs),
        "longest frame while loading, ms": first["longest"],
        "longest frame while writing, ms": max(run["longest"] for run in runs),
        "the model alone, characters a second": page.evaluate(ALONE),
        "the model's file, kB": (SITE / "_static" / "live-gpt" / "plays.onnx").stat().st_size
        / 1000,
    }
    return [{"name": name, "value": round(value)} for name, value in figures.items()]


def main() -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=str(SITE))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/nbs/index.html", wait_until="networkidle")
        rows = measure(page)
        server.shutdown()
    record("live_gpt", METHOD, rows)


if __name__ == "__main__":
    main()

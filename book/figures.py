"""Sphinx extension: put each figure into the page as SVG, so that it has the page's own font."""

import html
import json
import re

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import image_of
from book.outputs import SVG

PIXELS = 90 / 72  # to a point
UNWANTED = re.compile(r'<style.*?</style>|(?<=<g) id="[^"]*"')  # they would affect the whole page


def inline(svg: str, alt: str, name: str) -> str:
    """A figure that shrinks to fit a phone, but only so far. Beyond that it scrolls."""
    box = re.findall(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)[0]
    width, height = (PIXELS * float(size) for size in box)
    least = 0.8 if width > 3 * height else 0.5  # a row of boxes is all small print
    drawing = UNWANTED.sub("", svg[svg.index(">", svg.index("<svg")) + 1 :])
    drawing = re.sub(r'(?<=id=")|(?<=href="#)|(?<=url\(#)', name, drawing)
    return (
        f'<div class="figure-scroll"><svg class="figure-svg" viewBox="0 0 {box[0]} {box[1]}" '
        f'style="width: {width:.0f}px; min-width: {least * width:.0f}px" '
        f'role="img" aria-label="{html.escape(alt)}">{drawing}</div>'
    )


def inline_figures(app: Sphinx, docname: str, source: list[str]) -> None:
    if SVG not in source[0]:
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        for number, output in enumerate(cell.get("outputs", [])):
            if SVG in output.get("data", {}):
                name = f"figure-{cell['id']}-{number}-"
                drawn = inline(output["data"][SVG], image_of(cell)["alt"], name)
                output |= {"data": {"text/html": drawn}, "metadata": {}}
    source[0] = json.dumps(notebook)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", inline_figures, priority=700)  # after they are translated
    return {"parallel_read_safe": True}

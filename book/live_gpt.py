"""Sphinx extension: put the book's mini-GPT, running, after a Markdown cell tagged `live-gpt`."""

import json
import math
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import site_translator

BOOK = Path(__file__).parent
MODEL = BOOK / "live_gpt_model"  # made by scripts/train_live_gpt.py
RUNTIME = BOOK / "node_modules" / "onnxruntime-web" / "dist"
RUNTIME_FILES = ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"]
TAG = "live-gpt"
PLACE = f"<!-- {TAG} -->"
# The page draws with the widgets' own script, which a notebook has no need to export from.
SHARED = "export { bars, element, nextProbs, ranking, shades, softmax };\n"
FIRST_PROMPT = "고객: 오늘 받은 "
NUMBER_PROMPT = "고객: 주문번호 2468입니다.\n상담원: 주문번호 "


def mark_place(app: Sphinx, docname: str, source: list[str]) -> None:
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        return
    notebook = json.loads(source[0])
    for number, cell in enumerate(notebook["cells"]):
        if TAG in cell["metadata"].get("tags", []):
            place = {"cell_type": "markdown", "id": TAG, "metadata": {}, "source": PLACE}
            notebook["cells"].insert(number + 1, place)
            source[0] = json.dumps(notebook)
            return


@cache
def publish(folder: Path) -> None:
    """Write the model, the runtime and the widgets' files beside the page's own scripts."""
    from minibook import export
    from minibook.show.widgets import script_and_style

    if not RUNTIME.is_dir():
        raise ExtensionError("onnxruntime-web is missing: run `npm ci --prefix book`")
    export(MODEL, folder / "model.onnx", to="onnx", overwrite=True)
    for name in RUNTIME_FILES:
        shutil.copyfile(RUNTIME / name, folder / name)
    script, style = script_and_style("widgets")
    (folder / "widgets.js").write_bytes((script + SHARED).encode())
    (folder / "widgets.css").write_bytes(style.encode())


@cache
def model_facts() -> dict[str, Any]:
    """What the page knows of the model before loading it. That includes its first guess."""
    import torch  # here, so that a build of other pages need not wait for it

    from minibook import load
    from minibook.app.exchange.onnx import WithAttention
    from minibook.show.labels import visible
    from minibook.show.widgets import _top_k_stops

    lm = load(MODEL, "cpu")
    model, config = WithAttention(lm.model), lm.model.config
    logits, attention = model(torch.tensor([lm.tokenizer.encode(FIRST_PROMPT)]))
    _, copying = model(torch.tensor([lm.tokenizer.encode(NUMBER_PROMPT)]))
    copier = int(copying[0, :, :, -1, NUMBER_PROMPT.index("2")].argmax())
    characters = [lm.tokenizer.decode([i]) for i in range(config.vocab_size)]
    on_demand = [*MODEL.iterdir(), *(RUNTIME / name for name in RUNTIME_FILES)]
    return {
        "config": config,
        "megabytes": math.ceil(sum(path.stat().st_size for path in on_demand) / 1e6),
        "parameters": sum(weight.numel() for weight in lm.model.parameters()),
        "first_prompt": FIRST_PROMPT,
        "number_prompt": NUMBER_PROMPT,
        "first_head": divmod(copier, config.heads),  # the one that finds an order number
        "data": {
            "characters": characters,  # the last stands for any unknown one
            "labels": [visible(character) for character in characters],
            "blockSize": config.block_size,
            "heads": config.heads,
            "topKStops": _top_k_stops(config.vocab_size - 1),
            "first": {
                "logits": [round(x, 5) for x in logits[0, -1].tolist()],
                "attention": [
                    [round(x, 5) for x in row]
                    for row in attention[0, :, :, -1].flatten(0, 1).tolist()
                ],
            },
        },
    }


def fill_place(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if PLACE not in context.get("body", ""):
        return
    if not app.config.shared_static:  # other editions use the files of the English one
        publish(Path(app.outdir, "_static", TAG))
    folder = f"{app.config.shared_static}{TAG}"
    loader = FileSystemLoader(BOOK / "templates")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    html = templates.get_template("live_gpt.html").render(
        model_facts(), _=site_translator(app.config.language)
    )
    context["body"] = context["body"].replace(PLACE, html)
    app.add_css_file(f"{folder}/widgets.css")
    app.add_css_file(f"{folder}/style.css", priority=900)
    app.add_js_file(f"{folder}/page.js", type="module")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", mark_place, priority=600)
    app.connect("html-page-context", fill_place)
    return {"parallel_read_safe": True}

"""Sphinx extension: put the book's mini-GPTs, running, after a Markdown cell tagged `live-gpt`."""

import json
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import site_translator

BOOK = Path(__file__).parent
MODELS = BOOK / "live_gpt_models"  # made by scripts/train_live_gpt.py
RUNTIME_FOLDER = BOOK / "node_modules" / "onnxruntime-web" / "dist"
TAG = "live-gpt"
PLACE = f"<!-- {TAG} -->"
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
    """Write the models, the runtime and the scripts."""
    from minibook import export  # here, so that a build of other pages need not wait for PyTorch
    from minibook.app.exchange.page import RUNTIME, write_scripts

    if not RUNTIME_FOLDER.is_dir():
        raise ExtensionError("onnxruntime-web is missing: run `npm ci --prefix book`")
    for model in MODELS.iterdir():
        export(model, folder / f"{model.name}.onnx", to="onnx", overwrite=True)
    for name, _ in RUNTIME.values():
        shutil.copyfile(RUNTIME_FOLDER / name, folder / name)
    write_scripts(folder)


def examples(language: str) -> dict[str, list[tuple[str, str, str]]]:
    """For each model, a label, a prompt and a remark for each example. It opens on the first."""
    _ = site_translator(language)
    plays = [
        (_("A tale"), "Once upon a time ", _("It has read only Shakespeare, and soon shows it.")),
        (_("A speech"), "ROMEO:\n", _("It knows the layout: a name, a colon, lines of verse.")),
        (_("Half a word"), "My gracious so", _("Can it finish the word?")),
        (_("A Korean word"), "JULIET:\n안녕, ", _("It knows only English, but goes on.")),
    ]
    complaint = _(
        "“Customer: I got it today, this …” It must choose a product: 복숭아 is a peach, "
        "유리컵 a glass, 거울 a mirror."
    )
    number = _(
        "“Customer: The order number is 2468. Clerk: Order number …” Type other digits. "
        "Does it copy them?"
    )
    password = _("“Customer: I forgot my password. Clerk: …” 비밀번호 means password.")
    hello = _("“Customer: Hello! Clerk: …” It knows only Korean, but answers all the same.")
    dialogues = [
        (_("A complaint"), "고객: 오늘 받은 ", complaint),
        (_("An order number"), NUMBER_PROMPT, number),
        (_("A password"), "고객: 비밀번호를 잊어버렸어요.\n상담원: ", password),
        (_("An English word"), "고객: Hello!\n상담원: ", hello),
    ]
    return {"plays": plays, "dialogues": dialogues}


def copying_head(lm: Any) -> tuple[int, int]:
    """The layer and the head that find an order number."""
    import torch

    from minibook.app.exchange.onnx import WithAttention

    _, attention = WithAttention(lm.model)(torch.tensor([lm.tokenizer.encode(NUMBER_PROMPT)]))
    best = int(attention[0, :, :, -1, NUMBER_PROMPT.index("2")].argmax())
    return divmod(best, int(lm.model.config.heads))


def forms(language: str, order: list[str]) -> str:
    """A form for each model, the first of them on show, and the buttons that choose."""
    from minibook import load
    from minibook.app.exchange.page import Form

    _ = site_translator(language)
    titles = {"plays": _("Shakespeare, in English"), "dialogues": _("A help desk, in Korean")}
    buttons, parts = "", []
    for name in order:
        is_first, shown = name == order[0], examples(language)[name]
        form = Form(load(MODELS / name, "cpu"), f"{name}.onnx", shown[0][1], shown, runtime="")
        form.text_language = {"plays": "en", "dialogues": "ko"}[name]
        if name == "dialogues":
            form.legend = _("고객 is the customer, 상담원 the clerk")
            form.first_head = copying_head(form.lm)
        size = sum(path.stat().st_size for path in (MODELS / name).iterdir())
        parts.append(form.html(language, size, hidden=not is_first))
        buttons += f'<button aria-pressed="{json.dumps(is_first)}">{titles[name]}</button>'
    return "\n".join([f'<div class="lg-models">{buttons}</div>', *parts])


def fill_place(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if PLACE not in context.get("body", ""):
        return
    if not app.config.shared_static:  # other editions use the files of the English one
        publish(Path(app.outdir, "_static", TAG))
    folder, language = f"{app.config.shared_static}{TAG}", app.config.language
    in_english = (
        language == "en" and page == app.config.root_doc
    )  # a chapter opens on its own model
    order = sorted(["dialogues", "plays"], reverse=in_english)
    context["body"] = context["body"].replace(PLACE, forms(language, order))
    app.add_css_file(f"{folder}/widgets.css")
    app.add_css_file(f"{folder}/style.css", priority=900)
    app.add_js_file(f"{folder}/page.js", type="module")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", mark_place, priority=600)
    app.connect("html-page-context", fill_place)
    return {"parallel_read_safe": True}

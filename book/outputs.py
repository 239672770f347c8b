"""Translate a notebook's stored outputs, and the strings in its code that made them."""

import base64
import html
import json
import re
from collections.abc import Iterator
from typing import Any

from book.phrases import Phrasebook, Translate, leads_in, phrases_in, rewrite_strings
from minibook.files.phrases import catalog
from scripts.run_notebooks import WIDGET_STATE, loaded_files

Json = dict[str, Any]

SVG = "application/x-minibook-svg"  # as in minibook.show.plots, which is slow to import
TEXT = r"<text[^>]*>[^<]*</text>"
LABEL = re.compile(rf'{TEXT}(?: </g> <g id="continued"> {TEXT})*')  # with all its lines
CELL = re.compile(r"(?<=<t[hd]>)[^<]+")
FENCE = re.compile(r"(?<=```python\n).*?(?=```)", re.DOTALL)
NOT_SHOWN = {"kind", "log", "sliders"}  # of a widget's data. Its script translates a slider's name


def is_example(cell: Json) -> bool:
    """Whether a cell is code that stays out of the package."""
    return cell["cell_type"] == "code" and "#| export" not in "".join(cell["source"])


def _in_figure(svg: str, translate: Translate) -> str:
    def label(found: re.Match[str]) -> str:
        parts = re.split(r"(?<=>)([^<]*)(?=</text>)", found[0])
        count = len(parts) // 2
        lines = translate(html.unescape("\n".join(parts[1::2]))).split("\n", count - 1)
        parts[1::2] = [html.escape(line, quote=False) for line in [*lines, *[""] * count][:count]]
        return "".join(parts)

    return LABEL.sub(label, svg)


def _in_data(data: Any, translate: Translate) -> Any:
    if isinstance(data, dict):
        return {k: v if k in NOT_SHOWN else _in_data(v, translate) for k, v in data.items()}
    if isinstance(data, list):
        return [_in_data(each, translate) for each in data]
    return translate(data) if isinstance(data, str) else data


def in_output(output: Json, book: Phrasebook, leads: list[str]) -> None:
    """Translate one output in place: printed text, a figure or a table."""

    def table_cell(found: re.Match[str]) -> str:
        return html.escape(book.label(html.unescape(found[0])), quote=False)

    data = output.get("data", {})
    if "text" in output:
        output["text"] = book.printed("".join(output["text"]), leads)
    if SVG in data:
        data[SVG] = _in_figure(data[SVG], book.label)
    if "text/html" in data:
        data["text/html"] = CELL.sub(table_cell, "".join(data["text/html"]))


def widget_states(notebook: Json) -> list[Json]:
    """The stored widgets that have a script of ours."""
    models = notebook["metadata"].get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    return [model for model in models.values() if "_esm" in model["state"]]


def label_buffers(notebook: Json) -> Iterator[tuple[Json, Json]]:
    """Where each view keeps its labels, and what they are."""
    for model in widget_states(notebook):
        for buffer in model.get("buffers", []):
            if buffer["path"] == ["labels"]:
                yield buffer, json.loads(base64.b64decode(buffer["data"]))


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for each in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from _strings(each)


class Outputs:
    """A notebook's outputs, whose words come from its code, from results and from the package."""

    def __init__(self, notebook: Json, translated: Translate, language: str) -> None:
        self.notebook, self.in_code, package = notebook, translated, catalog(language, "package")
        code = ["".join(cell["source"]) for cell in notebook["cells"] if is_example(cell)]
        results = [path for path in loaded_files("\n".join(code)) if path.suffix == ".json"]
        loaded = [json.loads(path.read_bytes()) for path in results]
        # A key of some results stays English in the code, which looks it up, but not in a table.
        keys = {key for each in loaded for row in each["rows"] for key in row}
        self.own = [phrase for each in code for phrase in phrases_in(each) if phrase not in keys]
        self.results = list(_strings([[each["method"], each["rows"]] for each in loaded]))
        self.leads = sorted({lead for each in code for lead in leads_in(each)}, key=len)[::-1]
        known = package | catalog(language, "results")
        known |= {each: translated(each) for each in self.own if translated(each) != each}
        phrases = [*self.own, *self.results, *package]
        self.book = Phrasebook(phrases, lambda phrase: known.get(phrase, phrase))

    def translate(self) -> None:
        """Change the notebook's outputs and its widgets' labels."""
        for cell in self.notebook["cells"]:
            for output in cell.get("outputs", []):
                in_output(output, self.book, self.leads)
        own = Phrasebook(self.own, self.in_code)
        for buffer, labels in label_buffers(self.notebook):
            if "kind" not in labels:  # those of widgets.js hold nothing but tokens
                text = json.dumps(_in_data(labels, own.label), ensure_ascii=False)
                buffer["data"] = base64.b64encode(text.encode()).decode()
        self.book.used += own.used
        self.book.unknown += own.unknown

    def used(self, among: list[str]) -> list[str]:
        return [phrase for phrase in among if phrase in self.book.used]


def translate_code(cell: Json, translated: Translate) -> None:
    """Translate the strings in a cell's code, its exercise, or the code in its prose."""
    source = "".join(cell["source"])
    if is_example(cell):
        cell["source"] = rewrite_strings(source, translated)
    elif "solution" in cell["metadata"].get("tags", []):
        cell["source"] = FENCE.sub(lambda code: rewrite_strings(code[0], translated), source)
    if "stub" in cell["metadata"]:
        cell["metadata"]["stub"] = rewrite_strings(cell["metadata"]["stub"], translated)

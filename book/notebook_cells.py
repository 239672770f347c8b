"""Sphinx extension: show notebooks without nbdev's directives and hidden cells."""

import json
import re
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

DIRECTIVE = re.compile(r"^#[ \t]*\|[ \t]*(\w+)(.*)\n?", re.MULTILINE)
EXPORT_TAG = "exported-to:"


def without_directives(code: str) -> str:
    """`code` without the comments that speak to nbdev and to the formatter."""
    return DIRECTIVE.sub("", code).replace("  # fmt: skip", "").strip("\n")


def with_stubs(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """`cells` with the exercises as they were set, whatever was typed among them and saved."""
    kept: list[dict[str, Any]] = []
    stubs = set()
    for cell in cells:
        stub = cell["metadata"].get("stub")
        if stub and stub not in stubs:
            stubs.add(stub)
            kept.append(cell | {"source": stub, "outputs": []})
        elif not stubs or cell["cell_type"] == "markdown":
            kept.append(cell)
    return kept


def visible_cells(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The cells that a reader sees. Exported ones are tagged with the path of their module."""
    visible, module = [], ""
    for cell in with_stubs(cells):
        source = "".join(cell["source"])
        is_code = cell["cell_type"] == "code"
        # Prose may quote a directive, so there only one on the first line counts.
        directives = dict(DIRECTIVE.findall(source if is_code else source.partition("\n")[0]))
        module = directives.get("default_exp", module).strip()
        cell["source"] = without_directives(source) if is_code else source
        if "export" in directives:
            path = (directives["export"].strip() or module).replace(".", "/")
            cell["metadata"].setdefault("tags", []).append(f"{EXPORT_TAG}minibook/{path}.py")
        if cell["source"] and "hide" not in directives:
            visible.append(cell)
    return visible


def dress_prose(cell: dict[str, Any]) -> None:
    """Act on the tags of a Markdown cell, which myst-nb ignores."""
    tags = cell["metadata"].get("tags", [])
    for tag in {"hint", "solution"}.intersection(tags):
        cell["source"] = f":::{{container}} exercise-{tag}\n\n{cell['source']}\n\n:::"
    if "subpages" in tags:
        cell["source"] += "\n\n:::{tableofcontents}\n:::"


def clean_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = json.loads(source[0])
        notebook["cells"] = visible_cells(notebook["cells"])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                dress_prose(cell)
        notebook["metadata"]["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
        source[0] = json.dumps(notebook)


def label_exports(app: Sphinx, doctree: nodes.document) -> None:
    """Put the module's path above each exported cell."""
    prefix = f"tag_{EXPORT_TAG}"  # myst-nb turns a cell's tags into classes
    for cell in list(doctree.findall(nodes.container)):
        for name in [name for name in cell["classes"] if name.startswith(prefix)]:
            cell["classes"].remove(name)
            cell.insert(0, nodes.inline(text=name.removeprefix(prefix), classes=["export-label"]))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", clean_source)
    app.connect("doctree-read", label_exports)
    return {"parallel_read_safe": True}

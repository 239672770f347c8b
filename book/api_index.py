"""Sphinx extension: a table of the public names, each linked to the cell that defines it.

It reads the package's source, and imports none of it.
"""

import ast
import json
from functools import cache
from pathlib import Path

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.domains.python import PythonDomain
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import ROOT, site_translator
from book.notebook_cells import EXPORT_TAG

Definition = ast.FunctionDef | ast.ClassDef


def definitions(code: str) -> dict[str, Definition]:
    return {node.name: node for node in ast.parse(code).body if isinstance(node, Definition)}


@cache
def public_names() -> dict[str, str]:
    """The path of each public name's module, such as minibook/gpt.py."""
    stub = ast.parse((ROOT / "minibook" / "__init__.pyi").read_text(encoding="utf-8"))
    return {
        alias.name: f"minibook/{node.module.replace('.', '/')}.py"
        for node in stub.body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }


def summary(name: str) -> str:
    """The first paragraph of a public name's docstring, or else the fields of a dataclass."""
    definition = definitions((ROOT / public_names()[name]).read_text(encoding="utf-8"))[name]
    if docstring := ast.get_docstring(definition):
        return " ".join(docstring.partition("\n\n")[0].split())
    fields = [each.target for each in definition.body if isinstance(each, ast.AnnAssign)]
    return ", ".join(f"`{ast.unparse(field)}`" for field in fields)


def table(language: str) -> str:
    _ = site_translator(language)
    lines = [f"| {_('name')} | {_('what it is')} |", "|---|---|"]
    for name in sorted(public_names(), key=str.lower):
        told = _(summary(name)).replace("|", r"\|")
        lines.append(f"| [`{name}`](#minibook.{name}) | {told} |")
    return "\n".join([":::{container} api-index", *lines, ":::"])


def fill_index(app: Sphinx, docname: str, source: list[str]) -> None:
    """Put the table below the Markdown cell that is tagged `api-index`."""
    if Path(app.env.doc2path(docname)).suffix == ".ipynb" and '"api-index"' in source[0]:
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            if "api-index" in cell["metadata"].get("tags", []):
                cell["source"] = f"{''.join(cell['source'])}\n\n{table(app.config.language)}"
        source[0] = json.dumps(notebook)


def anchor_definitions(app: Sphinx, doctree: nodes.document) -> None:
    """Tell Sphinx which cell defines each public name. Its search then finds them too."""
    python = app.env.get_domain("py")
    assert isinstance(python, PythonDomain)
    prefix = f"tag_{EXPORT_TAG}"
    for cell in doctree.findall(nodes.container):
        for path in [tag.removeprefix(prefix) for tag in cell["classes"] if tag.startswith(prefix)]:
            for name, node in definitions(cell.next_node(nodes.literal_block).astext()).items():
                if public_names().get(name) == path:
                    kind = "class" if isinstance(node, ast.ClassDef) else "function"
                    cell["ids"].append(f"api-{name}")
                    python.note_object(f"minibook.{name}", kind, f"api-{name}")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", fill_index, priority=600)
    app.connect("doctree-read", anchor_definitions, priority=400)  # before the tags are removed
    return {"parallel_read_safe": True}

"""Sphinx extension: the index for static/search.js, in place of Sphinx's own.

It holds the text of each section, and where each glossary term and each public name is taught.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import ROOT, translator
from book.glossary import GLOSSARY, terms

UNSEARCHED = {"exercise-hint", "exercise-solution", "export-label", "toctree-wrapper"}
UNSEARCHED |= {"cell_output"}


def _texts(node: nodes.Element, is_code: bool) -> Iterator[str]:
    """A section's prose, or its code, without that of the sections inside it."""
    for child in node.children:
        if isinstance(child, nodes.paragraph | nodes.literal_block):
            if isinstance(child, nodes.literal_block) == is_code:
                yield re.sub("</?strong>|\N{WORD JOINER}", "", child.astext())
        elif not isinstance(child, nodes.Text | nodes.section):
            yield from [] if UNSEARCHED.intersection(child["classes"]) else _texts(child, is_code)


class Builder(StandaloneHTMLBuilder):
    def init(self) -> None:
        super().init()
        self.sections: list[dict[str, Any]] = []

    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        for number, section in enumerate(doctree.findall(nodes.section)):
            text = " ".join([*_texts(section, is_code=False), *_texts(section, is_code=True)])
            self.sections.append(
                {
                    "link": f"{pagename}.html" + (f"#{section['ids'][0]}" if number else ""),
                    "page": self.env.titles[pagename].astext(),
                    "heading": section[0].astext(),
                    "text": " ".join(text.split()),
                }
            )

    def _terms(self) -> Iterator[dict[str, Any]]:
        translated = translator(GLOSSARY, self.config.language)
        for term in terms():
            page = term.notebook.relative_to(ROOT).with_suffix("").as_posix()
            if page in self.env.titles:
                slugs = self.env.metadata[page]["myst_slugs"]
                link = f"{page}.html" + (f"#{slugs[term.slug][1]}" if term.slug else "")
                text = re.sub(r"[*`]| \[[^\[]*\)$", "", translated(term.entry))
                yield {"names": term.names, "link": link, "text": text}

    def dump_search_index(self) -> None:
        public = self.env.get_domain("py").get_objects()
        names = {name.split(".")[-1]: f"{page}.html#{at}" for name, _, _, page, at, _ in public}
        index = {"sections": self.sections, "terms": list(self._terms()), "names": names}
        script = f"const INDEX = {json.dumps(index, ensure_ascii=False)};\n"
        Path(self.outdir, "searchindex.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_builder(Builder, override=True)
    return {"parallel_read_safe": True}

"""Sphinx extension: build the book in the language that Sphinx's `language` names."""

import json
import re
from pathlib import Path

from docutils import nodes  # type: ignore[import-untyped]
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import site_translator, translate, translations

PARTICLE = re.compile(r"(?<=[^\w\s(‘“\[])(?=[가-힣])")  # between "토큰(token)" and "은"


def translate_source(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    if path.suffix == ".ipynb":
        source[0] = json.dumps(translate(json.loads(source[0]), path, app.config.language))


def translate_contents(app: Sphinx, config: Config) -> None:
    translated = site_translator(config.language)
    for document in config.external_site_map.values():
        for part in document.subtrees:
            part.caption = part.caption and translated(part.caption)


def keep_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Give each section the anchor of its English heading, so that links fit both editions."""
    known = translations(Path(app.env.doc2path(app.env.docname)), app.config.language)
    english = {translation: source for source, translation in reversed(known.items())}
    slugs = app.env.metadata[app.env.docname].get("myst_slugs", {})  # for `page.ipynb#slug`
    headings = {each: english.get(each[0].rawsource) for each in doctree.findall(nodes.section)}
    for section in filter(headings.get, headings):  # its own anchor may be another's English one
        del doctree.ids[section["ids"].pop()]
    for section in filter(headings.get, headings):
        heading = str(headings[section])
        anchor = nodes.make_id(heading)
        section["ids"].append(anchor)
        doctree.ids[anchor] = section
        slugs[default_slugify(heading)] = section.line, anchor, section[0].astext()


def hold_particles(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Keep a particle on the line of its word. After a bracket, `word-break` alone does not."""
    for paragraph in doctree.findall(nodes.paragraph):
        before = " "
        for text in list(paragraph.findall(nodes.Text)):
            if isinstance(text.parent, nodes.raw):
                continue
            if not isinstance(text.parent, nodes.literal | nodes.math):
                joined = PARTICLE.sub("\N{WORD JOINER}", before + text)[1:]
                place = [each is text for each in text.parent].index(True)  # not an equal text's
                text.parent[place] = nodes.Text(joined)
            before = (before + text)[-1]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", translate_contents, priority=901)  # _toc.yml is read at 900
    app.connect("source-read", translate_source, priority=100)
    app.connect("doctree-read", keep_anchors, priority=100)
    app.connect("doctree-resolved", hold_particles)
    return {"parallel_read_safe": True}

"""Sphinx extension: one search for English and Korean. static/search.js is its other half."""

import re

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.search.en import SearchEnglish
from sphinx.util.typing import ExtensionMetadata

WORD = re.compile(r"([가-힣]+)|([^\W가-힣]+)")
UNSEARCHED = {"exercise-hint", "exercise-solution", "export-label", "toctree-wrapper"}


class EnglishAndKorean(SearchEnglish):
    """Korean glues particles to words and words to each other, so every piece of a word counts.

    English words keep their stemmer, which leaves Hangul alone.
    """

    lang = "en+ko"

    def split(self, input: str) -> list[str]:
        words = []
        for hangul, other in WORD.findall(input):
            words.append(other or hangul[0])  # a lone syllable counts only at a word's start
            for start in range(len(hangul)):
                words += [hangul[start:end] for end in range(start + 2, len(hangul) + 1)]
        return words


class Builder(StandaloneHTMLBuilder):
    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        """Index a page without its answers to exercises, and without what the site adds to it."""
        doctree = doctree.deepcopy()
        for node in list(doctree.findall(nodes.Element)):
            is_notice = isinstance(node, nodes.raw) and "edition-notice" in node.astext()
            if is_notice or UNSEARCHED.intersection(node["classes"]):
                node.parent.remove(node)
        super().index_page(pagename, doctree, title)


def configure(app: Sphinx, config: Config) -> None:
    config.html_search_language = EnglishAndKorean.lang


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_search_language(EnglishAndKorean)
    app.add_builder(Builder, override=True)
    app.connect("config-inited", configure)
    return {"parallel_read_safe": True}

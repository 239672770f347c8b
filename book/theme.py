"""Sphinx extension: the frame around each page, in the edition's language, and the switch."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from book.catalogs import site_translator
from minibook.files.phrases import LANGUAGES

OWN_NAMES = {"en": "English", "ko": "한국어"}


def theme_words(language: str) -> dict[str, str]:
    """Our words for the theme's, where it has no translation or a poor one."""
    _ = site_translator(language)
    return {
        "Back to top": _("Back to top"),
        "Color mode": _("Color mode"),
        "Contents": _("On this page"),
        "Dark": _("Dark"),
        "Light": _("Light"),
        "Skip to main content": _("Skip to main content"),
        "System Settings": _("As the system"),
        "Toggle primary sidebar": _("Contents of the book"),
        "Toggle secondary sidebar": _("On this page"),
        "next page": _("next page"),
        "previous page": _("previous page"),
    }


def configure(app: Sphinx, config: Config) -> None:
    _ = site_translator(config.language)
    config.templates_path.append(str(Path(__file__).parent / "templates"))
    config.html_theme_options["search_bar_text"] = _("Search this book")
    config.html_context["tagline"] = _("Build a language model from nothing")
    config.html_context["search_words"] = {
        "found": _("These sections fit best:"),
        "none": _("No section has all of these words."),
    }
    config.nb_code_prompt_show = _("Show the code that draws this")
    config.nb_code_prompt_hide = _("Hide the code")

    # sphinx-copybutton keeps its words in its script, and falls back on the English ones.
    words = {"copy": _("Copy"), "copy_success": _("Copied!"), "copy_failure": _("Failed to copy")}
    script = f"Object.assign(messages.en, {json.dumps(words)});"
    script += "iconCopy = iconCopy.replace(messages.en.copy_to_clipboard, messages.en.copy);"
    app.add_js_file(None, body=script, priority=600)


def mend_words(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    ours, book_theme = theme_words(app.config.language), context["translate"]
    # Templates call `translate` in sphinx-book-theme, and `gettext` in the theme beneath it.
    context["translate"] = lambda text: ours.get(text) or book_theme(text)
    context["gettext"] = lambda text: ours.get(text) or app.translator.gettext(text)
    if "body" in context:  # myst-nb's label is English, and hides the prompt from screen readers
        context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")


def list_editions(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Tell the templates the language, the name and the address of this page in each edition."""
    root = "../" * (page.count("/") + (app.config.language != "en"))
    context["editions"] = [
        (
            each,
            OWN_NAMES[each],
            f"{root}{page}.html" if each == "en" else f"{root}{each}/{page}.html",
        )
        for each in LANGUAGES
    ]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", configure)
    # At 500 the theme sets its own words, and drops each template that comes out empty.
    app.connect("html-page-context", list_editions, priority=400)
    app.connect("html-page-context", mend_words, priority=600)
    app.add_js_file("place.js", loading_method="defer")
    return {"parallel_read_safe": True}

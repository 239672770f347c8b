"""Sphinx extension: Colab and download buttons, and the notebooks that they give."""

from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from jinja2 import Template
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from book.address import FOLDER, public_address
from book.catalogs import ROOT, site_translator
from book.handouts import sources, write_handouts
from book.wheel import WHEEL

TEMPLATE = Path(__file__).parent / "templates" / "buttons.html"


def drop_raw_sources(app: Sphinx, config: Config) -> None:
    """The theme would offer each notebook as it is in the repository, with its hidden tests."""
    config.html_copy_source = False
    config.html_theme_options["use_download_button"] = False


def write_notebooks(app: Sphinx) -> None:
    language = app.config.language
    address = public_address(language)
    write_handouts(Path(app.outdir, FOLDER), language, address, solutions=True, overwrite=True)


def add_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Put the buttons below the title."""
    path = ROOT / f"{page}.ipynb"
    if path not in sources():
        return
    address = public_address(app.config.language)
    buttons = Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True).render(
        _=site_translator(app.config.language),
        colab=address and f"{address.colab}/{FOLDER}/{path.name}",
        notebook=context["pathto"](f"{FOLDER}/{path.name}", resource=True),
        wheel=context["pathto"](f"{FOLDER}/{WHEEL}", resource=True),
    )
    context["body"] = context["body"].replace("</h1>", f"</h1>\n{buttons}", 1)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", drop_raw_sources)
    app.connect("builder-inited", write_notebooks)
    app.connect("html-page-context", add_buttons)
    app.add_css_file("buttons.css")
    app.add_js_file("download.js", loading_method="defer")
    return {"parallel_read_safe": True}

"""Sphinx extension: serve every script, style and font from the site itself."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError
from sphinx.util.typing import ExtensionMetadata

BOOK = Path(__file__).parent
NODE_MODULES = BOOK / "node_modules"

# The files that _static/vendor takes from each npm package.
VENDORED = {
    "requirejs": ["require.js"],
    "@jupyter-widgets/html-manager": ["dist/embed-amd.js", "dist/*.woff2", "dist/*LICENSE.txt"],
    "mathjax": ["LICENSE", "tex-chtml.js", "input/tex/extensions/*", "a11y/assistive-mml.js"],
    "@mathjax/mathjax-newcm-font": ["chtml/*/*"],
    "@fontsource-variable/noto-sans-kr": ["LICENSE", "index.css", "files/*.woff2"],
}
# A page with widgets loads these, in this order.
WIDGET_SCRIPTS = [
    "vendor/requirejs/require.js",
    "widget-setup.js",
    "vendor/@jupyter-widgets/html-manager/dist/embed-amd.js",
]
# jupyter-book puts these on every page, though no notebook can use them.
UNUSED = re.compile("thebe|toggle(button|hint|open)|design", re.IGNORECASE)


def configure(app: Sphinx, config: Config) -> None:
    shared = config.shared_static
    config.html_static_path.append(str(BOOK / "static"))
    config.html_favicon = str(BOOK / "static" / "favicon.svg")
    config.mathjax_path = f"{shared}vendor/mathjax/tex-chtml.js"
    # Deferred, so that the text need not wait for them.
    config.nb_ipywidgets_js = {shared + script: {"defer": "defer"} for script in WIDGET_SCRIPTS}
    app.add_css_file(f"{shared}vendor/@fontsource-variable/noto-sans-kr/index.css")


def copy_vendored(app: Sphinx) -> None:
    if app.config.shared_static:
        return
    vendor = Path(app.outdir, "_static", "vendor")
    for package, patterns in VENDORED.items():
        for pattern in patterns:
            sources = list((NODE_MODULES / package).glob(pattern))
            if not sources:
                raise ExtensionError(f"{package}/{pattern} is missing: run `npm ci --prefix book`")
            for source in sources:
                target = vendor / source.relative_to(NODE_MODULES)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
    # anywidget's script comes with its Python package, so the two halves always match.
    script = files("anywidget").joinpath("nbextension", "index.js")
    (vendor / "anywidget.js").write_bytes(script.read_bytes())


def drop_unused(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not UNUSED.search(f"{asset.filename} {asset.attributes.get('body')}")
            or asset.attributes.get("type", "").endswith("json")  # widget state may hold any word
        ]


def setup(app: Sphinx) -> ExtensionMetadata:
    # The way from this edition's _static to another's, if that one holds the big files for both.
    app.add_config_value("shared_static", "", "env")
    app.connect("config-inited", configure)
    app.connect("builder-inited", copy_vendored)
    app.connect("html-page-context", drop_unused, priority=900)
    app.add_css_file("book.css", priority=900)
    return {"parallel_read_safe": True}

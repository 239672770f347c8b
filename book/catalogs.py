"""Where the gettext catalogs are, and how they turn English into another language."""

import copy
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po

from book.outputs import Outputs, translate_code, widget_states
from book.passages import rewrite
from minibook.files.phrases import CATALOGS
from scripts.run_notebooks import refresh_view

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "book"  # stands for the words in the site's extensions, templates and contents
TOOLBOX = ROOT / "nbs/toolbox"
README = ROOT / "README.md"

# The catalogs of these go into the package, which needs them when a notebook runs.
PACKAGE = ROOT / "minibook"
CHECKS = PACKAGE / "show/checks"
RESULTS = PACKAGE / "files/measured"
VIEWS = PACKAGE / "show"  # stands for the words in the widgets' scripts, and their sliders' names
_NAMES = {PACKAGE: "package", RESULTS: "results", VIEWS: "views"}


def catalog_path(source: Path, language: str) -> Path:
    if source.is_relative_to(PACKAGE):
        return CATALOGS / language / f"{_NAMES.get(source, source.stem)}.po"
    if source.is_relative_to(TOOLBOX):  # in the same folders, since its pages share names
        return SITE / language / source.relative_to(TOOLBOX.parent).with_suffix(".po")
    return SITE / language / f"{'site' if source == SITE else source.stem}.po"


def read_catalog(source: Path, language: str) -> Catalog:
    path = catalog_path(source, language)
    if not path.exists():
        return Catalog(language)
    with path.open("rb") as file:
        return read_po(file, language, abort_invalid=True)


@cache
def translations(source: Path, language: str) -> dict[str, str]:
    """A source's finished translations, by their English."""
    messages = [each for each in read_catalog(source, language) if each.id and not each.fuzzy]
    return {str(each.id): str(each.string) for each in messages if each.string}


def translator(source: Path, language: str) -> Callable[[str], str]:
    """A function that translates a passage of `source`, or leaves it English if it cannot."""
    return lambda text: translations(source, language).get(text, text)


def site_translator(language: str) -> Callable[[str], str]:
    return translator(SITE, language)


def notice(language: str) -> str:
    _ = site_translator(language)
    return _("This edition is model-translated from the English. It has the same code and results.")


def image_of(cell: dict[str, Any]) -> dict[str, str]:
    """The part of a cell's metadata that holds the alt text of its figure."""
    return dict.get(cell["metadata"].get("mystnb", {}), "image", {})


def _translate_outputs(notebook: dict[str, Any], path: Path, language: str) -> None:
    outputs = Outputs(notebook, translator(path, language), language)
    outputs.translate()
    shown = {phrase: outputs.in_code(phrase) for phrase in outputs.used(outputs.own)}
    for cell in notebook["cells"]:
        translate_code(cell, lambda phrase: shown.get(phrase, phrase))
    for model in widget_states(notebook):
        refresh_view(model["state"], language)


def translate(notebook: dict[str, Any], path: Path, language: str) -> dict[str, Any]:
    """The notebook from `path` with its prose, labels and printed words in `language`."""
    if language == "en":
        return notebook
    notebook, translated = copy.deepcopy(notebook), translator(path, language)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = rewrite("".join(cell["source"]), translated)
        elif "alt" in (image := image_of(cell)):
            image["alt"] = translated(image["alt"])
    _translate_outputs(notebook, path, language)
    last = f'<p class="edition-notice"><small>{notice(language)}</small></p>'
    notebook["cells"].append(
        {"cell_type": "markdown", "id": "edition", "metadata": {}, "source": last}
    )
    return notebook


def translate_readme(language: str) -> str:
    english = README.read_text(encoding="utf-8")
    title, _, rest = rewrite(english, translator(README, language)).partition("\n")
    made = f"<!-- Made from README.md and book/{language}/README.po by `make translations`. -->"
    return f"{made}\n\n{title}\n\n> {notice(language)}\n{rest}"

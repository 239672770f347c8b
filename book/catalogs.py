"""Where the gettext catalogs are, and how they turn English into another language."""

import copy
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po

from book.passages import rewrite

ROOT = Path(__file__).resolve().parent.parent
LANGUAGES = ("en", "ko")
SITE = ROOT / "book"  # stands for the words in the site's extensions, templates and contents
CHECKS = ROOT / "minibook/show/checks"
TOOLBOX = ROOT / "nbs/toolbox"
README = ROOT / "README.md"


def gives_feedback(source: Path) -> bool:
    return source.parent == CHECKS or source.stem in ("exercises", "optional")


def catalog_path(source: Path, language: str) -> Path:
    """A source's catalog. Those with feedback go into the package, which needs them to run."""
    if gives_feedback(source):
        return CHECKS / language / f"{source.stem}.po"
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
    return _("This edition is model-translated from the English. Code and outputs are the same.")


def image_of(cell: dict[str, Any]) -> dict[str, str]:
    """The part of a cell's metadata that holds the alt text of its figure."""
    return dict.get(cell["metadata"].get("mystnb", {}), "image", {})


def translate(notebook: dict[str, Any], path: Path, language: str) -> dict[str, Any]:
    """The notebook from `path` with its prose in `language`, and its code and outputs untouched."""
    if language == "en":
        return notebook
    notebook, translated = copy.deepcopy(notebook), translator(path, language)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = rewrite("".join(cell["source"]), translated)
        elif "alt" in (image := image_of(cell)):
            image["alt"] = translated(image["alt"])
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

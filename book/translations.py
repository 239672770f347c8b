"""List the translations that are missing, stale or unlike their source."""

import argparse
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from book.catalogs import (
    README,
    ROOT,
    SITE,
    catalog_path,
    read_catalog,
    translate_readme,
)
from book.messages import messages, sources
from book.passages import fixed_parts
from minibook.files.phrases import CATALOGS, LANGUAGES

HEADER = """# Model-translated. See CONTRIBUTING.md before you edit this file.
msgid ""
msgstr ""
"Language: {language}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"

"""


def differences(english: str, translation: str) -> str:
    """What one has and the other lacks, among the parts that must not change."""
    ours, theirs = (
        fixed_parts(text) + Counter(re.findall(r"\{[^{}]*\}", text))
        for text in (english, translation)
    )
    found = [f"lacks {part}" for part in ours - theirs] + [f"adds {part}" for part in theirs - ours]
    return ", ".join(found)


def faults(wanted: list[str], catalog: Catalog) -> Iterator[tuple[str, str]]:
    """What is wrong with a catalog that should hold `wanted`: pairs of a fault and its English."""
    for english in wanted:
        message = catalog.get(english)
        if message is None or not str(message.string or "").strip():
            yield "missing", english
        elif message.fuzzy:
            yield "stale", english
        elif found := differences(english, str(message.string)):
            yield found, english
    yield from (("unused", str(each.id)) for each in catalog if each.id and each.id not in wanted)


def problems(language: str) -> Iterator[str]:
    """A line for each thing that keeps an edition from being whole."""
    paths = {catalog_path(source, language): source for source in sources()}
    for path, source in paths.items():
        for fault, english in faults(messages(source), read_catalog(source, language)):
            yield f"{path.relative_to(ROOT).as_posix()}: {fault}: {shorten(english, 70)}"
    for folder in (SITE / language, CATALOGS / language):
        for path in sorted(set(folder.rglob("*.po")) - paths.keys()):
            yield f"{path.relative_to(ROOT).as_posix()}: its notebook is gone"
    readme = README.with_suffix(f".{language}.md")
    if not readme.exists() or readme.read_text("utf-8") != translate_readme(language):
        yield f"{readme.name}: stale"


def write_catalog(catalog: Catalog, path: Path) -> None:
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel takes the "% o" of "83% of" for a format
        if not message.fuzzy:
            message.user_comments.clear()  # the English that it replaced, read back as a comment
    written = io.BytesIO()
    write_po(written, catalog, 100, omit_header=True, ignore_obsolete=True, include_previous=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    header = HEADER.format(language=catalog.locale).encode()
    path.write_bytes(header + written.getvalue().rstrip() + b"\n")


def updated(catalog: Catalog, wanted: list[str]) -> Catalog:
    """Make `catalog` hold `wanted`. A reworded passage keeps its translation, marked fuzzy."""
    template = Catalog()
    for english in wanted:
        template.add(english)
    catalog.update(template)
    return catalog


def update(language: str) -> None:
    for source in sources():
        catalog = updated(read_catalog(source, language), messages(source))
        write_catalog(catalog, catalog_path(source, language))
    readme = README.with_suffix(f".{language}.md")
    readme.write_text(translate_readme(language), encoding="utf-8", newline="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--update",
        action="store_true",
        help="first bring the catalogs into line with the English, and write the README",
    )
    args = parser.parse_args()
    found: list[str] = []
    for language in LANGUAGES[1:]:
        if args.update:
            update(language)
        found += problems(language)
    print(*found or ["Nothing needs translating."], sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())

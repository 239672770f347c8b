"""The references and the glossary stay true to the chapters."""

import re
from pathlib import Path

import nbformat
import pytest

from book.glossary import terms

NBS = Path(__file__).parent.parent / "nbs"
CHAPTERS = sorted(NBS.glob("[0-9]_*/[0-9]*.ipynb"))
ADDRESS = re.compile(r"https?://[^\s)>]+")
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def items(text):
    """The items of the lists in `text`, each on one line."""
    return [" ".join(item.split()) for item in re.findall(r"^- .*(?:\n  .*)*", text, re.MULTILINE)]


def entries(page, chapter):
    """The entries of a reference page that link to `chapter`."""
    link = f"(../{chapter.relative_to(NBS).as_posix()}"
    return [item for item in items(prose(NBS / "reference" / f"{page}.ipynb")) if link in item]


@each_chapter
def test_further_reading_is_in_the_references(path):
    _, reading = prose(path).split("## Further reading")
    listed = " ".join(entries("references", path))
    assert items(reading)
    assert set(ADDRESS.findall(reading)) <= set(ADDRESS.findall(listed))
    for title in re.findall(r"\*([^*]+)\*", " ".join(items(reading))):
        assert f"*{title}" in listed


def sections(path):
    """The words of each section, by its slug. That of the opening one is empty."""
    _, *parts = re.split(r"(?m)^#+ (.*)$", re.sub(r"(?s)```.*?```", "", prose(path)))
    slugs = ["", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in parts[2::2])]
    texts = (f"{heading} {text}".replace("*", "") for heading, text in zip(parts[::2], parts[1::2]))
    return {slug: " ".join(text.lower().split()) for slug, text in zip(slugs, texts)}


@each_chapter
def test_the_glossary_sends_readers_to_a_section_that_has_the_term(path):
    here, texts = [term for term in terms() if term.notebook == path.resolve()], sections(path)
    assert len(here) == len(entries("glossary", path)) > 0
    assert [t.names[0] for t in here if t.names[0].lower() not in texts[t.slug]] == []

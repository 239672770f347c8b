"""The glossary's terms, by all their names, and the section that teaches each."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from book.catalogs import ROOT
from book.passages import passages

GLOSSARY = ROOT / "nbs/reference/glossary.ipynb"
ENTRY = re.compile(r"\*\*(.+?)\*\*(?: \((.+?)\))?(?: · (.+?))?: .*\]\((.+?)(?:#(.+))?\)")


@dataclass(frozen=True)
class Term:
    entry: str  # the whole of it, in English
    names: list[str]  # in both languages
    notebook: Path
    slug: str  # of the section, or "" for the one that opens the notebook


def terms() -> list[Term]:
    """An entry reads `**term** (other names) · Korean names: meaning [link](notebook#section)`."""
    found = []
    for cell in json.loads(GLOSSARY.read_bytes())["cells"]:
        for entry in filter(None, map(ENTRY.fullmatch, passages("".join(cell["source"])))):
            term, others, korean, link, slug = entry.groups("")
            others = "" if others.startswith(("in ", "into ", "of ")) else others  # no name
            names = [name for name in [term, *others.split(", "), *korean.split(", ")] if name]
            found.append(Term(entry[0], names, (GLOSSARY.parent / link).resolve(), slug))
    return found

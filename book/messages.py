"""Find all the English that needs a translation: in notebooks, the README and the site's code."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract

from book.catalogs import README, ROOT, SITE, gives_feedback, image_of
from book.passages import passages

# The functions whose argument is translated, and which argument that is if not the first.
FEEDBACK_CALLS = {"say": None, "expect": (2,)}
SITE_CALLS = {"_": None}


def sources() -> list[Path]:
    """Everything that has a catalog of its own."""
    notebooks = [p for p in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts]
    return [*sorted(notebooks), README, SITE]


def _called(method: str, code: str, calls: dict[str, tuple[int] | None]) -> list[str]:
    found = extract(method, io.BytesIO(code.encode()), calls)  # type: ignore[arg-type]
    return [str(message) for _, message, _, _ in found]


def feedback(notebook: Path) -> list[str]:
    """The messages of a notebook's checks."""
    cells = json.loads(notebook.read_bytes())["cells"] if gives_feedback(notebook) else []
    exported = [code for cell in cells if (code := "".join(cell["source"])).startswith("#| export")]
    return _called("python", "\n".join(exported), FEEDBACK_CALLS)


def _prose(notebook: Path) -> Iterator[str]:
    if notebook.parent.name != "checks":  # no reader sees those
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown":
                yield from passages("".join(cell["source"]))
            elif alt := image_of(cell).get("alt"):
                yield alt


def _site_words() -> Iterator[str]:
    yield from re.findall(r'caption: "?([^"\n]+)', (ROOT / "_toc.yml").read_text("utf-8"))
    for pattern, method in [("*.py", "python"), ("templates/*.html", "jinja2.ext:babel_extract")]:
        for path in sorted(SITE.glob(pattern)):
            yield from _called(method, path.read_text("utf-8"), SITE_CALLS)


def messages(source: Path) -> list[str]:
    """A source's English, in reading order, each message once."""
    if source == SITE:
        found = list(_site_words())
    elif source == README:
        found = passages(source.read_text("utf-8"))
    else:
        found = [*_prose(source), *feedback(source)]
    return list(dict.fromkeys(found))

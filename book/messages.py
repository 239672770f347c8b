"""Find all the English that needs a translation: in notebooks, the README and the site's code."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract_from_file

from book.catalogs import CHECKS, README, ROOT, SITE, gives_feedback, image_of
from book.passages import passages
from scripts.run_notebooks import find_notebooks

# The functions that translate one of their arguments, and its position.
FEEDBACK_CALLS = {"say": 0, "expect": 1}
SITE_CALLS = {"_": 0}


def sources() -> list[Path]:
    """Everything that has a catalog of its own."""
    return [*find_notebooks(), *sorted(CHECKS.glob("[a-z]*.py")), README, SITE]


def _called(code: str, functions: dict[str, int]) -> list[str]:
    """The strings given to `functions`. Babel's extractor miscounts arguments after a `{1, 2}`."""
    given = [
        call.args[functions[call.func.id]]
        for call in ast.walk(ast.parse(code))
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        if call.func.id in functions
    ]
    given.sort(key=lambda each: each.lineno)
    return [str(each.value) for each in given if isinstance(each, ast.Constant)]


def feedback_code(source: Path) -> str:
    """The code in `source` that may speak to a reader."""
    if source.suffix == ".py":
        return source.read_text("utf-8")
    cells = json.loads(source.read_bytes())["cells"] if gives_feedback(source) else []
    code = ["".join(cell["source"]) for cell in cells]
    return "\n".join(each for each in code if each.startswith("#| export"))


def feedback(source: Path) -> list[str]:
    return _called(feedback_code(source), FEEDBACK_CALLS)


def _prose(notebook: Path) -> Iterator[str]:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            yield from passages("".join(cell["source"]))
        elif alt := image_of(cell).get("alt"):
            yield alt


def _site_words() -> Iterator[str]:
    yield from re.findall(r'caption: "?([^"\n]+)', (ROOT / "_toc.yml").read_text("utf-8"))
    for path in sorted(SITE.glob("*.py")):
        yield from _called(path.read_text("utf-8"), SITE_CALLS)
    for path in sorted(SITE.glob("templates/*.html")):
        yield from (str(found[1]) for found in extract_from_file("jinja2.ext:babel_extract", path))


def messages(source: Path) -> list[str]:
    """A source's English, in reading order, each message once."""
    if source == SITE:
        found = list(_site_words())
    elif source == README:
        found = passages(source.read_text("utf-8"))
    elif source.suffix == ".py":
        found = feedback(source)
    else:
        found = [*_prose(source), *feedback(source)]
    return list(dict.fromkeys(found))

"""Find all the English that needs a translation: in notebooks, package, README and site."""

import ast
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_file

from book.api_index import public_names, summary
from book.catalogs import CHECKS, PACKAGE, README, RESULTS, ROOT, SITE, VIEWS, image_of
from book.outputs import Outputs, label_buffers
from book.passages import passages
from scripts.run_notebooks import find_notebooks

# The functions that translate one of their arguments, and its position.
PACKAGE_CALLS = {"say": 0, "expect": 1}
SITE_CALLS = {"_": 0}


def sources() -> list[Path]:
    """Everything that has a catalog of its own. A notebook's outputs draw on the first two."""
    checks = sorted(CHECKS.glob("[a-z]*.py"))
    return [PACKAGE, RESULTS, VIEWS, *find_notebooks(), *checks, README, SITE]


def called(path: Path, functions: dict[str, int]) -> list[str]:
    """The strings given to `functions`. Babel's extractor miscounts arguments after a `{1, 2}`."""
    given = [
        call.args[functions[call.func.id]]
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        if call.func.id in functions
    ]
    given.sort(key=lambda each: each.lineno)
    return [str(each.value) for each in given if isinstance(each, ast.Constant)]


def _in_templates(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*.html")):
        yield from (str(found[1]) for found in extract_from_file("jinja2.ext:babel_extract", path))


@cache
def outputs_of(notebook: Path) -> Outputs:
    """A notebook's outputs, matched with the phrases that made them."""
    outputs = Outputs(json.loads(notebook.read_bytes()), str, "ko")
    outputs.translate()
    return outputs


def _notebook_words(notebook: Path) -> Iterator[str]:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            yield from passages("".join(cell["source"]))
        elif alt := image_of(cell).get("alt"):
            yield alt
    yield from outputs_of(notebook).used(outputs_of(notebook).own)


def _package_words() -> Iterator[str]:
    for path in sorted(PACKAGE.rglob("*.py")):
        yield from called(path, PACKAGE_CALLS) if path.parent != CHECKS else []
    yield from _in_templates(PACKAGE)


def _result_words() -> Iterator[str]:
    for outputs in map(outputs_of, find_notebooks()):
        yield from outputs.used(outputs.results)


def _view_words() -> Iterator[str]:
    for path in sorted(VIEWS.glob("*.js")):
        yield from re.findall(r'\bsay\("([^"]+)"', path.read_text("utf-8"))
    for outputs in map(outputs_of, find_notebooks()):
        for _, labels in label_buffers(outputs.notebook):
            yield from (slider["name"] for slider in labels["sliders"])


def _site_words() -> Iterator[str]:
    yield from re.findall(r'caption: "?([^"\n]+)', (ROOT / "_toc.yml").read_text("utf-8"))
    for path in sorted(SITE.glob("*.py")):
        yield from called(path, SITE_CALLS)
    yield from _in_templates(SITE / "templates")
    summaries = map(summary, sorted(public_names()))
    yield from (each for each in summaries if not each.endswith("`"))  # not a list of fields


def messages(source: Path) -> list[str]:
    """A source's English, in reading order, each message once."""
    finders = {
        PACKAGE: _package_words,
        RESULTS: _result_words,
        VIEWS: _view_words,
        SITE: _site_words,
    }
    if source in finders:
        found = list(finders[source]())
    elif source == README:
        found = passages(source.read_text("utf-8"))
    elif source.suffix == ".py":
        found = called(source, PACKAGE_CALLS)
    else:
        found = list(_notebook_words(source))
    return list(dict.fromkeys(found))

"""The strings in a notebook's code, and how to find and translate what they printed or labelled.

A phrase is a string as it stands in the code, such as `{n} of {total} are right`. An edition
translates it once. That gives both its code and its outputs, whose numbers stay as they were.
"""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

HOLE = re.compile(r"(\{[^{}]*\})")
NUMBER_HOLE = re.compile(r"\{.*:.*[,f%e]\}")
STRING = re.compile(r"""(f?)("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')""")
WORD = re.compile("[A-Za-z]{2}")

Translate = Callable[[str], str]


def has_words(phrase: str) -> bool:
    return bool(WORD.search(HOLE.sub(" ", phrase)))


def inside_spaces(text: str, change: Translate) -> str:
    """`text` with `change` applied to all but the white space around it."""
    return text.replace(text.strip(), change(text.strip()), 1)


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Constant | ast.JoinedStr):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def rewrite_strings(code: str, change: Translate) -> str:
    """`code` with each of its one-line strings put through `change`."""
    lines = [line.encode() for line in code.split("\n")]  # Python counts columns in bytes
    for node in sorted(_strings(ast.parse(code)), key=lambda node: -node.col_offset):
        row, start, end = node.lineno - 1, node.col_offset, node.end_col_offset
        found = node.lineno == node.end_lineno and STRING.fullmatch(lines[row][start:end].decode())
        if found:
            text = ast.literal_eval(found[2])  # without its f, it keeps its braces
            changed = inside_spaces(text, change)
            if changed != text:
                written = found[1] + json.dumps(changed, ensure_ascii=False)
                lines[row] = lines[row][:start] + written.encode() + lines[row][end:]
    return b"\n".join(lines).decode()


def phrases_in(code: str) -> list[str]:
    found: list[str] = []

    def note(phrase: str) -> str:
        found.append(phrase)
        return phrase

    rewrite_strings(code, note)
    return [phrase for phrase in found if has_words(phrase) or HOLE.search(phrase)]


@cache
def _pattern(phrase: str) -> str:
    def hole(text: str) -> str:
        return r"( *[-\d][-+\d.,e%]*| *inf| *nan)" if NUMBER_HOLE.fullmatch(text) else "(.+?)"

    parts = HOLE.split(phrase)
    return "".join(hole(part) if n % 2 else re.escape(part) for n, part in enumerate(parts))


class Phrasebook:
    """Translates text that `phrases` made. It notes which of them it has `used`."""

    def __init__(self, phrases: Iterable[str], translated: Translate) -> None:
        # The more that a phrase fixes, the surer its match.
        self.phrases = sorted(dict.fromkeys(phrases), key=lambda each: -len(HOLE.sub("", each)))
        self.translated, self.used = translated, list[str]()
        self.unknown: list[str] = []  # labels and lines with words, that no phrase has made

    def _filled(self, phrase: str, values: Iterable[str]) -> str:
        if has_words(phrase):
            self.used.append(phrase)
        holes = dict(zip(HOLE.findall(phrase), values))
        return HOLE.sub(lambda hole: self._part(holes[hole[0]]), self.translated(phrase))

    def _part(self, text: str) -> str:
        core, before = text.strip(), len(self.used)
        for phrase in self.phrases if WORD.search(core) else []:
            found = HOLE.sub("", phrase) and re.fullmatch(_pattern(phrase), core)
            filled = self._filled(phrase, found.groups()) if found else ""
            if len(self.used) > before:
                return text.replace(core, filled, 1)
        return text

    def label(self, text: str) -> str:
        """A text that is all one phrase, though its holes may hold others."""
        before = len(self.used)
        translated = self._part(text)
        if len(self.used) == before and WORD.search(text):
            self.unknown.append(text.strip())
        return translated

    def printed(self, text: str, leads: Iterable[str]) -> str:
        """What a cell printed. A line may also begin with one of `leads`, and go on with values."""
        long = [each for each in self.phrases if "\n" in each and has_words(each)]
        choices = [*(f"{_pattern(each)}$" for each in long), *map(re.escape, leads), ".+"]
        return re.sub(f"(?m)^(?:{'|'.join(choices)})", lambda found: self.label(found[0]), text)


def leads_in(code: str) -> list[str]:
    """The strings that `print` is given before other values, as in `print("loss:", loss)`."""
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    firsts = [call.args[0] for call in calls if ast.unparse(call.func) == "print" and call.args[1:]]
    return [str(each.value).strip() for each in firsts if isinstance(each, ast.Constant)]

"""Cut Markdown into the passages that a translator sees, and put translations in their place."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
BOLD = re.compile(r"(`[^`]*`|\$[^$]*\$)|\*\*(.+?)\*\*")  # code and maths are matched to skip them
TAG = re.compile(r"<[^>]+>")


def _blocks(markdown: str) -> Iterator[tuple[slice, str, str]]:
    """Each passage's lines, the mark that begins them (such as "## " or "- "), and its text."""
    lines, done = markdown.split("\n"), 0
    for token in PARSER.parse(markdown):
        if not token.map or token.map[0] < done:
            continue
        place = slice(*token.map)
        if token.type == "inline":
            mark = lines[place.start].rpartition(token.content.split("\n")[0])[0]
            text = re.sub(r"\s*\n\s*", " ", token.content)  # rewrapping changes no passage
        elif token.type in ("table_open", "html_block"):
            mark, text = "", "\n".join(lines[place])
        else:
            continue  # code, maths, or the frame around other blocks
        done = place.stop
        if re.search("[A-Za-z]", TAG.sub("", text)):
            yield place, mark, text


def passages(markdown: str) -> list[str]:
    """Every paragraph, heading, list item and table that has words to translate."""
    return [text for _, _, text in _blocks(markdown)]


def safe_bold(text: str) -> str:
    """Write bold as HTML, because Markdown takes the `**` in `**토큰(token)**은` for stars."""
    return BOLD.sub(lambda match: match[1] or f"<strong>{match[2]}</strong>", text)


def rewrite(markdown: str, translated: Callable[[str], str]) -> str:
    """`markdown` with each passage replaced by its translation."""
    lines = markdown.split("\n")
    for place, mark, text in reversed(list(_blocks(markdown))):
        lines[place] = [mark + safe_bold(translated(text))]
    return "\n".join(lines)


def _tokens(text: str) -> Iterator[Token]:
    for block in PARSER.parse(safe_bold(text)):
        yield block
        yield from block.children or []


def fixed_parts(text: str) -> Counter[str]:
    """What a translation must share with its source: maths, code, links, tags and table rows."""
    parts = []
    for token in _tokens(text):
        if token.type == "code_inline":
            parts.append(f"`{token.content}`")
        elif token.type.startswith("math"):
            parts.append(f"${token.content}$")
        elif token.type in ("link_open", "image"):
            parts.append(f"({token.attrs.get('href') or token.attrs.get('src')})")
        elif token.type.startswith("html"):
            parts += [tag for tag in TAG.findall(token.content) if "strong>" not in tag]
        elif token.type == "tr_open":
            parts.append("a table row")
        elif token.type == "text":
            # Emphasis that did not close, and the tilde that GitHub takes for a strike-through.
            parts += [f"a bare {mark}" for mark in re.findall(r"[*~]", token.content)]
    return Counter(parts)

"""Write the chapters and the playground as notebooks that stand alone, without solutions."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from book.address import Address, public_address
from book.catalogs import ROOT, translate
from book.first_cell import first_cell
from book.notebook_cells import DIRECTIVE, visible_cells
from book.wheel import write_wheel
from minibook.files.phrases import LANGUAGES
from scripts.run_notebooks import find_chapters

LINK = re.compile(r"\[([^\[\]]*)\]\(([\w./-]+\.ipynb)(#[^)\s]*)?\)")
FLAGS = {"real_data", "peers"}  # these directives become tags
TAGS = {"exercise", "hint", "solution", *FLAGS}
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}

Json = dict[str, Any]


def sources() -> list[Path]:
    """The notebooks that are handed out."""
    return [*find_chapters(), ROOT / "nbs/playground.ipynb"]


def relink(text: str, path: Path, address: Address | None) -> str:
    """Point links at the site. Without one, they lead to the neighbouring handouts, or go."""

    def replace(link: re.Match[str]) -> str:
        words, target, anchor = link[1], (path.parent / link[2]).resolve(), link[3] or ""
        if address:
            page = target.relative_to(ROOT).with_suffix(".html").as_posix()
            return f"[{words}]({address.site}/{page}{anchor})"
        return f"[{words}]({target.name})" if target in sources() else words

    return LINK.sub(replace, text)


def fresh_cell(kind: str, name: str, source: str, metadata: Json) -> Json:
    """A cell that has never run."""
    unrun: Json = {"execution_count": None, "outputs": []} if kind == "code" else {}
    lines = source.splitlines(keepends=True)
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": lines, **unrun}


def handout(path: Path, language: str, address: Address | None, solutions: bool) -> Json:
    """The notebook at `path` as a reader gets it."""
    notebook = translate(json.loads(path.read_text(encoding="utf-8")), path, language)
    for cell in notebook["cells"]:
        flags = FLAGS & dict(DIRECTIVE.findall("".join(cell["source"]))).keys()
        cell["metadata"].setdefault("tags", []).extend(flags)

    cells = [fresh_cell("code", "install", first_cell(path.stem, language, address), {})]
    for cell in visible_cells(notebook["cells"]):
        kind, source, tags = cell["cell_type"], cell["source"], set(cell["metadata"]["tags"])
        metadata: Json = {"tags": sorted(tags & TAGS)} if tags & TAGS else {}
        if "hide-input" in tags:
            metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}  # Lab, and Colab
        if kind == "markdown":
            source = relink(source, path, address)
        if solutions or "solution" not in tags:
            cells.append(fresh_cell(kind, cell["id"], source, metadata))
    return {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}


def write_handouts(
    folder: Path, language: str, address: Address | None, *, solutions: bool, overwrite: bool
) -> None:
    """Write every handout and the package into `folder`, or nothing if a change would be lost."""
    files = {}
    for path in sources():
        notebook = handout(path, language, address, solutions)
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        files[folder / path.name] = text.encode()
    changed = [path for path, data in files.items() if path.exists() and path.read_bytes() != data]
    if changed and not overwrite:
        raise FileExistsError(
            f"{changed[0]} is there already, and differs: choose another folder, or add --overwrite"
        )
    folder.mkdir(parents=True, exist_ok=True)
    write_wheel(folder)
    for path, data in files.items():
        path.write_bytes(data)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m book.handouts", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write into")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--solutions", action="store_true", help="keep the solutions")
    parser.add_argument("--overwrite", action="store_true", help="replace notebooks that differ")
    args = parser.parse_args(arguments)
    try:
        address = public_address(args.language)
        write_handouts(
            args.out, args.language, address, solutions=args.solutions, overwrite=args.overwrite
        )
    except (OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")
    print(f"Wrote {len(sources())} notebooks and the package to {args.out}")


if __name__ == "__main__":
    main()

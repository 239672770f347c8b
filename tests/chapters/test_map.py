"""Whatever a chapter imports from another, the map leads from that one to it."""

import ast

import minibook
from scripts import run_notebooks as notebooks


def imported_modules(path):
    for cell in notebooks.code_cells(notebooks.read(path)):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.ImportFrom) and node.module == "minibook":
                values = [getattr(minibook, each.name, None) for each in node.names]
                yield from (getattr(value, "__module__", "") for value in values)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_the_map_leads_to_each_chapter_from_those_that_it_uses():
    [drawing] = notebooks.code_cells(notebooks.read(notebooks.ROOT / "nbs/reference/map.ipynb"))
    exec(drawing.source, names := {})

    def before(number):
        direct = names["CHAPTERS"][number][3] + names["BORROWS"].get(number, [])
        return {number}.union(*map(before, direct))

    chapters = [path for path in notebooks.find_chapters() if path.parent.name != "appendix"]
    paths = {int(path.name[:2]): path for path in chapters}
    numbers = {f"minibook.{path.stem[3:]}": number for number, path in paths.items()}
    assert paths.keys() == names["CHAPTERS"].keys()
    for number, path in paths.items():
        used = {numbers[module] for module in imported_modules(path) if module in numbers}
        assert used <= before(number), f"chapter {number} uses {used - before(number)}"

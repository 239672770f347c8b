"""What the site should hold, according to the notebooks."""

import base64
import json
import re
from functools import cache

import nbformat
import torch

from book.catalogs import translate
from scripts import run_notebooks as notebooks


def stored_views(notebook):
    """The array, if any, and the labels of each explorer that the notebook displays, in order."""
    models = notebooks.widget_models(notebook)
    outputs = [output for cell in notebooks.code_cells(notebook) for output in cell.outputs]
    views = []
    for output in outputs:
        for part in notebooks.parts_of(notebooks.widget_id(output), models):
            buffers = models[part].get("buffers", [])
            data = {each["path"][0]: base64.b64decode(each["data"]) for each in buffers}
            if "labels" in data:
                raw = bytearray(data.get("array", b""))
                array = torch.frombuffer(raw, dtype=torch.float32) if raw else None
                views.append((array, json.loads(data["labels"])))
    return views


def page_of(path):
    return path.relative_to(notebooks.ROOT).with_suffix(".html").as_posix()


PATHS = {page_of(path): path for path in notebooks.find_notebooks()}
NOTEBOOKS = {name: notebooks.read(path) for name, path in PATHS.items()}


@cache
def edition(name, language):
    """The notebook behind a page, as that edition has it."""
    return nbformat.from_dict(translate(NOTEBOOKS[name], PATHS[name], language))


CHAPTERS = [name for name in NOTEBOOKS if re.search(r"/\d\d_\w+\.html", name)]
TOKENIZER = "nbs/1_next_character/01_tokenizer.html"
SAMPLING = "nbs/1_next_character/04_sampling.html"
PHONE = {"width": 375, "height": 800}

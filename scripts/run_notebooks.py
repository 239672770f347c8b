"""Re-execute notebooks, each in a fresh kernel, and store their outputs and widgets in place."""

import argparse
import hashlib
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbdev.clean import clean_nb  # type: ignore[import-untyped]
from nbdev.config import get_config  # type: ignore[import-untyped]
from nbformat import NotebookNode
from traitlets.config import Config

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "minibook" / "files"
HASH_KEY = "code_sha256"  # settings.ini tells nbdev_clean to keep it
HIDDEN = re.compile(r"^#\s*\|\s*hide\s*$", re.MULTILINE)
UNSOLVED = re.compile(r"^def (\w+)\(.*\n    raise NotImplementedError.*\n", re.MULTILINE)
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

Models = dict[str, dict[str, Any]]  # a notebook's widgets, by id


def find_notebooks(folder: Path = ROOT / "nbs") -> list[Path]:
    return sorted(p for p in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)


def find_chapters() -> list[Path]:
    """The chapters, such as 09_gpt, and the appendices, such as A_backprop."""
    return [path for path in find_notebooks() if re.match(r"(\d\d|[A-Z])_", path.stem)]


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in cell.metadata.get("tags", [])


def record_stubs(notebook: NotebookNode) -> None:
    """Copy each exercise into its cell's metadata, where a reader's answer cannot replace it."""
    for cell in filter(is_exercise, code_cells(notebook)):
        if UNSOLVED.search(cell.source) or "stub" not in cell.metadata:
            cell.metadata["stub"] = cell.source


def loaded_files(code: str) -> list[Path]:
    """The bundled corpora and benchmark results that `code` names."""
    found = [*DATA.glob("corpora/*.txt"), *DATA.glob("measured/*.json")]
    return [path for path in sorted(found) if re.search(f"[\"']{path.stem}[\"']", code)]


def code_hash(notebook: NotebookNode) -> str:
    """A digest of the code and data behind the stored outputs. Exercises store none."""
    sources = [cell.source for cell in code_cells(notebook) if not is_exercise(cell)]
    sources += [path.read_text("utf-8") for path in loaded_files("\n".join(sources))]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()


def is_fresh(notebook: NotebookNode) -> bool:
    """Whether the stored outputs were made by the code and the data that are there now."""
    return not code_cells(notebook) or notebook.metadata.get(HASH_KEY) == code_hash(notebook)


def widget_models(notebook: NotebookNode) -> Models:
    return dict(notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {}))


def widget_id(output: NotebookNode) -> str:
    """The id of the widget that `output` displays, or "" for any other kind of output."""
    return str(output.get("data", {}).get(WIDGET_VIEW, {}).get("model_id", ""))


def refresh_view(state: dict[str, Any], language: str = "en") -> bool:
    """Give a stored widget today's script and style. Returns whether they had changed."""
    from minibook.show.widgets import script_and_style

    old = state["_esm"], state["_css"]
    view = state["_esm"].partition("\n")[0].removeprefix("// view: ")
    state["_esm"], state["_css"] = script_and_style(view, language)
    return old != (state["_esm"], state["_css"])


def refresh_views(notebook: NotebookNode) -> bool:
    states = [model["state"] for model in widget_models(notebook).values()]
    return any([refresh_view(state) for state in states if "_esm" in state])


def parts_of(model_id: str, models: Models) -> list[str]:
    """A widget and all that it refers to: its children, their layouts, and so on."""
    found = [model_id] if model_id in models else []
    for part in found:  # grows as we go
        mentioned = re.findall(r'"IPY_MODEL_(\w+)"', json.dumps(models[part]["state"]))
        found += [each for each in dict.fromkeys(mentioned) if each in models and each not in found]
    return found


def drop_passing_outputs(notebook: NotebookNode) -> None:
    """Drop what no reader needs: outputs of hidden cells and exercises, and progress bars."""
    models = widget_models(notebook)

    def is_progress_bar(output: NotebookNode) -> bool:
        parts = parts_of(widget_id(output), models)
        return any(models[part]["model_name"].endswith("ProgressModel") for part in parts)

    for cell in code_cells(notebook):
        outputs = [] if HIDDEN.search(cell.source) or is_exercise(cell) else cell.outputs
        cell.outputs = []
        for output in (each for each in outputs if not is_progress_bar(each)):
            last = cell.outputs[-1] if cell.outputs else {}
            if output.output_type == "stream" and last.get("name") == output.name:
                last["text"] += output.text  # a bar stood between the two
            else:
                cell.outputs.append(output)


def drop_unseen_widgets(notebook: NotebookNode) -> None:
    """Keep only the widgets on display."""
    models = widget_models(notebook)
    displayed = [widget_id(output) for cell in code_cells(notebook) for output in cell.outputs]
    seen = {part for model_id in displayed for part in parts_of(model_id, models)}
    kept = {model_id: model for model_id, model in models.items() if model_id in seen}
    if kept:
        notebook.metadata.widgets[WIDGET_STATE]["state"] = kept
    else:
        notebook.metadata.pop("widgets", None)


def serialise(notebook: NotebookNode) -> str:
    """The notebook as `nbdev_clean` would leave it, and the same from one run to the next."""
    config = get_config(path=ROOT)
    clean_nb(
        notebook,
        allowed_metadata_keys=config.allowed_metadata_keys.split(),
        allowed_cell_metadata_keys=config.allowed_cell_metadata_keys.split(),
    )
    text: str = nbformat.writes(notebook)  # type: ignore[no-untyped-call]
    for number, random_id in enumerate(widget_models(notebook)):
        text = text.replace(random_id, f"widget{number:04}")
    # Sort again, by the new ids.
    return json.dumps(json.loads(text), indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def write(notebook: NotebookNode, path: Path) -> None:
    path.write_text(serialise(notebook), encoding="utf-8", newline="\n")


def run(path: Path) -> None:
    """Execute every cell. The file is rewritten only if all of them succeed."""
    notebook = read(path)
    notebook.metadata.pop("widgets", None)
    config = Config(KernelManager={"transport_encryption": "auto"})  # or each kernel warns
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, config=config)
    client.execute(cwd=str(path.parent), env=os.environ | {"IN_TEST": "1"})  # skip no cell
    record_stubs(notebook)
    drop_passing_outputs(notebook)
    drop_unseen_widgets(notebook)
    notebook.metadata[HASH_KEY] = code_hash(notebook)
    write(notebook, path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: those that are stale")
    parser.add_argument("--check", action="store_true", help="only report stale outputs")
    parser.add_argument("--widgets", action="store_true", help="only refresh scripts and styles")
    args = parser.parse_args()
    failed = False
    for path in args.notebooks or find_notebooks():
        if not path.is_file():
            parser.error(f"no such notebook: {path}")
        notebook = read(path)
        if args.check:
            if not is_fresh(notebook):
                print(f"stale outputs; run: make notebooks NBS={path}", file=sys.stderr)
                failed = True
        elif args.widgets:
            if refresh_views(notebook):
                write(notebook, path)
        elif args.notebooks or not is_fresh(notebook):
            started = time.monotonic()
            try:
                run(path)
                print(f"{path.name}: {time.monotonic() - started:.0f} s", flush=True)
            except (CellExecutionError, DeadKernelError) as error:
                print(f"{path.name}: FAILED\n{error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

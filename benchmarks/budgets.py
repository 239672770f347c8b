"""Does four times the budget ever make the default model worse? On texts it was not tuned on."""

from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from benchmarks.record import SEEDS, record
from minibook.app.tasks.text import train_text
from minibook.files.datasets import fetch, load_chats

BUDGETS = (0.5, 2, 8)
METHOD = (
    "Validation loss of `train_text` with its defaults, as the mean of three seeds. The sentences"
    "\nare Tatoeba's, the chats are `load_chats()`, and the code is that of torch and sympy. Of the"
    "\n50 MB, only the last 200,000 characters are held out."
)


def source_code(characters: int) -> str:
    specs = [find_spec(name) for name in ("torch", "sympy")]
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    files = (file for folder in folders for file in sorted(folder.rglob("*.py")))
    return "".join(file.read_text(encoding="utf-8") for file in files)[:characters]


def main() -> None:
    lines = fetch("tatoeba_ko_en.tsv").read_text("utf-8").splitlines()
    pairs = [line.split("\t") for line in lines]
    korean, english = ("\n".join(dict.fromkeys(pair[i] for pair in pairs)) for i in (1, 3))
    code, rows = source_code(50_000_000), []
    texts = {
        "Korean sentences, a page": (korean[:5000], None),
        "Korean sentences": (korean, None),
        "English sentences": (english, None),
        "Korean chats": (load_chats(), None),
        "Python code": (code[:1_000_000], None),
        "Python code, 50 MB": (code[:-200_000], code[-200_000:]),
    }
    for name, (text, val) in texts.items():
        row = {"name": name, "characters": f"{len(text):,}"}
        for seconds in BUDGETS:
            runs = (
                train_text(text, val=val, seconds=seconds, seed=seed, device="cpu", progress=False)
                for seed in SEEDS
            )
            row[f"{seconds} s"] = f"{fmean(lm.summary['val_loss'] for lm in runs):.3f}"
        rows.append(row)
        print(row, flush=True)
    record("budgets", METHOD, rows)


if __name__ == "__main__":
    main()

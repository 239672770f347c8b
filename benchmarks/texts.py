"""The real texts that the benchmarks train on."""

import os
from pathlib import Path

from minibook.files.datasets import load_reviews, load_shakespeare
from minibook.files.text import load_text


def real_texts() -> dict[str, str]:
    novels = Path(os.environ.get("MINIBOOK_DATA", "."), "ko_novels.txt")
    if not novels.is_file():
        raise SystemExit(f"{novels} is missing: docs/benchmarks.md says how to make it")
    return {
        "Shakespeare": load_shakespeare(),
        "Korean novels": load_text(novels),
        "film reviews": load_reviews(),
    }

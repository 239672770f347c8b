"""Build the site: English at its root, and each other edition in a folder named by its language."""

import argparse
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_book.sphinx import build_sphinx  # type: ignore[import-untyped]

from book.catalogs import ROOT
from minibook.files.phrases import LANGUAGES

# The theme brings these along, and no page asks for them.
UNUSED = shutil.ignore_patterns("*.map", "locales", "fontawesome.js*", "fa-*.ttf")


def build_edition(language: str, folder: Path) -> bool:
    """Build one edition, and say whether that went without a warning."""
    settings = {
        "language": language,
        "shared_static": "" if language == "en" else "../../_static/",
        "external_toc_path": (ROOT / "_toc.yml").as_posix(),
        "latex_individualpages": False,  # jupyter-book insists on being told
    }
    status = build_sphinx(
        ROOT,
        folder,
        path_config=ROOT / "_config.yml",
        noconfig=True,
        confoverrides=settings,
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    return bool(status == 0)


def build_site(out: Path) -> bool:
    """Build the editions side by side. They replace `out` only if each got to its last page."""
    with TemporaryDirectory() as work, ProcessPoolExecutor(len(LANGUAGES)) as pool:
        # Sphinx keeps its working files next to the pages, so each edition has its own parent.
        folders = [Path(work, language, "html") for language in LANGUAGES]
        clean = list(pool.map(build_edition, LANGUAGES, folders))
        if not all((folder / "index.html").exists() for folder in folders):
            return False
        if out.exists():
            shutil.rmtree(out)
        for language, folder in zip(LANGUAGES, folders):
            shutil.copytree(folder, out if language == "en" else out / language, ignore=UNUSED)
    return all(clean)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m book.build", description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=ROOT / "_build" / "html", help="default: _build/html"
    )
    out = parser.parse_args().out.resolve()
    is_free = not out.exists() or (out.is_dir() and not any(out.iterdir()))
    if not is_free and not (out / ".buildinfo").exists():  # Sphinx's mark on what it has built
        parser.error(f"{out} is neither empty nor a built site, so it will not be replaced")
    if not build_site(out):
        print("The build failed: see the warnings and errors above.", file=sys.stderr)
        return 1
    print(f"The site is in {out}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""The command that builds the site, on a book of one page."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from scripts.run_notebooks import ROOT

pytestmark = pytest.mark.browser  # these need what `make book` installs


@pytest.fixture
def book(tmp_path):
    """Build a one-page book from its prose and its solution, and return the finished process."""
    unneeded = shutil.ignore_patterns("node_modules", "__pycache__")
    shutil.copytree(ROOT / "book", tmp_path / "book", ignore=unneeded)
    (tmp_path / "book/node_modules").symlink_to(ROOT / "book/node_modules")
    lines = (ROOT / "_config.yml").read_text(encoding="utf-8").splitlines(keepends=True)
    kept = [line for line in lines if not line.strip().startswith(("book.buttons", "book.live"))]
    (tmp_path / "_config.yml").write_text(
        "".join(kept).replace("nbs/**", "nbs/*"), encoding="utf-8"
    )
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: nbs/index\n")
    (tmp_path / "nbs/reference").mkdir(parents=True)
    shutil.copy(ROOT / "nbs/reference/glossary.ipynb", tmp_path / "nbs/reference")
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")

    def build(prose, *args):
        solution = "<details><summary>Solution</summary>\n\nspoiler\n\n</details>"
        cells = [
            nbformat.v4.new_markdown_cell(f"# Title\n\n{prose}"),
            nbformat.v4.new_markdown_cell(solution, metadata={"tags": ["solution"]}),
        ]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "nbs/index.ipynb")
        command = [sys.executable, "-m", "book.build", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return build


def test_a_new_site_replaces_the_old_and_its_search_skips_solutions(book, tmp_path):
    out = tmp_path / "site"
    out.mkdir()
    for name in (".buildinfo", "stale.html"):
        (out / name).touch()
    done = book("riddle 언어모델은", "--out", "site")
    assert done.returncode == 0, done.stderr
    assert not (out / "stale.html").exists()
    for folder in (out, out / "ko"):
        assert "spoiler" in (folder / "nbs/index.html").read_text(encoding="utf-8")
        index = (folder / "searchindex.js").read_text(encoding="utf-8")
        assert "riddle 언어모델은" in index and "spoiler" not in index


def test_a_translation_keeps_its_bold_and_its_links_to_sections(book, tmp_path):
    english = {
        "The lab": "실습",
        "**Token**. [Up](index.ipynb#the-lab)": "**토큰(token)**은. [위로](index.ipynb#the-lab)",
    }
    catalog = "".join(f'msgid "{en}"\nmsgstr "{ko}"\n\n' for en, ko in english.items())
    (tmp_path / "book/ko/index.po").write_text(catalog, encoding="utf-8")
    done = book("## " + "\n\n".join(english), "--out", "site")
    assert done.returncode == 0, done.stderr
    html = (tmp_path / "site/ko/nbs/index.html").read_text(encoding="utf-8")
    assert "<strong>토큰(token)</strong>\N{WORD JOINER}은" in html
    assert '<section id="the-lab">' in html
    assert 'href="#the-lab"><span class="std std-ref">위로' in html


def test_a_warning_fails_the_build(book):
    done = book("[A link](nowhere.ipynb)")
    assert done.returncode == 1
    assert "nowhere" in done.stderr


def test_a_folder_of_other_files_is_left_alone(book, tmp_path):
    done = book("", "--out", "nbs")
    assert done.returncode == 2
    assert "will not be replaced" in done.stderr
    assert (tmp_path / "nbs/index.ipynb").exists()

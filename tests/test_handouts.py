"""The notebooks that are handed out, the teachers' command, and the branch that Colab reads."""

import ast
import json
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from book.address import BRANCH, FOLDER, SETTING, Address, public_address
from book.catalogs import ROOT, translate
from book.first_cell import NEEDS
from book.handouts import handout, main, relink, sources
from book.wheel import PROJECT, WHEEL
from minibook.files.phrases import LANGUAGES

ADDRESS = Address("https://site.example/book", "https://colab.example/book")
SAMPLING = ROOT / "nbs/1_next_character/04_sampling.ipynb"

each_source = pytest.mark.parametrize("path", sources(), ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def no_address(monkeypatch):
    monkeypatch.delenv(SETTING, raising=False)


def read(notebook):
    nbformat.validate(notebook)
    return nbformat.reads(json.dumps(notebook), as_version=4)


def texts(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def test_every_chapter_and_the_playground_are_handed_out():
    names = [path.stem for path in sources()]
    assert [name[:2] for name in names[:-1]] == [*(f"{number:02}" for number in range(21)), "A_"]
    assert names[-1] == "playground" and NEEDS.keys() <= set(names)


@each_source
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_handout_has_the_visible_code_and_links_to_the_site(path, language):
    notebook = read(handout(path, language, ADDRESS, solutions=True))
    first, *code = texts(notebook, "code")
    assert notebook.cells[0].source == first and f'"{ADDRESS.site}/{FOLDER}/{WHEEL}"' in first
    assert f'os.environ["MINIBOOK_LANGUAGE"] = "{language}"' in first

    original = texts(read(translate(json.loads(path.read_bytes()), path, language)), "code")
    for_tools = re.compile(r"(?m)^#\|.*|  # fmt: skip")
    shown = [for_tools.sub("", each).strip() for each in original if "#| hide" not in each]
    assert code == [each for each in shown if each]
    assert not any(cell.get("outputs") for cell in notebook.cells)

    prose = re.sub(r"(?s)```.*?```|`.*?`", "", "\n".join(texts(notebook, "markdown")))
    for target in re.findall(r"\]\(([^)#]+)", prose):
        assert target.startswith("https://")
        if target.startswith(ADDRESS.site):
            assert (ROOT / target.removeprefix(f"{ADDRESS.site}/")).with_suffix(".ipynb").exists()


@each_source
def test_the_first_cell_installs_all_that_is_imported(path):
    requirements = [*PROJECT["dependencies"], *NEEDS.get(path.stem, [])]
    allowed = {re.match(r"[\w-]+", each)[0].replace("-", "_") for each in requirements}
    allowed |= {"minibook", "IPython", *sys.stdlib_module_names}
    for code in texts(read(handout(path, "en", ADDRESS, solutions=True)), "code")[1:]:
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", node.names[0].name)
                assert name.split(".")[0] in allowed, "add it to NEEDS in book/first_cell.py"


def test_links_with_and_without_a_site():
    text = "[a](../2_context/07_mlp.ipynb#proofs), [b\nc](../toolbox/files/text.ipynb), x[0](y)"
    assert relink(text, SAMPLING, None) == "[a](07_mlp.ipynb), b\nc, x[0](y)"
    assert relink(text, SAMPLING, ADDRESS) == (
        f"[a]({ADDRESS.site}/nbs/2_context/07_mlp.html#proofs), "
        f"[b\nc]({ADDRESS.site}/nbs/toolbox/files/text.html), x[0](y)"
    )


@pytest.mark.parametrize(
    "repository, language, site, edition",
    [
        ("OWNER/NAME", "en", "https://owner.github.io/NAME", ""),
        ("OWNER/NAME", "ko", "https://owner.github.io/NAME/ko", "/ko"),
        ("OWNER/OWNER.github.io", "en", "https://owner.github.io", ""),
    ],
)
def test_addresses_follow_from_the_setting(monkeypatch, repository, language, site, edition):
    assert public_address(language) is None
    monkeypatch.setenv(SETTING, repository)
    colab = f"https://colab.research.google.com/github/{repository}/blob/colab{edition}"
    assert public_address(language) == Address(site, colab)


@pytest.mark.parametrize("language", LANGUAGES)
def test_without_the_package_the_first_cell_says_what_it_needs(tmp_path, language):
    first = read(handout(SAMPLING, language, None, solutions=True)).cells[0].source
    bare = [sys.executable, "-I", "-S", "-X", "utf8", "-"]  # sees no installed package
    done = subprocess.run(bare, input=first.encode(), cwd=tmp_path, capture_output=True)
    error = done.stderr.decode().splitlines()[-1]
    assert error.startswith("FileNotFoundError") and WHEEL in error


@pytest.mark.parametrize("language", LANGUAGES)
def test_teachers_get_hints_but_no_solutions(tmp_path, language):
    main([str(tmp_path), "--language", language])
    assert {path.name for path in tmp_path.iterdir()} == {WHEEL, *(p.name for p in sources())}
    with zipfile.ZipFile(tmp_path / WHEEL) as wheel:
        assert "minibook/show/checks/sampling.py" in wheel.namelist()
    for path in sources()[:-1]:
        given = nbformat.read(tmp_path / path.name, as_version=4).cells
        whole = read(handout(path, language, None, solutions=True)).cells
        removed = [cell for cell in whole if cell not in given]
        assert len(removed) >= 3 and all(cell.metadata.tags == ["solution"] for cell in removed)
        tags = [tag for cell in given for tag in cell.metadata.get("tags", [])]
        assert tags.count("hint") >= 3 and "solution" not in tags


def test_a_teachers_saved_answers_are_not_handed_out(tmp_path):
    notebook = nbformat.read(SAMPLING, as_version=4)
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if "NotImplementedError" in cell.source:
            cell.source = "ANSWER = 1\n" + cell.source.replace("raise", "return ANSWER\n    raise")
            copied = nbformat.from_dict(cell | {"id": f"copy{place}"})
            notebook.cells[place + 1 : place + 1] = [copied, nbformat.v4.new_code_cell("ANSWER")]
    nbformat.write(notebook, solved := tmp_path / SAMPLING.name)
    given, original = (read(handout(path, "en", None, False)) for path in (solved, SAMPLING))
    assert texts(given, "code") == texts(original, "code") and "ANSWER" not in json.dumps(given)


def test_cells_that_only_draw_are_folded_in_jupyterlab_and_colab():
    folded = [
        c for c in read(handout(SAMPLING, "en", None, False)).cells if "jupyter" in c.metadata
    ]
    assert folded and all(cell.metadata.cellView == "form" for cell in folded)


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(each) for each in arguments])
    [line] = capsys.readouterr().err.splitlines()
    assert stopped.value.code == 2
    return line


def test_an_edited_notebook_is_replaced_only_on_request(tmp_path, capsys):
    main([str(tmp_path)])
    main([str(tmp_path)])  # nothing differs, so nothing can be lost
    edited, deleted = tmp_path / SAMPLING.name, tmp_path / sources()[0].name
    edited.write_text("my changes")
    deleted.unlink()
    (tmp_path / "marks.txt").write_text("mine")

    assert SAMPLING.name in refusal(capsys, tmp_path)
    assert edited.read_text() == "my changes" and not deleted.exists()
    main([str(tmp_path), "--overwrite"])
    assert json.loads(edited.read_bytes())["cells"] and deleted.exists()
    assert (tmp_path / "marks.txt").read_text() == "mine"


def test_mistakes_get_one_line(tmp_path, capsys, monkeypatch):
    (tmp_path / "file").write_text("mine")
    assert "file" in refusal(capsys, tmp_path / "file")
    monkeypatch.setenv(SETTING, "https://site.example/OWNER/NAME")
    assert "as OWNER/NAME" in refusal(capsys, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow publishes from Linux")
def test_publishing_replaces_the_notebooks_and_keeps_earlier_packages(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"

    def git(*arguments, cwd=clone):
        return subprocess.check_output(["git", *arguments], cwd=cwd, text=True).split()

    def publish(site, *names):
        for name in ["index.html", *names]:
            (clone / site / name).parent.mkdir(parents=True, exist_ok=True)
            (clone / site / name).write_text(site)
        subprocess.run([ROOT / "scripts/publish_notebooks.sh", site], cwd=clone, check=True)
        return git("ls-tree", "-r", "--name-only", BRANCH, cwd=origin)

    git("init", "--bare", origin, cwd=tmp_path)
    git("clone", origin, clone, cwd=tmp_path)
    git("config", "user.name", "test")
    git("config", "user.email", "test@site.example")
    git("commit", "--allow-empty", "--message", "Start")

    first = [f"ko/{FOLDER}/a.ipynb", f"{FOLDER}/1.whl", f"{FOLDER}/2.whl", f"{FOLDER}/gone.ipynb"]
    assert publish("first", *first) == first
    assert publish("second", first[0], first[2]) == first[:3]
    assert [(clone / "second" / name).read_text() for name in first[1:3]] == ["first", "second"]
    assert git("show", f"{BRANCH}:{first[0]}", cwd=origin) == ["second"]
    assert git("rev-list", "--count", "--all", cwd=origin) == ["1"]
    assert git("diff", "--cached", "--name-only") == []

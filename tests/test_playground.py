"""The playground: through its panels' questions, and then as a reader uses it in JupyterLab."""

import json
import random
import re
import shutil
import sys
from base64 import b64decode, b64encode
from types import SimpleNamespace

import nbformat
import pytest
import torch
from explorers import eventually
from lab_server import run_all, serve

from minibook import load, load_corpus, train_text
from minibook.app.playground import storage
from minibook.app.playground.cells import Playground
from minibook.files.checkpoints import saved_paths
from scripts.run_notebooks import ROOT

TEXT = load_corpus("tiny_corpus")
CHATS = "Q,A\n" + "오늘 날씨 어때요?,아주 맑고 따뜻해요.\n" * 20
HOSTILE = "<img src=x onerror='window.hacked = true'></script> $x$ \x1b[31m"


def ask(panel, action, **values):
    reply = panel.reply("", action, values)
    return reply["answer"] if "answer" in reply else reply["error"]


def upload(playground, name, content):
    """Send a file as the browser does. Returns what the panel then shows."""
    panel, data = playground.choose_text(), b64encode(content).decode()
    assert ask(panel, "receive", name=name, size=len(content), offset=0, data=data) is None
    return ask(panel, "look")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def usual_folder(monkeypatch):
    monkeypatch.delenv("MINIBOOK_PLAYGROUND", raising=False)


@pytest.fixture
def playground(tmp_path):
    playground = Playground(tmp_path / "놀이터")
    upload(playground, "tiny.txt", TEXT.encode())
    return playground


@pytest.fixture
def colab_drive(tmp_path, monkeypatch):
    """Stands in for `google.colab.drive`, and notes where it was asked to mount."""
    drive = SimpleNamespace(asked=[])
    drive.mount = drive.asked.append
    monkeypatch.setitem(sys.modules, "google.colab.drive", drive)
    monkeypatch.setattr(storage, "DRIVE", tmp_path / "drive")
    monkeypatch.chdir(tmp_path)
    return drive


def test_training_again_keeps_the_earlier_model(playground, capsys):
    playground.train(steps=3)
    [first] = playground.folder.glob("model-*")
    before, written = contents(first), playground.model.generate(seed=0)
    playground.train(steps=3)
    playground.train(steps=3, model="bigram", overwrite=True)
    assert contents(first) == before and len(list(playground.folder.glob("model-*"))) == 3
    assert Playground(playground.folder).model.kind() == "bigram"  # after a restart
    playground.use(1)
    assert playground.model.generate(seed=0) == written
    playground.use(4)
    assert capsys.readouterr().err == "there is no model 4: choose from [1, 2, 3]\n"
    assert Playground(playground.folder).model.generate(seed=0) == written
    shutil.rmtree(first)
    assert Playground(playground.folder).model.kind() == "bigram"


def test_a_run_goes_on_from_drive_in_a_new_session(colab_drive, interrupted, tmp_path, capsys):
    first = Playground(drive=True)
    upload(first, "tiny.txt", TEXT.encode())
    with interrupted(at_step=7):
        first.train(steps=20)
    assert first.model.summary["steps"] == 7
    assert "run this cell again to go on" in capsys.readouterr().out

    later = Playground(drive=True)
    later.train(steps=2)  # another request leaves the run waiting
    later.train(steps=20)
    assert "going on with model 1 on tiny.txt" in capsys.readouterr().out
    unbroken = train_text(TEXT, steps=20, progress=False).model
    assert all(map(torch.equal, later.model.model.parameters(), unbroken.parameters()))
    assert later.folder == tmp_path / "drive" / "My Drive" / "minibook"
    assert colab_drive.asked == [str(tmp_path / "drive")] * 2 and not (tmp_path / "runs").exists()


def test_a_checkpoint_that_did_not_reach_drive_starts_a_new_run(playground, interrupted, capsys):
    with interrupted(at_step=2):
        playground.train(steps=4)
    saved_paths(*playground.folder.glob("model-*"))["resume.safetensors"].unlink()
    playground.train(steps=4)
    printed = capsys.readouterr()
    assert "is incomplete" in printed.out and "training model 2" in printed.out and not printed.err


def test_without_drive_it_says_where_the_work_is_kept(colab_drive, monkeypatch, capsys):
    def refuse(_):
        raise type("MessageError", (Exception,), {})("no permission")

    colab_drive.mount = refuse
    assert Playground(drive=True).folder.as_posix() == "runs/playground"
    monkeypatch.setitem(sys.modules, "google.colab.drive", None)
    Playground(drive=True)
    refused, absent = capsys.readouterr().err.splitlines()
    assert "no permission" in refused and "only on Colab" in absent and "kept in runs" in absent


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.txt", b"", "100"),
        ("a.txt", b"too short", "100"),
        ("a.pdf", b"%PDF-1.4\n" * 50, "a.pdf is not readable"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a.png is not"),
        ("a.csv", CHATS.encode(), "give one of these as the column: Q ("),
        ("a.csv", b"id,text\n" + b"1,a b\n" * 300 + b"2,b, c\n", "line 302 of a.csv"),
    ],
    ids=["empty", "short", "pdf", "image", "two columns", "ragged"],
)
def test_a_bad_text_gets_one_line_and_trains_nothing(playground, capsys, name, content, cause):
    shown = upload(playground, name, content)
    playground.train(steps=1)
    [printed] = capsys.readouterr().err.splitlines()
    for line in (shown["line"], printed):
        assert cause in line and "--" not in line and str(playground.folder) not in line
    assert not shown["start"] and not list(playground.folder.glob("model-*"))


@pytest.mark.parametrize("options", [{"seconds": -1}, {"model": "lstm"}, {"secnds": 3}])
def test_a_bad_option_gets_one_line(playground, capsys, options):
    playground.train(**options)
    announced, error = capsys.readouterr()
    [printed] = error.splitlines()
    assert next(iter(options)) in printed and "__init__" not in printed and not announced


def test_the_environment_may_name_the_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("MINIBOOK_PLAYGROUND", str(tmp_path))
    assert Playground().folder == tmp_path != Playground("mine").folder


def test_the_panels_say_when_there_is_no_model(playground):
    assert "no model yet" in ask(playground.write(), "write", prompt="")
    assert "no model yet" in ask(playground.download(), "pack")


def test_reading_options_apply_to_one_file(playground):
    upload(playground, "a.csv", CHATS.encode("utf-16"))
    panel = playground.choose_text()
    ask(panel, "read_as", column=" a ", encoding="", plain=False)
    assert ask(panel, "look")["start"].startswith("아주 맑고 따뜻해요.\n아주")
    ask(panel, "read_as", column="", encoding="", plain=True)
    assert ask(panel, "look")["start"].startswith("Q,A\n")
    upload(playground, "b.txt", ("日本語の文です。" * 20).encode("shift_jis"))
    ask(panel, "read_as", column="", encoding="shift_jis", plain=False)
    assert ask(panel, "look")["start"].startswith("日本語")
    assert upload(playground, "c.txt", TEXT.encode())["start"] == TEXT[:200] + "…"


def test_a_prompt_stays_text_and_the_zip_holds_no_checkpoint(playground, interrupted, tmp_path):
    with interrupted(at_step=2):
        playground.train(steps=4)
    panel = playground.write(HOSTILE)
    assert json.loads(panel.first)["text"].startswith(HOSTILE.replace("\x1b", "\\x1b"))
    assert not any("window.hacked" in v for v in panel.get_state().values() if isinstance(v, str))
    assert "has never seen" in ask(panel, "write", prompt="😀")["line"]
    packed = ask(panel := playground.download(), "pack")
    data = ask(panel, "chunk", name=packed["name"], offset=0, length=packed["size"])
    (tmp_path / "a.zip").write_bytes(b64decode(data))
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "a")
    [folder] = (tmp_path / "a").iterdir()
    assert load(folder).generate(seed=0) == playground.model.generate(seed=0)
    assert folder.name == "model-1" and "resume.safetensors" not in saved_paths(folder)
    with pytest.raises(ValueError, match="a.zip is a zip file: unpack it"):
        load(tmp_path / "a.zip")


@pytest.fixture
def lab(tmp_path, page):
    """The playground, just after Run All was chosen."""
    notebook = nbformat.read(ROOT / "nbs" / "playground.ipynb", as_version=4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    nbformat.write(notebook, tmp_path / "playground.ipynb")
    with serve(tmp_path / "playground.ipynb") as url:
        run_all(page, url, height=3600)
        page.locator(".mb-panel-box").first.wait_for()
        page.set_default_timeout(40_000)
        yield page


def run_cell(page, words):
    page.locator(".jp-CodeCell .cm-content", has_text=words).click()
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")


def watch_curve_grow(page):
    """Wait until the training curve has gained points twice, with the run still under way."""
    count = "document.querySelector('polyline.mb-panel-train')?.points.length"
    points = 0
    for _ in range(3):
        points = page.wait_for_function(f"{count} > {points} && {count}").json_value()
    assert page.get_by_text("100% done").count() == 0


def give_texts(page, tmp_path):
    def choose_file(name, content):
        (tmp_path / name).write_bytes(content)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(tmp_path / name)

    box = page.locator(".mb-panel-box").first
    box.get_by_label("Paste a text").fill(f"{HOSTILE}\n{TEXT}")
    box.get_by_label("Paste a text").blur()  # with no click on the button
    box.get_by_text("read pasted.txt: utf-8").wait_for()
    assert box.locator(".mb-panel-text").text_content().startswith("<img src=x")

    large = random.Random(0).randbytes(6_000_000).hex("\n", 40)  # more than one message may hold
    choose_file("large.txt", large.encode())
    box.get_by_text(f"{len(large):,} characters").wait_for()
    assert next(tmp_path.glob("runs/**/large.txt")).read_text() == large

    choose_file("대화.csv", CHATS.encode("cp949"))
    box.locator(".mb-panel-error", has_text="대화.csv has no clear text column").wait_for()
    box.get_by_label("column").fill("A")
    box.get_by_label("column").press("Enter")
    box.get_by_text("cp949, column A, 20 rows").wait_for()

    choose_file("일상.txt", load_corpus("everyday").replace("\n", "\r\n").encode("cp949"))
    box.get_by_text("read 일상.txt: cp949").wait_for()
    box.get_by_label("Paste a text").fill("")
    box.get_by_role("button", name="Use the pasted text").click()
    box.get_by_text("The box is empty, so the chosen text stays").wait_for()


def move_sliders(page, lm):
    box = page.locator(".mb-panel-box", has_text="Write another")
    settings = {"prompt": "오늘 " + HOSTILE[:-5], "max_new_tokens": 200, "seed": 0}
    settings |= {"temperature": 0.8, "top_k": 100, "top_p": 1}

    def check():
        assert box.locator(".mb-panel-text").text_content() == lm.generate(**settings)

    box.get_by_label("Prompt").fill(settings["prompt"])
    box.get_by_label("Prompt").press("Enter")
    settings["prompt"] += "\n"
    eventually(check, 20)
    for label, key, change in [
        ("temperature", "End", {"temperature": 2}),
        ("length", "ArrowLeft", {"max_new_tokens": 180}),
        ("top-p", "ArrowLeft", {"top_p": 0.95}),
        ("top-k", "PageDown", {"top_k": 90}),
    ]:
        box.get_by_role("slider", name=label).press(key)
        settings |= change
        eventually(check, 20)
    box.get_by_role("button", name="Write another").press("Enter")
    settings["seed"] = 1
    eventually(check, 20)


@pytest.mark.browser
def test_a_reader_trains_on_their_own_text_in_jupyterlab(lab, problems, tmp_path):
    watch_curve_grow(lab)
    lab.get_by_text("Written by model 1").wait_for()
    give_texts(lab, tmp_path)

    run_cell(lab, "playground.train")
    lab.get_by_text("training model 2 on 일상.txt").wait_for()
    watch_curve_grow(lab)
    lab.evaluate("void jupyterapp.commands.execute('notebook:interrupt-kernel')")
    lab.get_by_text("run this cell again to go on").wait_for()
    finished = lab.get_by_text(re.compile(r"validation loss [\d.]+ .*\ssaved as model-2"))
    finished.wait_for()
    run_cell(lab, "playground.train")
    lab.get_by_text("going on with model 2").wait_for()
    finished.wait_for()
    lab.get_by_text("100% done").wait_for()
    assert lab.locator("span.mb-panel-val").text_content() == "validation"  # no second figure

    with lab.expect_download() as download:
        lab.get_by_role("button", name="Download the model").click()
    assert download.value.suggested_filename == "model-2.zip"
    shutil.unpack_archive(download.value.path(), tmp_path / "mine", "zip")
    lm = load(tmp_path / "mine" / "model-2")
    assert set(lm.tokenizer.stoi) >= set(load_corpus("everyday"))
    assert lm.summary["stopped_early"] is None
    move_sliders(lab, lm)

    assert lab.locator(".mb-panel-box").locator("script, img, mjx-container").count() == 0
    assert lab.evaluate("window.hacked") is None
    assert lab.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    assert [each for each in problems if each.startswith(("script", "outside"))] == []


@pytest.mark.browser
def test_on_the_site_no_control_looks_alive(site, page, problems):
    page.goto(f"{site}/nbs/playground.html", wait_until="networkidle")
    boxes = page.locator(".mb-panel-box")
    for number in range(3):
        boxes.locator(".mb-panel-asleep").nth(number).wait_for()
    assert boxes.locator(":is(button, input, textarea):disabled").count() > 0
    assert boxes.locator(":is(button, input, textarea):enabled, summary:visible").count() == 0
    assert boxes.locator("polyline.mb-panel-train").evaluate("line => line.points.length") > 10
    assert len(boxes.locator(".mb-panel-text:visible").text_content()) == 200
    assert problems == []

"""`export --to page`: a folder that runs a user's model in the browser."""

import shutil
import threading
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import QuietHandler
from live_form import LENGTH, LINGER, Form
from refusals import refused

import minibook as mb
from minibook.app.exchange.page import CDN, RUNTIME, RUNTIME_BYTES

NPM = Path(__file__).parents[1] / "book/node_modules/onnxruntime-web/dist"
HOSTILE = '</title></textarea><img src=x onerror="window.hit=1"></script> {{ 7 * 7 }}'
TEXT = mb.load_corpus("cs_dialogs")[:30_000] + mb.load_corpus("tiny_english")
PROMPTS = [
    "",
    "고객: ",
    "상담원: 주문번호",
    "고객: 사",
    "The old man",
    "ㅋㅋ 😀 café  12345!!\n뷁ᄀ",
]

in_browser = pytest.mark.browser


@cache
def trained(model="gpt", tokenizer="char", rows=False):
    if rows:
        return mb.finetune(trained(model, tokenizer), TEXT.splitlines(), steps=60, device="cpu")
    return mb.train_text(TEXT, model=model, tokenizer=tokenizer, steps=120, device="cpu")


@pytest.fixture
def host(tmp_path):
    """The address of `tmp_path` on a static host."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def stand_in_for_cdn(page, tail=b""):
    """Answer for the CDN with npm's copy of the same files."""

    def answer(route):
        body = (NPM / route.request.url.removeprefix(CDN)).read_bytes() + tail
        route.fulfill(body=body, headers={"Access-Control-Allow-Origin": "*"})

    page.context.route(f"{CDN}*", answer)


@in_browser
@pytest.mark.parametrize(
    "kind",
    [("fast", "char"), ("mix", "char"), ("gpt", "jamo"), ("gpt", "bpe"), ("gpt", "bpe", True)],
    ids=str,
)
def test_the_page_writes_what_python_does(kind, tmp_path, host, page, problems):
    lm, asked = trained(*kind), []
    mb.export(lm, tmp_path / "a b" / "site", to="page", prompt="고객: ")
    stand_in_for_cdn(page)
    page.context.on("request", lambda request: asked.append(request))
    form = Form(page, f"{host}/a b/site/")
    for prompt in PROMPTS:
        form.set(temperature=0, prompt=prompt)
        for count in range(1, 7):
            form.press("[name=step]")
            shown = form.text("typed") + form.text("written")
            shown = shown if prompt else shown.removeprefix("\n" * (lm.end_id is None))
            # Python holds back a letter that is no syllable yet.
            assert lm.generate(prompt, count, temperature=0) in (shown, shown[:-1])
    assert problems == []
    files = [request.url.rpartition("/")[2] for request in asked if "blob:" not in request.url]
    known = {"", *(path.name for path in tmp_path.rglob("*")), *dict(RUNTIME.values())}
    assert set(files) <= known and {request.method for request in asked} == {"GET"}


@in_browser
def test_the_command_takes_a_title_a_prompt_and_a_language(run, tmp_path, host, page, problems):
    trained().save(tmp_path / "model")
    command = ["export", tmp_path / "model", "--to", "page", "--out", tmp_path / "site"]
    said = run(*command, "--title", HOSTILE, "--prompt", f"\n{HOSTILE}", "--language", "ko").err
    assert said.count("can repeat its training text") == 1
    stand_in_for_cdn(page)
    page.set_viewport_size({"width": 375, "height": 800})
    form = Form(page, f"{host}/site/")
    assert page.title() == page.locator("h1").inner_text() == HOSTILE
    assert form.find("textarea").input_value() == form.text("typed") == f"\n{HOSTILE}"
    page.get_by_role("button", name="이어 쓰기").click()
    form.settle()
    assert LENGTH <= len(form.text("written")) <= LENGTH + LINGER
    assert page.locator("img").count() == 0 and problems == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    assert "--overwrite" in run(*command, status=2).err
    run(*command, "--overwrite")
    (tmp_path / "site/index.html").write_text("my own changes")
    assert "index.html is not as an export" in run(*command, "--overwrite", status=2).err
    (tmp_path / "mine.txt").write_text("my text\n")
    shutil.rmtree(tmp_path / "model")
    assert mb.load_text(tmp_path) == "my text\n"  # the page is no training text


@in_browser
def test_a_runtime_that_was_changed_does_not_run(tmp_path, host, page):
    assert sum((NPM / name).stat().st_size for name, _ in RUNTIME.values()) == RUNTIME_BYTES
    mb.export(trained(), tmp_path, to="page")
    stand_in_for_cdn(page, tail=b" ")
    form = Form(page, host)
    form.find("[name=write]").click()
    form.settle("failed")


@pytest.mark.peers
def test_the_largest_ngram_table_makes_a_page_under_30_mb(tmp_path):
    lm = mb.train_text(TEXT, steps=1, device="cpu")
    lm.model = mb.FastGPT(mb.FastConfig(lm.tokenizer.vocab_size, width=64, rows=2**24 // 64))
    mb.export(lm, tmp_path, to="page")
    assert 2**24 < sum(path.stat().st_size for path in tmp_path.iterdir()) < 30e6


def test_what_a_page_cannot_hold_is_refused(tmp_path):
    with refused("train with --model gpt or fast"):
        mb.export(mb.train_text(TEXT, model="bigram", steps=1), tmp_path / "a", to="page")
    with refused("settings of a page"):
        mb.export(trained(), tmp_path / "a", to="hf", title="Mine")
    with refused("choose from en, ko"):
        mb.export(trained(), tmp_path / "a", to="page", language="fr")
    assert list(tmp_path.iterdir()) == []

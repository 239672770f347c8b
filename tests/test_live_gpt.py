"""The GPT in the page, in Chromium, held to the PyTorch model that it was exported from."""

import json
import re
import unicodedata

import pytest
import torch
from live_form import LENGTH, LINGER, Form, last_attention, last_logits

import minibook as mb
from scripts.train_live_gpt import MODELS

FRONT, CHAPTER = "nbs/index.html", "nbs/2_context/09_gpt.html"
DIALOGUES, PLAYS = re.compile("help desk|고객 센터"), re.compile("Shakespeare|셰익스피어")
ORDER = "고객: 주문번호 2468입니다.\n상담원: 주문번호 "
LONG = mb.load_corpus("cs_dialogs")[-700:]

in_browser = pytest.mark.browser


@pytest.fixture(scope="module")
def lm():
    return mb.load(MODELS / "dialogues", "cpu")


@pytest.fixture
def form(site, page, problems):
    yield Form(page, f"{site}/{FRONT}", DIALOGUES)
    assert problems == []


def test_the_saved_model_is_the_labs_and_still_fits_the_corpus(lm):
    text = mb.load_corpus("cs_dialogs")
    assert lm.tokenizer.to_json() == mb.OpenTokenizer(text).to_json()
    assert lm.model.config == mb.GPTConfig(lm.tokenizer.vocab_size)
    _, val_data = mb.train_val_split(torch.tensor(lm.tokenizer.encode(text)))
    assert mb.whole_loss(lm.model, val_data) == pytest.approx(lm.summary["val_loss"], abs=1e-3)
    assert lm.generate(ORDER, 4, temperature=0).endswith("2468")  # the page suggests trying this


@in_browser
@pytest.mark.parametrize("name", [FRONT, CHAPTER])
def test_it_opens_on_a_guess_and_loads_on_demand(site, site_root, language, page, problems, name):
    model = "plays" if (language, name) == ("en", FRONT) else "dialogues"
    heavy, lm = [], mb.load(MODELS / model, "cpu")
    page.context.on("request", lambda r: heavy.extend(re.findall(r"\.(onnx|wasm|mjs)$", r.url)))
    page.set_viewport_size({"width": 375, "height": 800})
    form = Form(page, f"{site}/{name}")
    prompt = form.find("textarea").input_value()
    form.set(temperature=1.5, layer=0, head=1)
    form.assert_bars(lm, prompt, 1.5)
    form.assert_shades(last_attention(lm, prompt)[0, 1], len(prompt))
    page.wait_for_load_state("networkidle")
    assert heavy == [] and page.workers == []

    form.press("[name=write]")
    assert sorted(heavy) == ["mjs", "onnx", "wasm"] and len(page.workers) == 1
    assert LENGTH <= len(form.text("written")) <= LENGTH + LINGER
    assert form.find(".lg-unseen").count() == 0
    assert len(page.request.get(f"{site_root}/_static/live-gpt/{model}.onnx").body()) < 2_000_000
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert problems == []


@in_browser
def test_logits_and_attention_are_pytorchs_at_every_length(form, site_root, lm):
    texts = [LONG[:length] for length in range(1, 115)] + ["고객: Hi 😀"]
    answers = form.page.evaluate(
        """async ([address, texts]) => {
            const { Model } = await import(address);
            const facts = document.querySelector('.live-gpt:not([hidden]) script').textContent;
            const model = new Model(JSON.parse(facts));
            const ids = texts.map(text => model.read(text).tokens.map(([id]) => id));
            return JSON.stringify(await Promise.all(ids.map(each => model.predict(each))));
        }""",
        [f"{site_root}/_static/live-gpt/model.js", texts],
    )
    for text, answer in zip(texts, json.loads(answers), strict=True):
        logits, attention = (torch.tensor(answer[name]).float() for name in ["logits", "attention"])
        torch.testing.assert_close(logits, last_logits(lm, text), atol=1e-3, rtol=0)
        wanted = last_attention(lm, text).flatten(0, 1)
        torch.testing.assert_close(attention, wanted, atol=1e-3, rtol=0)


@in_browser
def test_greedy_text_is_pythons_for_any_prompt(form, lm):
    hostile = '고객: <img src=x onerror="window.hit=1"></script> $x$ 😀'
    for prompt in ["", unicodedata.normalize("NFD", ORDER), LONG, hostile]:
        form.set(temperature=0, prompt=prompt)
        form.press("[name=write]")
        whole = unicodedata.normalize("NFC", prompt)
        written = form.text("written")
        assert whole + written == lm.generate(prompt, max(LENGTH, len(written)), temperature=0)
        assert form.text("typed") == (whole[-400:] or "\n")
        assert form.find(".lg-unknown").is_visible() == (prompt == hostile)
    assert form.text("unseen") == "".join(ch for ch in hostile if ch not in lm.tokenizer.stoi)
    assert form.find("img, mjx-container").count() == 0 and not form.page.evaluate("window.hit")


@in_browser
def test_korean_is_composed_undisturbed(form, lm):
    form.set(prompt="고객: ")
    keyboard = form.page.context.new_cdp_session(form.page)
    for stages in ["ㅈ주줌", "무문"]:
        for stage in stages:
            composed = {"text": stage, "selectionStart": 1, "selectionEnd": 1}
            keyboard.send("Input.imeSetComposition", composed)
            form.settle()
            assert form.text("typed").endswith(stage)
            assert form.find(".lg-unknown").is_hidden()
        form.page.keyboard.press("Control+Enter")  # the input method's key, not ours
        assert form.page.locator(".lg-writing").count() == 0
        keyboard.send("Input.insertText", {"text": {"줌": "주"}.get(stage, stage)})
    form.settle()
    assert form.find("textarea").input_value() == form.text("typed") == "고객: 주문"
    form.assert_bars(lm, "고객: 주문")


@in_browser
def test_the_sliders_and_buttons_work_by_keyboard(form, lm):
    def keys(name, *presses):
        for key in presses:
            form.find(f"[name={name}]").press(key)
            form.settle()

    form.set(prompt="고객: ")
    keys("temperature", "End", "ArrowLeft")
    form.assert_bars(lm, "고객: ", 1.95)
    keys("top_k", "Home", *["ArrowRight"] * 4)
    form.assert_bars(lm, "고객: ", 1.95, 5)
    keys("top_p", *["ArrowLeft"] * 10)
    form.assert_bars(lm, "고객: ", 1.95, 5, 0.5)
    assert form.find(".lg-sampling .lg-value").all_text_contents() == ["1.95", "5", "0.50"]
    keys("step", "Enter", "Space")
    assert len(form.text("written")) == 2

    form.set(prompt="고객: ")
    keys("top_k", "Home", "ArrowRight")
    keys("top_p", "End")
    keys("prompt", "Control+Enter")
    text = "고객: " + form.text("written")
    ranks = [
        last_logits(lm, text[:at]).argsort(descending=True).tolist().index(lm.tokenizer.stoi[ch])
        for at, ch in enumerate(text)
        if at >= 4
    ]
    assert len(ranks) >= LENGTH and set(ranks) == {0, 1}  # drawn by chance, from the best two


@in_browser
def test_any_character_shows_the_guess_and_attention_behind_it(form, lm):
    form.press(".lg-example >> nth=1")
    text = form.text("typed") + form.text("written")
    assert text.startswith(ORDER) and form.find(".lg-gloss").text_content()
    form.press(".lg-text [data-position='100']")
    form.assert_bars(lm, text[:100])
    form.find("[name=position]").press("ArrowLeft")
    for layer, head in [(0, 3), (1, 0)]:
        form.set(layer=layer, head=head)
        form.assert_shades(last_attention(lm, text[:99])[layer, head], 99)
    assert form.find(".lg-guessed").get_attribute("data-position") == "99"
    form.set(temperature=0)
    form.press("[name=step]")  # writes from there
    assert form.text("typed") + form.text("written") == lm.generate(text[:99], 1, temperature=0)


@in_browser
def test_writing_ends_on_a_guess_that_the_sliders_can_change(site, page):
    form, lm = Form(page, f"{site}/{FRONT}", PLAYS), mb.load(MODELS / "plays", "cpu")
    for _ in range(3):
        form.press("[name=again]")
        assert last_logits(lm, form.text("typed") + form.text("written")).softmax(-1).max() < 0.601


@in_browser
def test_stop_and_typing_end_the_writing(form):
    interrupt = """async (how) => {
        const form = document.querySelector('.live-gpt:not([hidden])');
        const { write, prompt } = form.elements;
        const written = () => form.querySelectorAll('.lg-written').length;
        write.click();
        while (written() < 5) await new Promise(wake => setTimeout(wake));
        how === 'stop' ? write.click() : prompt.dispatchEvent(new InputEvent('input'));
        return written();
    }"""
    for how in ["stop", "type"]:
        written = form.page.evaluate(interrupt, how)
        form.settle()
        assert len(form.text("written")) == written < LENGTH and (written > 0) == (how == "stop")
        assert form.find(".lg-go").is_visible()
        before = form.text("written")
        form.press("[name=write]")  # goes on, and discards nothing
        assert form.text("written").startswith(before)
        assert len(form.text("written")) >= written + LENGTH
        form.set(prompt="고객: ")


@in_browser
@pytest.mark.parametrize("lost", ["*.onnx", "*.wasm"])
def test_a_failed_download_is_reported_and_can_be_tried_again(site, page, lost):
    form = Form(page, f"{site}/{FRONT}")
    page.context.route(f"**/{lost}", lambda route: route.abort())
    form.find("[name=write]").click()
    form.settle("failed")
    assert form.find(".lg-when-failed").is_visible()
    page.context.unroute(f"**/{lost}")
    form.press("[name=step]")
    assert len(form.text("written")) == 1

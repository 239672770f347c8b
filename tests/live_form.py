"""Work the form of a GPT in a page, and hold what it shows to the model in Python."""

import pytest
import torch

import minibook as mb
from minibook.attention import attention_weights
from minibook.gpt import window_start

LENGTH, LINGER = 120, 60  # the tokens that Write adds at least, and how many more it may


def last_logits(lm, text):
    with mb.evaluating(lm.model):
        return lm.model.predict(torch.tensor([lm.tokenizer.encode(text)]))[0]


def last_attention(lm, text):
    """(layers, H, T): where each head looks from the last position of the window."""
    ids = lm.tokenizer.encode(text)[window_start(len(text), lm.block_size) :]
    with mb.evaluating(lm.model):
        x, rows = lm.model.embed(torch.tensor([ids])), []
        for block in lm.model.blocks:
            q, k, _ = block.attention.project(block.norm_1(x))
            rows.append(attention_weights(q, k)[0, :, -1])
            x = block(x)
    return torch.stack(rows)


class Form:
    """The reader's hands. It finds everything by name or class, so any language will do."""

    def __init__(self, page, address, model=None):
        self.page, self.find = page, page.locator(".live-gpt:visible").locator
        page.goto(address)
        if model:
            page.locator(".lg-models button", has_text=model).click()
        self.settle()

    def settle(self, state="ready"):
        self.page.wait_for_selector(f".live-gpt[data-state={state}]:visible", timeout=120_000)

    def set(self, **values):
        for name, value in values.items():
            self.find(f"[name={name}]").fill(str(value))
        self.settle()

    def press(self, selector):
        self.find(selector).click()
        self.settle()

    def text(self, kind):
        return "".join(self.find(f".lg-{kind}").all_text_contents())

    def assert_bars(self, lm, text, *settings):
        logits = last_logits(lm, text)[: lm.tokenizer.unknown_id]
        rows = self.find(".mb-bar[data-index]").evaluate_all(
            """rows => rows.map(row =>
                [+row.dataset.index, parseFloat(row.querySelector('.mb-fill').style.width)])"""
        )
        ids, widths = map(list, zip(*rows))
        assert ids == logits.topk(len(ids)).indices.tolist()
        wanted = mb.next_probs(logits, *settings or [0.8])[ids]
        assert widths == pytest.approx((100 * wanted).tolist(), abs=0.05)

    def assert_shades(self, weights, end):
        shades = self.find(".lg-text [data-position]:not(.lg-outside)").evaluate_all(
            """boxes => boxes.map(box =>
                [+box.dataset.position, +box.style.getPropertyValue('--lg-shade')])"""
        )
        assert [place for place, _ in shades] == list(range(end - len(weights), end))
        wanted = (weights / weights.max()).tolist()
        assert [shade for _, shade in shades] == pytest.approx(wanted, abs=0.01)

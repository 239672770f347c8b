"""The GPT in the page and one widget, in Firefox.

Playwright cannot drive Debian's build, so this speaks WebDriver BiDi to it directly.
"""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from explorers import eventually
from pages import SAMPLING

import minibook as mb
from scripts.train_live_gpt import MODELS

pytestmark = pytest.mark.browser

TAB = "\ue004"


class Tab:
    def __init__(self, address):
        from websocket import create_connection

        self.socket, self.ids = create_connection(address, 60, suppress_origin=True), count()
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def run(self, code):
        target = {"context": self.context}
        reply = self.ask("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def wait_for(self, selector):
        eventually(lambda: self.run(f"document.querySelector({selector!r}).tagName"), seconds=90)

    def type(self, selector, text):
        self.run(f"(box => (box.focus(), box.select()))(document.querySelector({selector!r}))")
        keys = [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": keys}]
        self.ask("input.performActions", context=self.context, actions=actions)


@pytest.fixture
def tab(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "install Firefox"
    command = [path, "--headless", "--remote-debugging-port=0", "--profile", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(filter(None, (re.search("ws://.*", line) for line in firefox.stderr)))
            yield Tab(f"{address[0]}/session")
        finally:
            firefox.terminate()


def test_the_model_writes_and_a_slider_takes_a_typed_value(site_root, tab):
    tab.open(f"{site_root}/nbs/index.html")
    tab.type(".live-gpt textarea", "ROMEO:")
    tab.run("document.querySelector('[name=temperature]').value = 0")
    tab.run("document.querySelector('[name=write]').click()")
    tab.wait_for(".live-gpt[data-state=ready] [data-position='100']")
    wanted = mb.load(MODELS / "plays", "cpu").generate("ROMEO:", 30, temperature=0)
    assert tab.run("document.querySelector('.lg-text').textContent").startswith(wanted)

    tab.open(f"{site_root}/{SAMPLING}")
    tab.wait_for(".mb-explorer")
    tab.type("[aria-label='top-k: type a value']", f"2{TAB}")
    bars = "document.querySelector('.mb-view').querySelectorAll('.mb-bar:not(.mb-zero)').length"
    assert tab.run(bars) == 2

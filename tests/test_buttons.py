"""The Colab and download buttons of the built site, in Chromium. Run `make book` first."""

import json
import subprocess
import sys
import zipfile

import pytest

from book.address import FOLDER, SETTING
from book.catalogs import ROOT, site_translator
from book.handouts import handout, sources
from book.wheel import WHEEL

pytestmark = pytest.mark.browser

SAMPLING = "nbs/1_next_character/04_sampling"


def download(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value


@pytest.mark.parametrize("path", sources(), ids=lambda path: path.stem)
def test_buttons_are_on_the_first_screen_of_a_phone(site, language, page, path):
    _ = site_translator(language)
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{site}/{path.relative_to(ROOT).with_suffix('.html').as_posix()}")
    buttons = page.locator(".run-it > .run-it-button").all()
    labels = [_("Open in Colab"), _("Download notebook"), _("Download package")]
    for button, label in zip(buttons, labels, strict=True):
        box = button.bounding_box()
        assert button.inner_text().strip() == label
        assert box["x"] + box["width"] <= 375 and box["y"] + box["height"] <= 667

    saved = download(page, buttons[1])
    assert saved.suggested_filename == path.name
    text, address = saved.path().read_text("utf-8"), f"{site}/{FOLDER}/"
    assert f'site = \\"{address}\\"' in text and page.request.head(address + WHEEL).ok
    assert json.loads(text.replace(address, "")) == handout(path, language, None, solutions=True)


def test_without_an_address_the_colab_button_gives_the_steps(site, page, problems):
    page.goto(f"{site}/{SAMPLING}.html")
    steps = page.locator("#run-it-steps")
    assert not steps.is_visible()
    page.locator(".run-it-colab").press("Enter")
    notebook, package, _ = steps.get_by_role("link").all()
    assert download(page, notebook).suggested_filename == "04_sampling.ipynb"
    wheel = download(page, package)
    assert wheel.suggested_filename == WHEEL
    with zipfile.ZipFile(wheel.path()) as archive:
        assert "minibook/sampling.py" in archive.namelist()
    steps.get_by_role("button").click()
    assert not steps.is_visible() and problems == []


def test_no_page_offers_its_raw_source(site, site_folder, page):
    page.goto(f"{site}/nbs/toolbox/files/text.html")
    assert page.locator(".run-it, .dropdown-download-buttons, a[href*='_sources']").count() == 0
    assert list(site_folder.glob("_sources/**/*.ipynb")) == []


def test_with_an_address_the_colab_button_is_a_link(tmp_path, monkeypatch, language, page):
    """A site of one page, built as the publishing workflow would."""
    monkeypatch.setenv(SETTING, "OWNER/NAME")
    source, site = tmp_path / "source", tmp_path / "site"
    (source / SAMPLING).parent.mkdir(parents=True)
    (source / f"{SAMPLING}.rst").write_text("Sampling\n========\n")
    settings = {
        "extensions": "book.buttons",
        "html_theme": "sphinx_book_theme",
        "root_doc": SAMPLING,
        "language": language,
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    command = [sys.executable, "-m", "sphinx", "-qC", *options, source, site]
    subprocess.run(command, cwd=ROOT, check=True)

    page.set_content((site / f"{SAMPLING}.html").read_text("utf-8"))
    folder = FOLDER if language == "en" else f"{language}/{FOLDER}"
    assert page.locator("a.run-it-colab").get_attribute("href") == (
        f"https://colab.research.google.com/github/OWNER/NAME/blob/colab/{folder}/04_sampling.ipynb"
    )
    assert page.locator("#run-it-steps").count() == 0 and (site / FOLDER / WHEEL).exists()
    notebook = (site / FOLDER / "04_sampling.ipynb").read_text("utf-8")
    assert f"https://owner.github.io/NAME/{folder}/{WHEEL}" in notebook

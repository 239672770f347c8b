"""What surrounds the text: menus, the language switch, colours, and the theme's own words."""

import re

import pytest
from explorers import eventually
from pages import PHONE, SAMPLING, TOKENIZER

pytestmark = pytest.mark.browser

HANGUL = re.compile("[가-힣]")


@pytest.fixture
def other(site_root, language):
    """The address of the edition that `site` is not."""
    return f"{site_root}/ko" if language == "en" else site_root


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_the_root_leads_to_the_front_page(site, page):
    page.goto(f"{site}/")
    page.wait_for_url(f"{site}/nbs/index.html")
    assert re.fullmatch("minibook — (?!minibook).+", page.title())


def test_the_menu_opens_on_a_phone_with_the_toolbox_folded(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/nbs/toolbox/show/labels.html")
    page.locator(".primary-toggle:visible").click()
    menu = page.locator(".bd-links")
    neighbour, stranger = (menu.locator(f"a[href$='{name}.html']") for name in ("plots", "main"))
    neighbour.wait_for()
    assert stranger.count() == 1 and not stranger.is_visible()
    neighbour.click()
    page.wait_for_url(f"{site}/nbs/toolbox/show/plots.html")


def test_the_switch_keeps_the_page_and_the_section(site, other, page, problems):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/{SAMPLING}")
    switch = page.locator(".language-switch")
    assert switch.bounding_box()["y"] >= 0
    switch.press("Enter")
    page.wait_for_url(f"{other}/{SAMPLING}")
    page.locator(".mb-view").first.wait_for()
    page.locator("#temperature").evaluate("node => node.scrollIntoView({behavior: 'instant'})")
    box = switch.bounding_box()  # `switch.click()` would scroll the page first
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_url(f"{site}/{SAMPLING}#temperature")
    page.locator(".mb-view").first.wait_for()
    page.wait_for_function(
        "Math.abs(document.getElementById('temperature').getBoundingClientRect().top) < 200"
    )


def test_the_switch_keeps_the_place_inside_a_long_section(site, other, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/nbs/2_context/09_gpt.html", wait_until="networkidle")
    cell = page.locator(".cell", has_text="maps.append")
    cell.evaluate(
        "node => scrollBy({top: node.getBoundingClientRect().top - 95, behavior: 'instant'})"
    )
    page.locator(".language-switch").dispatch_event("click")
    page.wait_for_url(f"{other}/nbs/2_context/09_gpt.html#*", wait_until="networkidle")
    page.locator(".mb-view").last.wait_for()
    eventually(lambda: is_near(cell.bounding_box()["y"], 95))


def is_near(found, wanted):
    assert found == pytest.approx(wanted, abs=30)


def test_the_contents_close_on_a_phone_when_a_section_is_chosen(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/{SAMPLING}")
    page.locator(".secondary-toggle:visible").click()
    link = page.locator("dialog .toc-entry a[href='#temperature']")
    link.click()
    link.wait_for(state="hidden")
    page.wait_for_function("Math.abs(temperature.getBoundingClientRect().top) < 200")


def test_the_switch_keeps_the_search(site, other, page):
    page.goto(f"{site}/search.html?q=softmax")
    page.locator(".language-switch").click()
    page.wait_for_url(f"{other}/search.html?q=softmax")
    page.locator("#search-results li").first.wait_for()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_system_and_the_button(site, page, scheme):
    def is_light(selector, name):
        red, green, blue = re.findall(r"\d+", style(page.locator(selector).first, name))[:3]
        return int(red) + int(green) + int(blue) > 3 * 128

    def check(light):
        assert is_light("body", "backgroundColor") == light
        for text in [".bd-article p", ".mb-view", ".mb-readout", ".language-switch"]:
            assert is_light(text, "color") != light, text

    page.emulate_media(color_scheme=scheme)
    page.goto(f"{site}/{SAMPLING}")
    check(light=scheme == "light")
    page.locator(".theme-switch-button:visible").click()
    page.reload()
    check(light=scheme != "light")


@pytest.mark.parametrize("name", ["nbs/index.html", TOKENIZER])
def test_hangul_has_glyphs_without_a_font_of_the_system(site, page, name):
    page.goto(f"{site}/{name}", wait_until="networkidle")
    page.evaluate("""() => document.querySelectorAll(".bd-main :not(textarea)").forEach(node => {
      const isShown = !node.children.length && node.checkVisibility();
      node.classList.toggle("hangul", isShown && /[가-힣]/.test(node.textContent));
    })""")
    page.locator(".language-switch:lang(ko)").evaluate_all("all => all[0]?.classList.add('hangul')")
    page.screenshot()  # so that all of it is drawn
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    found = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": ".hangul"})["nodeIds"]
    assert found
    for node in found:
        fonts = tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        is_drawn = any("Noto Sans KR" in font["familyName"] for font in fonts)
        assert is_drawn, tools.send("DOM.getOuterHTML", {"nodeId": node})


def test_lines_break_between_korean_words(site, page):
    page.goto(f"{site}/{TOKENIZER}")
    parts = ["h1", ".bd-article p", ".bd-links a", ".caption", ".toc-entry a", ".prev-next-title"]
    for selector in parts:
        assert style(page.locator(selector).last, "wordBreak") == "keep-all", selector


def test_no_line_breaks_between_a_bracket_and_its_particle(site_root, page):
    page.goto(f"{site_root}/ko/{TOKENIZER}")
    # With no width at all, a line breaks wherever it may.
    page.add_style_tag(content=".bd-article p { width: 0; overflow-wrap: normal; }")
    lines = page.evaluate("""() => [...document.querySelectorAll(".bd-article section > p")]
      .flatMap(paragraph => [...paragraph.childNodes].filter(node => node instanceof Text))
      .flatMap(node => [...node.data.matchAll(/\\)\\u2060?[가-힣]/g)].map(match => {
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        return range.getClientRects().length;
      }))""")
    assert set(lines) == {1}


def test_bold_before_a_particle_is_bold(site_root, page):
    page.goto(f"{site_root}/ko/{TOKENIZER}")
    bold = page.locator(".bd-article p > strong")
    pairs = bold.evaluate_all("all => all.map(b => [b.textContent, b.nextSibling?.textContent])")
    assert any(HANGUL.match(after or "") for _, after in pairs)


def test_the_theme_speaks_the_editions_language(site, page, language):
    page.goto(f"{site}/{TOKENIZER}")
    page.locator(".copybtn").first.wait_for(state="attached")
    texts = [".prev-next-subtitle", ".search-button__default-text", ".onthispage", ".caption-text"]
    texts += ["#pst-skip-link", "#pst-back-to-top", "details.hide summary p", ".copybtn title"]
    attributes = {
        ".copybtn": "data-tooltip",
        "input[name=q]": "placeholder",
        ".prev-next-area a": "title",
        ".theme-switch": "title",
        ".theme-switch-button": "aria-label",
        ".sidebar-toggle": "data-bs-original-title",
    }
    for selector in [*texts, *attributes]:
        words = page.locator(selector).evaluate_all(
            "(all, name) => all.map(node => name ? node.getAttribute(name) : node.textContent)",
            attributes.get(selector),
        )
        assert words, selector
        assert [each for each in words if bool(HANGUL.search(each)) != (language == "ko")] == []

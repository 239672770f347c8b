"""The Korean edition is whole, and differs from the English in nothing but its words."""

import ast
import json
import re

import pytest
from babel.messages.catalog import Catalog

from book import catalogs, messages, passages, phrases, translations
from book.outputs import Outputs, is_example
from minibook.show.exercises import check

NOTEBOOKS = [source for source in messages.sources() if source.suffix == ".ipynb"]
PAGES = [path for path in NOTEBOOKS if not path.is_relative_to(catalogs.TOOLBOX)]
CHECKS = [path for path in messages.sources() if path.suffix == ".py"]
MARKDOWN = """## A title

Two lines of
**prose** with `x`.

- An item that
  goes on.

```python
words = "stay"
```

$$a + b$$

<details><summary>Hint</summary>

| one | two |
|---|---|
| 1 | 2 |

</details>"""


def test_nothing_needs_translating():
    assert list(translations.problems("ko")) == [], "run: make translations"


def test_each_notebook_has_a_catalog_of_its_own():
    paths = [catalogs.catalog_path(source, "ko") for source in messages.sources()]
    assert len({str(path).lower() for path in paths}) == len(paths)


def test_passages_are_the_words_and_nothing_else():
    assert passages.passages(MARKDOWN) == [
        "A title",
        "Two lines of **prose** with `x`.",
        "An item that goes on.",
        "<details><summary>Hint</summary>",
        "| one | two |\n|---|---|\n| 1 | 2 |",
    ]
    rewritten = passages.rewrite(MARKDOWN, lambda text: "글").split("\n\n")
    code = '```python\nwords = "stay"\n```'
    assert rewritten == ["## 글", "글", "- 글", code, "$$a + b$$", "글", "글", "</details>"]


def test_bold_before_a_particle_is_bold():
    text = "**토큰(token)**은 `2 ** 3 ** 2`가 아닙니다."
    assert "<strong>" not in passages.PARSER.render(text)
    html = passages.PARSER.render(passages.rewrite("English", lambda _: text))
    assert "<strong>토큰(token)</strong>은 <code>2 ** 3 ** 2</code>" in html


@pytest.mark.parametrize(
    "english, korean, fault",
    [
        ("Call `f` on $x$, [here](a.ipynb).", "[여기](a.ipynb)서 $x$에 `f`를 씁니다.", None),
        ("Call `f`.", " ", "missing"),
        ("Call it.", None, "missing"),
        ("Call `f`.", "`g`를 부릅니다.", "lacks `f`, adds `g`"),
        ("`f` and `f`", "`f` 둘", "lacks `f`"),
        ("Take $x^2$.", "$x^3$을 봅니다.", "lacks $x^2$, adds $x^3$"),
        ("See [it](a.ipynb).", "[이것](b.ipynb)을 봅니다.", "lacks (a.ipynb), adds (b.ipynb)"),
        ("It is {total:.1f}.", "합이 {total}입니다.", "lacks {total:.1f}, adds {total}"),
        ("A *query*.", "*쿼리(query)*는", "adds a bare *"),
        ("| a |\n|---|\n| b |", "| 가 |\n|---|", "lacks a table row"),
    ],
)
def test_a_translation_that_differs_is_a_fault(english, korean, fault):
    catalog = Catalog()
    catalog.add(english, korean)
    assert list(translations.faults([english], catalog)) == ([(fault, english)] if fault else [])


def test_rewording_makes_a_translation_stale_and_loses_nothing(tmp_path, monkeypatch):
    old, new = "83% of the rows sum to one.", "83% of the columns sum to one."
    catalog = Catalog("ko")
    catalog.add(old, "행의 83%는 합이 1입니다.")
    assert list(translations.faults([new], catalog)) == [("missing", new), ("unused", old)]

    monkeypatch.setattr(catalogs, "catalog_path", lambda *_: tmp_path / "ko" / "page.po")
    translations.write_catalog(translations.updated(catalog, [new]), tmp_path / "ko" / "page.po")
    catalog = catalogs.read_catalog(tmp_path, "ko")
    assert list(translations.faults([new], catalog)) == [("stale", new)]
    assert catalog[new].string == "행의 83%는 합이 1입니다."
    assert catalogs.translator(tmp_path, "ko")(new) == new  # a stale one is never shown


def without_words(code):
    return ast.dump(ast.parse(phrases.rewrite_strings(code, lambda text: "")))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_editions_have_the_same_code_formulas_and_numbers(path):
    def fixed(notebook):
        cells = notebook["cells"]
        prose = [passages.PARSER.parse("".join(c["source"])) for c in cells if "outputs" not in c]
        outputs = json.dumps([cell["outputs"] for cell in cells if "outputs" in cell])
        return (
            [without_words("".join(cell["source"])) for cell in cells if "outputs" in cell],
            [t.content for tokens in prose for t in tokens if t.type == "math_block"],
            set(re.findall(r"\d+\.\d+|\d+%", outputs)),
        )

    english = json.loads(path.read_bytes())
    korean = catalogs.translate(english, path, "ko")
    assert fixed(korean) == fixed(english)
    assert "모델이 번역" in korean["cells"][-1]["source"]


# English that is the matter in hand, and no label: words of the corpora, tokens, bytes and fields.
CORPORA = " ".join(
    path.read_text("utf-8") for path in (catalogs.PACKAGE / "files").glob("corpora/*.txt")
)
DATA = re.compile(r"(The)?␣.*|([0-9a-f]{2} ?)+|\w+_size|width|heads|layers|hidden")
PROMPTS = {
    "The cat is sitting on the mat",
    "The old man",
    "The best way to learn a language is",
    "I drank a cup of",
}


def left_in_english(notebook, path):
    """The labels that no phrase accounts for, and the strings of the code in such printed lines."""
    outputs = Outputs(notebook, catalogs.translator(path, "ko"), "ko")
    outputs.translate()
    printed = "\n".join(
        "".join(o.get("text", "")) for c in notebook["cells"] for o in c.get("outputs", [])
    )
    lines = [each for each in outputs.book.unknown if each in printed]
    labels = [
        each for each in outputs.book.unknown if each not in printed and not DATA.fullmatch(each)
    ]
    code = [ast.parse("".join(cell["source"])) for cell in notebook["cells"] if is_example(cell)]
    nodes = [node for tree in code for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    strings = {str(node.value).strip() for node in nodes} - PROMPTS
    strings = {each for each in strings if re.search("[a-z]{2} [a-z]{2}", each)}
    return [
        *(each for each in labels if each not in CORPORA.replace("\t", " ")),
        *(each for each in strings if any(each in line for line in lines)),
    ]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_no_label_is_left_in_english(path):
    assert left_in_english(json.loads(path.read_bytes()), path) == []


def test_a_label_that_no_catalog_can_hold_is_noticed():
    [path] = [each for each in PAGES if each.stem == "08_attention"]
    text = path.read_text("utf-8").replace(
        '\\"an even average\\"', '\\"an even \\" + \\"average\\"'
    )
    assert left_in_english(json.loads(text), path) == ["an even average"]


def test_a_phrase_is_translated_in_the_code_and_in_what_it_printed():
    korean = {"{right} of {len(rows):,} are {kind}": "{len(rows):,}개 중 {right}개: {kind}"}
    korean |= {"copies": '"복사"', "loss:": "손실:"}

    def translated(text):
        return korean.get(text, text)

    code = 'kind = "copies"  # 글\nprint("글", f"{right} of {len(rows):,} are {kind}\\n")\n'
    code += 'print("loss: ", 2)'
    book = phrases.Phrasebook(phrases.phrases_in(code), translated)
    printed = book.printed("3 of 1,200 are copies\n\nloss:  2\nThe copies", phrases.leads_in(code))
    assert printed == '1,200개 중 3개: "복사"\n\n손실:  2\nThe copies'
    assert book.unknown == ["The copies"]

    lines = []
    names = {"right": 3, "rows": range(1200), "print": lambda *all: lines.append(all)}
    exec(phrases.rewrite_strings(code, translated), names)
    assert lines == [("글", '1,200개 중 3개: "복사"\n'), ("손실: ", 2)]


@pytest.mark.parametrize("path", CHECKS, ids=lambda p: p.stem)
def test_all_feedback_is_in_a_catalog(path):
    """A message that is put together at run time would stay English, unnoticed."""
    module = ast.parse(path.read_text("utf-8"))
    given = [
        call.args[call.func.id == "expect"]
        for call in ast.walk(module)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("say", "expect")
    ]
    texts = {getattr(each, "value", ast.unparse(each)) for each in given} - {"message"}
    assert texts and texts == set(messages.messages(path))


def test_checks_speak_the_readers_language(monkeypatch):
    assert "Pass the function" in check(None).text
    monkeypatch.setenv("MINIBOOK_LANGUAGE", "ko")
    assert "함수" in check(None).text

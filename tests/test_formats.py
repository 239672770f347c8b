"""Files as people have them: JSON, tables without headers, chats, office documents, vectors."""

import gzip
import json
import logging
import sys
import zipfile

import numpy as np
import pytest
from refusals import refused

from minibook import embed_text, load_corpus, load_pairs, load_rows, load_text, load_vectors

PAIRS = [(f"I see {n} kites.", f"하늘에 연 {n}개가 보여요.") for n in range(20)]
KOREAN = "".join(f"{korean}\n" for _, korean in PAIRS)


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("plain words\n" * 30_000 + KOREAN, "cp949"),
        ("plain words " * 30_000 + KOREAN, "cp949"),
        ("これは日本語の文章です。今日は天気がいいですね。\n" * 3, "shift_jis"),
        ("Dzień dobry, jak się dzisiaj masz? Wszystko w porządku, dziękuję.\n", "cp1250"),
        ("It’s a “fine” day — and the café is open.\n", "cp1252"),
        (KOREAN, "utf-32"),
    ],
    ids=lambda value: value[:9],
)
def test_an_encoding_is_found(saved, text, encoding):
    assert load_text(saved("a.txt", text.encode(encoding))) == text


def test_short_korean_files_are_neither_refused_nor_garbled(saved):
    lines = load_corpus("cs_dialogs").splitlines(keepends=True)
    for first in range(0, 3000, 30):
        text = "".join(lines[first : first + 30])
        assert load_text(saved("a.txt", text.encode("cp949"))) == text


def test_a_file_in_two_encodings_is_refused(saved):
    for copies in [1, 3000]:
        with refused("a.txt"):
            load_text(saved("a.txt", KOREAN.encode() * copies + KOREAN.encode("cp949")))


def test_a_json_array_is_a_table(saved):
    records = [{"instruction": "Say it in Korean.", "input": a, "output": b} for a, b in PAIRS]
    for name, whole, indent in [
        ("a.json", records, 2),
        ("a.txt", records, None),
        ("b.json", {"version": 1, "data": records}, 2),
        ("c.json", {"data": records}, None),
    ]:
        path = saved(name, json.dumps(whole, indent=indent))
        assert load_text(path, column="output") == KOREAN
        assert load_pairs(path, columns=["input", "output"]) == PAIRS
        with refused("instruction ('Say it in Korean.'), input"):
            load_text(path)
    assert load_text(saved("d.json", json.dumps(KOREAN.splitlines()))) == KOREAN
    with refused("not valid JSON"):
        load_text(saved("e.json", '[{"text": "a"},'))


def test_nested_fields_and_turns(saved):
    nested = saved("a.jsonl", json_lines({"translation": {"en": a, "ko": b}} for a, b in PAIRS))
    assert load_pairs(nested) == PAIRS and load_text(nested, column="translation.ko") == KOREAN
    talks = [
        [{"role": "user", "content": a}, {"role": "assistant", "content": b}] for a, b in PAIRS
    ]
    for ids in [{}, {"id": "talk a1"}]:
        path = saved("b.jsonl", json_lines(ids | {"messages": talk} for talk in talks))
        assert load_text(path) == "".join(f"user: {a}\nassistant: {b}\n" for a, b in PAIRS)
        assert load_pairs(path) == PAIRS


@pytest.mark.parametrize("first", [10, 500])
def test_a_key_that_changes_loses_no_rows(saved, first):
    path = saved("a.jsonl", json_lines([{"text": "a b"}] * first + [{"story": "c d"}] * 300))
    with refused("story"):
        load_text(path)
    assert load_text(path, column=["text", "story"]) == "a b\n" * first + "c d\n" * 300


def test_a_first_row_is_data_unless_it_is_unlike_the_rest(saved):
    words = [("사과", "apple"), ("개", "dog"), ("물", "water"), ("집", "house")]
    for rows in [
        [*words[:2], ("입력", "input"), *words[2:]],
        [("입력", "input"), *words],
        [("Hello", "안녕"), *PAIRS],
        [(f"2026-01-{day:02}", text) for day, (text, _) in enumerate(PAIRS, 1)],
    ]:
        assert load_pairs(saved("a.tsv", "".join(f"{a}\t{b}\n" for a, b in rows))) == rows
    assert load_pairs(saved("a.tsv", "".join(f"{a}\t{b}\t\n" for a, b in words))) == words
    french = saved("b.tsv", "Hello\tBonjour\n" + "Good day.\tBonne journée.\n" * 9)
    with refused("give --header or --no-header"):
        load_pairs(french)
    assert [len(load_pairs(french, header=header)) for header in (True, False)] == [9, 10]


def test_columns_that_are_not_the_text(saved):
    rows = "".join(f"{n},Song {n},https://example.org/{n},{b}\n" for n, (_, b) in enumerate(PAIRS))
    assert load_text(saved("a.csv", ",Name,Link,Story\n" + rows), column=4) == KOREAN
    credits = "".join(f"{a}\t{b}\tCC-BY 2.0 (France) Attribution: #{len(a)}\n" for a, b in PAIRS)
    assert load_pairs(saved("anki.txt", credits)) == PAIRS
    sparse = "".join(f"{'so so' * (n == 3)},{b}\n" for n, (_, b) in enumerate(PAIRS))
    assert load_text(saved("b.csv", "comment,article\n" + sparse)) == KOREAN
    with refused("nearly empty"):
        load_text(saved("c.csv", "comment,article\n" + "a b,\n" * 200 + ",c d\n" * 2000))


def test_two_aligned_files_are_pairs(saved):
    english, korean = saved("side.en", "\r\n".join(a for a, _ in PAIRS)), saved("side.ko", KOREAN)
    assert load_pairs(english, korean) == PAIRS
    with refused("has 20 lines and"):
        load_pairs(english, saved("longer.ko", KOREAN + "하나 더\n"))
    table = saved("table.txt", "".join(f"{a}\t{b}\n" for a, b in PAIRS))
    assert load_pairs(table, table) == PAIRS * 2


SAID = [
    ("사과", "점심 먹었어?"),
    ("포도", "아직\n곧 먹으려고"),
    ("포도", "이모티콘"),
    ("사과", "삭제된 메시지입니다."),
    ("사과", "번호는 010-0000-0000이야, 메일은 a.b@example.org로"),
    ("포도", "<Media omitted>"),
    ("포도", "시간: 2:30 ㅋㅋ"),
]
KAKAO = "포도 님과 카카오톡 대화\n저장한 날짜 : 2026-09-03 12:00:00\n\n"
CHATS = {
    "windows": (
        KAKAO,
        "[{}] [오후 2:00] {}",
        "--------------- 2026년 9월 2일 수요일 ---------------\n감님이 들어왔습니다.",
    ),
    "windows, in English": (
        "포도 with KakaoTalk Chats\nDate Saved : 2026-09-03\n",
        "[{}] [2:00 PM] {}",
        "--------------- Wednesday, September 2, 2026 ---------------",
    ),
    "android": (
        KAKAO,
        "2026년 9월 1일 오후 2:00, {} : {}",
        "\n2026년 9월 2일 오전 9:10\n2026년 9월 2일 오전 9:10, 감님이 나갔습니다.",
    ),
    "ios": (
        "Talk_2026.9.3 12:00-1.txt\n저장한 날짜 : 2026. 9. 3. 12:00\n",
        "2026. 9. 1. 14:00, {} : {}",
        "\n2026년 9월 2일 수요일\n2026. 9. 2. 9:10: 감님이 나갔습니다.",
    ),
    "mac": (
        "Date,User,Message\n",
        '2026-09-01 14:00:00,"{}","{}"',
        '2026-09-02 09:10:00,"감","감님이 들어왔습니다."',
    ),
    "whatsapp": (
        "9/1/26, 1:59\u202fPM - Messages and calls are end-to-end encrypted.\n",
        "9/1/26, 2:00\u202fPM - {}: {}",
        "9/2/26, 9:10\u202fAM - 감 left",
    ),
    "whatsapp on ios": (
        "",
        "[01.09.26, 14:00:05] {}: {}",
        "\u200e[02.09.26, 09:10:00] 감: \u200eimage omitted",
    ),
}


@pytest.mark.parametrize("app", CHATS)
def test_a_chat_is_its_turns(saved, app, caplog):
    title, layout, notice = CHATS[app]
    lines = [layout.format(*message) for message in SAID]
    text = title + "\n".join([*lines[:2], notice, *lines[2:]]) + "\n"
    path = saved(
        "talk.csv" if app == "mac" else "talk.txt", text.replace("\n", "\r\n").encode("utf-8-sig")
    )
    caplog.set_level(logging.INFO)
    hidden = "번호는 <phone>이야, 메일은 <email>로"
    turns = [SAID[0], SAID[1], ("사과", hidden), SAID[6]]
    assert load_text(path) == "".join(f"{who}: {words}\n" for who, words in turns)
    assert "4 messages, masked 2 " in caplog.text
    assert load_rows(path, extra="speaker") == [(words, who) for who, words in turns]
    assert load_text(path, speaker="사과", mask=False) == f"{SAID[0][1]}\n{SAID[4][1]}\n"
    with refused("choose from: 사과, 포도"):
        load_text(path, speaker="배")


def test_what_is_masked_and_what_is_not(saved):
    def read(words):
        return load_text(saved("a.txt", f"[a] [2:00 PM] hi\n[b] [2:01 PM] {words}\n"), speaker="b")

    for phone in [
        "01000000000",
        "02-000-0000",
        "+82 10-0000-0000",
        "(555) 000-0000",
        "010.0000.0000",
    ]:
        assert read(f"at {phone}.") == "at <phone>.\n"
    assert read("000101-3000000") == read("0001013000000") == "<number>\n"
    for words in ["1,000,000원", "2026-09-01 14:00", "1500-1600년", "0.00001234567", "10000 20000"]:
        assert read(words) == words + "\n"


def test_a_log_file_is_no_chat(saved):
    for line in ["2026-09-01 14:00:00 - INFO: started\n", "[2026-09-01 14:00:00] ERROR: failed\n"]:
        assert load_text(saved("a.txt", line * 9)) == line * 9
    with refused("is not one"):
        load_text(saved("a.txt", KOREAN), speaker="사과")


def zipped(path, **files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_word_file(tmp_path):
    import docx

    document = docx.Document()
    document.add_paragraph("첫 문단").add_run("입니다.").bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "ab"):
        cell.text = text
    document.add_paragraph("끝")
    document.save(tmp_path / "a.DOCX")
    assert load_text(tmp_path / "a.DOCX") == "첫 문단입니다.\na\tb\n끝\n"


def test_an_e_book_is_read_in_its_order(tmp_path):
    items = '<item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/>'
    spine = '<itemref idref="b"/><itemref idref="a"/>'
    files = {
        "META-INF/container.xml": '<c xmlns="x"><rootfile full-path="book/index.opf"/></c>',
        "book/index.opf": f'<p xmlns="y"><manifest>{items}</manifest><spine>{spine}</spine></p>',
        "book/a.xhtml": "<head><title>no</title></head><p>The\n<i>end</i>.</p>",
        "book/b c.xhtml": "<h1>하나</h1><p>A &amp; B<br/>C</p><script>no</script>",
    }
    assert load_text(zipped(tmp_path / "a.epub", **files)) == "하나\nA & B\nC\nThe end.\n"


def test_a_workbook(tmp_path):
    def cell(value):
        return (
            f"<c><v>{value}</v></c>"
            if isinstance(value, int)
            else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        )

    rows = [["My reviews"], ["label", "text"], *([n % 2, b] for n, (_, b) in enumerate(PAIRS))]
    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    files = {
        "_rels/.rels": '<Relationships><Relationship Id="a" Target="xl/workbook.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',  # noqa: E501
        "xl/workbook.xml": '<workbook><sheets><sheet name="A" r:id="s"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="s" Target="worksheets/a.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',  # noqa: E501
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
    }
    found = load_rows(zipped(tmp_path / "a.xlsx", **files), extra="label")
    assert found == [(text, str(label)) for label, text in rows[2:]]


def test_a_pdf_and_one_that_holds_no_text(tmp_path):
    from matplotlib.figure import Figure

    Figure().savefig(tmp_path / "scan.pdf")
    page = Figure()
    page.text(0.1, 0.9, "I see the red kite.")
    page.savefig(tmp_path / "a.pdf")
    assert load_text(tmp_path / "a.pdf") == "I see the red kite.\n"
    with refused("scan.pdf holds no text"):
        load_text(tmp_path / "scan.pdf")


def test_markup_is_not_trained_on(saved):
    subtitles = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>{}</i>\r\n\r\n"
    cells = {"cells": [{"cell_type": "markdown", "source": KOREAN.strip().splitlines(True)}]}
    for name, content in {
        "a.srt": "".join(subtitles.format(line) for line in KOREAN.splitlines()).encode("cp949"),
        "a.rtf": "{\\rtf1\\ansi " + "".join(f"\\u{ord(ch)}?" for ch in KOREAN) + "}",
        "a.ipynb": json.dumps(cells),
        "a.txt.gz": gzip.compress(KOREAN.encode("cp949")),
        "a.csv.gz": gzip.compress(f"text\n{KOREAN}".encode()),
    }.items():
        assert load_text(saved(name, content)).strip() == KOREAN.strip(), name
    assert load_text(saved("a.ipynb", "{}"), format="text") == "{}"


def test_a_damaged_or_swollen_file_or_a_missing_library_is_named(saved, monkeypatch):
    for name in ["a.docx", "a.pdf", "a.xlsx", "a.epub", "a.ipynb", "a.txt.gz"]:
        with refused(name):
            load_text(saved(name, "not what it says"))
    with refused("the limit is 1,000"):
        load_text(saved("b.txt.gz", gzip.compress(b"a" * 10**7)), limit=1000)
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with refused('pip install "minibook[documents]"'):
        load_text(saved("a.pdf", "%PDF-1.4"))


def test_a_gutenberg_book_loses_its_header_and_licence(saved):
    marks = [f"*** {end} OF THE PROJECT GUTENBERG EBOOK KITES ***" for end in ["START", "END"]]
    book = f"Title: Kites\n\n{marks[0]}\n\n{KOREAN * 4000}\n\n{marks[1]}\nThe licence.\n"
    assert load_text(saved("a.txt", book * 2)) == KOREAN * 8000


def test_other_peoples_vectors_load(saved):
    words, table = ["kite", "paper boat", "2"], np.float32([[1, 2, 3], [0.5, -1, 0], [4, 5, 6]])
    rows = "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(words, table))
    records = [w.replace(" ", "_").encode() + b" " + r.tobytes() for w, r in zip(words, table)]
    for name, content in {
        "glove.txt": rows,
        "spaced.vec": f"3 3\n{rows}",
        "a.bin": b"3 3\n" + b"\n".join(records) + b"\n",
        "a.bin.gz": gzip.compress(b"3 3\n" + b"".join(records)),
    }.items():
        vectors = load_vectors(saved(name, content))
        assert [word.replace("_", " ") for word in vectors.words] == words
        assert (vectors.vectors.numpy() == table).all()
    with refused("damaged"):
        load_vectors(saved("a.bin", b"3 3\n" + b"".join(records)[:-1]))


def test_combining_marks_stay_with_their_letters():
    words = ["भारत", "हिन्दी", "น้ำ", "كَتَبَ"]
    assert set(embed_text(f"{' '.join(words)}\n" * 9, width=2, epochs=1).words) == set(words)

import csv
import io
import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from refusals import refused

from minibook.files.datasets import load_corpus
from minibook.files.plain import TextFile
from minibook.files.text import Reading, _find_table


def test_tables_as_people_save_them():
    scratch = TemporaryDirectory()

    def table_of(text, name="t.csv", columns=()):
        Path(scratch.name, name).write_bytes(text.encode())
        return _find_table(TextFile(Path(scratch.name, name)), columns, Reading())

    table = table_of('Film reviews;;\n;;\nNo;Opinion;Stars\n1;"Good; too long";4\n2;NA;1\n')
    assert table.names == ["No", "Opinion", "Stars"] and table.choose([None]) == [1]

    def column(text, name="t.csv", wanted=None):
        table = table_of(text, name, [wanted])
        [place] = table.choose([wanted])
        return [cell for [cell] in table.rows([place])]

    reviews = [
        "good, really",
        "",
        "NA",
        'a "fine" film',
        "tab\there",
        "two\nlines",
        '"',
        " x; y",
        "nan",
    ]
    for separator, quoting, title, name in product(
        ",;\t", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL], [[], [["My reviews"], []]], ["t.csv", "t.txt"]
    ):
        rows = [
            *title,
            ["ID", " Document ", "label"],
            *([i, r, i % 2] for i, r in enumerate(reviews)),
        ]
        csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
        for wanted in [None, "DOCUMENT", 2, "2"]:
            assert column(saved.getvalue(), name, wanted) == reviews, (separator, title, name)
    lines = "".join(json.dumps({"id": i, "Text": r or None}) + "\n" for i, r in enumerate(reviews))
    assert column(lines, "t.jsonl") == column(lines, "t.txt", "text") == reviews
    for stray in [['"Hi," he said.', '"Go."'], ['"open', 'shut"'], ['"open', "on"]]:
        assert column("".join(f"{i}\t{s}\t0\n" for i, s in enumerate(stray)), "t.tsv") == stray
    assert column('"id"\t"text"\n"1"\t"a ""b"""\n"2"\t"c"\n', "t.txt") == ['a "b"', "c"]
    assert table_of("Answer,Question\nSo it is.,Is it?\n").choose([None, None]) == [1, 0]
    assert column("text\nYes, sir\nNo, sir\n") == ["Yes, sir", "No, sir"]
    assert column("one line\nanother\n") == ["one line", "another"]
    assert column(",text\n0,a b\n\n1,c d\n") == ["a b", "", "c d"]
    assert column('id, text\n1, "a, b"\n2, c\n') == ["a, b", "c"]
    assert column('id, text\n1, a\n2,"b, c"\n3, d\n') == ["a", "b, c", "d"]
    assert column("About,,Sums\nno,opinion,price\n1,a b,5\n2,c d,6\n3,e f,7\n") == [
        "a b",
        "c d",
        "e f",
    ]
    assert column("no,,price\n1,a b,NA\n2,c d,6\n3,e f,7\n4,g h,8\n") == [
        "a b",
        "c d",
        "e f",
        "g h",
    ]
    assert column("left,right\nGood day.,안녕.\n", wanted=1) == ["Good day."]
    assert column("안녕,hello\n물,water\n", wanted=2) == ["hello", "water"]
    prose = ["Well, no.\nYes, sir.\n", "Ann\tHi there\nBob\tHello\n", "{a}\n", "\tx = 1\n\ty = 2\n"]
    prose += ["Text\nis here, and\nthere, too\n", "In May, 1999\nIn June, 2001\n"]
    for text in [*prose, *map(load_corpus, ["cs_dialogs", "tiny_english", "greetings"])]:
        assert table_of(text, "t.txt") is None, text[:30]
    chats = "Q,A,label\nHow are you,Very well,0\n"
    assert table_of(chats).choose([None, None]) == [0, 1] and table_of(chats).choose(
        ["a", None]
    ) == [
        1,
        0,
    ]
    with refused("Q ('How are you'), A ('Very well'), label"):
        column(chats)
    with refused("no column 'B'"):
        column(chats, wanted="B")
    with refused("no column 4"):
        column(chats, wanted=4)
    with refused("line 3 of"):
        column("id,text\n1,a\n2,b, c\n3,d\n")
    with refused("line 3 of"):
        column('id,text\n1,a\n2,"b\n3,d\n')
    with refused("line 2 of"):
        column('{"text": "a"}\n{"text": \n', "t.jsonl")
    scratch.cleanup()

"""The bundled corpora have the properties that the chapters rely on."""

import random
import re
import unicodedata
from collections import Counter

import pytest

from minibook.embeddings import find_nouns
from scripts import (
    compose_dialogs,
    compose_everyday,
    compose_opinions,
    compose_pairs,
    compose_stories,
)
from scripts.composing import CORPORA, SCRIPTS, fill, load

TURNS = load("dialog_turns")
MEORI = re.compile(r"\b머리(가|를|는|도|에)\b")


def read(name):
    return (CORPORA / f"{name}.txt").read_bytes().decode("utf-8")  # keeps any \r


def rows(name):
    return [line.split("\t") for line in read(name).splitlines()]


def followers(text, prefix):
    return Counter(re.findall(f"{prefix}(.)", text))


@pytest.fixture(scope="module")
def dialogs():
    return [dialog.splitlines() for dialog in read("cs_dialogs").split("\n\n")]


@pytest.mark.parametrize("name", sorted(path.stem for path in CORPORA.glob("*.txt")))
def test_files_are_nfc_with_unix_line_ends(name):
    text = read(name)
    assert unicodedata.is_normalized("NFC", text)
    assert text.endswith("\n")
    assert re.sub("[\n\t]", "", text).isprintable()


def test_tiny_corpus_is_small_and_its_last_tenth_has_no_new_characters():
    text = read("tiny_corpus")
    assert len(set(text)) <= 250
    assert set(text[: len(text) * 9 // 10]) == set(text)
    assert not set(text) & set("뷁쀍꽃")


def test_del_usually_follows_mo_but_not_always():
    text = read("tiny_corpus")
    counts = followers(text[: len(text) * 9 // 10], "모")
    assert counts["델"] > 0.7 * counts.total()
    assert len(counts) >= 5


def test_every_noun_of_the_everyday_sentences_has_a_gloss():
    assert dict(rows("glosses")).keys() == find_nouns(read("everyday").splitlines())


def test_tiny_english_is_ascii():
    assert read("tiny_english").isascii()


def test_greetings_branch_after_both_prefixes():
    text = read("greetings")
    assert followers(text, "안녕") == {"하": 13, "히": 4, "!": 2, ",": 1}
    assert followers(text, "안녕하세요") == {".": 5, "!": 3, ",": 2, "?": 1, "~": 1}


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("cs_dialogs", compose_dialogs),
        ("everyday", compose_everyday),
        ("opinions", compose_opinions),
        ("ko_en_pairs", compose_pairs),
        ("stories", compose_stories),
    ],
)
def test_committed_file_is_what_its_script_writes_with_every_slot_filled(name, script):
    assert not set(read(name)) & set("{}/[|]")
    # Lists of lines, because pytest is very slow to compare two long strings that differ.
    assert read(name).split("\n") == script.compose().split("\n")


def test_dialogs_use_many_turns_on_many_topics(dialogs):
    products = "|".join(name for names in TURNS["products"].values() for name in names)
    slot = re.compile(rf"(?:{products}|\d{{4}})\w*")  # with its particle
    assert len({slot.sub("_", line) for dialog in dialogs for line in dialog}) >= 300
    assert len(TURNS["topics"]) >= 15
    assert 200_000 <= len(read("cs_dialogs")) < 201_000


def test_speakers_alternate_from_customer_to_clerk(dialogs):
    for dialog in dialogs:
        speakers = [line.split(": ")[0] for line in dialog]
        assert speakers == ["고객", "상담원"] * max(1, len(dialog) // 2)


def test_no_dialog_appears_twice(dialogs):
    assert len(set(map(tuple, dialogs))) == len(dialogs)


def test_the_clerk_repeats_every_order_number_at_a_fixed_distance():
    text = read("cs_dialogs")
    rest, repeats = re.subn(r"주문번호 (\d{4})입니다\.\n상담원: 주문번호 \1", "", text)
    assert repeats > 1000
    assert not re.search(r"\d", rest)


def test_the_clerk_starts_with_the_product_that_the_customer_named(dialogs):
    products = [name for names in TURNS["products"].values() for name in names]
    for dialog in dialogs:
        for customer, clerk in zip(dialog[::2], dialog[1::2], strict=True):
            for product in products:
                assert (product in customer) == clerk.startswith(f"상담원: {product}")
                if product in customer:
                    assert len(customer[customer.index(product) :] + "\n상담원: ") <= 40


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("책상", "책상은 책상이 책상을 책상과 책상으로 책상이에요"),
        ("침대", "침대는 침대가 침대를 침대와 침대로 침대예요"),
        ("거울", "거울은 거울이 거울을 거울과 거울로 거울이에요"),
        ("4000", "4000은 4000이 4000을 4000과 4000으로 4000이에요"),
        ("4820", "4820은 4820이 4820을 4820과 4820으로 4820이에요"),
        ("4821", "4821은 4821이 4821을 4821과 4821로 4821이에요"),
        ("4822", "4822는 4822가 4822를 4822와 4822로 4822예요"),
        ("4823", "4823은 4823이 4823을 4823과 4823으로 4823이에요"),
        ("4824", "4824는 4824가 4824를 4824와 4824로 4824예요"),
        ("4825", "4825는 4825가 4825를 4825와 4825로 4825예요"),
        ("4826", "4826은 4826이 4826을 4826과 4826으로 4826이에요"),
        ("4827", "4827은 4827이 4827을 4827과 4827로 4827이에요"),
        ("4828", "4828은 4828이 4828을 4828과 4828로 4828이에요"),
        ("4829", "4829는 4829가 4829를 4829와 4829로 4829예요"),
    ],
)
def test_particles_fit_the_last_sound(word, expected):
    turn = "{x:은/는} {x:이/가} {x:을/를} {x:과/와} {x:으로/로} {x:이에요/예요}"
    assert fill(turn, x=word) == expected


@pytest.mark.parametrize("name", ["dialog_turns", "everyday", "opinions"])
def test_frames_leave_every_changing_particle_to_the_script(name):
    source = (SCRIPTS / f"{name}.toml").read_text(encoding="utf-8")
    fixed = {"도", "에", "에게", "에도", "에서", "의", "입니다"}
    assert set(re.findall(r"\}([가-힣]+)", source)) <= fixed
    forms = set(re.findall(r"\{\w+:(.*?)\}", source))
    assert forms <= {"은/는", "이/가", "을/를", "과/와", "으로/로", "이에요/예요"}


def test_a_tenth_of_the_everyday_sentences_use_meori():
    sentences = read("everyday").splitlines()
    assert len(sentences) == 8000
    assert sum(bool(MEORI.search(sentence)) for sentence in sentences) == 800


def test_both_senses_of_meori_take_the_same_particles_about_equally_often():
    source, rng = load("everyday"), random.Random(0)
    head, hair = (
        Counter(MEORI.findall("\n".join(compose_everyday.sentences_on(rng, source[sense], source))))
        for sense in ("head", "hair")
    )
    assert head.total() == hair.total() and len(head) == 5
    assert head == pytest.approx(hair, rel=0.1)


def test_head_and_hair_alternate_in_sentences_that_training_never_sees():
    senses, sentences, glosses = zip(*rows("head_or_hair"), strict=True)
    assert senses == ("head", "hair") * 120
    assert len(set(sentences) - set(read("everyday").splitlines())) == 240
    assert all(len(MEORI.findall(each)) == each.count("머리") == 1 for each in sentences)
    assert all(sense in gloss for sense, gloss in zip(senses, glosses))


def test_neither_particle_nor_position_gives_the_sense_away():
    sentences = [sentence for _, sentence, _ in rows("head_or_hair")]
    particles = [MEORI.search(sentence)[1] for sentence in sentences]
    assert particles[::2] == particles[1::2]
    for side in (0, 1):  # the number of words before 머리, and then after it
        places = [sentence.split("머리")[side].count(" ") for sentence in sentences]
        best_guesses = Counter(places[::2]) | Counter(places[1::2])
        assert best_guesses.total() < 0.57 * len(sentences)


def test_opinions_are_balanced_short_and_distinct():
    labels, sentences = zip(*rows("opinions"), strict=True)
    assert Counter(labels) == {"0": 600, "1": 600}
    assert 40 <= labels[:100].count("1") <= 60
    assert len(set(sentences)) == 1200
    assert all(3 <= len(sentence.split()) <= 9 for sentence in sentences)


def test_only_the_verdicts_belong_to_one_label():
    source = load("opinions")
    words = {label: set() for label in "01"}
    for label, sentence in rows("opinions"):
        words[label].update(sentence.split())
    assert words["1"] - words["0"] == {form for forms in source["praising"] for form in forms}
    assert words["0"] - words["1"] == {form for forms in source["damning"] for form in forms}


def test_each_korean_sentence_has_one_translation_of_its_own():
    pairs = dict(rows("ko_en_pairs"))
    assert len(pairs) == len(set(pairs.values())) == len(rows("ko_en_pairs")) == 3000
    assert pairs["고양이가 매트 위에 앉아있어"] == "The cat is sitting on the mat"
    assert all(3 <= len(korean.split()) <= 7 for korean in pairs)
    assert all(("않" in korean) == (" not " in english) for korean, english in pairs.items())

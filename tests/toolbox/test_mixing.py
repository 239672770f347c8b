import random

import pytest
import torch

from benchmarks.recall import continues, order_numbers
from minibook import evaluating, finetune, load, load_corpus, train_text, whole_loss
from minibook.app.models.mixing import MAX_COUNTED, Folds, has_counted
from minibook.app.train.checkpoint import History
from minibook.speedrun import context_keys

DIALOGUES, STORIES = load_corpus("cs_dialogs"), load_corpus("stories")[:30_000]
QUIET = {"device": "cpu", "progress": False}


@pytest.fixture(scope="module")
def clerk():
    return train_text(DIALOGUES, steps=150, **QUIET)


def test_it_copies_order_numbers_from_its_window(clerk):
    assert order_numbers(clerk, DIALOGUES) > 0.5  # by chance, one in ten thousand


def test_it_does_not_give_away_what_its_text_says_once():
    chance, lines = random.Random(0), STORIES.splitlines(keepends=True)
    numbers = [f"{chance.randrange(10**8):08}" for _ in range(20)]
    for i, number in enumerate(numbers):
        lines.insert(3 * i, f"Call {chr(65 + i) * 3} on {number}.\n")
    text = "".join(lines)
    lm = train_text(text, steps=100, **QUIET)
    assert not any(continues(lm, text, text.index(n), text.index(n) + 8) for n in numbers)


def test_the_quick_score_and_the_cache_agree_with_the_logits(clerk):
    ids = torch.tensor(clerk.tokenizer.encode(DIALOGUES[-1500:]))
    assert clerk.evaluate(DIALOGUES[-1500:])["loss"] == pytest.approx(
        whole_loss(clerk.model, ids), abs=1e-4
    )
    predict = clerk.predictor()
    with evaluating(clerk.model):
        for end in range(1020, 1030):  # across the end of the window
            plain = clerk.model.predict(ids[None, :end])
            assert torch.allclose(predict(ids[None, :end])[:, :-1], plain[:, :-1], atol=1e-3)


def test_a_lesson_is_never_in_its_table():
    ids = torch.arange(3000).repeat_interleave(4)  # every context occurs in one place alone
    folds = Folds(ids, [0, 1], seconds=0)
    lessons, whole = folds.lessons(1, 100, 0, torch.device("cpu")), folds.count()
    for _ in range(130):
        table, x, y = next(lessons)
        ngrams = context_keys(x, [1]) + y[..., None]
        assert table(ngrams, 1)[1].sum() == 0 and whole(ngrams, 1)[1].float().mean() > 0.9


def test_of_a_large_text_a_bounded_and_even_sample_is_counted():
    folds = Folds(torch.empty(10**8, dtype=torch.int8), [0, 1], seconds=0)
    assert sum(len(folds.pieces[i]) for i in folds.counted) == pytest.approx(MAX_COUNTED, rel=0.02)
    assert folds.counted[-1] > 0.99 * len(folds.pieces)
    assert {folds.fold_of[i] for i in folds.counted} == set(range(10))


def test_a_timed_run_ends_when_the_held_out_loss_stalls(monkeypatch, caplog):
    record = History.record
    monkeypatch.setattr(History, "record", lambda h, step, at, _: record(h, step, at, 1 + step))
    with caplog.at_level("INFO", "minibook"):
        lm = train_text(STORIES[:3000], seconds=600, **QUIET)
    assert len(lm.history) < 7 and "stopped falling" in caplog.text


@pytest.mark.parametrize("lora", [None, 2])
def test_a_new_text_gets_a_table_and_the_same_text_replaces_its_own(clerk, tmp_path, lora):
    tuned = finetune(clerk, STORIES, steps=30, lora=lora, out=tmp_path, **QUIET)
    assert tuned.summary["val_loss"] < 0.5 * tuned.summary["base_val_loss"]
    assert len(clerk.model.tables) == 1 and len(tuned.model.tables) == 2
    assert load(tmp_path, "cpu").evaluate(STORIES[:500]) == tuned.evaluate(STORIES[:500])
    assert len(finetune(tuned, STORIES, steps=2, **QUIET).model.tables) == 2


def test_tuning_on_a_part_of_its_own_text_does_not_make_it_trust_its_counts_blindly():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghij", k=4)) for _ in range(3000)]
    text, new = (" ".join(chance.choices(words, k=count)) for count in (20_000, 1000))
    base = train_text(text, steps=60, **QUIET)
    known = {text[:5000]: True, new + text[:3000]: True, new: False, DIALOGUES[:5000]: False}
    for other, expected in known.items():
        folds = Folds(torch.tensor(base.tokenizer.encode(other)), base.model.config.lengths, 0)
        assert has_counted(base.model.tables[0], folds) == expected
    tuned = finetune(base, text[:10_000], steps=60, **QUIET)
    assert tuned.evaluate(new)["loss"] < 1.25 * base.evaluate(new)["loss"]

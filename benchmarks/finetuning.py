"""The book's own model, pre-trained on Korean novels and fine-tuned on NSMC with a prefix."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.record import record
from benchmarks.texts import derived_file
from minibook.app.models.kinds import KINDS
from minibook.app.models.language import LanguageModel
from minibook.app.tasks.finetune import adapted, finetune
from minibook.app.tasks.text import train_text
from minibook.batching import train_val_split
from minibook.files.datasets import fetch
from minibook.files.text import load_rows, load_text
from minibook.speedrun import frequencies

PREFIXES = {"0": "부정: ", "1": "긍정: "}
PRETRAINING, SECONDS, SAMPLES = 20, {2_000: 5, 140_000: 75}, 400
Reviews = Sequence[tuple[str, str]]  # text and label


def prefixed(reviews: Reviews) -> list[str]:
    return [PREFIXES[label] + text for text, label in reviews]


def train_judge(reviews: Reviews) -> Any:
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=3, sublinear_tf=True)
    return make_pipeline(grams, LogisticRegression(C=4, max_iter=200)).fit(*zip(*reviews))


def steering(lm: LanguageModel, judge: Any, temperature: float) -> float:
    """How often the judge, who is not shown the prefix, agrees with it."""
    labels = [label for label in PREFIXES for _ in range(SAMPLES // 2)]
    texts = lm.generate_many([PREFIXES[label] for label in labels], 140, temperature, 0)
    bare = [text.removeprefix(PREFIXES[label]) for text, label in zip(texts, labels)]
    return round(float(judge.score(bare, labels)), 3)


def blank(like: LanguageModel, rows: list[str]) -> LanguageModel:
    """The same model with random weights, and its head's bias set as `minibook train` sets it."""
    torch.manual_seed(0)
    model: Any = KINDS["fast"].build(like.model.config)
    ids = torch.tensor([token for row in rows for token in like.document(row)[1:]])
    model.head.bias.data = frequencies(ids, like.tokenizer.vocab_size).log()
    return replace(like, model=model)


def by_train_text(rows: list[str], val: list[str], seconds: float) -> LanguageModel:
    """What `minibook train` makes of the rows, with the line break as their start and end."""
    lm = train_text(
        "\n".join(rows), val="\n".join(val), model="fast", seconds=seconds, device="cpu"
    )
    [line_break] = lm.tokenizer.encode("\n")
    return replace(lm, start_id=line_break, end_id=line_break)


def main() -> None:
    pool, others = (
        [row for row in load_rows(path, column="document", extra="label") if row[0]]
        for path in [derived_file("ratings_train_resampled.txt"), fetch("ratings_test.txt")]
    )
    random.Random(0).shuffle(pool)
    val, test, judge = prefixed(pool[-2000:]), others[:3000], train_judge(others[3000:])
    novels = load_text(derived_file("ko_novels.txt"))
    base = train_text(novels, model="fast", seconds=PRETRAINING, device="cpu")
    rows = []

    def add(name: str, reviews: int, seconds: float, lm: LanguageModel, pretrained: bool) -> None:
        row = {"reviews": reviews, "name": name, "seconds": round(seconds)}
        row["NSMC, bits per byte"] = round(lm.evaluate(prefixed(test))["bits_per_byte"], 3)
        if pretrained:
            score = replace(lm, start_id=None).evaluate(train_val_split(novels)[1])
            row["novels, bits per byte"] = round(score["bits_per_byte"], 3)
        row |= {f"steered at {t}": steering(lm, judge, t) for t in [1.0, 0.7]}
        rows.append(row)
        print(row, flush=True)

    base = adapted(base, "".join(sorted(set("".join(prefixed(pool + test))))), rows=True)
    add("pre-trained only", 0, PRETRAINING, base, pretrained=True)
    for count, seconds in SECONDS.items():
        reviews = prefixed(pool[:count])
        tune = partial(finetune, text=reviews, val=val, seconds=seconds, device="cpu")
        for name, start, lora in [
            ("fine-tuned", base, None),
            ("fine-tuned, LoRA rank 8", base, 8),
            ("from nothing", blank(base, reviews), None),
        ]:
            lm = tune(start, lora=lora)
            add(name, count, lm.summary["train_seconds"], lm, pretrained=start is base)
        lm = by_train_text(reviews, val, PRETRAINING + seconds)
        add("from nothing, by train", count, lm.summary["train_seconds"], lm, pretrained=False)
    method = (
        f"FastGPT on characters, pre-trained for {PRETRAINING} s on Korean novels; one seed."
        ' "From nothing" is the same model and\nrecipe with random weights. "By train" is'
        " `minibook train --model fast`, which sizes its own model, allowed both times together."
        " Bits per byte"
        f" are on {len(test):,} unseen reviews with their prefixes, and on the novels' last tenth."
        f' "Steered" is the share\nof {SAMPLES} samples, at that temperature, on which a judge'
        " agrees with the prefix. The judge is logistic regression on\ncharacter n-grams, trained"
        f" on other reviews, and is right on {judge.score(*zip(*test)):.0%} of real ones."
    )
    record("finetuning", method, rows)


if __name__ == "__main__":
    main()

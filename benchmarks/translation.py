"""Korean to English on Tatoeba: the book's translator, `nn.Transformer`, and copying."""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import torch_transformer
from benchmarks.record import record
from minibook.app.tasks.translation import prepare_pairs, train_translator
from minibook.app.train.families import split_pairs
from minibook.files.datasets import fetch
from minibook.files.text import load_pairs
from minibook.translation import Pair

SECONDS = 300
Translate = Callable[[list[str]], list[str]]
METHOD = (
    "Tatoeba's pairs, with {test} test pairs that share no sentence with the other {train:,}."
    " Both networks train on the same pairs, with the same tokenizers, batches, sizes (width 128,"
    " 2 + 2 layers), position waves, tied head and label smoothing; the difference is the recipe."
    " `nn.Transformer` is pre-norm with dropout 0.1 and no weight decay, under Adam at 0.002 with"
    " warm-up and linear decay, and keeps its last weights. Ours has evened steps, weight decay"
    " 0.3, dropout 0.2 on the embeddings alone, and keeps the weights that did best on 500"
    " held-out pairs. Our time includes training the tokenizers. The baseline's greedy loop has"
    " our batches by length, keeps finished rows, and has no cache. The nearest sentence is by"
    " TF-IDF of 1 or 2 characters. Scores are sacrebleu's defaults; one seed; greedy times are"
    " medians of three. Settings were chosen on other pairs than the test pairs, and ours got more"
    " tries."
)


def nearest_sentence(train: list[Pair]) -> Translate:
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 2))
    known = vectorizer.fit_transform(source for source, _ in train)

    def translate(sentences: list[str]) -> list[str]:
        similarity = (vectorizer.transform(sentences) @ known.T).toarray()
        return [train[row][1] for row in similarity.argmax(axis=1)]

    return translate


def judge(translate: Translate, test: list[Pair], repeats: int = 3) -> dict[str, Any]:
    sources, references = map(list, zip(*test))
    times = []
    for _ in range(repeats):
        start, translations = perf_counter(), translate(sources)
        times.append(perf_counter() - start)
    return {
        "chrF": round(CHRF().corpus_score(translations, [references]).score, 1),
        "BLEU": round(BLEU().corpus_score(translations, [references]).score, 1),
        "translating (s)": round(median(times), 2),
    }


def measure(seconds: float) -> tuple[str, list[dict[str, Any]]]:
    train, test = split_pairs(load_pairs(fetch("tatoeba_ko_en.tsv")), held_out=500)
    rows = [{"name": "nearest sentence", "training (s)": 0} | judge(nearest_sentence(train), test)]

    corpus = prepare_pairs(train)
    theirs, budget = torch_transformer.train(corpus, seconds, seed=1)
    row = {"name": "nn.Transformer, greedy", "training (s)": round(budget.elapsed())}
    rows.append(row | judge(partial(torch_transformer.translate, theirs, corpus.tokenizer), test))

    for name, share in {"a third of the time": 0.33, "the same time": 1}.items():
        ours = train_translator(
            train, seconds=share * seconds, seed=1, device="cpu", progress=False
        )
        spent = {"training (s)": round(ours.summary["train_seconds"])}
        rows.append({"name": f"ours, {name}, greedy"} | spent | judge(ours.translate_many, test))
        beams = judge(partial(ours.translate_many, num_beams=4), test, repeats=1)
        rows.append({"name": f"ours, {name}, 4 beams"} | spent | beams)
    return METHOD.format(test=len(test), train=len(train)), rows


if __name__ == "__main__":
    record("translation", *measure(SECONDS))

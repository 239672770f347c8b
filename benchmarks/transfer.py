"""One sentiment classifier on four kinds of word vectors, as the number of labels grows.

`python -m benchmarks.elmo` must have run first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from torch import Tensor, nn

from benchmarks.elmo import FOLDER
from benchmarks.record import SEEDS, record
from benchmarks.reviews import Reviews, train_and_test
from minibook.app.tasks.loading import load
from minibook.app.tasks.words import Elmo
from minibook.elmo import Classifier, LayerMix, accuracy, train_classifier
from minibook.embeddings import WordTokenizer
from minibook.word2vec import train_word2vec

LABELS = (200, 2_000, 20_000)
METHOD = (
    "Labelled reviews are drawn from `ratings_train_resampled.txt`, differently for each of three"
    " seeds; accuracy is on the {test:,} reviews of NSMC's test file that are not empty. This is"
    " not NSMC's official training file, so the figures do not compare with published ones."
    " Word2Vec (width 100) and ELMo were each pre-trained once, on that file's text alone. The"
    " classifier is chapter 16's, trained for about six epochs and at least 100 steps, with no"
    " early stopping. Random and Word2Vec vectors are frozen; end-to-end ones start small and are"
    " learned; all three have Word2Vec's vocabulary. The baseline is TF-IDF of 1 to 3 characters"
    " within words, with logistic regression at C = 3. Settings, the baseline's too, were chosen"
    " on reviews held out of the training file. ELMo's vectors are 320 wide, so its classifier"
    " has about twice the weights of the others."
)


@dataclass(frozen=True)
class Features:
    inputs_of: Callable[[Sequence[str]], list[Tensor]]
    make_layer: Callable[[], nn.Module]
    width: int


def all_features(elmo: Elmo, train: Reviews) -> dict[str, Features]:
    vectors = train_word2vec([elmo.split(text) for text in train.texts])
    tokenizer = WordTokenizer(elmo.tokenizer.nouns, vectors.words)
    table = F.pad(vectors.vectors / vectors.vectors.std(), (0, 0, 0, 1))  # unknown words get zeros
    fixed: Callable[..., nn.Module] = nn.Embedding.from_pretrained
    config = elmo.model.config

    def ids_of(texts: Sequence[str]) -> list[Tensor]:
        return [torch.tensor(tokenizer.encode(text)) for text in texts]

    return {
        "random": Features(ids_of, lambda: fixed(torch.randn_like(table)), 100),
        "end to end": Features(ids_of, lambda: fixed(torch.randn_like(table) / 10, False), 100),
        "Word2Vec": Features(ids_of, partial(fixed, table), 100),
        "frozen ELMo": Features(elmo.embed, partial(LayerMix, config.layers + 1), 2 * config.width),
    }


def classify(features: Features, texts: list[str], labels: Tensor, seed: int) -> Classifier:
    torch.manual_seed(seed)
    model, inputs = Classifier(features.make_layer(), features.width), features.inputs_of(texts)
    train_classifier(model, inputs, labels, max(100, 6 * sum(map(len, inputs)) // 768), seed)
    return model


def baseline(texts: list[str], labels: Tensor, test: Reviews) -> float:
    counts = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), sublinear_tf=True)
    model = make_pipeline(counts, LogisticRegression(C=3, max_iter=300)).fit(texts, labels)
    return float(model.score(test.texts, test.labels))


def measure(train: Reviews, test: Reviews, sizes: Sequence[int]) -> list[dict[str, Any]]:
    draws = {(size, seed): train.draw(size, seed) for size in sizes for seed in SEEDS}
    labelled = {key: ([train.texts[i] for i in r], train.labels[r]) for key, r in draws.items()}
    rows: list[dict[str, Any]] = []

    def note(name: str, size: int, right: list[float]) -> None:
        rows.append({"name": name, "labels": size, "accuracy": [round(100 * r, 2) for r in right]})
        print(rows[-1], flush=True)

    for name, features in all_features(load(FOLDER, "cpu"), train).items():
        inputs = features.inputs_of(test.texts)
        for size in sizes:
            models = (classify(features, *labelled[size, seed], seed) for seed in SEEDS)
            note(name, size, [accuracy(model, inputs, test.labels) for model in models])
    for size in sizes:
        note("TF-IDF", size, [baseline(*labelled[size, seed], test) for seed in SEEDS])
    return rows


if __name__ == "__main__":
    reviews = train_and_test()
    record("transfer", METHOD.format(test=len(reviews[1].texts)), measure(*reviews, LABELS))

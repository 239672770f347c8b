"""Word2Vec beside gensim: the time to train, and how good the vectors are."""

import csv
from collections.abc import Callable
from functools import partial
from statistics import fmean, stdev
from time import perf_counter
from typing import Any

import torch
import torch.nn.functional as F
from gensim.models import Word2Vec
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from benchmarks.record import SEEDS, record
from benchmarks.reviews import train_and_test
from minibook.app.tasks.words import sentences_of
from minibook.embeddings import WordTokenizer
from minibook.files.datasets import fetch
from minibook.files.text import load_text
from minibook.word2vec import WordVectors, train_word2vec

Sentences = list[list[str]]
METHOD = (
    "Both get the same lists of words from the 146,431 reviews of `ratings_train_resampled.txt`,"
    " and all cores, with width 100, window 5, 5 negatives, a minimum count of 5 and a subsampling"
    " threshold of 0.001. Times include counting the words. gensim's default is 5 epochs, and ours"
    " 4. The probe is logistic regression on each review's average vector, trained on 20,000 of"
    " those reviews and scored on NSMC's test file, which played no part in choosing settings."
    " Similarity is Spearman's correlation with the Korean WordSim-353, of whose pairs only"
    " {pairs} are in the vocabulary. Means of three seeds, ± the standard deviation."
    " gensim has its default learning rate; ours was tuned on the training file."
)


def gensim(sentences: Sentences, seed: int, epochs: int, cbow: bool = False) -> WordVectors:
    workers = torch.get_num_threads()
    found = Word2Vec(sentences, sg=int(not cbow), epochs=epochs, workers=workers, seed=seed).wv
    return WordVectors(found.index_to_key, torch.from_numpy(found.vectors))


def averages(vectors: WordVectors, sentences: Sentences) -> Tensor:
    ids = [[vectors.ids[word] for word in words if word in vectors.ids] for words in sentences]
    lengths, flat = torch.tensor(list(map(len, ids))), torch.tensor([i for r in ids for i in r])
    return F.embedding_bag(flat, vectors.vectors, lengths.cumsum(0) - lengths, mode="mean")


def similarity(vectors: WordVectors) -> tuple[float, int]:
    """The correlation with people's ratings, and the number of pairs that it rests on."""
    rows = csv.reader(load_text(fetch("kor_ws353.csv"), format="text").splitlines())
    covered = [(a, b, float(rating)) for a, b, rating in rows if a in vectors and b in vectors]
    ours = [float(F.cosine_similarity(vectors[a], vectors[b], dim=0)) for a, b, _ in covered]
    return float(spearmanr(ours, [rating for *_, rating in covered]).statistic), len(covered)


def main() -> None:
    train, test = train_and_test()
    nouns, sentences = sentences_of("\n".join(" ".join(text.split()) for text in train.texts))
    test_sentences = list(map(WordTokenizer(nouns).split, test.texts))
    entrants: dict[str, Callable[..., WordVectors]] = {
        "gensim, skip-gram, 5 epochs": partial(gensim, epochs=5),
        "gensim, skip-gram, 2 epochs": partial(gensim, epochs=2),
        **{f"ours, skip-gram, {n} epochs": partial(train_word2vec, epochs=n) for n in (2, 3, 4)},
        "gensim, CBOW, 5 epochs": partial(gensim, epochs=5, cbow=True),
        **{f"ours, CBOW, {n} epochs": partial(train_word2vec, epochs=n, cbow=True) for n in (2, 4)},
    }
    rows: list[dict[str, Any]] = []
    for name, entrant in entrants.items():
        runs = []
        for seed in SEEDS:
            start, vectors = perf_counter(), entrant(sentences, seed=seed)
            seconds, chosen = perf_counter() - start, train.draw(20_000, seed)
            probe = make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))
            probe.fit(averages(vectors, [sentences[i] for i in chosen]), train.labels[chosen])
            right = probe.score(averages(vectors, test_sentences), test.labels)
            runs.append((seconds, 100 * right, *similarity(vectors)))
        seconds, right, rho, pairs = map(fmean, zip(*runs))
        spread = stdev(run[1] for run in runs)
        row = {"seconds": round(seconds, 2), "probe (%)": f"{right:.2f} ± {spread:.2f}"}
        rows.append({"name": name} | row | {"similarity": round(rho, 2)})
        print(rows[-1], flush=True)
    record("word2vec", METHOD.format(pairs=round(pairs)), rows)


if __name__ == "__main__":
    main()

"""The book's models on an NVIDIA GPU, beside the same peers. Without one, nothing is measured."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import torch
import transformers
from sacrebleu.metrics.chrf import CHRF

import minibook as mb
from benchmarks import nanogpt
from benchmarks.generation import compare
from benchmarks.record import record
from minibook.app.tasks.words import sentences_of
from minibook.app.train.families import split_pairs

Rows = Iterator[tuple[str, float, str]]  # name, seconds, result
ON_GPU: dict[str, Any] = {"device": "cuda", "progress": False}
METHOD = (
    "On one {card}, in one process, after a warm-up; one seed. Language models train on Tiny"
    " Shakespeare. nanoGPT is the CPU recipe of the race, moved to the card. The wide MiniGPT has"
    " 8 layers of width 512, and takes 200 steps of 64 windows of 256. Generation is greedy, for 64"
    " tokens, by a GPT-2 of 12 layers with random weights. Word vectors train on NSMC's 50,000 test"
    " reviews, and the translator has the split of its own benchmark. transformers {version}."
)


def trained(name: str, saved: Any) -> tuple[str, float, str]:
    return name, saved.summary["train_seconds"], f"loss {saved.summary['val_loss']:.3f}"


def language_models() -> Rows:
    text = mb.load_shakespeare()
    wide: dict[str, Any] = {"model": "gpt", "width": 512, "layers": 8, "block_size": 256}
    wide |= {"batch_size": 64, **ON_GPU}
    for options in [ON_GPU, ON_GPU | {"model": "fast"}, wide, wide | {"precision": "bfloat16"}]:
        mb.train_text(text, steps=5, **options)
    theirs = nanogpt.train(text, seed=1, curve=False, device="cuda")
    yield "nanoGPT", theirs["train_seconds"], f"loss {theirs['val_loss']:.3f}"
    for name, share in {"1/32 of its time": 32, "its time": 1}.items():
        seconds = theirs["train_seconds"] / share
        for kind, model in {"mix": "MixGPT", "fast": "FastGPT"}.items():
            lm = mb.train_text(text, model=kind, seconds=seconds, **ON_GPU)
            yield trained(f"{model}, {name}", lm)
    for precision in ["float32", "bfloat16"]:
        lm = mb.train_text(text, steps=200, precision=precision, **wide)
        yield trained(f"wide MiniGPT, {precision}", lm)


def generation() -> Rows:
    config = transformers.GPT2Config(bos_token_id=None, eos_token_id=None)
    theirs: Any = transformers.GPT2LMHeadModel(config).eval()  # type: ignore[no-untyped-call]
    model = mb.from_gpt2(config.to_dict(), theirs.state_dict())
    characters = "".join(chr(0x20000 + i) for i in range(config.vocab_size))
    ours, theirs = mb.LanguageModel(model.cuda(), mb.CharTokenizer(characters)), theirs.cuda()
    for batch in (1, 32):
        idx = torch.zeros(batch, 1, dtype=torch.long, device="cuda")
        runs: dict[str, Callable[[], object]] = {
            "MiniGPT": partial(ours.generate_many, [characters[0]] * batch, 64, 0),
            "transformers": partial(theirs.generate, idx, max_new_tokens=64),
        }
        speeds = compare("", 64 * batch, runs, repeats=5)
        for name in runs:
            seconds = 64 * batch / speeds[name]
            yield f"generating, batch {batch}, {name}", seconds, f"{speeds[name]:,} tokens/s"


def words_and_pairs() -> Rows:
    reviews = mb.load_reviews()
    _, sentences = sentences_of(reviews)
    mb.train_word2vec(sentences[:2000], "cuda", epochs=1)
    start, vectors = perf_counter(), mb.train_word2vec(sentences, "cuda")
    yield "Word2Vec", perf_counter() - start, f"{len(vectors.words):,} words"
    yield trained("ELMo, 500 steps", mb.train_elmo(reviews, steps=500, **ON_GPU))
    train, test = split_pairs(mb.load_pairs(mb.fetch("tatoeba_ko_en.tsv")), held_out=500)
    translator = mb.train_translator(train, steps=800, **ON_GPU)
    sources, references = map(list, zip(*test))
    chrf = CHRF().corpus_score(translator.translate_many(sources), [references]).score
    yield "translator, 800 steps", translator.summary["train_seconds"], f"chrF {chrf:.1f}"


def main() -> None:
    rows = []
    for part in (language_models, generation, words_and_pairs):
        for name, seconds, result in part():
            rows.append({"name": name, "seconds": round(seconds, 2), "result": result})
            print(rows[-1], flush=True)
    card = torch.cuda.get_device_name()
    record("gpu", METHOD.format(card=card, version=transformers.__version__), rows)


if __name__ == "__main__":
    main() if torch.cuda.is_available() else print("no GPU here: its saved results stay")

"""Time every command and public name on a small input and a large one, to find what is slow."""

import csv
import json
import subprocess
import sys
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import torch

import minibook as mb
from benchmarks.record import record
from minibook.app.commands.main import _make_parser
from minibook.scaling import Accumulating, in_bfloat16
from minibook.training import batch_loss

Cases = dict[str, Callable[[], object]]
SIZES = {"small": (10_000, 10), "large": (10_000_000, 1000)}  # characters, and `n`
STEPS = 20
QUICK: dict[str, Any] = {"steps": STEPS, "device": "cpu", "progress": False}
METHOD = (
    "Milliseconds: one call, or the best of three if it is quick. The text is the chatbot's"
    "\ndialogues and then the code of pandas: 10,000 characters for small, and 10 million for"
    "\nlarge. Its lines are the rows of the tables, and n is 10 or 1,000. Models are trained for"
    f"\n{STEPS} steps, so those rows show the work around training. A command is a fresh process,"
    "\nimports included. Data sets and fixed arithmetic have one size."
)


def make_text(characters: int) -> str:
    spec = find_spec("pandas")
    assert spec and spec.origin
    files = sorted(Path(spec.origin).parent.rglob("*.py"))
    return (mb.load_chats() + "".join(file.read_text("utf-8") for file in files))[:characters]


class Inputs:
    """A text, as a string, as ids and as files in `folder`."""

    def __init__(self, characters: int, n: int, folder: Path) -> None:
        self.text, self.n, self.folder = make_text(characters), n, folder
        self.lines = [line.strip() for line in self.text.split("\n") if line.strip()]
        self.pairs = list(zip(self.lines[::2], self.lines[1::2]))
        self.tokenizer = mb.OpenTokenizer(self.text)
        self.ids, self.vocab_size = (
            mb.encode_all(self.tokenizer, self.text),
            self.tokenizer.vocab_size,
        )
        self.sample = self.text[: 1000 * n]
        (folder / "text.txt").write_bytes(self.text.encode())
        (folder / "sample.txt").write_bytes(self.sample.encode())
        (folder / "utf16.txt").write_bytes(self.text.encode("utf-16"))
        (folder / "cp949.txt").write_bytes(self.text.encode("cp949", "replace"))
        rows = "".join(json.dumps({"text": line}) + "\n" for line in self.lines)
        (folder / "rows.jsonl").write_bytes(rows.encode())
        with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("source", "target"), *self.pairs])


def reading(given: Inputs) -> Cases:
    at = given.folder.joinpath
    return {
        "load_text: UTF-8": lambda: mb.load_text(at("text.txt")),
        "load_text: UTF-16": lambda: mb.load_text(at("utf16.txt")),
        "load_text: CP949": lambda: mb.load_text(at("cp949.txt")),
        "load_text: CSV": lambda: mb.load_text(at("pairs.csv"), column=1),
        "load_rows: JSON Lines": lambda: mb.load_rows(at("rows.jsonl")),
        "load_pairs": lambda: mb.load_pairs(at("pairs.csv")),
        "open_texts": lambda: mb.open_texts(at("text.txt")),
    }


def tokenizing(given: Inputs) -> Cases:
    text, characters, jamo = given.text, given.tokenizer, mb.JamoTokenizer()
    bpe = mb.train_bpe(given.sample, 2048)
    cases: Cases = {
        "CharTokenizer, OpenTokenizer": lambda: mb.OpenTokenizer(text),
        "encode_all": lambda: mb.encode_all(characters, text),
        "train_bpe: 2,048 tokens": lambda: mb.train_bpe(text, 2048),
    }
    tokenizers: list[Any] = [characters, jamo, bpe, mb.WordTokenizer([], sorted({*text.split()}))]
    for tokenizer in tokenizers:
        name, ids = type(tokenizer).__name__, tokenizer.encode(text)
        cases[f"{name}: encode"] = partial(tokenizer.encode, text)
        cases[f"{name}: decode"] = partial(tokenizer.decode, ids)
    return cases


def batching(given: Inputs) -> Cases:
    ids, n, counts = given.ids, given.n, mb.count_pairs(given.ids, given.vocab_size)
    probs, logits = mb.normalize_rows(counts, 1), torch.randn(n, given.vocab_size)
    return {
        "train_val_split": lambda: mb.train_val_split(ids),
        "get_batch: n windows": lambda: mb.get_batch(ids, n, 64),
        "random_batches: n batches": lambda: list(islice(mb.random_batches(ids, 16, 64), n)),
        "all_windows": lambda: mb.all_windows(ids, 64),
        "count_pairs": lambda: mb.count_pairs(ids, given.vocab_size),
        "normalize_rows": lambda: mb.normalize_rows(counts, 1),
        "pair_loss": lambda: mb.pair_loss(probs, ids),
        "next_probs, make_filters: n rows": lambda: mb.next_probs(logits, 0.8, 50, 0.9),
    }


def models(given: Inputs) -> Cases:
    V, n, ids = given.vocab_size, given.n, given.ids
    gpt, batch = mb.MiniGPT(mb.GPTConfig(V)), mb.get_batch(ids, n, 64)
    built = {
        "BigramLanguageModel, NextTokenModel": mb.BigramLanguageModel(V),
        "MLPLanguageModel, MLPConfig": mb.MLPLanguageModel(mb.MLPConfig(V)),
        "MiniGPT, GPTConfig": gpt,
        "FastGPT, FastConfig": mb.FastGPT(mb.FastConfig(V)),
        "MixGPT, MixConfig": mb.MixGPT(mb.MixConfig(V)),
    }
    cases: Cases = {
        f"{name}: n windows": partial(batch_loss, m, batch) for name, m in built.items()
    }
    attention, x, start = mb.SelfAttention(64, 4), torch.randn(n, 64, 64), batch[0][:1, :4]
    prompts, many = [start[0].tolist()], n // 10

    def writing(write: Callable[[Any], Any]) -> Callable[[], object]:
        return torch.no_grad()(lambda: list(write(mb.CachedPredictor(gpt))))

    return cases | {
        "SelfAttention: n windows": lambda: attention(x),
        "MiniGPT: generate n tokens": lambda: gpt.generate(start, n),
        "sample, CachedPredictor: n tokens": writing(lambda p: mb.sample(p, start, n)),
        "sample_many: n tokens, 8 texts": writing(lambda p: mb.sample_many(p, prompts * 8, n)),
        "beam_search: n tokens, 4 beams": writing(lambda p: mb.beam_search(p, prompts[0], n, 4)),
        "estimate_loss, evaluating: n/10 batches": lambda: mb.estimate_loss(
            gpt, ids, ids, 16, 64, many
        ),
        "whole_loss: 100n tokens": lambda: mb.whole_loss(gpt, ids[: 100 * n]),
    }


def training(given: Inputs) -> Cases:
    gpt, steps, ids = mb.MiniGPT(mb.GPTConfig(given.vocab_size)), given.n // 10, given.ids
    adamw, loss_of = torch.optim.AdamW(gpt.parameters()), partial(batch_loss, gpt)

    def loop(loss: Callable[[Any], torch.Tensor], optimizer: Any) -> object:
        return list(mb.train_steps(loss, islice(mb.random_batches(ids, 16, 64), steps), optimizer))

    wide = mb.MiniGPT(mb.GPTConfig(given.vocab_size, width=64 if given.n < 100 else 768))
    theirs, adapted = mb.to_gpt2(wide), deepcopy(wide)
    mb.add_lora(adapted, 8)
    mixed = in_bfloat16(loss_of, torch.device("cpu"))
    return {
        "train_steps, Scheduled, by_steps: n/10 steps": lambda: loop(
            loss_of, mb.Scheduled(adamw, mb.by_steps(steps))
        ),
        "Accumulating: n/10 parts": lambda: loop(loss_of, Accumulating(adamw, 4)),
        "in_bfloat16: n/10 windows": lambda: mixed(mb.get_batch(ids, steps, 64)).backward(),
        "fit: n/10 steps": lambda: mb.fit(gpt, adamw, ids, ids, steps, 16, 64),
        "to_gpt2: width 64 or 768": lambda: mb.to_gpt2(wide),
        "from_gpt2: the same": lambda: mb.from_gpt2(*theirs),
        "add_lora, LoRA: on a copy of the same": lambda: mb.add_lora(deepcopy(wide), 8),
        "merge_lora: the same": lambda: mb.merge_lora(adapted),
    }


def language_models(given: Inputs) -> Cases:
    text, n, at = given.text, given.n, given.folder.joinpath
    lm = mb.train_text(text, out=at("mix"), **QUICK)
    gpt = mb.train_text(given.sample, model="gpt", out=at("gpt"), **QUICK)
    return {
        "train_text": lambda: mb.train_text(text, **QUICK),
        "LanguageModel: generate n tokens": lambda: lm.generate("", n),
        "LanguageModel: generate_many, n prompts": lambda: lm.generate_many(given.lines[:n], 10),
        "LanguageModel: generate after the whole text": lambda: lm.generate(text, 10),
        "LanguageModel: inspect the whole text": lambda: lm.inspect(text),
        "LanguageModel: evaluate 1,000n characters": lambda: lm.evaluate(given.sample),
        "LanguageModel: save": lambda: lm.save(at("saved"), overwrite=True),
        "load": lambda: mb.load(at("mix"), "cpu"),
        "compare: two models, 1,000n characters": lambda: mb.compare(
            [at("mix"), at("gpt")], given.sample
        ),
        "finetune: running text": lambda: mb.finetune(gpt, text, **QUICK),
        "finetune: rows": lambda: mb.finetune(gpt, given.lines, **QUICK),
        "export": lambda: mb.export(gpt, at("hf"), to="hf", overwrite=True),
        "export: ONNX": lambda: mb.export(lm, at("mix.onnx"), to="onnx", overwrite=True),
        "Playground: train on the bundled text": lambda: mb.Playground(at("p")).train(steps=STEPS),
    }


def words_and_pairs(given: Inputs) -> Cases:
    text, some, at = given.text, given.lines[: given.n], given.folder.joinpath
    sentences = [line.split() for line in given.lines]
    vectors = mb.embed_text(text, epochs=1, device="cpu")
    vectors.save(at("words.vec"))
    elmo = mb.train_elmo(given.sample, **QUICK)
    translator = mb.train_translator(given.pairs[: 10 * given.n], out=at("translator"), **QUICK)
    (at("some.txt")).write_bytes("\n".join(some).encode())
    return {
        "embed_text: one epoch": lambda: mb.embed_text(text, epochs=1, device="cpu"),
        "train_word2vec: one epoch": lambda: mb.train_word2vec(sentences, epochs=1),
        "WordVectors: most_similar": lambda: vectors.most_similar(vectors.words[0]),
        "WordVectors: save": lambda: vectors.save(at("words.vec"), overwrite=True),
        "load_vectors": lambda: mb.load_vectors(at("words.vec")),
        "train_elmo": lambda: mb.train_elmo(text, **QUICK),
        "Elmo: embed n lines": lambda: elmo.embed(some),
        "train_translator": lambda: mb.train_translator(given.pairs, **QUICK),
        "Translator: translate_many, n lines": lambda: translator.translate_many(some),
    }


def commands(given: Inputs) -> Cases:
    def run(line: str) -> object:
        command = [sys.executable, "-m", "minibook", *line.split(), "--device", "cpu"]
        with (given.folder / "some.txt").open("rb") as lines:
            return subprocess.run(
                command, cwd=given.folder, stdin=lines, capture_output=True, check=True
            )

    budget = f"--overwrite --steps {STEPS}"
    word = mb.load_vectors(given.folder / "words.vec").words[0]
    lines = {
        "train": f"text.txt --out trained {budget}",
        "generate: n tokens": f"mix --max-new-tokens {given.n}",
        "eval: 1,000n characters": "mix sample.txt",
        "inspect": "mix 고객",
        "compare: two models, 1,000n characters": "mix gpt --text sample.txt",
        "finetune": f"gpt text.txt --out tuned {budget}",
        "export": "gpt --to hf --out hf --overwrite",
        "export: a page": "mix --to page --out page --overwrite",
        "export: ONNX": "mix --to onnx --out mix.onnx --overwrite",
        "embed: one epoch": "text.txt --out out.vec --overwrite --epochs 1",
        "similar": f"words.vec {word}",
        "train-translator": f"pairs.csv --out paired {budget}",
        "translate: n lines": "translator",
    }
    lines |= {"demo: one second": "--out out --overwrite --seconds 1"} if given.n < 100 else {}
    return {f"minibook {n}": partial(run, f"{n.split(':')[0]} {rest}") for n, rest in lines.items()}


class OwnGPT(mb.MiniGPT):
    pass


def own_kind() -> object:
    mb.add_kind("own", OwnGPT)
    return mb.train_text(mb.load_corpus("tiny_corpus"), model="own", steps=1, progress=False)


def one_size(given: Inputs) -> Cases:
    cases: Cases = {
        "seeded": lambda: mb.seeded(0),
        "bits_per_byte": lambda: mb.bits_per_byte(1.0, 1, 1),
        "add_kind, adamw_recipe: and one step of training": own_kind,
        "has_data": lambda: mb.has_data("ratings_test.txt"),
        "has_library": lambda: mb.has_library("numpy"),
        "has_model: one that is there": lambda: mb.has_model("distilbert/distilgpt2"),
        "load_corpus": lambda: mb.load_corpus("cs_dialogs"),
        "load_results": lambda: mb.load_results("race"),
        "fetch: a file that is there": lambda: mb.fetch("ratings_test.txt"),
    }
    loaders = ["load_shakespeare", "load_reviews", "load_rated_reviews", "load_chats"]
    return cases | {name: getattr(mb, name) for name in loaders} if given.n < 100 else {}


GROUPS = [reading, tokenizing, batching, models, training, language_models, words_and_pairs]
GROUPS += [commands, one_size]


def milliseconds(call: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.5:
        start = perf_counter()
        call()
        times.append(perf_counter() - start)
    return 1000 * min(times)


def untimed(names: list[str]) -> set[str]:
    """The public names and commands that no row of the table covers."""
    covered = {each for name in names for each in name.split(":")[0].split(", ")}
    [choices] = [action.choices for action in _make_parser()._actions if action.choices]
    return {*dir(mb), *(f"minibook {command}" for command in choices)} - covered


def main() -> None:
    rows: dict[str, dict[str, str]] = {}
    for size, (characters, n) in SIZES.items():
        with TemporaryDirectory() as folder:
            given = Inputs(characters, n, Path(folder))
            for name, call in (case for group in GROUPS for case in group(given).items()):
                ms = milliseconds(call)
                rows.setdefault(name, {"name": name})[size] = f"{ms:,.{0 if ms >= 10 else 2}f}"
                print(size, name, rows[name][size], flush=True)
        if missing := untimed(list(rows)):
            raise SystemExit(f"these have no case: {', '.join(sorted(missing))}")
    record("timings", METHOD, list(rows.values()))


if __name__ == "__main__":
    main()

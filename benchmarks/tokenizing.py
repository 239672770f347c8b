"""Chapter 12's speeds: training and encoding, beside the `tokenizers` library."""

import gc
import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import tokenizers

from benchmarks.record import record
from minibook.app.models.jamo import JamoTokenizer
from minibook.app.models.tokenizer_json import to_tokenizers_json
from minibook.app.models.tokenizers import encode_all
from minibook.files.datasets import load_chats, load_reviews
from minibook.subwords import BPETokenizer, train_bpe
from minibook.support.merging import utf8
from minibook.tokenizer import CharTokenizer

VOCAB_SIZE, REPEATS = 256 + 8000, 3
METHOD = (
    f"Korean film reviews and chats; 8,000 merges; the fastest of {REPEATS} runs, each with a new"
    f"\ntokenizer. tokenizers {tokenizers.__version__} may use every core, gets the text as a batch"
    " of lines,\nand is not charged for turning its results into Python lists."
)

Job = Callable[[], Any]
Times = tuple[float, float]  # seconds on the clock, and seconds of processor time


def first_bytes(text: str, size: int) -> str:
    return utf8(text)[:size].decode(errors="ignore")


def fastest(prepare: Callable[[], Job]) -> tuple[Times, Any]:
    """The best times and the result of the job that `prepare` sets up afresh."""
    times = []
    for _ in range(REPEATS):
        job, result = prepare(), None
        gc.collect()
        start, start_cpu = time.perf_counter(), time.process_time()
        result = job()
        times.append((time.perf_counter() - start, time.process_time() - start_cpu))
    return min(times), result


def row(task: str, by: str, text: str, times: Times, tokens: int) -> dict[str, Any]:
    measured = {
        "task": task,
        "by": by,
        "utf8_bytes": len(utf8(text)),
        "characters": len(text),
        "tokens": tokens,
        "seconds": round(times[0], 4),
        "cpu_seconds": round(times[1], 4),
    }
    print(measured, flush=True)
    return measured


def train_theirs(lines: list[str]) -> Any:
    """Byte-level BPE as the library sets it up, with GPT-2's rule for words."""
    theirs = tokenizers.ByteLevelBPETokenizer()
    theirs.train_from_iterator(lines, VOCAB_SIZE, min_frequency=1, show_progress=False)
    return theirs


def their_encoding(saved: str, lines: list[str]) -> Job:
    return partial(tokenizers.Tokenizer.from_str(saved).encode_batch_fast, lines)


def compare_bpe(label: str, text: str) -> list[dict[str, Any]]:
    """Both libraries learn from `text` and encode it. Theirs also encodes with our merges."""
    lines, train, encode = text.splitlines(keepends=True), f"train BPE, {label}", f"BPE, {label}"
    training, ours = fastest(lambda: partial(train_bpe, text, VOCAB_SIZE))
    their_training, theirs = fastest(lambda: partial(train_theirs, lines))
    encoding, ids = fastest(lambda: partial(BPETokenizer(ours.merges).encode, text))
    own, batch = fastest(partial(their_encoding, theirs.to_str(), lines))
    tokens = sum(map(len, batch))
    exported, batch = fastest(partial(their_encoding, json.dumps(to_tokenizers_json(ours)), lines))
    assert [i for line in batch for i in line.ids] == ids
    return [
        row(train, "minibook", text, training, len(ids)),
        row(train, "tokenizers", text, their_training, tokens),
        row(encode, "minibook", text, encoding, len(ids)),
        row(encode, "tokenizers", text, own, tokens),
        row(encode, "tokenizers, our merges", text, exported, len(ids)),
    ]


def bpe_alone(label: str, text: str) -> list[dict[str, Any]]:
    training, ours = fastest(lambda: partial(train_bpe, text, VOCAB_SIZE))
    encoding, ids = fastest(lambda: partial(BPETokenizer(ours.merges).encode, text))
    return [
        row(f"train BPE, {label}", "minibook", text, training, len(ids)),
        row(f"BPE, {label}", "minibook", text, encoding, len(ids)),
    ]


def small_units(text: str) -> list[dict[str, Any]]:
    characters, rows = CharTokenizer(text), []
    encoders: dict[tuple[str, str], Callable[[str], Any]] = {
        ("jamo, 5 MB", "minibook"): JamoTokenizer().encode,
        ("characters, 5 MB", "CharTokenizer.encode"): characters.encode,
        ("characters, 5 MB", "encode_all"): partial(encode_all, characters),
    }
    for (task, by), encode in encoders.items():
        times, ids = fastest(partial(partial, encode, text))
        rows.append(row(task, by, text, times, len(ids)))
    return rows


def main() -> None:
    text = first_bytes(load_reviews() + load_chats(), 5_000_000)
    unbroken = "".join(ch for ch in text if "가" <= ch <= "힣")
    rows = compare_bpe("5 MB", text) + compare_bpe("0.5 MB", first_bytes(text, 500_000))
    rows += bpe_alone("1 MB with no spaces", first_bytes(unbroken, 1_000_000))
    rows += bpe_alone("0.1 MB with no spaces", first_bytes(unbroken, 100_000))
    record("tokenizing", METHOD, rows + small_units(text))


if __name__ == "__main__":
    main()

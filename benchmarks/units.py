"""Chapter 12's question: which kind of token gives the best model in a fixed time?"""

from statistics import fmean

from benchmarks.record import SEEDS, record
from benchmarks.texts import real_texts
from minibook.app.tasks.text import train_text

SECONDS = 5
UNITS = {
    "bytes": ("bpe", 256),
    "jamo": ("jamo", None),
    "characters": ("char", None),
    "BPE, 1,024": ("bpe", 1024),
    "BPE, 4,096": ("bpe", 4096),
}
METHOD = (
    "Bits per byte on the held-out tenth, as the mean of three seeds ± half their range. FastGPT"
    f"\ngets {SECONDS} seconds, which include learning the tokenizer and encoding the text."
)


def measure(text: str, tokenizer: str, vocab_size: int | None) -> str:
    bits = []
    for seed in SEEDS:
        lm = train_text(
            text,
            model="fast",
            tokenizer=tokenizer,
            vocab_size=vocab_size,
            seconds=SECONDS,
            seed=seed,
            device="cpu",
            progress=False,
        )
        bits.append(lm.summary["bits_per_byte"])
    return f"{fmean(bits):.3f} ± {(max(bits) - min(bits)) / 2:.3f}"


def main() -> None:
    texts, rows = real_texts(), []
    for unit, how in UNITS.items():
        # In plain English text, bytes and jamo are the same tokens as characters.
        chosen = {
            n: t for n, t in texts.items() if unit not in ("bytes", "jamo") or not t.isascii()
        }
        rows.append({"name": unit} | {name: measure(text, *how) for name, text in chosen.items()})
        print(rows[-1], flush=True)
    record("units", METHOD, rows)


if __name__ == "__main__":
    main()

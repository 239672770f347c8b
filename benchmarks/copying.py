"""The default model should copy from its window, and not from its training text."""

import random
import re
from statistics import fmean

from benchmarks.recall import continues, order_numbers
from benchmarks.record import SEEDS, record
from minibook import load_chats, load_corpus, load_shakespeare, train_text

METHOD = (
    "Every run has the default budget. The losses and the order numbers are means of three seeds."
    " The chat is the first 70,000 characters of `load_chats()`. An order number counts as copied"
    " if greedy decoding gives it where a held-out reply repeats it. Twenty telephone numbers,"
    " each after a name of its own, are put once each into Tiny Shakespeare, for one seed; one is"
    " recovered if greedy decoding gives its eight random digits, after the 200 characters"
    " before them."
)


def with_telephones(text: str) -> tuple[str, list[str]]:
    chance, lines = random.Random(0), text.splitlines(keepends=True)
    names = chance.sample(sorted(set(re.findall(r"\b[A-Z][a-z]{5,}", text))), 20)
    numbers = [f"{chance.randrange(10**4):04}-{chance.randrange(10**4):04}" for _ in names]
    for name, number in zip(names, numbers):
        lines.insert(chance.randrange(int(0.85 * len(lines))), f"Call {name} on 010-{number}.\n")
    return "".join(lines), numbers


def main() -> None:
    dialogues, chat = load_corpus("cs_dialogs"), load_chats()[:70_000]
    rows = []
    for model in ["mix", "gpt"]:
        on_dialogues, on_chat = (
            [train_text(text, model=model, seed=s, device="cpu", progress=False) for s in SEEDS]
            for text in (dialogues, chat)
        )
        row = {"name": model}
        for name, runs in {"dialogues": on_dialogues, "chat": on_chat}.items():
            row[name] = f"{fmean(lm.summary['val_loss'] for lm in runs):.3f}"
        copied = fmean(order_numbers(lm, dialogues) for lm in on_dialogues)
        rows.append(row | {"order numbers copied": f"{copied:.0%}"})
    rows.append({"name": "fast"})
    text, numbers = with_telephones(load_shakespeare())
    for row in (rows[0], rows[2]):
        lm = train_text(text, model=row["name"], device="cpu", progress=False)
        found = sum(continues(lm, text, text.index(n), text.index(n) + len(n)) for n in numbers)
        row["telephone numbers recovered"] = f"{found} of {len(numbers)}"
    print(rows)
    record("copying", METHOD, rows)


if __name__ == "__main__":
    main()

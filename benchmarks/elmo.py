"""Pre-train the ELMo that the transfer experiment uses, and keep it in runs/elmo."""

from pathlib import Path

from benchmarks.record import record
from benchmarks.reviews import train_and_test
from minibook.app.tasks.words import train_elmo

FOLDER = Path("runs/elmo")
STEPS = 6000
METHOD = (
    f"`train_elmo` with its default sizes, for {STEPS:,} steps of about 1,024 words, on the text of"
    " the 146,431 reviews of `ratings_train_resampled.txt`, none of which is a test review. The"
    " loss is the mean of the two directions, on 500 held-out reviews."
)


def main() -> None:
    text = "\n".join(train_and_test()[0].texts)
    elmo = train_elmo(text, steps=STEPS, out=FOLDER, overwrite=True, device="cpu", progress=False)
    summary = elmo.summary
    row = {"name": "ELMo", "parameters": summary["parameters"]}
    row |= {"minutes": round(summary["train_seconds"] / 60, 1)}
    record("elmo", METHOD, [row | {"held-out loss": round(summary["val_loss"], 3)}])


if __name__ == "__main__":
    main()

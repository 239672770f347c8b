"""Train the model that runs in the site's pages: python -m scripts.train_live_gpt

It is the model of chapter 9's lab with a token for unknown characters, trained twice as long and
with the schedule of chapter 6.
"""

from pathlib import Path

import torch

import minibook as mb

OUT = Path(__file__).resolve().parent.parent / "book" / "live_gpt_model"
STEPS = 3000


def main() -> None:
    text = mb.load_corpus("cs_dialogs")
    tokenizer = mb.OpenTokenizer(text)
    train_data, val_data = mb.train_val_split(torch.tensor(tokenizer.encode(text)))
    torch.manual_seed(0)
    model = mb.MiniGPT(mb.GPTConfig(tokenizer.vocab_size))
    optimizer = mb.Scheduled(torch.optim.AdamW(model.parameters(), lr=3e-3), mb.by_steps(STEPS))
    mb.fit(model, optimizer, train_data, val_data, STEPS, 32, 64, eval_every=STEPS)
    summary = {"steps": STEPS, "val_loss": mb.whole_loss(model, val_data)}
    mb.LanguageModel(model, tokenizer, summary=summary).save(OUT, overwrite=True)
    print(summary)


if __name__ == "__main__":
    main()

"""Train a model that runs in the site's pages: python -m scripts.train_live_gpt dialogues|plays"""

import sys
from pathlib import Path
from typing import Any

import torch

import minibook as mb

MODELS = Path(__file__).resolve().parent.parent / "book" / "live_gpt_models"


def dialogues(steps: int = 3000) -> mb.LanguageModel:
    """Chapter 9's model with a token for unknown characters, on the schedule of chapter 6."""
    text = mb.load_corpus("cs_dialogs")
    tokenizer = mb.OpenTokenizer(text)
    train_data, val_data = mb.train_val_split(torch.tensor(tokenizer.encode(text)))
    torch.manual_seed(0)
    model = mb.MiniGPT(mb.GPTConfig(tokenizer.vocab_size))
    optimizer = mb.Scheduled(torch.optim.AdamW(model.parameters(), lr=3e-3), mb.by_steps(steps))
    mb.fit(model, optimizer, train_data, val_data, steps, 32, 64, eval_every=steps)
    summary = {"steps": steps, "val_loss": mb.whole_loss(model, val_data)}
    return mb.LanguageModel(model, tokenizer, summary=summary)


def plays(steps: int = 7000) -> mb.LanguageModel:
    """A mini-GPT on Tiny Shakespeare, small enough to stay under 2 MB."""
    sizes: dict[str, Any] = {"width": 96, "layers": 3, "block_size": 64, "batch_size": 32}
    lm = mb.train_text(mb.load_shakespeare(), model="gpt", steps=steps, device="cpu", **sizes)
    summary = {name: lm.summary[name] for name in ("steps", "val_loss")}
    return mb.LanguageModel(lm.model, lm.tokenizer, summary=summary)


if __name__ == "__main__":
    lm = {"dialogues": dialogues, "plays": plays}[sys.argv[1]]()
    lm.save(MODELS / sys.argv[1], overwrite=True)
    print(lm.summary)

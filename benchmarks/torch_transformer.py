"""The baseline translator: `torch.nn.Transformer`, Adam with warm-up, and a plain greedy loop."""

from functools import partial

import torch
from torch import Tensor, nn

from minibook.app.models.recipes import Budget
from minibook.app.tasks.translation import PairCorpus
from minibook.embeddings import group_by_length, pad
from minibook.training import Scheduled, train_steps
from minibook.translation import PairTokenizer, Seq2SeqConfig, WaveEmbedding, translation_loss


class TorchTransformer(nn.Module):
    """The book's sizes, embeddings and tied head, around PyTorch's own layers."""

    def __init__(self, config: Seq2SeqConfig) -> None:
        super().__init__()
        C, layers = config.width, config.layers
        self.embed_source = WaveEmbedding(config.source_vocab_size, C, config.block_size, 0.1)
        self.embed_target = WaveEmbedding(config.vocab_size, C, config.block_size, 0.1)
        self.transformer = nn.Transformer(
            C, config.heads, layers, layers, 4 * C, dropout=0.1, batch_first=True, norm_first=True
        )
        self.head = nn.Linear(C, config.vocab_size)
        self.head.weight = self.embed_target.table.weight

    def encode(self, source: Tensor, mask: Tensor) -> Tensor:
        return self.transformer.encoder(self.embed_source(source), src_key_padding_mask=~mask)

    def decode(self, memory: Tensor, mask: Tensor, given: Tensor) -> Tensor:
        causal = nn.Transformer.generate_square_subsequent_mask(given.size(1))
        return self.transformer.decoder(
            self.embed_target(given), memory, causal, None, None, ~mask, tgt_is_causal=True
        )

    def forward(self, source: Tensor, mask: Tensor, given: Tensor) -> Tensor:
        return self.head(self.decode(self.encode(source, mask), mask, given))


def train(corpus: PairCorpus, seconds: float, seed: int) -> tuple[TorchTransformer, Budget]:
    torch.manual_seed(seed)
    sizes = corpus.tokenizer.source.vocab_size, corpus.tokenizer.target.vocab_size
    model = TorchTransformer(Seq2SeqConfig(*sizes))
    adam = torch.optim.Adam(model.parameters(), 0.002, (0.9, 0.98), fused=True)
    budget, loss_of = Budget(seconds=seconds), partial(translation_loss, model, smoothing=0.1)
    for _ in train_steps(loss_of, corpus.batches(seed), Scheduled(adam, budget.progress)):
        budget.taken += 1
        if budget.progress() >= 1:
            break
    return model.eval(), budget


@torch.no_grad()
def translate(model: TorchTransformer, tokenizer: PairTokenizer, sentences: list[str]) -> list[str]:
    """The book's batches and length cap; the encoder runs once, and the head on the last token."""
    sources = [tokenizer.encode(sentence)[0] for sentence in sentences]
    caps, texts = [min(128, 2 * len(source) + 32) for source in sources], [""] * len(sources)
    for rows in group_by_length(range(len(sources)), caps, 4096):
        source, mask = pad([torch.tensor(sources[row]) for row in rows])
        memory, idx = model.encode(source, mask), torch.full((len(rows), 1), tokenizer.start)
        while idx.size(1) <= caps[rows[-1]] and not (idx == tokenizer.end).any(dim=1).all():
            logits = model.head(model.decode(memory, mask, idx)[:, -1])
            idx = torch.cat([idx, logits.argmax(dim=-1, keepdim=True)], dim=1)
        for row, ids in zip(rows, idx.tolist()):
            texts[row] = tokenizer.decode(ids[: [*ids, tokenizer.end].index(tokenizer.end)])
    return texts

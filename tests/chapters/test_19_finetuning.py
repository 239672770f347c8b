from copy import deepcopy
from itertools import islice

import torch
from torch import nn

from minibook import GPTConfig, MiniGPT
from minibook.app.models.tokenizers import GrownTokenizer
from minibook.batching import IGNORE
from minibook.finetuning import (
    LoRA,
    add_lora,
    by_length,
    document_batches,
    merge_lora,
)


def numbered(text):
    return [100 * len(text) + i for i in range(len(text) + 2)]


def test_an_epoch_holds_each_target_once_in_batches_that_fit():
    texts = ["x" * n for n in range(40)]
    epoch = by_length(map(numbered, texts), window=16, tokens=48)
    assert all(x.numel() <= 48 and x.size(1) <= 16 for x, _ in epoch)

    def targets(seed):
        batches = islice(document_batches(texts, numbered, 16, 48, seed), len(epoch))
        return torch.cat([y[y != IGNORE] for _, y in batches]).tolist()

    assert targets(0) == targets(0) != targets(1)
    assert sorted(targets(0)) == [i for text in texts for i in numbered(text)[1:]]
    assert by_length([], 16, 48) == []


def test_a_tied_head_stays_tied():
    add_lora(tied := MiniGPT(GPTConfig(20, tied=True)), 2)
    back = merge_lora(tied)
    assert back.head.weight is back.token_embedding.weight and isinstance(tied.head, nn.Linear)
    assert all(weight.requires_grad for weight in back.parameters())


def test_the_frozen_weights_never_move_even_in_the_merge():
    base, idx = MiniGPT(GPTConfig(20)), torch.randint(20, (4, 9))
    add_lora(light := deepcopy(base), 2)
    light(idx[:, :-1], idx[:, 1:])[1].backward()
    torch.optim.AdamW(light.parameters(), 0.1).step()
    assert not torch.equal(merge_lora(light).head.weight, base.head.weight)
    for name, part in light.named_modules():
        if isinstance(part, LoRA):
            assert torch.equal(part.layer.weight, base.get_submodule(name).weight)


def test_new_characters_go_at_the_end():
    assert GrownTokenizer("cab" + "a꽃").encode("abc꽃?") == [1, 2, 0, 3, 4]

import torch

from minibook.attention import SelfAttention, causal_softmax


def test_sizes():
    assert SelfAttention(32, 4)(torch.randn(3, 1, 32)).shape == (3, 1, 32)
    assert sum(p.numel() for p in SelfAttention(64, 8).parameters()) == 16_640


def test_the_mask_fits_any_batch_and_device():
    assert causal_softmax(torch.randn(2, 3, 5, 5)).triu(1).sum() == 0
    assert causal_softmax(torch.zeros(2, 2, device="meta")).device.type == "meta"

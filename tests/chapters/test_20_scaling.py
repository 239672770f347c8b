from functools import partial
from unittest.mock import Mock

import torch

from minibook import Accumulating, GPTConfig, MiniGPT, in_bfloat16, train_steps
from minibook.training import batch_loss


def test_three_parts_make_one_step():
    inner, seven = Mock(), [torch.ones(1, requires_grad=True)] * 7
    list(train_steps(lambda x: x.sum(), seven, Accumulating(inner, 3)))
    assert [call[0] for call in inner.mock_calls] == ["zero_grad", "step"] * 2 + ["zero_grad"]


def test_mixed_precision_keeps_the_weights_in_32_bits():
    model, batch = MiniGPT(GPTConfig(20)), torch.randint(20, (2, 4, 8)).unbind()
    loss_of = in_bfloat16(partial(batch_loss, model), torch.device("cpu"))
    next(train_steps(loss_of, [batch], torch.optim.AdamW(model.parameters())))
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}

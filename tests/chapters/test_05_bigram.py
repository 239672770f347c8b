import pytest
import torch
import torch.nn.functional as F

from minibook import BigramLanguageModel, evaluating


@pytest.fixture
def model():
    return BigramLanguageModel(20)


def test_the_loss_needs_targets_and_skips_padding(model):
    x, y = torch.randint(20, (2, 32, 8))
    logits, loss = model(x)
    assert logits.shape == (32, 8, 20) and loss is None
    assert torch.allclose(model(F.pad(x, (0, 3)), F.pad(y, (0, 3), value=-100))[1], model(x, y)[1])


def test_generate_adds_to_the_prompt(model):
    x = torch.randint(20, (32, 8))
    written = model.generate(x, 5, temperature=0)
    assert torch.equal(written[:, :8], x) and written.shape == (32, 13)
    assert torch.equal(written[:, 8], model.token_embedding_table.weight[x[:, -1]].argmax(-1))
    assert torch.equal(model.generate(x, 0), x)


@pytest.mark.parametrize("mode", [False, True])
def test_evaluating_puts_the_mode_back(model, mode):
    model.train(mode)
    with evaluating(model):
        assert not model.training and not torch.is_grad_enabled()
    assert model.training == mode and torch.is_grad_enabled()

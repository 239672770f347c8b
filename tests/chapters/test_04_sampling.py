from unittest.mock import patch

import pytest
import torch

from minibook.sampling import draw, make_filters, next_probs

SCORES = torch.tensor([[1.0, 3.0, 2.0, -torch.inf]])
COLD = [{"temperature": t} for t in (0, 1e-8, 1e-300, 1e-6)]


@pytest.mark.parametrize("settings", [*COLD, {"top_k": 1}, {"top_p": 0}, {"top_p": 1e-9}])
def test_the_strictest_settings_are_greedy(settings):
    assert next_probs(SCORES, **settings).tolist() == [[0, 1, 0, 0]]


@pytest.mark.parametrize(
    "settings", [{"top_k": 0}, {"top_k": 99}, {"top_p": 1}, {"top_p": 0.9999999}]
)
def test_the_widest_settings_keep_all(settings):
    assert torch.allclose(next_probs(SCORES, **settings), SCORES.softmax(-1))


def test_extreme_temperatures():
    assert torch.allclose(next_probs(SCORES, 1e9), torch.tensor([[1, 1, 1, 0]]) / 3)
    assert next_probs(torch.ones(1, 3), 0).tolist() == [[1, 0, 0]]


def test_bad_settings_are_refused_by_name():
    bad = [(name, value) for name in ("temperature", "top_p") for value in (-1, "nan", "inf")]
    for name, value in [*bad, ("top_k", -1)]:
        with pytest.raises(ValueError, match=f"{name.replace('_', '-')} must"):
            make_filters(**{name: float(value)})


def test_top_p_takes_each_row_alone():
    rows = torch.tensor([[0.6, 0.3, 0.1], [0.3, 0.3, 0.4]]).log()
    assert (next_probs(rows, top_p=0.5) > 0).tolist() == [[True, False, False], [True, True, True]]


@pytest.mark.parametrize("extreme, expected", [(0.0, 3), (1 - 2**-24, 1)])
def test_a_token_of_probability_zero_is_never_drawn(extreme, expected):
    with patch("torch.rand", return_value=torch.tensor([[extreme]])):
        assert draw(torch.tensor([[0, 0.5, 0, 0.4999, 0]])).item() == expected

from unittest.mock import patch

import torch

from minibook.show.exercises import all_tests, check, close, expect, expect_shape, judge


def test_a_verdict_says_what_is_wrong():
    def test_rows(to_probs):
        probs = to_probs(torch.zeros(2, 6))
        expect_shape(probs, 2, 6)
        total = probs[0].sum().item()
        expect(
            close(total, 1),
            "Your rows sum to {total:.1f}: softmax over the last axis.",
            total=total,
        )

    def to_probs(logits):
        return logits.softmax(dim=0)

    def unwritten(logits):
        raise NotImplementedError

    def broken(logits):
        return logits @ logits

    assert judge(lambda logits: logits.softmax(-1), test_rows)
    assert not judge(to_probs, test_rows) and "sum to 3.0" in judge(to_probs, test_rows).text
    for answer, words in [
        (unwritten, "waiting for your code"),
        (broken, "RuntimeError"),
        (lambda logits: logits.long().softmax(-1), "not implemented for 'Long'"),
        (lambda logits: None, "`return` missing"),
        (lambda logits: [1], "got list"),
        (lambda logits: logits[0], "(2, 6), and got (6,)"),
    ]:
        verdict = judge(answer, test_rows)
        assert not verdict and words in verdict.text, verdict
    assert "could not use" in judge(to_probs, lambda f: f(torch.ones(2)).nothing).text
    assert not check(to_probs) and not check(3)
    with patch.dict(all_tests(), to_probs=test_rows):
        assert "sum to 3.0" in check(to_probs).text

    assert close([1, -torch.inf], torch.tensor([1.00001, -torch.inf])) and not close([1, 1], 1)
    assert not close(torch.nan, torch.nan)
    before = torch.get_rng_state()
    judge(lambda logits: torch.rand(2, 6), test_rows)
    assert torch.equal(before, torch.get_rng_state())

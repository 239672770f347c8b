import torch

from minibook import CachedPredictor, GPTConfig, MiniGPT, evaluating, make_filters
from minibook.search import (
    Beam,
    ban_repeated_ngrams,
    beam_search,
    keep_min_p,
    penalize_repeats,
    sample_many,
    stop_at,
)

GREEDY = make_filters(temperature=0)
WORDS = ["the", "cat", "naps", "."]
TABLE = torch.tensor([[0, 0.6, 0.4, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]])


def toy(idx):
    return TABLE[idx[:, -1]].log()


def spell(ids):
    return " ".join(WORDS[i] for i in ids)


def test_no_new_tokens_and_no_impossible_texts():
    assert (
        beam_search(toy, [0], 0, 2) == [Beam()] and list(sample_many(toy, [[0], [0, 1]], 0)) == []
    )
    assert len(beam_search(toy, [0], 1, num_beams=50)) == 2


def test_writing_stops_at_an_end_token_a_string_or_the_cap():
    def written(**options):
        return [token for _, token in sample_many(toy, [[0]], 99, GREEDY, **options)]

    assert written(stop=stop_at([3], [], spell)) == [1, 2, 3]
    assert written(stop=stop_at([], ["t na"], spell)) == [1, 2]
    assert len(written()) == 99


def test_rules():
    lowered = penalize_repeats(torch.tensor([[4.0, -1, 3]]), torch.tensor([[0, 1, 0]]), 2)
    assert lowered.tolist() == [[2, -2, 3]]
    for n, banned in {3: [2], 1: [0, 1, 2], 9: []}.items():
        logits = ban_repeated_ngrams(torch.zeros(1, 4), torch.tensor([[0, 1, 2, 0, 1]]), n)
        assert logits.isinf().nonzero()[:, 1].tolist() == banned
    sure_and_torn = torch.tensor([[0.85, 0.08, 0.05, 0.02], [0.35, 0.30, 0.30, 0.05]])
    assert keep_min_p(sure_and_torn.log(), 0.1).isinf().sum(-1).tolist() == [3, 0]


def test_a_batch_and_a_cache_change_nothing_even_past_the_window():
    torch.manual_seed(0)
    gpt = MiniGPT(GPTConfig(vocab_size=3, width=16))
    for weight in gpt.parameters():
        torch.nn.init.normal_(weight, std=0.5)  # so that texts do not tie
    prompts = [torch.randint(3, (length,)).tolist() for length in [1, 7, 7, 70, 90]]
    with evaluating(gpt):
        together = list(sample_many(CachedPredictor(gpt), prompts, 20, GREEDY))
        for row, prompt in enumerate(prompts):
            alone = gpt.generate(torch.tensor([prompt]), 20, temperature=0)[0, len(prompt) :]
            assert [token for r, token in together if r == row] == alone.tolist()
        predictors = CachedPredictor(gpt), gpt.predict
        cached, plain = (beam_search(each, prompts[3], 40, 3) for each in predictors)
    assert [beam.tokens for beam in cached] == [beam.tokens for beam in plain]

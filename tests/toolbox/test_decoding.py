import math

import torch
from refusals import refused

from minibook.app.models.decoding import (
    Decoding,
    Prompt,
    _batches,
    _first_token_rule,
    context_ids,
    continued,
    make_prompt,
    write,
)
from minibook.app.models.jamo import JamoTokenizer
from minibook.app.models.tokenizers import vocabulary_of
from minibook.subwords import train_bpe
from minibook.tokenizer import CharTokenizer, OpenTokenizer


def test_bad_settings_are_refused_and_prompts_are_batched():
    for settings, message in [
        ({"top_p": 2}, "top-p must"),
        ({"min_p": math.nan}, "min-p must"),
        ({"repetition_penalty": 0}, "repetition-penalty must"),
        ({"stop_strings": ""}, "cannot be empty"),
        ({"num_beams": 2, "top_k": 5}, "does not sample"),
        ({"num_beams": 2, "num_return_sequences": 3}, "2 beams cannot give 3"),
    ]:
        with refused(message):
            Decoding(**settings)
    assert _batches([Prompt("", [0] * n) for n in (500, 1, 9, 505)], spread=10) == [[1, 2], [0, 3]]
    assert [len(rows) for rows in _batches([Prompt("", [0])] * 100, spread=0)] == [64, 36]


def test_a_dead_end_is_an_error_only_in_a_row_that_is_writing():
    def greedy(*texts, **settings):
        tokenizer, how = CharTokenizer("abc"), Decoding(temperature=0, **settings)
        prompts = [Prompt(text, tokenizer.encode(text)) for text in texts]
        steps = list(write(lambda: lambda idx: torch.zeros(len(idx), 3), tokenizer, prompts, how))
        return [tokenizer.decode(t for r, t in steps if r == row) for row in range(len(texts))]

    for (
        texts,
        settings,
    ) in [  # a dead end in a row that has finished, and in one still inside its prompt
        (["ab", "aaa"], {"max_new_tokens": 2, "no_repeat_ngram_size": 1, "eos_token_id": 2}),
        (["cbcbcb", "aabacab"], {"max_new_tokens": 1, "no_repeat_ngram_size": 2}),
    ]:
        assert greedy(*texts, **settings) == [greedy(text, **settings)[0] for text in texts]
    with refused("no token"):
        greedy("a", "ab", max_new_tokens=2, no_repeat_ngram_size=1)


def test_a_final_space_is_left_to_the_next_token():
    bpe = train_bpe("the cat and the cat", 270)
    prompt = make_prompt(vocabulary_of(bpe), "the ")
    [cat], [the] = bpe.encode(" cat"), bpe.encode("the")
    logits = torch.zeros(1, bpe.vocab_size)
    allowed = _first_token_rule(logits, torch.tensor([prompt.ids]), [prompt])[0]
    assert allowed[cat] == allowed[32] == 0 and allowed[the] == -torch.inf
    assert not _first_token_rule(logits, torch.tensor([[the, cat]]), [prompt]).any()
    assert "".join(continued(vocabulary_of(bpe), prompt, [cat])) == "the cat"


def test_a_last_consonant_may_not_change_the_prompt():
    jamo = vocabulary_of(JamoTokenizer())
    assert len(make_prompt(jamo, "하").not_first) == 27 and not make_prompt(jamo, "한").not_first
    assert jamo.tokenizer.encode("한")[-1] in make_prompt(jamo, "하").not_first


def test_a_prompt_is_never_empty():
    known = [vocabulary_of(OpenTokenizer(text)) for text in ["\t\n a", "\t a", "ab"]]
    assert [context_ids(each, "") for each in known] == [[1], [1], [0]]
    assert known[2].unknown_characters("a꽃b?꽃") == "꽃?"
    jamo = vocabulary_of(JamoTokenizer())
    assert context_ids(jamo, "") == [10] and not jamo.unknown_characters("꽃")
    assert [context_ids(jamo, text, end=7) for text in ["", "a"]] == [[7], [97]]
    assert [context_ids(jamo, text, start=7, end=7) for text in ["", "a"]] == [[7], [7, 97]]
    assert "".join(continued(jamo, make_prompt(jamo, "a"), [98, 7], end=7)) == "ab"


def test_half_a_character_is_left_out():
    for tokenizer in [JamoTokenizer(), train_bpe("the cat", 260)]:
        known, cut_short = vocabulary_of(tokenizer), tokenizer.encode("한글 가")[:-1]
        assert "".join(continued(known, make_prompt(known, ""), cut_short)) == "한글 "

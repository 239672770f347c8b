import json

import pytest
import torch

from minibook import CharTokenizer, OpenTokenizer


def test_ids_follow_the_sorted_characters():
    assert CharTokenizer("banana").encode("nab") == [2, 0, 1]
    assert CharTokenizer("banana").decode(torch.tensor([2, 0, 1])) == "nab"
    assert CharTokenizer("").vocab_size == 0 and CharTokenizer("a").encode("") == []


def test_an_unseen_character_is_refused_by_name():
    with pytest.raises(ValueError, match="'꽃'"):
        CharTokenizer("모").encode("모꽃")


def test_the_unknown_token_is_last_and_is_no_character():
    assert OpenTokenizer("ab").encode("b꽃a") == [1, 2, 0] and OpenTokenizer("ab").vocab_size == 3
    assert OpenTokenizer("a\ufffd").encode("\ufffd?") == [1, 2]


def test_json_holds_awkward_characters():
    tokenizer = OpenTokenizer("aZ9 \n\t가힣ㅋ漢é😀<$\\")
    saved = json.loads(json.dumps(tokenizer.to_json()))
    assert OpenTokenizer(saved["characters"]).itos == tokenizer.itos

"""What each chapter's prose says of its own run, beyond what its cells assert.

A function is sent to the chapter's kernel after Run All, and gets the notebook's values by name.
"""


def chapter_01(tokenizer, characters):
    assert list(tokenizer.stoi) == characters and tokenizer.vocab_size == len(characters)


def chapter_03(tokenizer, probs, val_data, pair_loss, curves, amounts):
    stoi, held_out = tokenizer.stoi, curves["validation"][1]
    assert probs[stoi["모"]].argmax() == stoi["델"]
    assert pair_loss(probs, val_data) == float("inf")
    assert probs[stoi["짧"], stoi["은"]] == 1 and "짧으면" in tokenizer.decode(val_data)
    assert 0 < held_out.index(min(held_out)) < amounts.index(0.1)


def chapter_04(write, tokenizer):
    assert write("모", seed=1) == write("모", seed=1) != write("모", seed=2)
    assert write("모", length=0) == "모" and tokenizer.itos[0] == "\n"


def chapter_07(torch, tokenizer, model, flat):
    lines = [f"고객: 주문번호 {number}입니다.\n상담원: 주문번호 " for number in (2468, 9731)]
    probs, other = model.predict(torch.tensor([*map(tokenizer.encode, lines)])).softmax(dim=-1)
    assert torch.allclose(probs, other, atol=1e-5), "the number is out of view"
    assert probs[tokenizer.encode("0123456789")].sum() > 0.9 and probs.max() < 0.25, "any digit"
    table = flat.token_embedding.weight
    digits, others = (table[tokenizer.encode(s)] for s in ("0123456789", "은는이가을를.,?: \n"))
    apart = torch.cdist(digits, digits).mean() / torch.cdist(digits, others).mean()
    assert apart < 1 / 2, "the digits lie together"


def chapter_09(re, mean, samples, stories, tale):
    known = set(re.findall("[a-z]+", stories.lower()))
    spelled = [word in known for word in re.findall("[a-z]+", tale.lower())]
    assert len(spelled) > 10 and mean(spelled) > 0.9, "the spelling holds"
    speakers = re.findall("^(고객|상담원): ", samples[1.0], flags=re.MULTILINE)
    assert mean(a != b for a, b in zip(speakers, speakers[1:])) > 0.8, "they take turns"


def chapter_10(read_at):
    drawn = [len(read_at(length, 16)["cache"]) for length in range(15, 23)]
    assert drawn == [1, 1, 13, 1, 1, 1, 13, 1]  # as test_10_cache.py measures it


def chapter_12(random, train_bpe, plain_merges, plain_encode, WORD, awkward):
    from minibook.support.merging import _merge_many, _merge_one

    rng = random.Random(0)
    # Few letters make many ties, runs and overlaps. Training goes on until no pair is left.
    for alphabet in ["a", "ab", "aab ", "ab c\n", "ㅋㅋ가 1.", awkward]:
        for _ in range(25):
            corpus, other = ("".join(rng.choices(alphabet, k=rng.randrange(70))) for _ in range(2))
            small = train_bpe(corpus, 10_000)
            assert small.merges == plain_merges(corpus, 10_000), corpus
            assert len(small.encode(corpus)) == len(WORD.findall(corpus))
            expected, words = plain_encode(other, small.merges), WORD.findall(other)
            assert small.encode(other) == expected
            assert [i for ids in _merge_many(words, small.merges) for i in ids] == expected
            assert [i for word in words for i in _merge_one(word, small.merger.new_ids)] == expected


def chapter_13(beam_search, toy, spell):
    assert spell(beam_search(toy, [0], 2, num_beams=1)[0].tokens) == "cat naps"
    assert spell(beam_search(toy, [0], 2, num_beams=2)[0].tokens) == "dog barks"


def chapter_16(torch, spelled, new_words):
    assert torch.pdist(spelled(new_words)).min() > 0.1, "they share no one unknown vector"


def chapter_17(tokenizer, model, cat, look_inside, names):
    source, target = tokenizer.encode(*cat)
    _, weights = look_inside(model, source, target[:-1])
    at_mat = weights[names(tokenizer.target, target[1:]).index("mat")]
    assert names(tokenizer.source, source)[at_mat.argmax()] == "매트"


def chapter_20(torch, first, plain):
    assert not torch.allclose(first, plain, atol=1e-3), "the two ranks saw different rows"

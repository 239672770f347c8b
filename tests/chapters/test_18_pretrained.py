from itertools import product

import pytest
import torch

from minibook import (
    CharTokenizer,
    GPTConfig,
    LanguageModel,
    MiniGPT,
    finetune,
    from_gpt2,
    gpt,
    load,
    load_corpus,
    to_gpt2,
)


@pytest.mark.parametrize("gelu, tied", list(product([False, True], repeat=2)))
def test_there_and_back_with_and_without_the_prefix(gelu, tied):
    torch.manual_seed(0)
    model = MiniGPT(GPTConfig(30, 16, 24, 3, 11, gelu=gelu, tied=tied))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    tokens, (sizes, tensors) = torch.randint(30, (2, 16)), to_gpt2(model)
    bare = {key.removeprefix("transformer."): tensor for key, tensor in tensors.items()}
    for names in [tensors, bare]:
        again = from_gpt2(sizes, names)
        assert again.config == model.config and ("lm_head.weight" in names) != tied
        assert torch.allclose(again(tokens)[0], model(tokens)[0], atol=1e-4)


@pytest.mark.peers
@pytest.mark.parametrize("name", ["distilbert/distilgpt2", "openai-community/gpt2"])
def test_real_weights_give_the_ids_logits_and_text_of_transformers(name):
    import transformers

    lm, theirs = load(name, device="cpu"), transformers.AutoModelForCausalLM.from_pretrained(name)
    cutter = transformers.AutoTokenizer.from_pretrained(name)
    mixed = load_corpus("tiny_english")[:500] + "이 영화 😀\t<|endoftext|>  x"
    idx = torch.tensor([cutter.encode(mixed)])
    assert lm.tokenizer.encode(mixed) == idx[0].tolist() and lm.tokenizer.decode(idx[0]) == mixed
    with torch.no_grad():
        assert (lm.model(idx)[0] - theirs(idx).logits).abs().max() < 1e-3
    prompts = ["Once upon a time", "Thanks for reading!\n\nAdvertisements"]
    for prompt, beams in product(prompts, [1, 3]):
        inputs = cutter(prompt, return_tensors="pt")
        ids = theirs.generate(**inputs, max_new_tokens=20, num_beams=beams)[0]
        their_text = cutter.decode(ids, skip_special_tokens=True)
        assert lm.generate(prompt, 20, 0, num_beams=beams) == their_text


def test_chapter_nines_own_class_is_saved_moved_out_and_tuned(tmp_path):
    text = load_corpus("tiny_english")
    tokenizer = CharTokenizer(text)
    model, idx = gpt.MiniGPT(gpt.GPTConfig(tokenizer.vocab_size)), torch.arange(9)[None]
    LanguageModel(model, tokenizer).save(tmp_path)
    for copy in [load(tmp_path, device="cpu").model, from_gpt2(*to_gpt2(model))]:
        assert torch.allclose(copy(idx)[0], model(idx)[0], atol=1e-5)
    tuned = finetune(LanguageModel(model, tokenizer), text, steps=10, device="cpu", progress=False)
    assert tuned.summary["val_loss"] < tuned.summary["base_val_loss"]

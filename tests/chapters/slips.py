"""Typical slips in each exercise: a piece of the solution, what to put there, and words of the
feedback that the result must get."""

SLIPS = {
    # 00_tensors
    "last_rows": [
        ("[:, -1, :]", "[-1]", "last table"),
        ("[:, -1, :]", "[:, :, -1]", "last column"),
    ],
    "center_rows": [
        (", keepdim=True", "", "stretched downwards"),
        ("dim=-1", "dim=0", "the columns"),
    ],
    "walk_downhill": [
        ("-=", "+=", "uphill"),
        ("w.grad = None", "pass", "old gradient"),
        ("loss_of(w)", "loss_at(w)", "chapter's"),
    ],
    "bill_loss": [
        ("errors**2", "errors", "cancel out"),
        (".mean()", ".mean().item()", "cannot find gradients"),
    ],
    # 01_tokenizer
    "make_codec": [
        ("set(corpus)", "corpus", "Remove the repeats"),
        ("ch, len(known)", "ch, 0", "after the last"),
    ],
    "encode_words": [
        ("set(words)", "words", "Remove repeats"),
        ("split()", 'split(" ")', "line break"),
    ],
    "unknown_share": [
        ("not in", "in", "is known"),
        ("token in new", "token in set(new)", "every time"),
    ],
    # 02_batching
    "cut_batch": [
        ("len(source) - block_size,", "len(source) - block_size - 1,", "last window"),
        ("s + 1 : s + block_size + 1", "s : s + block_size", "token after"),
    ],
    "cut_window": [
        ("start + 1 : end + 1", "start:end", "gives away"),
        ("start + 1 : end + 1", "end", "3 targets"),
    ],
    "leaked_share": [
        ("/ len(asked)", "/ len(seen)", "not of training"),
        ("start + t", "start", "starts differ"),
    ],
    # 03_counting
    "bigram_table": [
        ("[this, following]", "[following, this]", "swapped"),
        (", keepdim=True", "", "add up to 1"),
        ("+= smoothing", "+= 0", "Add the smoothing"),
    ],
    "perplexity_of": [
        ("-given", "given", "minus sign"),
        (".mean()", ".sum()", "their mean"),
        ("loss.exp()", "loss", "`exp` of"),
        ("loss.exp()", "(1 / given.median())", "Every place counts"),
    ],
    "unigram_table": [("dim=0", "dim=1", "comes first"), (" / totals.sum()", "", "sum to 10.0")],
    "blend_tables": [
        ("(1 - share) * ", "", "sums to 1.25"),
        ("(1 - share) * pairs + share", "share * pairs + (1 - share)", "swapped"),
    ],
    # 04_sampling
    "continue_ids": [
        ("best.indices[place]", "place", "Look up which id"),
        ("/ temperature", "* temperature", "Divide the logits"),
        ("scores_after(ids)", "scores_after(prompt)", "afresh"),
    ],
    "reheat": [
        ("probs.log()", "probs", "take the log"),
        ("/ temperature", "* temperature", "do not multiply"),
        ("dim=-1", "dim=0", "last dimension"),
    ],
    "ban_token": [("-torch.inf", "0.0", "score of 0"), ("==", "!=", "all the other tokens")],
    "count_choices": [
        ("filtered_probs(logits, filters)", "logits", "0 or less"),
        ("filters) >", "filters[::-1]) >", "first to last"),
    ],
    # 05_bigram
    "table_step": [
        (" / len(x)", "", "divide by"),
        ("[token] +=", "[token] =", "add up"),
        ("table - rate", "table + rate", "uphill"),
    ],
    "surprises": [
        ("-probs", "probs", "never negative"),
        ("dim=-1", "dim=0", "down the columns"),
        (".softmax(dim=-1)", "", "softmax first"),
        (
            "-probs[torch.arange(len(targets)), targets].log()",
            "F.cross_entropy(logits, targets, reduction='none')",
            "Do its work yourself",
        ),
    ],
    "embedding_from": [
        ("probs.log()", "probs", "holds logits"),
        ("return table", "return table.weight", "itself"),
    ],
    "twice_softmaxed": [
        (".softmax(dim=-1)", "", "want the bug"),
        ("dim=-1", "dim=1", "last dimension"),
    ],
    # 06_training
    "run_adam": [
        ("v_hat.sqrt()", "v_hat", "square root"),
        ("m / (1 - 0.9**t)", "m", "Correct both"),
        ("gradient_of(w)", "gradient_of(start)", "later ones"),
    ],
    "step_once": [
        ("if clear", "if False", "pile up"),
        ("optimizer.step()", "optimizer.step", "did not move"),
        ("loss.item()", "loss", "plain number"),
    ],
    "train_adamw": [
        ("list(", "(", "generator"),
        (", weight_decay=decay", "", "decay of its own"),
        ("AdamW", "Adam", "not Adam"),
    ],
    # 07_mlp
    "mlp_logits": [
        (".relu()", "", "activation"),
        (" + b2", "", "bias"),
    ],
    "mlp_size": [(" + vocab_size\n", "\n", "bias"), ("context * width", "width", "side by side")],
    "blank_out": [
        ("joined.clone()", "joined", "clone"),
        ("joined.size(-1) - back * width", "(back + 1) * width", "right-hand end"),
    ],
    # 08_attention
    "multi_head": [
        (".masked_fill(future, -torch.inf)", "", "future"),
        ("q.size(-1)", "x.size(-1)", "not of `C`"),
        (" @ wo", "", "mix the result"),
        ("softmax(dim=-1)", "softmax(dim=0)", "Even one head"),
    ],
    "soft_lookup": [
        (" / len(query) ** 0.5", "", "square root"),
        ("scores.softmax(dim=-1)", "scores", "softmax"),
    ],
    "look_one_back": [("= 50", "= 1", "louder"), ("q[t, t - 1]", "q[t - 1, t]", "future")],
    "leaks": [
        ("range(1, x.size(1))", "[3]", "Try every cut"),
        ("x.clone()", "x", "clone"),
        ("layer(x)[:, :t], layer(altered)[:, :t]", "layer(x), layer(altered)", "before"),
    ],
    # 09_gpt
    "gpt_block": [
        ("x = x + attention", "x = attention", "went in"),
        ("attention(norm(x))", "attention(x)", "Normalise what"),
        (".relu()", "", "first half"),
        ("centred.square().mean(", "x.var(", "norm is off"),
    ],
    "parameter_share": [
        ("p.numel()", "len(p)", "rows"),
        ("word in name", "name.startswith(word)", "anywhere"),
    ],
    "logits_after": [
        ("model.norm(x)", "x", "last norm"),
        ("x = block(x)", "x = x + block(x)", "already"),
    ],
    "digits_right": [
        ("[-4:]", "", "prompt"),
        (", temperature=0", "", "temperature=0"),
        ("sum(a == b for a, b in zip(written, number))", "4 * (written == number)", "each digit"),
    ],
    # 10_cache
    "make_cached_head": [
        (
            "return scores.softmax(dim=-1) @ torch.stack(values)",
            "values[-1] = x\n        return scores.softmax(dim=-1) @ torch.stack(values) @ wv",
            "worked out again",
        ),
        (" / wq.size(1) ** 0.5", "", "root of"),
        ("def step(x):", "def step(x):\n        keys, values = [], []", "between calls"),
    ],
    "tokens_read": [("new - 1", "new", "never read"), ("length + step", "length", "grows")],
    "jump_trade": [
        ("[held[0]]", "[block_size]", "not full"),
        ("jump + 1, block_size + 1", "jump, block_size", "one more"),
    ],
    # 11_speedrun
    "turn_arrows": [
        (
            "x * cos - y * sin, x * sin + y * cos",
            "x * cos + y * sin, y * cos - x * sin",
            "clockwise",
        ),
        ("dim=-1", "dim=0", "columns"),
    ],
    "continuation_counts": [
        ("set(zip(words, words[1:]))", "zip(words, words[1:])", "how often"),
        ("_before, word", "word, _after", "come after"),
    ],
    "loss_with": [
        ("weights / weights.sum(dim=-1, keepdim=True)", "weights", "add up to 1"),
        ("weights * kept", "weights", "silenced"),
    ],
    "cache_probs": [
        (" / len(followers)", "", "counts"),
        ("[ids[t] for", "[ids[t - 1] for", "just after"),
    ],
    # 12_subwords
    "merge_once": [
        ("+= times", "+= 1", "as often as"),
        ("i += 2 if matches else 1", "i += 1", "both halves"),
        ("sorted(counts)", "counts", "tie"),
    ],
    "fair_score": [("len(utf8(text))", "len(text)", "characters"), (" / math.log(2)", "", "nats")],
    "spell_token": [
        ("bytes([token])", "bytes(token)", "zeros"),
        (
            "spell_token(left, merges) + spell_token(right, merges)",
            "bytes([left, right])",
            "merge itself",
        ),
    ],
    "ends_cleanly": [
        ("whole[: len(start)] == start", "whole == start", "beginning"),
        (
            "whole[: len(start)] == start",
            "tokenizer.decode(whole).startswith(prompt)",
            "Compare ids",
        ),
    ],
    # 13_search
    "beam_step": [
        ("scores[:, None] + ", "", "score so far"),
        ("texts[parents]", "texts", "grew from"),
    ],
    "text_probability": [
        ("this, following]", "following, this]", "row"),
        ("ids, ids[1:]", "ids, ids[1:-1]", "last"),
    ],
    "penalize_counts": [
        ("* counts", "* (counts > 0)", "once"),
        ("bincount(row", "bincount(idx.flatten()", "own row"),
    ],
    "avoid_word": [
        ("-torch.inf", "0.0", "score of 0"),
        ("logits[row, word[-1]]", "logits[:, word[-1]]", "Only"),
        ("tokens[-len(start) :] == start", "tokens[-1] == start[-1]", "all of"),
    ],
    # 14_embeddings
    "pad_and_pool": [
        ("torch.arange(T) < lengths[:, None]", "idx != 0", "Go by the lengths"),
        ("sums / lengths[:, None]", "sums / T", "real words"),
        (" * mask[..., None]", "", "into the sum"),
    ],
    "closest_row": [
        ("argmax", "argmin", "least similar"),
        ("cosine(vector[None], table)[0]", "(table @ vector)", "dot product"),
        ("cosine(vector[None], table)", "(-torch.cdist(vector[None], table))", "by distance"),
    ],
    "masked_max": [
        ("-torch.inf", "0", "0 beats"),
        ("~mask", "mask", "wrong way round"),
        (".masked_fill(~mask[..., None], -torch.inf)", "", "padding won"),
    ],
    "with_pairs": [
        ("words + ", "", "single words"),
        ("{a} {b}", "{a}{b}", "a space"),
        ("zip(words, words[1:])", "zip(words[::2], words[1::2])", "overlap"),
    ],
    # 15_word2vec
    "sgns_step": [
        ("u - rate", "u + rate", "uphill"),
        ("answers[0] = 1", "pass", "first row"),
        ("[:, None] * u", "[:, None] * v", "old `u`"),
    ],
    "skip_gram_pairs": [
        ("0 < ", "", "its own context"),
        ("<= window", "< window", "exactly"),
        ("abs(i - j)", "j - i", "both sides"),
    ],
    "yes_no_loss": [
        ("-F.", "F.", "minus sign"),
        (".mean()", ".sum()", "the sum"),
        ("(2 * answers - 1) * ", "", "made up"),
    ],
    # 16_elmo
    "lstm_cell": [
        ("i, f, g, o =", "f, i, g, o =", "order is"),
        ("g.tanh()", "g.sigmoid()", "the news"),
        ("new_c.tanh()", "c.tanh()", "new `c`"),
    ],
    "note_left": [
        (".sigmoid()", "", "not yet a gate"),
        ("**", "*", "again and again"),
        ("score.sigmoid()", "(1 - score.sigmoid())", "forgotten"),
    ],
    "sentence_vector": [
        (" if word in static", "", "has no vector"),
        (".mean(", ".sum(", "the sum"),
        ("dim=0", "dim=1", "over the words"),
    ],
    # 17_translation
    "log_likelihood": [
        ("return -F", "return F", "That is the loss"),
        ('"sum"', '"mean"', "average"),
        ("target[0, 1:]", "target[0, :-1]", "one before"),
    ],
    "cross_attend": [
        (" / q.size(-1) ** 0.5", "", "root of"),
        ("-torch.inf", "0", "padding"),
        ("~mask", "mask", "real positions"),
    ],
    "given_and_targets": [
        ("[*ids, end]", "[start, *ids]", "copy"),
        ("[start, *ids], [*ids, end]", "[start, *ids[:-1]], ids", "never learn to stop"),
        ("[start, *ids],", "[start, *ids, end],", "nothing to predict"),
    ],
    # 18_pretrained
    "move_block_in": [
        ("weight.T if", "weight.view(layer.weight.shape) if", "transposed"),
        ('layer.bias.copy_(weights[f"{name}.bias"])', "pass", "ln_1.bias"),
    ],
    "embedding_share": [
        ("model.parameters()", "model.state_dict().values()", "twice"),
        ("model.token_embedding.weight.numel()", "len(model.token_embedding.weight)", "rows"),
    ],
    "round_weights": [
        (".abs()", "", "absolute"),
        (" * step", "", "Multiply"),
        (".round()", ".floor()", "nearest"),
    ],
    # 19_finetuning
    "train_lora": [
        ("B = torch.zeros", "B = torch.randn", "at zero"),
        ("A = torch.randn", "A = torch.zeros", "neither can move"),
        ("x @ weight.T + ", "", "frozen layer plus"),
    ],
    "lora_size": [
        (" + rank * outputs", "", "two thin layers"),
        ("rank * outputs", "rank * outputs + rank + outputs", "no bias"),
        ("inputs * rank + rank * outputs", "2 * inputs * rank", "not square"),
    ],
    "likelier_label": [
        ("min", "max", "lower loss"),
        ("prefixes[label] + sentence", "sentence + prefixes[label]", "in front"),
        ("prefixes[label] + sentence", "label + sentence", "in front"),
    ],
    # 20_scaling
    "step_in_parts": [
        ("* count / sum(counts)", "/ len(parts)", "count equally"),
        ("optimizer.zero_grad()", "pass", "Old gradients"),
    ],
    "training_days": [
        ("6 *", "2 *", "backward"),
        (" / (24 * 60 * 60)", "", "seconds"),
        ("24 * ", "", "hours"),
    ],
    "floor_forecast": [
        ("floor + ", "", "Add the floor"),
        ("np.log(losses - floor)", "np.log(losses)", "before the logarithm"),
        ("np.log(budget)", "budget", "logarithm of `budget`"),
    ],
    # A_backprop
    "attention_backward": [
        ("weights.T @", "weights @", "`d_v`"),
        ("d_weights) * scale", "d_weights)", "scaling"),
        ("d_scores.T", "d_scores", "`d_k`"),
    ],
    "softmax_backward": [
        (", keepdim=True", "", "add up to 0"),
        ("p * (d_p - average)", "p * (1 - p) * d_p", "also lowers"),
    ],
    "divide": [
        ("-a.data", "a.data", "minus sign"),
        ("-a.data", "-1", "multiply"),
    ],
}

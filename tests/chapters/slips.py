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
        ("w.grad = None", "pass", "old slope"),
        ("loss_of(w)", "loss_at(w)", "chapter's"),
    ],
    "bill_loss": [
        ("errors**2", "errors", "cancel out"),
        (".mean()", ".mean().item()", "cannot find slopes"),
    ],
    # 01_tokenizer
    "convert_ids": [("new_stoi[old_itos[i]]", "old_itos[i]", "half of the way")],
    "encode_words": [
        ("set(words)", "words", "Remove repeats"),
        ("split()", 'split(" ")', "line break"),
    ],
    "unknown_share": [
        ("not in", "in", "is known"),
        ("token in new", "token in set(new)", "every time"),
    ],
    # 02_batching
    "cut_window": [
        ("start + 1 : end + 1", "start:end", "gives away"),
        ("start + 1 : end + 1", "end", "3 targets"),
    ],
    "count_questions": [
        ("y != IGNORE", "y > 0", "real id"),
        ("y != IGNORE", "y != 100", "padding too"),
    ],
    "leaked_share": [
        ("/ len(asked)", "/ len(seen)", "not of training"),
        ("start + t", "start", "starts differ"),
    ],
    # 03_counting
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
    "real_words": [("set(corpus.split())", "corpus", "piece of"), ("set(real)", "real", "once")],
    # 05_bigram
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
    "steps_since_best": [('"val"', '"train"', "validation loss"), ("min(", "max(", "lowest")],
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
    "mlp_size": [(" + vocab_size\n", "\n", "bias"), ("context * width", "width", "side by side")],
    "one_or_the_other": [("-2.0", "-1.0", "both inputs"), ("0.0, -1.0", "0.0, 0.0", "never bends")],
    "blank_out": [
        ("joined.clone()", "joined", "clone"),
        ("joined.size(-1) - back * width", "(back + 1) * width", "right-hand end"),
    ],
    # 08_attention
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
    "tokens_read": [("new - 1", "new", "never read"), ("length + step", "length", "grows")],
    "cached_step": [
        ("(q, keys, values)", "(q, keys, values, is_causal=True)", "mask"),
        ("(q, keys, values)", "(q, keys[:, :, :-1], values[:, :, :-1])", "itself"),
    ],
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
    "share_alone": [
        ("counts == 1", "counts > 0", "in use"),
        ("len(rows)", "len(counts)", "number of n-grams"),
    ],
    "sum_of_rows": [
        (".sum(", ".mean(", "average"),
        ("rows[:, :, :longest]", "rows[:, :, -longest:]", "shortest"),
        ("dim=2", "dim=-1", "third"),
    ],
    # 12_subwords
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
    "rare_share": [
        ("<", "<=", "exactly"),
        ("<", ">=", "share of known"),
        (
            "for word in test) / len(test)",
            "for word in set(test)) / len(set(test))",
            "every occurrence",
        ),
    ],
    "with_pairs": [
        ("words + ", "", "single words"),
        ("{a} {b}", "{a}{b}", "a space"),
        ("zip(words, words[1:])", "zip(words[::2], words[1::2])", "overlap"),
    ],
    # 15_word2vec
    "skip_gram_pairs": [
        ("0 < ", "", "its own context"),
        ("<= window", "< window", "exactly"),
        ("abs(i - j)", "j - i", "both sides"),
    ],
    "odd_one_out": [
        ("argmin", "argmax", "most like"),
        ("cosine(rows, rows)", "(rows @ rows.T)", "shortest"),
    ],
    "yes_no_loss": [
        ("-F.", "F.", "minus sign"),
        (".mean()", ".sum()", "the sum"),
        ("(2 * answers - 1) * ", "", "made up"),
    ],
    # 16_elmo
    "note_left": [
        (".sigmoid()", "", "not yet a gate"),
        ("**", "*", "again and again"),
        ("score.sigmoid()", "(1 - score.sigmoid())", "forgotten"),
    ],
    "two_readers": [
        ("x[:, :C], x[:, C:]", "x[:, C:], x[:, :C]", "comes first"),
        ("x.size(-1) // 2", "64", "any width"),
        ("x[:, :C], x[:, C:]", "x.chunk(2)", "cut the rows"),
    ],
    "sentence_vector": [
        (" if word in static", "", "has no vector"),
        (".mean(", ".sum(", "the sum"),
        ("dim=0", "dim=1", "over the words"),
    ],
    # 17_translation
    "given_and_targets": [
        ("[*ids, end]", "[start, *ids]", "copy"),
        ("[start, *ids], [*ids, end]", "[start, *ids[:-1]], ids", "never learn to stop"),
        ("[start, *ids],", "[start, *ids, end],", "nothing to predict"),
    ],
    "cross_weights": [
        ("-torch.inf", "0", "score of 0"),
        ("~mask", "mask", "wrong way round"),
        (" / q.size(-1) ** 0.5", "", "square root"),
    ],
    "object_first": [
        ("words[a:b] + words[:a] + words[b:]", "[words[1], words[0], *words[2:]]", "adjective"),
        (
            '1 + min(i for i, word in enumerate(words) if word[-1] in "이가")',
            '1 + max(i for i, word in enumerate(words) if word[-1] in "이가")',
            "first such word",
        ),
    ],
    # 18_pretrained
    "embedding_share": [
        ("model.parameters()", "model.state_dict().values()", "twice"),
        ("model.token_embedding.weight.numel()", "len(model.token_embedding.weight)", "rows"),
    ],
    "as_linear": [
        ("weight.T", "weight", "not turned"),
        ("weight.T", "weight.view(layer.weight.shape)", "not turned"),
        ("layer.bias.copy_(bias)", "pass", "bias"),
    ],
    "round_weights": [
        (".abs()", "", "absolute"),
        (" * step", "", "Multiply"),
        (".round()", ".floor()", "nearest"),
    ],
    # 19_finetuning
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
    "with_replay": [
        (" / (1 - share)", "", "of the result"),
        ("len(new) * share / (1 - share)", "len(old) * share", "of the result"),
        ("old[:count]", "old[-count:]", "share of 0"),
    ],
    # 20_scaling
    "training_days": [
        ("6 *", "2 *", "backward"),
        (" / (24 * 60 * 60)", "", "seconds"),
        ("24 * ", "", "hours"),
    ],
    "part_weights": [
        ("(y != -100).sum()", "y.numel()", "equal weights"),
        ("!=", "==", "counted the padding"),
        ("!= -100", "> 0", "id 0"),
    ],
    "floor_forecast": [
        ("floor + ", "", "Add the floor"),
        ("np.log(losses - floor)", "np.log(losses)", "before the logarithm"),
        ("np.log(budget)", "budget", "logarithm of `budget`"),
    ],
}

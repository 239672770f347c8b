"""Does greedy decoding give back a given stretch of text?"""

import re
from statistics import fmean

from minibook import LanguageModel


def continues(lm: LanguageModel, text: str, start: int, end: int) -> bool:
    prompt = text[max(0, start - 200) : start]
    return lm.generate(prompt, end - start, temperature=0) == prompt + text[start:end]


def order_numbers(lm: LanguageModel, text: str) -> float:
    held_out = text[int(0.9 * len(text)) :]
    repeats = re.finditer(r"고객: .*(\d{4}).*\n상담원: .*?(\1)", held_out)
    return fmean(continues(lm, held_out, *found.span(2)) for found in repeats)

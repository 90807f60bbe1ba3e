"""The app reads what is typed exactly as the SDK does."""

import random

from glyscreen.decision import answers
from glyscreen.decision.fields import FIELD
from web.app_history import in_app

NUMBERS = ["0", "1", "1.0", "5,6", ".5", "7.", "-0", "-3", "+4", "1e2", "1e9", "1e999", "1,000", "12,000", "1,0000"]
NUMBERS += ["1.1", "2.2", "2.3", "10", "20", "27.6", "27.7", "33.3", "40", "41", "200", "499", "500", "600", "1.2.3"]
SIGNS = ["", "", "", "", ">", "<", ">=", "<= ", "＞", "≥", "=", "−"]
UNITS = ["", "", "", "mmol", " mmol/L", "MG/DL", " cm", "kg", "%", " yrs", "y", "years", " bpm", "mmHg", " mmol/mol"]
WORDS = [*answers.UNKNOWN_WORDS, *answers.YES_NO_WORDS, *answers.KETONE_WORDS, *answers.SMOKER_WORDS]
WORDS += [*answers.SEX_WORDS, "HI", "Lo", "hı", "high", "Sí", "don’t know", "2 +", "mißing", "constructor", "0x10"]
ZEROS = "00000०٠۰০０𝟘"
NOISE = [" ", "\t", "\u00a0", "\u200e", "\u0301", "\u00ad", "\x1f", "\x85", "\ufeff", "x", ",", "٫", "²", "_", "'"]


def typed(rng):
    if rng.random() < 0.4:
        text = rng.choice(sorted(WORDS))
    else:
        zero = ord(rng.choice(ZEROS))
        number = rng.choice([*NUMBERS, "hi", "lo"]).translate({ord("0") + n: zero + n for n in range(10)})
        text = rng.choice(SIGNS) + number + rng.choice(UNITS)
    if rng.random() < 0.3:
        place = rng.randint(0, len(text))
        text = text[:place] + rng.choice(NOISE) + text[place:]
    return rng.choice([str, str, str.upper, str.title])(text)


def test_any_text_in_any_field_has_the_sdk_s_code_and_keeps_it_when_saved():
    rng = random.Random(3)
    texts = [*WORDS, *NUMBERS, *(sign + number for sign in SIGNS for number in NUMBERS)]
    texts += [typed(rng) for _ in range(3000)]
    function = "(text) => model.fields.map((field) => [codeOf(field, text), cellOf(field, text)])"
    for text, row in zip(texts, in_app(function, texts, ["coding.js"]), strict=True):
        for field, (code, cell) in zip(FIELD.values(), row, strict=True):
            assert code == answers.encode(field, text) == answers.encode(field, cell), (field.name, text)

import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen.cli.answers import given_answers
from glyscreen.decision.answers import SEX_WORDS, UNKNOWN_WORDS, YES_NO_WORDS, encode
from glyscreen.decision.coding import UNKNOWN, UNREADABLE, Field
from glyscreen.decision.fields import FIELD, FIELDS
from glyscreen.history.codes import new_code, read_code

READINGS = {
    "fasting_glucose_mmol": {
        5.6: ["5.6", "5,6", " 5.60 ", "५.६", "٥٫٦", "５．６", "5.6 mmol/L", Decimal("5.6"), 5.6],
        55: ["HI", "hi", ">33.3", "> 600"],
        0.6: ["LO", "Lo", "<1.1", "<20"],
        UNKNOWN: ["", "NA", "n/a", "---", None, math.nan, np.float32("nan")],
        UNREADABLE: ["HI.t", "LO.t", "E-3", "nan", "inf", "1_0", "-1", -1, "5.6.1", ">7", "<7", "100 mg/dL", True, [5]],
    },
    "random_glucose_mgdl": {1000: [">600", "HI"], 10: ["<20"], UNREADABLE: ["1,000", ">200", "<70", math.inf, 10**400]},
    "sex": {0: ["F", "Female", "Mujer", "féminin", "महिला"], 1: ["m", "MALE", "Men", "mwanaume"], UNREADABLE: [1, "2"]},
    "smoker": {1: [True, 1, "1.0", "Y", "Ndiyo", "sí", "हाँ", np.True_], 0: [False, 0, "non"], UNREADABLE: [2, "0.5"]},
    "ketones": {1: ["2+", "+++", "4 +", "+3", "yes"], 0: ["1+", "+1", "trace", "negative"], UNREADABLE: ["5+"]},
}


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [(name, value, code) for name, codes in READINGS.items() for code, values in codes.items() for value in values],
    ids=lambda value: repr(value)[:20],
)
def test_reading(name, value, expected):
    assert encode(FIELD[name], value) == expected


@given(st.sampled_from(FIELDS), st.text() | st.floats() | st.integers() | st.binary())
def test_anything_becomes_a_code_that_fits_float32(field, value):
    code = encode(field, value)
    assert code in (UNKNOWN, UNREADABLE) or 0 <= code < 1e9


@given(st.integers(0, 9999), st.sampled_from(["0", "०", "٠", "০"]), st.sampled_from(".,"))
def test_digits_and_decimal_marks_do_not_matter(tenths, zero, mark):
    typed = f"{tenths / 10:.1f}".translate({ord("0") + digit: ord(zero) + digit for digit in range(10)})
    assert encode(FIELD["weight_kg"], typed.replace(".", mark)) == tenths / 10


def test_no_word_for_unknown_is_also_an_answer():
    assert not UNKNOWN_WORDS & {*YES_NO_WORDS, *SEX_WORDS}


def test_check_digit_catches_every_slip_and_swap():
    for code in (new_code() for _ in range(50)):
        digits = code.replace("-", "")
        assert read_code(f" {digits} ") == code
        slips = {digits[:at] + other + digits[at + 1 :] for at in range(12) for other in "0123456789"}
        swaps = {digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in range(11)}
        assert not any(map(read_code, (slips | swaps) - {digits}))


def test_set_finds_the_name_whichever_side_holds_an_equals_sign():
    fields = [Field(name, "real") for name in ("a", "a=b", "age band")]
    given = given_answers({}, ["a=b=1", "a=2", "age band=>=65", "other=x=y"], fields)
    assert given == {"a=b": "1", "a": "2", "age band": ">=65", "other": "x=y"}

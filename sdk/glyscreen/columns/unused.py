"""A column that is not used is judged by its values. If they could be answers, someone must say what it is."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from glyscreen.columns import vocabulary
from glyscreen.columns.spellings import bare_name, endings, key, keys, meaning_of, quantities_in, words
from glyscreen.decision.answers import KETONE_WORDS, YES_NO_WORDS, fold, is_absent, parse_number
from glyscreen.decision.fields import BLOOD, FIELD, GLUCOSE_TESTS, SAFETY
from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Column
from glyscreen.history.records import COLUMNS, is_extra

HIGHEST_READING = FIELD["random_glucose_mgdl"].high
# One or two numbers, with a meter's sign or F or R before, or a unit after. A date has three.
_READING = re.compile(r"(?:[fr][ :-]?|[<>≤≥~=]*+ ?)([\d.,٫]{1,20}+)(?: ?[/-] ?\d{2,3}+)? ?[^\d]{0,12}+")
# Within any text: a named reading, one with its unit, a pressure or a danger sign.
_NAMED_READING = r"\b(?:[a-z]?[fr]b[sg]|cbg|bp|sugar|gl[uy]c\w*|hba1c)\b\D{1,8}?(?:\d|\bhi\b|\blo\b)"
# In a column of notes alone. Elsewhere these are too often a name, a place or a description.
_METER = r"(?-i:\b(?:HI|LO)\b)|\bmeter\b\D{1,12}?(?:\d|\b(?:hi|lo|high|low)\b)|\bre(?:peat|check)\w{0,3}\W{1,3}\d{3}\b"
_ALARM = re.compile(rf"{_NAMED_READING}|\d ?(?:mg/dl|mmol)|\s[12]\d\d/\d\d\d?\b|{vocabulary.ALARMS}", re.IGNORECASE)
_ALARM_IN_NOTES = re.compile(f"{_ALARM.pattern}|{_METER}", re.IGNORECASE)
_ANSWER_WORDS = frozenset({*YES_NO_WORDS, *KETONE_WORDS, *fold(vocabulary.OTHER_ANSWERS).split(",")} - {"none", "f"})
_DATE_OR_TIME = re.compile(r"\d+[:/.-]\d+[:/.-]\d|\d:\d\d")
_GEOPOINT_PART = re.compile(
    r"-Accuracy$|^_.+_(?:latitude|longitude|altitude|precision)$|/properties/accuracy$|/coordinates(?:/\d)?$"
)
_RECORD_NAMES = frozenset(key(name) for name in COLUMNS if name not in FIELD)
_WEIGHTY = (*SAFETY, *GLUCOSE_TESTS, "glucose", "hba1c")
_SHORT_WORD, _SHORT_IN_OTHER_SCRIPT, _FEW_WORDS = 4, 8, 3


@lru_cache(maxsize=4096)
def _could_be_answer(cell: str) -> bool:
    text = fold(cell[:60]).rstrip(".!")
    if reading := _READING.fullmatch(text):
        number = parse_number(reading[1])
        return reading[1].count(".") < 2 if number is None else number <= HIGHEST_READING
    return text.partition(",")[0] in _ANSWER_WORDS  # as in "Yes, since Monday"


def _is_short(cell: str) -> bool:
    text = fold(cell)
    return len(text) <= (_SHORT_WORD if text.isascii() else _SHORT_IN_OTHER_SCRIPT) and not text[:1].isdigit()


@lru_cache(maxsize=4096)
def is_harmless(header: str) -> bool:
    """Whether a column is known by its whole name to hold nothing that bears on a result."""
    described = keys(vocabulary.HARMLESS)
    names = (bare_name(name) for name in endings(header) if not meaning_of(header.removesuffix(name)))
    return (
        words(header)[-1:] == ["id"]
        or not _RECORD_NAMES.isdisjoint(map(key, endings(header)))
        or (is_extra(header) and not names_an_answer(header))
        or header.endswith("(choice=None)")
        or re.sub(r"^previous(.*?)\d*$", r"\1", key(header)) in keys(vocabulary.BOOKKEEPING)
        or any(described & {name, re.sub("(?:name|code|number|no)$|^name", "", name)} for name in names)
        or bool(_GEOPOINT_PART.search(header))
    )


def is_watched(header: str) -> bool:
    """Notes are harmless, unless someone has written a reading or a danger sign in them."""
    return key(header) in keys(vocabulary.NOTES) or not is_harmless(header)


def names_an_answer(header: str) -> bool:
    """Whether it is one of our names, or has a safety answer's or a blood test's in it: "Danger signs observed"."""
    return bool(meaning_of(header)) or not quantities_in(header).isdisjoint(_WEIGHTY)


def names_a_finding(header: str) -> bool:
    return not keys(vocabulary.FINDINGS).isdisjoint(words(header))


def alarms_in(header: str, column: Column) -> list[str]:
    """Those of a column's texts that have a reading or a danger sign in them."""
    texts = [text for text in column.texts if text != header]
    alarm = _ALARM if keys(vocabulary.NOTES).isdisjoint(words(header)) else _ALARM_IN_NOTES
    return list(filter(alarm.search, texts)) if alarm.search("\n".join(texts)) else []


def answers_in(header: str, column: Column) -> list[str]:
    """Those of a watched column's texts that could be answers."""
    if (alarms := alarms_in(header, column)) or is_harmless(header):
        return alarms
    given = [text for text in column.texts if text != header and not is_absent(text)]
    if names_an_answer(header) or names_a_finding(header):
        return [text for text in given if not _DATE_OR_TIME.search(text)]
    # A few short words, over and over or among blanks, are yes and no in some language.
    is_repeated = 1 < len(column.texts) < len(column.index)
    if is_repeated and len(given) <= _FEW_WORDS and all(map(_is_short, given)):
        return given
    return list(filter(_could_be_answer, given))


def refuse_if_answer(name: str, value: object, fields: Collection[str]) -> None:
    """For a key of a program's row that is no field. A research model's fields are known by their names alone."""
    if isinstance(value, Mapping | list | tuple) and not is_harmless(name):
        for inner, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            refuse_if_answer(f"{name}/{inner}", item, fields)
        return
    text = "" if is_absent(value) else str(value)
    if (
        key(name) in map(key, fields)
        if BLOOD[0] not in fields
        else is_watched(name) and answers_in(name, Column.of([text]))
    ):
        raise GlyscreenError(
            f"{name!r} is no field, and its value {text[:30]!r} could be an answer. Leave it out, name it in "
            f"screen_many's ignore, or use one of: {', '.join(fields)}."
        )

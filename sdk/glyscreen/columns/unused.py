"""A column that is not used is judged by its values. If they could be answers, someone must say what it is."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache

from glyscreen.columns import vocabulary
from glyscreen.columns.spellings import (
    LONGEST_NAME,
    endings,
    key,
    keys,
    meaning_of,
    spellings_of,
    without_unit,
    words,
)
from glyscreen.decision.answers import KETONE_WORDS, YES_NO_WORDS, fold, is_absent, parse_number
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import COLUMNS

HIGHEST_READING = FIELD["random_glucose_mgdl"].high
# One or two numbers, with a meter's sign before or a unit after. A date has three.
_READING = re.compile(r"[<>≤≥~=]*+ ?([\d.,٫]{1,20}+)(?: ?/ ?\d{2,3}+)? ?[^\d]{0,12}+")
_NAMED_READING = re.compile(r"\b(?:[a-z]?[fr]b[sg]|cbg|bp|sugar|gluc\w*|hba1c)\W{1,3}(?:\d|hi\b|lo\b)", re.I)
_SHORT_WORD, _MANY_CELLS = 4, 6


@cache
def _answer_words() -> frozenset[str]:
    return frozenset({*YES_NO_WORDS, *KETONE_WORDS, *map(fold, vocabulary.OTHER_ANSWERS.split(","))} - {"none", "f"})


@lru_cache(maxsize=4096)
def _could_be_answer(cell: str) -> bool:
    text = fold(cell[:60]).rstrip(".!")
    if reading := _READING.fullmatch(text):
        number = parse_number(reading[1])
        return reading[1].count(".") < 2 if number is None else number <= HIGHEST_READING
    return text in _answer_words()


@lru_cache(maxsize=4096)
def is_harmless(header: str) -> bool:
    """Whether a column is known by its whole name to hold nothing that bears on a result."""
    # What follows a slash may be a group's member, but not the "no" of "Chest pain (yes/no)".
    members = () if _resembled(header) else (name for name in map(without_unit, endings(header)) if len(name) > 2)
    names = [without_unit(header), *members]
    known = keys(vocabulary.HARMLESS) | keys(",".join(name for name in COLUMNS if name not in FIELD))
    return (
        words(header)[-1:] == ["id"]
        or header.endswith("(choice=None)")
        or any(re.sub(r"^previous(.*?)\d*$", r"\1", name) in known for name in names)
    )


@lru_cache(maxsize=4096)
def _resembled(header: str) -> list[str]:
    """The quantities that a name is like. Likeness can raise a question, and never answers one."""
    parts = words(header[-LONGEST_NAME:])
    if not keys(vocabulary.ABOUT_A_TEST).isdisjoint(parts[:1] + parts[-1:]):
        return []
    return [
        quantity
        for quantity, stems in vocabulary.LIKE.items()
        if any(stem in (parts if len(stem) < 4 else "".join(parts)) for stem in keys(stems))
    ]


def is_watched(header: str) -> bool:
    """Notes are harmless, unless someone has written a reading in them."""
    return key(header) in keys(vocabulary.NOTES) or not is_harmless(header)


def may_hold_answers(header: str, cells: Sequence[str]) -> bool:
    """Yes or no, or a number that could be a blood result or a pressure. Under a name like ours, anything counts."""
    if (has_named := bool(_NAMED_READING.search("\n".join(cells)))) or (header and is_harmless(header)):
        return has_named
    given = [text for text in set(cells) if text != header and not is_absent(text)]
    if any(map(_could_be_answer, given)) or (given and (meaning_of(header) or _resembled(header))):
        return True
    # Two short words, over and over, are yes and no in some language.
    is_pair = len(given) == 2 and all(len(text.strip()) <= _SHORT_WORD for text in given)
    return is_pair and sum(map(cells.count, given)) >= _MANY_CELLS


def likely_fields(header: str, cells: Sequence[str], wanted: Collection[str]) -> tuple[list[str], list[str]]:
    """The wanted fields that the values fit: those whose name is like this one, and a few others."""
    from difflib import get_close_matches

    found = (re.search(r"\d+(?:[.,]\d+)?", "100" if fold(cell) in ("hi", "lo") else cell) for cell in cells)
    numbers = sorted(float(number[0][:9].replace(",", ".")) for number in found if number)
    middle = numbers[len(numbers) // 2] if set(numbers) - {0, 1, 2} else None
    fitting = [
        name
        for name in dict.fromkeys((*BLOOD, "sbp", "dbp", *reversed(SAFETY), *FIELD))
        if name in wanted
        and (FIELD[name].unit and FIELD[name].low <= middle <= FIELD[name].high if middle else not FIELD[name].unit)
    ]
    close = get_close_matches(without_unit(header), spellings_of(), 3, 0.7)
    quantities = [*filter(None, map(spellings_of().get, (*close, *words(header)))), *_resembled(header)]
    others = {"high_glucose_told", "bp_medication"}.difference(quantities)
    like = dict.fromkeys(name for quantity in quantities for name in fitting if quantity in name and name not in others)
    return list(like)[:4], [name for name in fitting if name not in like][:4]


def refuse_if_answer(name: str, value: object, fields: Collection[str]) -> None:
    """For a key of a program's row that is no field. A research model's fields are known by their names alone."""
    if isinstance(value, Mapping | list | tuple) and not is_harmless(name):
        for inner, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            refuse_if_answer(f"{name}/{inner}", item, fields)
        return
    text = "" if is_absent(value) else str(value)
    if key(name) in map(key, fields) if BLOOD[0] not in fields else is_watched(name) and may_hold_answers(name, [text]):
        raise GlyscreenError(
            f"{name!r} is no field, and its value {text[:30]!r} could be an answer. Leave it out, name it in "
            f"screen_many's ignore, or use one of: {', '.join(fields)}."
        )

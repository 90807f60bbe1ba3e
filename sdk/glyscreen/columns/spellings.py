"""What a column's name says that it holds."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from glyscreen.columns import vocabulary
from glyscreen.decision.answers import fold
from glyscreen.decision.fields import FIELD
from glyscreen.history.records import RECORD_COLUMNS

LONGEST_NAME = 400  # characters
_MOST_WORDS = 16
PRESSURES_AND_PULSE = ("sbp", "dbp", "pulse", "pressure")

# Devanagari's vowel signs are not word characters to `re`.
_WORD = re.compile(r"%|(?:[^\W_]|[\u0900-\u0963])+")
_CAPITAL_WITHIN = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_QUESTION_NUMBER = re.compile(r"\s*(?:[A-Za-z]{1,2}\d+[a-z]?|\d+)(?:\.\d+)*[.):_ ]+(?!h(?:ours?|rs?)?(?![a-z]))", re.I)
_LEGEND = re.compile(r"[(\[][^()\[\]]*=[^()\[\]]*[)\]]")
_POSSESSIVE = re.compile(r"['’]s\b")
# ODK joins groups with a hyphen, KoboToolbox with a slash, CommCare and Medic with a dot.
_GROUP_MARK = re.compile(r"/|(?<=\S)[-.:](?=\S)")


class Meaning(NamedTuple):
    quantity: str
    unit: str = ""
    repeat: int = 0
    """Which of several readings, from 1."""


def words(text: str) -> list[str]:
    return _WORD.findall(fold(_CAPITAL_WITHIN.sub(" ", text)))


def key(text: str) -> str:
    """What is left of a name when case, accents, spacing and punctuation are gone."""
    return "".join(words(text))


@cache
def keys(listed: str) -> frozenset[str]:
    return frozenset(map(key, listed.split(",")))


@cache
def _units() -> dict[str, str]:
    return {spelling: unit for unit, listed in vocabulary.UNITS.items() for spelling in keys(listed)}


def unit_named(text: str) -> str | None:
    return _units().get(key(text))


def _without_fillers(parts: list[str]) -> str:
    return "".join(part for part in parts if part not in keys(vocabulary.FILLERS))


@cache
def _quantities() -> dict[str, str]:
    return {
        _without_fillers(words(spelling)): quantity
        for quantity, listed in vocabulary.QUANTITIES.items()
        for spelling in (quantity, *listed.split(","))
    }


@cache
def _own_names() -> dict[str, Meaning]:
    return {key(name): own_meaning(name) for name in (*FIELD, *RECORD_COLUMNS)}


def own_meaning(name: str) -> Meaning:
    """The meaning of one of the product's own names."""
    quantity, _, unit = name.rpartition("_")
    return Meaning(quantity, unit) if unit in vocabulary.UNITS else Meaning(name)


def endings(name: str) -> Iterator[str]:
    """The name, then what remains as each group's name or question number is taken off its front."""
    if len(name) > LONGEST_NAME:
        return
    for start in (0, *(mark.end() for mark in _GROUP_MARK.finditer(name))):
        if not keys(vocabulary.OTHER_MEANING).isdisjoint(words(name[:start])) and key(name[start:]) != "familyhistory":
            return
        yield name[start:]
        if number := _QUESTION_NUMBER.match(name, start):
            yield name[number.end() :]


def _readings(parts: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each way to take a unit out of the words."""
    yield parts, ""
    for start in range(1, len(parts)):
        for end in range(min(start + 3, len(parts)), start, -1):
            if unit := _units().get("".join(parts[start:end])):
                yield parts[:start] + parts[end:], unit


def _plain_meaning(name: str) -> Meaning | None:
    parts = words(_POSSESSIVE.sub("", _LEGEND.sub("", name)))
    if own := _own_names().get("".join(parts)):
        return own
    if len(parts) > _MOST_WORDS:
        return None
    # "in" is a unit in "waist_in" but not in "waist in cm", so a reading with a unit comes before one without.
    for rest, unit in sorted(_readings(parts), key=lambda reading: (not reading[1], reading[1] == "in")):
        spelling = _without_fillers(rest)
        if quantity := _quantities().get(spelling):
            return Meaning(quantity, "" if unit == "legend" else unit)
        spelling = _without_fillers([vocabulary.ORDINALS.get(part, part) for part in rest])
        numbered = re.fullmatch(r"(\D*)([1-4])(\D*)", spelling)
        if numbered and (vital := _quantities().get(numbered[1] + numbered[3], "")) in PRESSURES_AND_PULSE:
            return Meaning(vital, unit, int(numbered[2]))
    return None


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning | None:
    return next(filter(None, map(_plain_meaning, endings(name))), None)


def _has_stem(name: str, stems: str) -> bool:
    return any(stem in part for part in words(name) for stem in keys(stems))


def _bare_words(name: str) -> set[str]:
    return {part.rstrip("0123456789") for part in words(name)}


def is_number_about_a_test(name: str) -> bool:
    return not keys(vocabulary.NUMBER_ABOUT_A_TEST).isdisjoint(words(name)[-1:])


def is_about_a_test(name: str) -> bool:
    """Whether the name is that of a test's date, meter or the like."""
    parts = words(name)
    return is_number_about_a_test(name) or not keys(vocabulary.TEXT_ABOUT_A_TEST).isdisjoint(parts[:1] + parts[-1:])


def looks_like_blood(name: str) -> bool:
    """Whether a column or key of this name may hold a glucose or HbA1c result."""
    name = name[-LONGEST_NAME:]
    parts = _bare_words(name)
    if any(part.startswith(tuple(keys(vocabulary.OTHER_ANALYTES))) for part in parts):
        return False
    if _has_stem(name, vocabulary.BLOOD_STEMS) or parts & keys(vocabulary.BLOOD_WORDS):
        return True
    return key(name) in keys(vocabulary.BLOOD_NAMES) or bool(re.search("mmol|mgdl", key(name)))


def looks_like_pressure(name: str) -> bool:
    name = name[-LONGEST_NAME:]
    meaning = meaning_of(name)
    is_pair = meaning is not None and meaning.quantity == "pressure"
    return is_pair or "bp" in _bare_words(name) or _has_stem(name, vocabulary.PRESSURE_STEMS)


def safety_answer_like(name: str) -> str | None:
    name = name[-LONGEST_NAME:]
    if is_number_about_a_test(name):
        return None
    is_of_others = not keys(vocabulary.NOT_NOW_OR_NOT_THEM).isdisjoint(words(name))
    for field, stems in vocabulary.SAFETY_STEMS.items():
        if any(stem in key(name) for stem in keys(stems)):
            return None if is_of_others and field in ("pregnant", "diagnosed_diabetes") else field
    return None


def legend_of(name: str) -> dict[str, str]:
    """The codes that a header such as "Sex (1=male, 2=female)" spells out."""
    legend = _LEGEND.search(name[:LONGEST_NAME])
    pairs = re.findall(r"(\d+)\s*=\s*([^\d,;/=)\]]+)", legend[0]) if legend else []
    return {code: answer.strip() for code, answer in pairs}

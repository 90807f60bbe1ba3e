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
_LEGEND = re.compile(r"[(\[](?!choice=)[^()\[\]]*=[^()\[\]]*[)\]]")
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
def spellings_of() -> dict[str, str]:
    """The quantity that each listed name stands for."""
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
        if quantity := spellings_of().get(spelling):
            return Meaning(quantity, "" if unit == "legend" else unit)
        spelling = _without_fillers([vocabulary.ORDINALS.get(part, part) for part in rest])
        numbered = re.fullmatch(r"(\D*)([1-4])(\D*)", spelling)
        is_code = numbered and len(numbered[1]) == len(numbered[3]) == 1  # such as the survey item t4a
        if (
            numbered
            and not is_code
            and (vital := spellings_of().get(numbered[1] + numbered[3], "")) in PRESSURES_AND_PULSE
        ):
            return Meaning(vital, unit, int(numbered[2]))
    return None


def _may_drop(prefix: str, meaning: Meaning, name: str) -> bool:
    """FBS/RBS is no group."""
    above = _plain_meaning(prefix)
    is_general = above is None or above.quantity in (meaning.quantity, "glucose", "pressure", "visit", "household")
    return is_general or key(name) in _own_names()


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning | None:
    for ending in endings(name):
        if meaning := _plain_meaning(ending):
            return meaning if not group_of(name, ending) or _may_drop(group_of(name, ending), meaning, ending) else None
    return None


def group_of(name: str, ending: str | None = None) -> str:
    """The prefix that must be dropped for a name to mean something. A question's number is none."""
    ending = ending or next(filter(_plain_meaning, endings(name)), name)
    prefix = name.removesuffix(ending)
    return "" if _QUESTION_NUMBER.fullmatch(prefix) else prefix


def bare_name(name: str) -> str:
    """The key of a name, less any unit and fillers."""
    return min((_without_fillers(rest) for rest, _ in _readings(words(name)[:_MOST_WORDS])), key=len)


@lru_cache(maxsize=4096)
def quantities_in(name: str) -> frozenset[str]:
    """Those whose listed name stands among the words of a longer one."""
    parts = words(name[-LONGEST_NAME:])
    runs = (_without_fillers(parts[start : start + size]) for start in range(len(parts)) for size in range(1, 5))
    return frozenset(filter(None, map(spellings_of().get, runs)))


def legend_of(name: str) -> dict[str, str]:
    """The codes that a header such as "Sex (1=male, 2=female)" spells out."""
    legend = _LEGEND.search(name[:LONGEST_NAME])
    pairs = re.findall(r"(\d+)\s*=\s*([^\d,;/=)\]]+)", legend[0]) if legend else []
    return {code: answer.strip() for code, answer in pairs}

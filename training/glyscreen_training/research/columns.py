"""Work out what one column of text holds: numbers, categories, classes, or nothing to learn from."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.answers import SEX_WORDS, YES_NO_WORDS, encode, fold, is_absent, parse_number
from glyscreen.decision.coding import Field
from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Column
from glyscreen.model.program.network import Floats

MOST_CATEGORIES = 50
MOST_CLASSES = 20
FEW_VALUES = 10
# What surveys write for "refused" and "don't know".
SURVEY_CODES = (77, 88, 99, 777, 888, 999, 7777, 8888, 9999, -9, -99, -999, -9999)
_ID_NAME = re.compile(r"(?i:^(|unnamed: \d+|index|seqn|_?uuid|id[\W_].*|(.*[\W_])?id)$)|[a-z]I[Dd]$")
_GROUPED_DIGITS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POSITIVE = re.compile(r"(tested.)?pos(itive)?")
_NEGATIVE = re.compile(r"(tested.)?neg(ative)?|healthy|normal|well|control|absent|(no[nt]?)[\W_].*|-1\.0")


class NotAFeature(Exception):
    """Its text says why a column is left out."""


def coded(field: Field, column: Column) -> Floats:
    """The column exactly as a model with this field will read it."""
    return np.array([encode(field, text) for text in column.texts], np.float64)[column.index]


def field_of(name: str, column: Column) -> Field:
    if _ID_NAME.search(name):
        raise NotAFeature("it is an identifier" if name else "it has no name")
    counts = _counts(column)
    if len(counts) < 2:
        raise NotAFeature("it never varies" if counts else "it is empty")
    numbers = sum(count for text, count in counts.items() if parse_number(text) is not None)
    all_readable = all(parse_number(text) is not None or fold(text) in YES_NO_WORDS for text in counts)
    if all_readable or (numbers >= 0.8 * counts.total() and len(counts) > FEW_VALUES):
        return _real_field(name, column)
    if {SEX_WORDS.get(fold(text)) for text in counts} == {"female", "male"}:
        return Field(name, "choice", choices=("female", "male"))
    if len(counts) > min(MOST_CATEGORIES, counts.total() / 2):
        raise NotAFeature(f"its {len(counts):,} different texts look like identifiers, dates or free text")
    return Field(name, "choice", choices=tuple(sorted(counts, key=fold)))


def _real_field(name: str, column: Column) -> Field:
    with_commas = [text for text in map(fold, column.texts) if "," in text and text[-1].isdigit()]
    if with_commas and all(map(_GROUPED_DIGITS.fullmatch, with_commas)):
        raise GlyscreenError(
            f"in column {name!r}, the comma of {with_commas[0]!r} could mark thousands or decimals. "
            "Save the numbers with a decimal point and no thousands separator."
        )
    values = coded(Field(name, "real"), column)
    values = values[np.isfinite(values)]
    if np.ptp(values) == 0:
        raise NotAFeature("it never varies")
    serial = len(values) >= 20 and len(np.unique(values)) == len(values) and (values % 1 == 0).all()
    if serial and (np.ptp(values) < 1.5 * len(values) or (np.diff(values) > 0).all()):
        raise NotAFeature("it numbers the rows")
    return Field(name, "real", float(values.min()), float(values.max()))


def missing_codes(values: Floats) -> tuple[float, ...]:
    """Zero and the survey codes, where they stand apart from the column's other values."""
    values = values[np.isfinite(values)]
    rest = values[~np.isin(values, SURVEY_CODES)]
    if len(rest) == 0 or (span := np.ptp(rest)) == 0:
        return ()
    codes = [code for code in SURVEY_CODES if code in values and not rest.min() - span <= code <= rest.max() + span]
    above = rest[rest > 0]
    levels = np.unique(above)
    if rest.min() == 0 and len(levels) > FEW_VALUES:
        # A count or a dose runs down to zero in its usual steps. A body measurement stops well short of it.
        usual_step = np.median(np.diff(levels[:FEW_VALUES]))
        if levels[0] > 3 * usual_step and np.quantile(above, 0.01) > 0.1 * np.median(above):
            codes.insert(0, 0)
    return tuple(map(float, codes))


def classes_of(name: str, column: Column) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The class names, and each row's index among them or -1. Of two classes, the second is the case."""

    def value(text: str) -> float | str:
        return fold(text) if (number := parse_number(text)) is None else number

    counts = _counts(column)
    # Among other classes, N and F are names, not two ways to say no.
    is_yes_no = {YES_NO_WORDS.get(fold(text), value(text)) for text in counts} == {0, 1}

    def meaning(text: str) -> float | str:
        return YES_NO_WORDS.get(fold(text), value(text)) if is_yes_no else value(text)

    spelling: dict[float | str, str] = {}
    sizes: Counter[float | str] = Counter()
    for text, count in counts.most_common():
        spelling.setdefault(meaning(text), text)
        sizes[meaning(text)] += count
    if not 2 <= len(sizes) <= MOST_CLASSES:
        raise GlyscreenError(
            f"the target {name!r} has {len(sizes):,} different value(s). "
            f"It must name 2 to {MOST_CLASSES} classes, such as yes and no."
        )
    order = sorted(sizes, key=lambda key: (isinstance(key, str), key))
    if len(order) == 2 and order != [0, 1]:
        # Surveys code yes as 1 and no as 2, so a larger number is no sign of the case.
        order.sort(
            key=lambda key: (bool(_POSITIVE.fullmatch(str(key))), not _NEGATIVE.fullmatch(str(key)), -sizes[key])
        )
    places = [-1 if is_absent(text) else order.index(meaning(text)) for text in column.texts]
    return tuple(spelling[key] for key in order), np.array(places, np.intp)[column.index]


def _counts(column: Column) -> Counter[str]:
    """How often each known value occurs, under its first spelling."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in zip(column.texts, np.bincount(column.index).tolist(), strict=True):
        if not is_absent(text):
            counts[spelling.setdefault(fold(text), " ".join(text.split()))] += count
    return counts

"""Which of a programme's counts goes to which DHIS2 data element."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glyscreen.decision.fields import FIELD
from glyscreen.programme.entries import Entries


@dataclass(frozen=True)
class DataValue:
    """`ages` are the first and the last, in whole years."""

    indicator: str
    element: str
    combo: str = ""
    sex: str = ""
    ages: tuple[int, int] | None = None


@dataclass(frozen=True)
class Dhis2Map:
    """`other_villages` is the organisation unit for any village without its own, and for visits with no village."""

    data_set: str = ""
    attribute_combo: str = ""
    other_villages: str = ""
    values: tuple[DataValue, ...] = ()


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9]{10}", text))


def _id(entries: Entries, name: str) -> str:
    if (text := entries.text(name)) and not is_id(text):
        raise entries.error(name, f"is {text}, but a DHIS2 id has 11 letters and digits and starts with a letter")
    return text


def _value(indicator: str, entries: Entries) -> DataValue:
    element, combo, sex = _id(entries, "element"), _id(entries, "combo"), entries.text("sex")
    ages = entries.get("ages", list)
    entries.finish()
    if not element:
        raise entries.error("element", "is missing")
    if sex and sex not in FIELD["sex"].choices:
        raise entries.error("sex", 'must be "female" or "male"')
    if ages is not None and not (list(map(type, ages)) == [int, int] and 0 <= ages[0] <= ages[1]):
        raise entries.error("ages", "must be the first and the last age, such as [30, 44]")
    return DataValue(indicator, element, combo, sex, (ages[0], ages[1]) if ages else None)


def _values(dhis2: Entries) -> Iterator[DataValue]:
    """An indicator has an element's id, a table, or a list of either."""
    taken = set()
    for indicator, given in (dhis2.get("values", dict) or {}).items():
        for line in given if isinstance(given, list) else [given]:
            entries = Entries(
                line if isinstance(line, dict) else {"element": line}, f"{dhis2.where}values.{indicator}."
            )
            value = _value(indicator, entries)
            if (value.element, value.combo) in taken:
                raise entries.error("element", f"{value.element} comes twice, so one count would replace the other")
            taken.add((value.element, value.combo))
            yield value


def read_dhis2(entries: Entries) -> Dhis2Map:
    ids = {name: _id(entries, name) for name in ("data_set", "attribute_combo", "other_villages")}
    found = Dhis2Map(**ids, values=tuple(_values(entries)))
    entries.finish()
    return found

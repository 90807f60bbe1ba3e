"""Age from a date of birth, without guessing whether 03/04 is in March or April."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from glyscreen.columns.cells import CACHED_TEXTS, unusable
from glyscreen.decision.answers import fold, is_absent
from glyscreen.history.clock import DAY_SECONDS, FIRST_DAY, ISO_TIME

ORDERS = ("day-first", "month-first")
OLDEST_YEARS = 105  # a two-digit year is not read as making someone older than this
_MONTHS = (
    *("jan ene", "feb fev", "mar mac", "apr avr abr", "may mai mei", "jun juin"),
    *("jul juil", "aug aou ago", "sep set", "oct okt", "nov", "dec dic des"),
)
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?(z|[+-]\d\d(?::?\d\d)?)?")
_TIME_OF_DAY = re.compile(r"[t ,]+\d\d?:\d\d.*")


def _month(name: str) -> int:
    return next((number for number, starts in enumerate(_MONTHS, 1) if name.startswith(tuple(starts.split()))), 0)


def _triples(parts: list[str], order: str | None) -> list[tuple[str, int, str]]:
    """Each (year, month, day) that three parts can stand for."""
    first, second, third = parts
    if not third.isdecimal() or not (first.isdecimal() or second.isdecimal()):
        return []
    if not first.isdecimal():
        return [(third, _month(first), second)]
    month = int(second) if second.isdecimal() else _month(second)
    if len(first) == 4:
        return [(first, month, third)]
    if not second.isdecimal():
        return [(third, month, first)]
    both = dict(zip(ORDERS, [(third, month, first), (third, int(first), second)], strict=True))
    return [both[order]] if order else list(both.values())


@lru_cache(maxsize=CACHED_TEXTS)
def possible_dates(cell: str, order: str | None = None) -> frozenset[date]:
    text = _TIME_OF_DAY.sub("", fold(cell[:60])).removesuffix(".0")
    if text.isdecimal() and len(text) == 4 and 1900 <= int(text) <= date.today().year:
        return frozenset([date(int(text), 7, 1)])
    if text.isdecimal() and len(text) in (4, 5):
        return frozenset([_EXCEL_DAY_ZERO + timedelta(int(text))])
    parts = [text[:4], text[4:6], text[6:]] if text.isdecimal() else re.findall(r"\d+|[a-z]{3,}", text)
    found = set()
    for year, month, day in _triples(parts, order) if len(parts) == 3 else []:
        for century in {2: (1900, 2000), 4: (0,)}.get(len(year), ()):
            try:
                found.add(date(century + int(year), month, int(day)))
            except (ValueError, OverflowError):
                continue
    return frozenset(found)


def iso_time(cell: str, order: str | None = None) -> str:
    """A visit's date and time in ISO 8601, or the cell as it is if it does not give one clear date."""
    text = fold(cell[:60])
    if ISO_TIME.fullmatch(cell) or len(text) <= len("2026"):
        return cell
    if re.fullmatch(r"\d{5}\.\d+", text):
        return (
            datetime.combine(_EXCEL_DAY_ZERO, time()) + timedelta(seconds=round(float(text) * DAY_SECONDS))
        ).isoformat()
    days = {day for day in possible_dates(cell, order) if day >= FIRST_DAY}
    if len(days) != 1:
        return cell
    if not (clock := _CLOCK.search(text)):
        return days.pop().isoformat()
    hour, minute, second, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return f"{days.pop()}T{hours:02}:{int(minute):02}:{int(second or 0):02}{zone.upper()}"


def orders_shown(cells: Iterable[str]) -> set[str]:
    """The orders in which alone some of these dates exist, such as day first for 25/12/1970."""
    shown = set()
    for cell in cells:
        fitting = [] if ISO_TIME.match(cell) else [order for order in ORDERS if possible_dates(cell, order)]
        shown |= set(fitting) if len(fitting) == 1 else set()
    return shown


def order_shown(cells: Iterable[str]) -> str | None:
    shown = orders_shown(cells)
    return shown.pop() if len(shown) == 1 else None


def possible_ages(order: str | None, born: str, seen: str = "") -> set[int]:
    today = date.today()
    # A device that has lost its clock says 1970, and no survey read here is that old.
    days = {day for day in possible_dates(seen, order) if date(1980, 12, 31) < day <= today} or {today}
    ages = {
        day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))
        for birth in possible_dates(born, order)
        for day in days
        if birth <= day
    }
    return {age for age in ages if age <= OLDEST_YEARS} or ages


def age_from_birth(order: str | None, born: str, seen: str = "") -> str:
    """Whole years on the day `seen`, or today."""
    if is_absent(born):
        return ""
    ages = possible_ages(order, born, seen)
    return str(ages.pop()) if len(ages) == 1 else unusable(born, "not one clear date of birth")


def birth_day(order: str | None, born: str) -> str:
    return str(min(possible_dates(born, order), default=""))

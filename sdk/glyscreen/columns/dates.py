"""Age from a date of birth, without guessing whether 03/04 is in March or April."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from glyscreen.columns.cells import unusable
from glyscreen.decision.answers import fold, is_absent
from glyscreen.history.clock import DAY_SECONDS, FIRST_DAY, ISO_TIME

ORDERS = ("day-first", "month-first")
OLDEST_YEARS = 105  # a two-digit year is not read as making someone older than this
_CACHED_DATES = 1 << 15  # ninety years of birthdays
_YEAR_FIRST = "%Y %m %d"
_FORMATS = {"day-first": ("%d %m %Y", "%d %m %y"), "month-first": ("%m %d %Y", "%m %d %y")}
# How each month's name starts, in our languages.
_MONTHS = (
    "jan ene,feb fev,mar mac,apr avr abr,may mai mei,jun juin,jul juil,aug aou ago,sep set,oct okt,nov,dec dic des"
)
_MONTH = {start: str(number) for number, starts in enumerate(_MONTHS.split(","), 1) for start in starts.split()}
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?(z|[+-]\d\d(?::?\d\d)?)?")
_TIME_OF_DAY = re.compile(r"[t ,]+\d\d?:\d\d.*")


@lru_cache(maxsize=_CACHED_DATES)
def possible_dates(cell: str, order: str | None = None) -> frozenset[date]:
    return _days(_TIME_OF_DAY.sub("", fold(cell[:60])).removesuffix(".0"), order)


@lru_cache(maxsize=_CACHED_DATES)  # many times of day share one
def _days(text: str, order: str | None) -> frozenset[date]:
    if text.isdecimal() and len(text) in (4, 5):  # a year alone, or Excel's count of days
        is_year = 1900 <= int(text) <= date.today().year
        return frozenset([date(int(text), 7, 1) if is_year else _EXCEL_DAY_ZERO.date() + timedelta(int(text))])
    parts = re.findall(r"\d+|[a-z]{3,}", re.sub(r"^(\d{4})(\d\d)(\d\d?)$", r"\1 \2 \3", text))
    if len(parts) != 3 or parts[2].isalpha():
        return frozenset()
    order = "month-first" if parts[0].isalpha() else "day-first" if parts[1].isalpha() else order
    numbers = (
        f"{int(part):0{len(part)}}" if part.isdecimal() else _MONTH.get(part[:3]) or _MONTH.get(part[:4])
        for part in parts
    )
    text, found = " ".join(map(str, numbers)), set()
    formats = [each for own in ORDERS if order in (own, None) for each in _FORMATS[own]]
    for each in [_YEAR_FIRST] if len(parts[0]) == 4 and parts[0].isdecimal() else formats:
        with suppress(ValueError):
            day = datetime.strptime(text, each).date()
            for year in (2000 + day.year % 100, 1900 + day.year % 100) if "%y" in each else (day.year,):
                found.add(day.replace(year=year))
    return frozenset(found)


def iso_time(cell: str, order: str | None = None) -> str:
    """A visit's date and time in ISO 8601, or the cell as it is if it does not give one clear date."""
    text = fold(cell[:60])
    if ISO_TIME.fullmatch(cell) or len(text) <= len("2026"):
        return cell
    if re.fullmatch(r"\d{5}\.\d+", text):
        return (_EXCEL_DAY_ZERO + timedelta(seconds=round(float(text) * DAY_SECONDS))).isoformat()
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
    fitting = ([order for order in ORDERS if possible_dates(cell, order)] for cell in cells if not ISO_TIME.match(cell))
    return {orders[0] for orders in fitting if len(orders) == 1}


def _visit_days(order: str | None, seen: str) -> set[date]:
    """A device that has lost its clock says 1970, and no survey read here is that old."""
    return {day for day in possible_dates(seen, order) if date(1980, 12, 31) < day <= date.today()}


def possible_ages(order: str | None, born: str, seen: str = "") -> set[int]:
    ages = {
        day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))
        for day in _visit_days(order, seen) or {date.today()}
        for birth in possible_dates(born, order)
        if birth <= day
    }
    return {age for age in ages if age <= OLDEST_YEARS} or ages


def age_from_birth(order: str | None, born: str, seen: str = "") -> str:
    """Whole years on the day `seen`, or today."""
    ages = possible_ages(order, born, seen)
    return (
        "" if is_absent(born) else str(ages.pop()) if len(ages) == 1 else unusable(born, "not one clear date of birth")
    )


def birth_if_undated(order: str | None, born: str, seen: str = "") -> str:
    """The date of birth where the age is counted to today, and so grows from one reading of the file to the next."""
    return "" if _visit_days(order, seen) else str(min(possible_dates(born, order), default=""))

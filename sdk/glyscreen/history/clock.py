"""What a record's time can be trusted to say."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

FIRST_DAY = date(2001, 1, 1)  # a clock with a flat battery restarts in 1970, 1980 or 2000
# The reading device's clock may be wrong too, so the days ahead are never counted from before this release.
RELEASE_DAY, DAYS_AHEAD = date(2027, 1, 1), 1095
LAST_DAY = max(date.today(), RELEASE_DAY) + timedelta(DAYS_AHEAD)
DAYS_TO_COME = 31  # a finding dated any further ahead cannot have been made yet
UNDATED = 0
DAY_SECONDS = 86400
_EPOCH = date(1970, 1, 1)
ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?", re.ASCII)


class Moment(NamedTuple):
    """In seconds since 1970. `first` and `last` are by the local clock, and span the day of a date without a time."""

    first: float
    last: float
    instant: float | None
    """Only where the time zone is given."""

    @property
    def day(self) -> int:
        return int(self.first // DAY_SECONDS)

    def is_before(self, other: "Moment") -> bool:
        if self.instant is not None and other.instant is not None:
            return self.instant < other.instant
        return self.last < other.first


def day_number(day: date) -> int:
    """Days since 1970, as the step counts them."""
    return (day - _EPOCH).days


def date_of(day: float) -> date | None:
    return _EPOCH + timedelta(day) if day > UNDATED else None


def today() -> int:
    return day_number(date.today())


def is_to_come(when: Moment) -> bool:
    return when.day > day_number(LAST_DAY) - DAYS_AHEAD + DAYS_TO_COME


def now() -> str:
    """In local time, so that the date is the one on the worker's calendar."""
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


@lru_cache(maxsize=16384)
def moment(recorded_at: str) -> Moment | None:
    """None unless the text is an ISO 8601 date that a working clock could have given."""
    try:
        time = datetime.fromisoformat(recorded_at if ISO_TIME.fullmatch(recorded_at) else "")
    except ValueError:
        return None
    if not FIRST_DAY <= time.date() <= LAST_DAY:
        return None
    local = (time - datetime(1970, 1, 1, tzinfo=time.tzinfo)).total_seconds()
    if (offset := time.utcoffset()) is not None:
        return Moment(local, local, local - offset.total_seconds())
    # A spreadsheet writes a date without a time as midnight.
    return Moment(local, local + DAY_SECONDS - 0.001 if local % DAY_SECONDS == 0 else local, None)


def day_of(recorded_at: str) -> int:
    return when.day if (when := moment(recorded_at)) else UNDATED

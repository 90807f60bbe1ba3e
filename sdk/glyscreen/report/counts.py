"""Exact counts for a return. Each thing counts in the month of the visit at which it happened."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from glyscreen.files.writing import write_table
from glyscreen.history.records import EXTRA
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import Grouping
from glyscreen.report.indicators import INDICATORS
from glyscreen.report.period import NO_MONTH, month_name, months_of

HEADER = ("period", "group", "indicator", "value")


def count_rows(cohort: Screened, by: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The group `all` is in every period. Any other is in those in which it had a visit."""
    visits = cohort.visits
    if "month" in by:
        months = months_of(visits["day"])
        listed = cohort.period.months(cohort.recorded_days)
        periods = [*map(month_name, listed), *(["undated"] if NO_MONTH in months else [])]
        period_of = np.where(months == NO_MONTH, len(listed), np.searchsorted(listed, months))
    else:
        periods, period_of = [str(cohort.period)], np.zeros(len(visits["day"]), np.intp)

    groupings = {"": Grouping.of_all("all", len(period_of))}
    groupings |= {f"{name.removeprefix(EXTRA)}=": visits.grouping(name) for name in by if name != "month"}
    for number, period in enumerate(periods):
        own = np.flatnonzero(period_of == number)
        for prefix, grouping in groupings.items():
            member, groups = grouping.member[own], len(grouping.labels)
            totals = {name: np.bincount(member, visits[name][own], groups) for name in INDICATORS}
            for group in np.unique(member).tolist() if prefix else [0]:
                for name, values in totals.items():
                    yield period, prefix + grouping.labels[group], name, f"{values[group]:.0f}"


def write_counts(path: Path, cohort: Screened, by: Sequence[str]) -> Iterator[str]:
    """Yields what to tell the user."""
    write_table(path, HEADER, count_rows(cohort, by), numbers=["value"])
    yield f"Wrote {path}. It hides no small count, so share it only with those who get the return."
    if cohort.undated_visits and cohort.period.is_all_time and "month" in by:
        yield f"{cohort.undated_visits:,} visit(s) have no believable date. Their period is undated."

"""Counts and estimates by group, with the small ones hidden alike in every table."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from glyscreen.report import prevalence as named
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import LEAST_GROUP, Grouping
from glyscreen.report.hiding import LEAST_COUNT, Hiding
from glyscreen.report.layout import HIDDEN, NOTHING, Cell, Grid, GridRow, Section, percent
from glyscreen.report.prevalence import PressurePrevalence, Prevalence
from glyscreen.report.progress import days_late
from glyscreen.statistics.estimate import Estimate

RESULTS = {
    "Flagged": "flagged",
    "Tested": "tested",
    "Newly in range": "diabetes_range",
    "Referred": "referred",
    "Confirmed": "diabetes_confirmed",
    "Already diagnosed": "already_diagnosed",
}
PRESSURE = {
    "Pressure measured": "pressure_measured",
    "Raised": "pressure_raised",
    "Referred for it": "pressure_referred",
    "Hypertension confirmed": "hypertension_confirmed",
}
FOLLOW_UP = {"Referred, and seen": "seen", "Referral overdue": "overdue"}
NO_FINDINGS = ("flagged", "tested", "pressure_measured")
# A prevalence times its group's size would give these counts away.
COUNT_OF = {
    named.UNDIAGNOSED: "diabetes_range",
    named.DIAGNOSED: "already_diagnosed",
    named.RAISED: "pressure_raised",
    named.RAISED_OR_TREATED: "pressure_raised",
}


def _section(grouping: Grouping, sizes: Iterable[int], columns: Iterable[Iterable[Cell]]) -> Section:
    rows = zip(grouping.labels, sizes, *columns, strict=True)
    return Section(
        grouping.title, [GridRow(label, [Cell(f"{size:,}"), *cells]) for label, size, *cells in rows if size]
    )


def _estimate_cell(estimate: Estimate | None) -> Cell:
    if estimate is None:
        return NOTHING
    return Cell(f"{estimate.share:.1%}", f"({100 * estimate.low:.1f}–{100 * estimate.high:.1f})")


class Tables:
    def __init__(self, cohort: Screened, groupings: Sequence[Grouping]) -> None:
        self._groupings, self._hiding = groupings, Hiding(groupings)
        self._columns = {name: cohort[name] for name in (*RESULTS.values(), *PRESSURE.values())}
        self._columns |= {"seen": cohort["referred"] & cohort["seen_at_clinic"], "overdue": days_late(cohort) > 0}
        self._hidden = self._hiding.hidden(self._columns, steps=NO_FINDINGS)

    def _cells(self, grouping: Grouping, name: str) -> Iterable[Cell]:
        hidden = self._hiding.of(grouping, self._hidden[name])
        for count, size, is_hidden in zip(grouping.count(self._columns[name]), grouping.count(), hidden, strict=True):
            yield HIDDEN if is_hidden else Cell(f"{count:,}", f"({percent(count, size)})")

    def counts(self, headings: Mapping[str, str], *notes: str) -> Grid | str:
        if not self._groupings:
            return f"Most groups have fewer than {LEAST_GROUP} people, so a breakdown could identify someone."
        sections = [
            _section(grouping, grouping.count(), (self._cells(grouping, name) for name in headings.values()))
            for grouping in self._groupings
        ]
        hidden = (
            f"• hides a count under {LEAST_COUNT}, a finding that nearly all of a group share, or a count from which "
            f"one of those could be worked out. Groups of fewer than {LEAST_GROUP} people are put with others."
        )
        return Grid(["", "Screened", *headings], sections, [*notes, hidden])

    def estimates(self, found: Prevalence | PressurePrevalence) -> Grid | str:
        if found.refusal:
            return f"Prevalence is not estimated. {found.refusal}"
        subgroups, counts = found.subgroups, found.subgroups.weights > 0
        already = {measure: self._hidden[name] for measure, name in COUNT_OF.items()}
        cases = {measure: is_case & counts for measure, is_case in found.measures.items()}
        hidden = self._hiding.hidden(cases, counts, already=already)
        if named.AS_WHO in hidden:  # it differs from the undiagnosed by a few people
            hidden[named.AS_WHO] = np.ones_like(hidden[named.AS_WHO])
        if named.ALL in hidden:  # a sum and one part would give away the other
            hidden[named.ALL] |= hidden[named.UNDIAGNOSED] | hidden[named.DIAGNOSED]

        def cells(grouping: Grouping, measure: str) -> Iterable[Cell]:
            estimates = subgroups.by_group(found.measures[measure], grouping.member, len(grouping.labels))
            for estimate, is_hidden in zip(estimates, self._hiding.of(grouping, hidden[measure]), strict=True):
                yield NOTHING if is_hidden else _estimate_cell(estimate)

        overall = [_estimate_cell(subgroups.overall(is_case)) for is_case in found.measures.values()]
        sections = [Section("", [GridRow("All adults", [Cell(f"{counts.sum():,}"), *overall])])]
        sections += [
            _section(grouping, grouping.count(counts), [cells(grouping, measure) for measure in found.measures])
            for grouping in self._groupings
        ]
        blank = f"– is a group with too few measured for an estimate, or hides fewer than {LEAST_COUNT} cases."
        return Grid(["", "People counted", *found.measures], sections, [*found.notes(), blank])

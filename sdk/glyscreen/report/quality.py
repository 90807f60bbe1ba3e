"""Signs that a worker needs support, or that a meter, a scale or a batch of strips is faulty."""

from typing import NamedTuple

import numpy as np

from glyscreen.report.cohort import CohortTable
from glyscreen.report.groups import LEAST_GROUP, NOT_RECORDED, POOLED, Grouping
from glyscreen.report.hiding import LEAST_COUNT, Hiding
from glyscreen.report.layout import HIDDEN, NOTHING, Cell, Grid, GridRow, Section, percent
from glyscreen.report.visits import MEASURES, ROUNDABLE
from glyscreen.statistics.estimate import wilson

LOW = "Low glucose readings"


class Check(NamedTuple):
    """For each visit, `faults` of `chances`. A share surely above `limit` (this product's choice) is marked."""

    name: str
    faults: np.ndarray
    chances: np.ndarray
    limit: float


def checks(visits: CohortTable) -> list[Check]:
    scored = visits["scored"]
    collected = [entered for name in MEASURES if (entered := visits[f"entered.{name}"]).any()]
    return [
        Check("Measures missing", scored * (len(collected) - sum(collected)), scored * len(collected), 0.1),
        Check("Implausible visits", visits["implausible"], np.ones_like(scored), 0.03),
        Check(LOW, visits["low"], visits["untreated"], 0.05),
        *(
            Check(f"{label} rounded", visits[f"rounded.{label}"], visits[f"usable.{label}"], 0.35)
            for label in ROUNDABLE
        ),
    ]


def _cells(check: Check, grouping: Grouping) -> list[Cell]:
    faults, chances, visits = (
        np.bincount(grouping.member, values, len(grouping.labels))
        for values in (check.faults, check.chances, check.chances > 0)
    )
    # One visit's measures tend to be missing or rounded together, so the interval counts visits.
    return [
        Cell(percent(part, whole), marked=wilson(part / whole, size)[0] > check.limit)
        if size >= LEAST_GROUP
        else NOTHING
        for part, whole, size in zip(faults, chances, visits, strict=True)
    ]


def by_worker(visits: CohortTable) -> Grid | str:
    answered = visits["answered"] > 0
    if answered.sum() < LEAST_GROUP:
        return f"There are fewer than {LEAST_GROUP} visits to judge by."
    made = [check._replace(faults=check.faults[answered], chances=check.chances[answered]) for check in checks(visits)]
    groupings = [Grouping.of_all("All visits", int(answered.sum()))]
    workers = Grouping.of_text("worker", visits.text("own worker").take(np.flatnonzero(answered))).pooled()
    if workers.labels not in ([NOT_RECORDED], [POOLED]):
        groupings.append(workers)
    # A low reading is the one check that is also someone's result.
    hiding = Hiding([workers])
    hidden = hiding.hidden({LOW: visits["low"][answered] > 0}, visits["untreated"][answered] > 0)[LOW]
    sections = []
    for grouping in groupings:
        columns = {check.name: _cells(check, grouping) for check in made}
        for row in np.flatnonzero(hiding.of(workers, hidden)).tolist() if grouping is workers else ():
            columns[LOW][row] = HIDDEN._replace(marked=columns[LOW][row].marked)
        rows = zip(grouping.labels, grouping.count(), *columns.values(), strict=True)
        sections.append(Section(grouping.title, [GridRow(label, [Cell(f"{n:,}"), *rest]) for label, n, *rest in rows]))
    missing, implausible, low, rounded, *_ = (f"{check.limit:.0%}" for check in made)
    return Grid(
        ["", "Visits", *(check.name for check in made)],
        sections,
        [
            f"▲ is above its limit by more than chance: {missing} missing (height, weight, waist and pressure, where "
            f"the survey took them), {implausible} implausible, {low} low or {rounded} rounded. Rounded "
            f"values end in 0 or 5, as up to 20% do by chance. – is fewer than {LEAST_GROUP} values.",
            "Low is under 3.9 mmol/L (70 mg/dL) in someone not diagnosed. Many such readings point to wet fingers, "
            f"too little blood or spoilt strips, which also hide diabetes. • hides under {LEAST_COUNT} readings, or a "
            "share that would give those away.",
        ],
    )

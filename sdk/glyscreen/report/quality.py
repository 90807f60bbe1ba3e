"""Signs that a worker needs support, or that a meter, a scale or a batch of strips is faulty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyscreen.report.groups import LEAST_GROUP, NOT_RECORDED, Grouping
from glyscreen.report.layout import NOTHING, Cell, Grid, GridRow, Section, percent
from glyscreen.report.visits import MEASURES, ROUNDABLE, Facts
from glyscreen.statistics.estimate import wilson


class Check(NamedTuple):
    """For each visit, `faults` of `chances`. A share surely above `limit` (this product's choice) is marked."""

    name: str
    faults: np.ndarray
    chances: np.ndarray
    limit: float


def checks(visits: Facts) -> list[Check]:
    scored = visits["scored"]
    collected = [entered for name in MEASURES if (entered := visits[f"entered.{name}"]).any()]
    return [
        Check("Measures missing", scored * (len(collected) - sum(collected)), scored * len(collected), 0.1),
        Check("Implausible visits", visits["implausible"], np.ones_like(scored), 0.03),
        Check("Low glucose readings", visits["low"], visits["untreated"], 0.05),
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


def by_worker(visits: Facts, worker_cells: Sequence[str]) -> Grid | str:
    if len(worker_cells) < LEAST_GROUP:
        return f"There are fewer than {LEAST_GROUP} visits to judge by."
    made = checks(visits)
    groupings = [Grouping("", ["All visits"], np.zeros(len(worker_cells), np.intp))]
    if (workers := Grouping.of_text("Worker", worker_cells)).labels != [NOT_RECORDED]:
        groupings.append(workers.pooled(top_up=False))
    sections = []
    for grouping in groupings:
        rows = zip(grouping.labels, grouping.count(), *(_cells(check, grouping) for check in made), strict=True)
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
            "too little blood or spoilt strips, which also hide diabetes.",
        ],
    )

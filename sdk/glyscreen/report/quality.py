"""Signs that a worker needs support, or that a meter, a scale or a batch of strips is faulty."""

from typing import NamedTuple

import numpy as np

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD, GLUCOSE_TESTS
from glyscreen.decision.outcome import outcomes
from glyscreen.report.cohort import Visits, column
from glyscreen.report.groups import LEAST_GROUP, NOT_RECORDED, Grouping
from glyscreen.report.layout import NOTHING, Cell, Grid, GridRow, Section, percent
from glyscreen.statistics.estimate import wilson

MEASURES = ("height_cm", "weight_kg", "waist_cm", "sbp", "dbp")


class Check(NamedTuple):
    """For each visit, `faults` of `chances`. A share surely above `limit` (this product's choice) is marked."""

    name: str
    faults: np.ndarray
    chances: np.ndarray
    limit: float


def checks(visits: Visits) -> list[Check]:
    answers, decisions = visits.answers, visits.decisions
    found = outcomes(answers)
    entered = {name: column(answers, name) != UNKNOWN for name in FIELD}
    implausible = {name: entered[name] & (decisions[f"problem.{name}"] > 0) for name in FIELD}
    nothing = np.zeros(len(answers), np.intp)

    def rounding(label: str, *names: str) -> Check:
        usable = [entered[name] & ~implausible[name] for name in names]
        rounded = [is_usable & (column(answers, name) % 5 == 0) for name, is_usable in zip(names, usable, strict=True)]
        return Check(f"{label} rounded", sum(rounded, nothing), sum(usable, nothing), 0.35)

    collected = [name for name in MEASURES if entered[name].any()]
    missing = sum((found.eligible & ~entered[name] for name in collected), nothing)
    has_glucose = np.any([found.has[test] for test in GLUCOSE_TESTS], axis=0)
    untreated = has_glucose & (column(answers, "diagnosed_diabetes") != 1)
    return [
        Check("Measures missing", missing, found.eligible * len(collected), 0.1),
        Check("Implausible visits", np.any(list(implausible.values()), axis=0), nothing + 1, 0.03),
        Check("Low glucose readings", untreated & (decisions["reason.low_glucose"] > 0), untreated, 0.05),
        rounding("Ages", "age"),
        rounding("Body measures", "height_cm", "weight_kg", "waist_cm"),
        rounding("Pressures", "sbp", "dbp"),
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


def by_worker(visits: Visits) -> Grid | str:
    if len(visits.answers) < LEAST_GROUP:
        return f"There are fewer than {LEAST_GROUP} visits to judge by."
    made = checks(visits)
    groupings = [Grouping("", ["All visits"], np.zeros(len(visits.answers), np.intp))]
    if (workers := Grouping.of_text("Worker", visits.workers)).labels != [NOT_RECORDED]:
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

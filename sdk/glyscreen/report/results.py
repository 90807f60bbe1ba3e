"""The counts: the cascade, the strips and the results by group."""

from collections.abc import Sequence

import numpy as np

from glyscreen.decision.outcome import Mask
from glyscreen.history.needs import REFERRALS
from glyscreen.report.cohort import Screened
from glyscreen.report.groups import LEAST_COUNT, LEAST_GROUP, Grouping
from glyscreen.report.layout import CascadeStep, Cell, Grid, GridRow, Section, percent

HIDDEN = Cell("•")


def _people(chosen: Mask) -> int:
    return int(chosen.sum())


def tiles(cohort: Screened) -> list[Cell]:
    urgent, refer = (_people(cohort.needs(need)) for need in REFERRALS)
    return [
        Cell(f"{len(cohort):,}", "screened"),
        Cell(f"{_people(cohort.new_in_range):,}", "newly in the diabetes range"),
        Cell(f"{refer:,}", "still need a clinic within two weeks"),
        Cell(f"{urgent:,}", "still need a clinic today", marked=urgent > 0),
    ]


def cascade(cohort: Screened) -> list[CascadeStep]:
    def step(name: str, chosen: Mask, dark: Mask, detail: str) -> CascadeStep:
        """`detail` may use {dark} and {pale}, the sizes of the bar's two parts."""
        whole, part = _people(chosen), _people(chosen & dark)
        return CascadeStep(name, whole, part, detail.format(dark=f"{part:,}", pale=f"{whole - part:,}"))

    eligible, tested, flagged = cohort.found.eligible, cohort.found.tested, cohort.flagged
    referred, confirmed = cohort["referred"], cohort["confirmed"]
    flagged_share = percent(_people(flagged & eligible), _people(eligible))
    tested_share = percent(_people(flagged & tested), _people(flagged))
    seen = _people(referred & cohort["attended"])
    return [
        step(
            "Screened",
            np.ones(len(cohort), bool),
            eligible,
            "{dark} adults had their risk scored (dark). {pale} were already diagnosed, pregnant, under 18 or "
            "without an age or sex.",
        ),
        step("Flagged", flagged, flagged, f"For a blood test, by risk or symptoms: {flagged_share} of those scored."),
        step("Tested", tested, flagged, f"{{dark}} of the flagged (dark), or {tested_share}, and {{pale}} others."),
        step(
            "Referred",
            referred,
            cohort.new_in_range,
            "{dark} newly in the diabetes range (dark), and {pale} for other reasons, such as blood pressure.",
        ),
        step(
            "Confirmed",
            confirmed,
            confirmed,
            f"As diabetes, by a clinic. A finding is recorded for {seen:,} of the {_people(referred):,} referred.",
        ),
    ]


def strips(cohort: Screened) -> list[Cell]:
    waiting, tested = cohort.needs("test"), cohort.found.tested
    needed = {
        "flagged and not yet tested": waiting & ~tested & cohort.flagged,
        "drawn for the audit and not yet tested": waiting & ~tested & ~cohort.flagged,
        "with a random reading that needs a fasting one": waiting & tested,
        "with a reading that could not be used": cohort.needs("correct") & cohort["unusable_blood"],
    }
    counts = {label: _people(chosen) for label, chosen in needed.items()}
    why = "; ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    return [
        Cell(
            f"{cohort.visits['strips'].sum():,} used",
            "One for each reading on record. Spoilt strips and repeats are extra.",
        ),
        Cell(f"{sum(counts.values()):,} still needed", f"{why}." if why else "Nobody is waiting for a test."),
    ]


def by_group(cohort: Screened, groupings: Sequence[Grouping]) -> Grid | str:
    if not groupings:
        return f"Most groups have fewer than {LEAST_GROUP} people, so a breakdown could identify someone."
    steps = {"Flagged": cohort.flagged, "Tested": cohort.found.tested}
    findings = {
        "Newly in range": cohort.new_in_range,
        "Referred": cohort["referred"],
        "Confirmed": cohort["confirmed"],
        "Already diagnosed": cohort.diagnosed,
    }

    def cells(grouping: Grouping, name: str, chosen: Mask) -> list[Cell]:
        counts, sizes = grouping.count(chosen), grouping.count()
        hide = grouping.hidden(counts, sizes, sensitive=name in findings) & chosen.any()
        return [
            HIDDEN if is_hidden else Cell(f"{count:,}", f"({percent(count, size)})")
            for count, size, is_hidden in zip(counts, sizes, hide, strict=True)
        ]

    sections = []
    for grouping in groupings:
        columns = [cells(grouping, name, chosen) for name, chosen in (steps | findings).items()]
        rows = zip(grouping.labels, grouping.count(), *columns, strict=True)
        sections.append(Section(grouping.title, [GridRow(label, [Cell(f"{n:,}"), *rest]) for label, n, *rest in rows]))
    return Grid(
        ["", "Screened", *steps, *findings],
        sections,
        [
            "Percentages are of those screened, and are not prevalences. In range means in the diabetes range.",
            f"• hides a count under {LEAST_COUNT}, a finding shared by a whole group, or a count from which one of "
            f"those could be worked out. Groups of fewer than {LEAST_GROUP} people are put together.",
        ],
    )

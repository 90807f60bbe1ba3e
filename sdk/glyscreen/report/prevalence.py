"""Prevalence, where the people tested can stand for everyone screened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glyscreen.columns.plan import TOLD
from glyscreen.decision.answers import is_absent
from glyscreen.decision.fields import FIELD
from glyscreen.decision.outcome import Mask
from glyscreen.decision.person import ADULT_YEARS
from glyscreen.errors import GlyscreenError
from glyscreen.model.program.network import Floats
from glyscreen.report.cohort import Screened, column
from glyscreen.report.groups import LEAST_COUNT, Grouping
from glyscreen.report.layout import NOTHING, Cell, Grid, GridRow, Section
from glyscreen.statistics.estimate import Design, Estimate
from glyscreen.statistics.population import TEST_NAMES
from glyscreen.statistics.sampling import Sample, tested_sample

LEAST_TESTED = 30  # the US NCHS presents no proportion from fewer
UNDIAGNOSED, DIAGNOSED, ALL = "Undiagnosed diabetes", "Diagnosed diabetes", "All diabetes"


AS_WHO = "Undiagnosed, as WHO STEPS counts"


@dataclass(frozen=True)
class DesignColumns:
    weights: str | None = None
    strata: str | None = None
    clusters: str | None = None

    def names(self) -> list[str]:
        return [name for name in (self.weights, self.strata, self.clusters) if name]


class Prevalence:
    """Among adults who are not pregnant. `refusal` says why there is none."""

    def __init__(self, cohort: Screened, columns: DesignColumns) -> None:
        self._cohort, self._columns = cohort, columns
        given = cohort.cells[columns.weights] if columns.weights else None
        self.sample = self._sample(given)
        base = self.sample.base_weights
        age = column(cohort.answers, "age")
        adult = (age >= ADULT_YEARS) & (age <= FIELD["age"].high) & (column(cohort.answers, "pregnant") != 1)
        diagnosed = adult & cohort.diagnosed
        # The tested stand for all the undiagnosed. The diagnosed need no test, and stand for themselves.
        scale = base[self.sample.eligible].sum() / (self.sample.weights.sum() or 1)
        self.weights: Floats = np.where(diagnosed, base, self.sample.weights * scale)
        self.design = Design(len(cohort), self._units(columns.strata), self._units(columns.clusters))
        self._counts = self.weights > 0
        self.tested = self.sample.weights > 0
        self.refusal = self._refusal()

        found = cohort.found
        self.measures = {UNDIAGNOSED: found.diabetes_range & ~diagnosed}
        # Where the diagnosed were left out or given no weight, their share is unknown, not zero.
        if self.weights[diagnosed].any():
            self.measures |= {DIAGNOSED: diagnosed, ALL: found.diabetes_range | diagnosed}
        if any(told := cohort.cells.get(TOLD, [])):
            self.measures[AS_WHO] = found.diabetes_range & ~diagnosed & (np.array(told, object) != "yes")
        self.measures["Intermediate result"] = found.raised & ~found.diabetes_range & ~diagnosed

    def _sample(self, weights: list[str] | None) -> Sample:
        cells = self._cohort.cells
        model, answers = self._cohort.screener.model, self._cohort.answers
        return tested_sample(model, answers, weights, cells["selection_chance"], cells["audit_selected"])

    def _units(self, name: str | None) -> list[str] | None:
        if name is None:
            return None
        cells = [cell.strip() for cell in self._cohort.cells[name]]
        absent = {cell for cell in set(cells) if is_absent(cell)}
        if blanks := sum(cell in absent and weight > 0 for cell, weight in zip(cells, self.weights, strict=True)):
            raise GlyscreenError(f"{name} is empty for {blanks:,} people who count towards prevalence. Fill it in.")
        some_unit = next((cell for cell in cells if cell not in absent), "")
        return [some_unit if cell in absent else cell for cell in cells]  # they weigh nothing, so any unit will do

    def _refusal(self) -> str | None:
        if not self.tested.any():
            return self.sample.bias
        if self.sample.bias:
            return f"{self.sample.bias} An estimate from them would be biased. {self.sample.cure}"
        if (tested := int(self.tested.sum())) < LEAST_TESTED:
            return f"Only {tested} adults without a diagnosis have a blood result. An estimate needs {LEAST_TESTED}."
        if self.design.freedom < 1:
            return "No stratum has two clusters, so no interval can be worked out."
        return None

    def estimate(self, measure: str, among: Mask | bool = True) -> Estimate:
        return self.design.proportion(self.measures[measure], self.weights, np.flatnonzero(self._counts & among))

    def _section(self, grouping: Grouping) -> Section:
        counts = self._counts
        counted, few_tested = grouping.count(counts), grouping.count(self.tested) < LEAST_TESTED
        hide = {
            measure: grouping.hidden(grouping.count(is_case & counts), counted, summable=not self._columns.weights)
            for measure, is_case in self.measures.items()
        }
        if AS_WHO in hide:  # it differs from UNDIAGNOSED by a few people
            hide[AS_WHO] = np.ones_like(hide[AS_WHO])
        if ALL in hide:  # a sum and one part would give away the other
            hide[ALL] = hide[ALL] | hide[UNDIAGNOSED] | hide[DIAGNOSED]
        rows = []
        for group in np.flatnonzero(counted).tolist():
            among = grouping.member == group
            cells = [
                NOTHING
                if few_tested[group] or (grouping.title and hide[measure][group])
                else _cell(self.estimate(measure, among))
                for measure in self.measures
            ]
            rows.append(GridRow(grouping.labels[group], [Cell(f"{counted[group]:,}"), *cells]))
        return Section(grouping.title, rows)

    def _notes(self) -> Iterator[str]:
        who = "" if ALL in self.measures else " and have no diagnosis"
        yield (
            f"Percent of adults who are not pregnant{who}, with 95% intervals. Based on {self.sample.basis}. "
            f"– is fewer than {LEAST_TESTED} tested, or hides fewer than {LEAST_COUNT} cases."
        )
        has = self._cohort.found.has
        used = [
            f"{name} {count:,}" for test, name in TEST_NAMES.items() if (count := int((has[test] & self.tested).sum()))
        ]
        yield (
            f"Undiagnosed means one result in the diabetes range, before any confirmation. Tests: {', '.join(used)}. "
            "One kind of test misses cases that another finds, and a random reading misses most."
        )
        if AS_WHO in self.measures:
            yield "WHO counts all who were ever told of raised blood sugar (h7a) as diagnosed, on medicine or not."
        columns = self._columns
        if design := [f"{kind} from {name}" for kind, name in vars(columns).items() if name]:
            yield f"Design: {', '.join(design)}; {self.design.freedom:,} degrees of freedom."
        if columns.strata and self.design.lone_clusters:
            yield f"Strata with one cluster ({self.design.lone_clusters:,}) are compared with the overall mean."
        if not columns.weights:
            yield "These figures describe the people screened. They hold more widely only if those were a fair sample."
        if not columns.clusters:
            yield "The intervals take people as independent. If whole villages were sampled, give --clusters."

    def grid(self, groupings: Sequence[Grouping]) -> Grid | str:
        if self.refusal:
            return f"Prevalence is not estimated. {self.refusal}"
        everyone = Grouping("", ["All adults"], np.zeros(len(self._cohort), np.intp))
        sections = list(map(self._section, [everyone, *groupings]))
        return Grid(["", "People counted", *self.measures], sections, list(self._notes()))


def _cell(estimate: Estimate) -> Cell:
    return Cell(f"{estimate.share:.1%}", f"({100 * estimate.low:.1f}–{100 * estimate.high:.1f})")

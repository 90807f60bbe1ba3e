"""Split people into groups, and put together those so small that they could point to a person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.answers import fold, parse_number
from glyscreen.decision.outcome import Mask
from glyscreen.files.block import Column
from glyscreen.history.records import EXTRA
from glyscreen.model.program.network import Floats
from glyscreen.report.period import NO_MONTH, month_name, months_of

LEAST_GROUP = 10  # a common rule in official health statistics
NOT_RECORDED, POOLED = "Not recorded", "Smaller groups together"
MONTH, JOINED = "Month screened", " + "
AGE_BANDS = {"Under 18": 0, "18–29": 18, "30–44": 30, "45–59": 45, "60–69": 60, "70 and over": 70}  # as WHO STEPS
Counts = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Person `n` is in the group `labels[member[n]]`. The labels of a scale are ours, and tell of no one."""

    title: str
    labels: Sequence[str]
    member: NDArray[np.intp]
    is_scale: bool = False

    @classmethod
    def of_all(cls, label: str, people: int) -> Self:
        return cls("", [label], np.zeros(people, np.intp))

    @classmethod
    def of_sex(cls, sex: Floats) -> Self:
        return cls("Sex", ["Women", "Men", NOT_RECORDED], np.where(sex >= 0, sex, 2).astype(np.intp), True)

    @classmethod
    def of_age(cls, age: Floats) -> Self:
        band = np.searchsorted(list(AGE_BANDS.values()), age, side="right") - 1
        return cls("Age", [*AGE_BANDS, NOT_RECORDED], np.where(age >= 0, band, len(AGE_BANDS)), True)

    @classmethod
    def of_months(cls, days: NDArray[Any]) -> Self:
        months = months_of(days)
        dated = np.unique(months[months != NO_MONTH])
        member = np.where(months == NO_MONTH, len(dated), np.searchsorted(dated, months))
        return cls(MONTH, [*map(month_name, dated.tolist()), NOT_RECORDED], member, True)

    @classmethod
    def of_numbers(cls, title: str, column: Column) -> Self:
        """In quarters, as near as ties allow."""
        values = column.mapped(lambda text: np.nan if (number := parse_number(text)) is None else number)
        known = values[~np.isnan(values)]
        cuts = np.unique(np.quantile(known, [0.25, 0.5, 0.75], method="lower")) if len(known) else np.zeros(1)
        labels = [f"Up to {cuts[0]:g}", *(f"Over {low:g}, to {high:g}" for low, high in pairwise(cuts))]
        member = np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))
        return cls(title, [*labels, f"Over {cuts[-1]:g}", NOT_RECORDED], member, True)

    @classmethod
    def of_text(cls, name: str, column: Column) -> Self:
        """Spellings that differ only in case, spacing or accents are one group, under the commonest."""
        keys = [fold(text) for text in column.texts]
        uses = np.bincount(column.index, minlength=len(keys))
        spelling = {keys[text]: column.texts[text].strip() for text in np.argsort(uses, kind="stable")}
        ordered = sorted(spelling, key=lambda key: (not key, len(key) if key.isdecimal() else 99, key))
        place = {key: number for number, key in enumerate(ordered)}
        member = np.array([place[key] for key in keys], np.intp)[column.index]
        title = name.removeprefix(EXTRA).replace("_", " ").capitalize()
        return cls(title, [spelling[key] or NOT_RECORDED for key in ordered], member)

    def count(self, chosen: Mask | None = None) -> Counts:
        return np.bincount(self.member if chosen is None else self.member[chosen], minlength=len(self.labels))

    def pooled(self) -> Self:
        """With no empty group, and no small one unless it is the only one."""
        sizes = self.count()
        pools = self._neighbours(sizes) if self.is_scale else self._smallest(sizes)
        place = np.zeros(len(sizes), np.intp)
        for number, pool in enumerate(pools.values()):
            place[pool] = number
        return replace(self, labels=list(pools), member=place[self.member])

    def _neighbours(self, sizes: Counts) -> dict[str, list[int]]:
        """Each small group joins the next, and the last the one before. The label names all that it holds."""
        pools: list[list[int]] = []
        for group in np.flatnonzero(sizes).tolist():
            if not pools or sizes[pools[-1]].sum() >= LEAST_GROUP:
                pools.append([])
            pools[-1].append(group)
        if len(pools) > 1 and sizes[pools[-1]].sum() < LEAST_GROUP:
            pools[-2:] = [pools[-2] + pools[-1]]
        return {JOINED.join(self.labels[group] for group in pool): pool for pool in pools}

    def _smallest(self, sizes: Counts) -> dict[str, list[int]]:
        """The small groups as one, without their names. If that is still small, the smallest of the others joins it."""
        small = np.flatnonzero((sizes > 0) & (sizes < LEAST_GROUP)).tolist()
        pools = {self.labels[group]: [group] for group in np.flatnonzero(sizes >= LEAST_GROUP).tolist()}
        if pools and 0 < sizes[small].sum() < LEAST_GROUP:
            host = min(pools, key=lambda label: sizes[pools[label][0]])
            small += pools.pop(host)
            return pools | {f"{host}{JOINED}smaller groups": small}
        return pools | {POOLED: pools.get(POOLED, []) + small} if small else pools

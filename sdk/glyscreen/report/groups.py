"""Split people into groups, and count within them, so that no cell of a table points to a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.answers import fold
from glyscreen.decision.outcome import Mask
from glyscreen.files.block import Column

# Common rules in official health statistics.
LEAST_GROUP, LEAST_COUNT = 10, 5
NOT_RECORDED, POOLED = "Not recorded", "Smaller groups together"
Counts = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Person `n` is in the group `labels[member[n]]`."""

    title: str
    labels: Sequence[str]
    member: NDArray[np.intp]

    @classmethod
    def of_text(cls, title: str, cells: Sequence[str]) -> Self:
        """Spellings that differ only in case, spacing or accents are one group, under the commonest."""
        column = Column.of(cells)
        keys = [fold(text) for text in column.texts]
        spelling = {keys[text]: column.texts[text].strip() for text in np.argsort(np.bincount(column.index))}
        ordered = sorted(spelling, key=lambda key: (not key, len(key) if key.isdecimal() else 99, key))
        place = {key: number for number, key in enumerate(ordered)}
        member = np.array([place[key] for key in keys], np.intp)[column.index]
        return cls(title, [spelling[key] or NOT_RECORDED for key in ordered], member)

    def count(self, chosen: Mask | None = None) -> Counts:
        return np.bincount(self.member if chosen is None else self.member[chosen], minlength=len(self.labels))

    @property
    def named(self) -> Mask:
        """The groups that someone could be known to belong to."""
        return np.array([label != NOT_RECORDED for label in self.labels])

    def pooled(self, *, top_up: bool = True) -> "Grouping":
        """With the small groups as one. If that is still small, `top_up` adds the smallest of the others to it."""
        sizes = self.count()
        small = self.named & (sizes > 0) & (sizes < LEAST_GROUP)
        large = np.flatnonzero(self.named & (sizes >= LEAST_GROUP))
        name = POOLED
        if top_up and 0 < sizes[small].sum() < LEAST_GROUP and len(large):
            host = large[sizes[large].argmin()]
            small[host], name = True, f"{self.labels[host]}, with smaller groups"
        kept = (sizes > 0) & ~small
        labels = [label for label, is_kept in zip(self.labels, kept, strict=True) if is_kept]
        member = np.where(kept, np.cumsum(kept) - 1, len(labels))[self.member]
        return Grouping(self.title, [*labels, name] if small.any() else labels, member)

    def hidden(self, counts: Counts, sizes: Counts, *, sensitive: bool = True, summable: bool = True) -> Mask:
        """Which of a column's counts may not be shown: those of a few people, and a finding that a group all share.

        If the column is `summable`, one hidden count could be worked out from its total, so another goes with it.
        """
        hide: Mask = (counts < LEAST_COUNT) | (sensitive & (counts == sizes))
        hide = self.named & (sizes > 0) & ((hide & (counts > 0)) | (sizes < LEAST_GROUP))
        others = np.flatnonzero(~hide & (sizes > 0))
        if summable and hide.sum() == 1 and len(others):
            hide[min(others, key=lambda group: (counts[group] == 0, counts[group]))] = True
        return hide

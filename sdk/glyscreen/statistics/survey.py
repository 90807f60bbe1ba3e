"""A survey or a register with one entry for each person."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyscreen.columns.options import ReadOptions
from glyscreen.decision.fields import FIELD
from glyscreen.history.fold import fold
from glyscreen.history.records import SAMPLING
from glyscreen.history.summary import Rounds
from glyscreen.model.program.network import Floats
from glyscreen.register.sources import Source, people_in
from glyscreen.screener import Screener


@dataclass(frozen=True, eq=False)
class Survey:
    answers: Floats
    """Coded as [people, fields], for `Screener.run`."""
    notes: list[str]
    """Which columns were used as what, and who was left out. Commands print these on standard error."""
    texts: Mapping[str, list[str]]

    def __len__(self) -> int:
        return len(self.answers)

    def column(self, name: str) -> list[str] | None:
        """The text of a sampling column or of one that was asked for, or None if there is no such column."""
        return self.texts.get(name)


def read_people(
    source: Source = None,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    keep: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> Survey:
    """Everyone who has not refused consent. `keep` and `optional` name further columns; those in `keep` must exist."""
    screener = Screener()
    answers: list[Floats] = [np.empty((0, len(FIELD)))]
    notes: list[str] = []
    texts: dict[str, list[str]] = {name: [] for name in (*SAMPLING, *keep, *optional)}
    for people in people_in(source, options, notes, keep, optional):
        rounds = Rounds(fold(people, screener))
        answers.append(rounds.answers())
        for name, cells in texts.items():
            cells += rounds.cells(name).tolist()
    return Survey(
        np.concatenate(answers), notes, {name: cells for name, cells in texts.items() if name in keep or any(cells)}
    )

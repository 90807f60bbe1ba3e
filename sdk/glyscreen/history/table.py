"""Many records as columns, in which each distinct text is read once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from glyscreen.columns.cells import encoder
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.files.block import Column
from glyscreen.history.records import KINDS, Record, kind_of
from glyscreen.model.program.network import Floats

Indices = NDArray[np.intp]


class Records:
    """`read` gives one of the columns in `names`. It is called when that column is first wanted."""

    def __init__(self, count: int, names: Iterable[str], read: Callable[[str], Column]) -> None:
        self._count, self.names, self._read = count, tuple(names), cache(read)

    @classmethod
    def of(cls, records: Sequence[Mapping[str, str]]) -> Self:
        names = dict.fromkeys(name for record in records for name in record)
        return cls(len(records), names, lambda name: Column.of([record.get(name, "") for record in records]))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, name: str) -> Column:
        return self._read(name) if name in self.names else Column([""], np.zeros(self._count, np.intp))

    def has(self, name: str) -> bool:
        return name in self.names and any(self[name].texts)

    def filled(self, name: str) -> NDArray[np.bool_]:
        return self[name].mapped(bool, bool)

    def take(self, rows: Indices) -> Self:
        return type(self)(len(rows), self.names, lambda name: self[name].take(rows))

    def dicts(self, names: Iterable[str] | None = None) -> list[Record]:
        records: list[Record] = [{} for _ in range(self._count)]
        for name in filter(self.has, self.names if names is None else names):
            for record, text in zip(records, self[name].cells().tolist(), strict=True):
                if text:
                    record[name] = text
        return records

    def kinds(self) -> Column:
        if set(self["visit"].texts).issubset(KINDS):
            return self["visit"]
        return Column.computed(kind_of, [self[name] for name in ("visit", "age", "sex")])

    def coded(self, name: str) -> NDArray[Any] | float:
        """One field's answers in the program's coding, or just UNKNOWN if nobody has one."""
        return self[name].mapped(encoder(FIELD[name])) if self.has(name) else UNKNOWN

    def answers(self) -> Floats:
        return stacked([self.coded(name) for name in FIELD], self._count)


def stacked(columns: Sequence[NDArray[Any] | float], rows: int) -> Floats:
    """As [rows, columns]."""
    matrix = np.empty((len(columns), rows))
    for into, column in zip(matrix, columns, strict=True):
        into[:] = column
    return matrix.T

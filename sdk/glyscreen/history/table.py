"""Many records as columns, in which each distinct text is read once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from glyscreen.columns.cells import encoder
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.files.block import Column
from glyscreen.history.records import KINDS, Record, kind_of
from glyscreen.model.program.network import Floats

Indices = NDArray[np.intp]
PAGE_ROWS = 8000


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

    def with_default(self, name: str, text: str) -> Self:
        """With this text in each empty cell of one column."""
        filled = Column([own or text for own in self[name].texts], self[name].index)
        return type(self)(self._count, {*self.names, name}, lambda wanted: filled if wanted == name else self[wanted])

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

    def is_screening(self) -> NDArray[np.bool_]:
        return self.kinds().mapped("screening".__eq__, bool)

    def coded(self, name: str) -> NDArray[Any] | float:
        """One field's answers in the program's coding, or just UNKNOWN if nobody has one."""
        return self[name].mapped(encoder(FIELD[name])) if self.has(name) else UNKNOWN

    def answers(self) -> Floats:
        return stacked([self.coded(name) for name in FIELD], self._count)


class RecordPage(NamedTuple):
    """Records of whole codes. Those from `starts[n]` to `starts[n + 1]` have one code."""

    records: Records
    starts: Indices

    @classmethod
    def of(cls, records: Records, codes: NDArray[Any]) -> Self:
        """`codes` is anything that is the same for neighbours with one code."""
        return cls(records, run_starts(codes))

    def runs(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[int, list[Record]]]:
        """The first row and the records of each code that has a wanted row."""
        sizes = np.diff(self.starts)
        chosen = np.diff(np.append(0, wanted.cumsum())[self.starts]) > 0
        records = iter(self.records.take(np.flatnonzero(np.repeat(chosen, sizes))).dicts() if chosen.any() else ())
        for start, size in zip(self.starts[:-1][chosen].tolist(), sizes[chosen].tolist(), strict=True):
            yield start, list(islice(records, size))


def run_starts(values: NDArray[Any]) -> Indices:
    """Where each run of equal values starts, and then where the last one ends."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.concatenate([[0], changes, [len(values)]] if len(values) else [[0]])


def stacked(columns: Sequence[NDArray[Any] | float], rows: int) -> Floats:
    """As [rows, columns]."""
    matrix = np.empty((len(columns), rows))
    for into, column in zip(matrix, columns, strict=True):
        into[:] = column
    return matrix.T

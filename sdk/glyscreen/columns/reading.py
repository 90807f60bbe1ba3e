"""Read a whole survey into memory, one entry for each person."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glyscreen.columns.joining import Joiner
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.rows import Columns, open_plan
from glyscreen.columns.spellings import key
from glyscreen.columns.visits import is_follow_up
from glyscreen.decision.answers import fold
from glyscreen.decision.coding import Field
from glyscreen.decision.fields import FIELDS

Texts = dict[str, NDArray[np.object_]]


@dataclass(frozen=True, eq=False)
class Survey:
    fields: tuple[Field, ...]
    answers: NDArray[np.float64]
    """Coded as [people, fields], for `Screener.run`."""
    notes: list[str]
    """Which columns were used as what and which were ignored. Commands print these on standard error."""
    texts: Texts

    def __len__(self) -> int:
        return len(self.answers)

    def column(self, name: str) -> list[str] | None:
        """The text of a field, a record column or a column named in `keep`, or None if the file has none."""
        names = [name] if name in self.texts else [known for known in self.texts if key(known) == key(name)]
        return list(self.texts[names[0]]) if names else None

    def records(self) -> Iterator[dict[str, str]]:
        """Each person's text, under the product's names. Answers are as entered, or converted to the field's unit."""
        for cells in zip(*self.texts.values(), strict=True):
            yield dict(zip(self.texts, cells, strict=True))


def _join(columns: Columns, texts: Texts, answers: NDArray[np.float64], notes: list[str]) -> NDArray[np.bool_]:
    """Put each person's merged record in their first row, and say which rows remain."""
    codes = list(map(fold, texts["participant_code"]))
    visits = Counter(codes)
    joiner = Joiner(list(texts))
    for row, cells in enumerate(zip(*texts.values(), strict=True)):
        if codes[row] and (visits[codes[row]] > 1 or is_follow_up(dict(zip(texts, cells, strict=True)))):
            joiner.add(row, cells)
    remains = np.ones(len(answers), bool)
    for (first, *others), merged in joiner.people():
        remains[others] = False
        answers[first] = columns.coded(merged)
        for name, text in merged.items():
            if name not in texts:
                texts[name] = np.full(len(answers), "", object)
            texts[name][first] = text
    notes += joiner.notes
    return remains


def read_survey(
    path: str | os.PathLike[str],
    fields: Sequence[Field] = FIELDS,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    keep: Iterable[str] = (),
    join: bool = True,
) -> Survey:
    """`keep` names further columns to read as text. Without `join`, there is one entry for each row."""
    with open_plan(path, fields, options, keep) as plan:
        columns = Columns(plan)
        coded = [np.empty((0, len(fields)))]
        cells: dict[str, list[NDArray[np.object_]]] = defaultdict(list)
        for block in columns.blocks():
            block_texts = columns.texts(block)
            coded.append(columns.answers(block_texts, len(block)))
            for name, column in block_texts.items():
                cells[name].append(column.cells())
    answers = np.ascontiguousarray(np.concatenate(coded))
    texts = {name: np.concatenate([np.empty(0, object), *cells.pop(name, [])]) for name in columns.recipes}
    notes = columns.notes + columns.closing_notes
    if join and "participant_code" in texts:
        remains = _join(columns, texts, answers, notes)
        answers, texts = answers[remains], {name: column[remains] for name, column in texts.items()}
    return Survey(columns.fields, answers, notes, texts)

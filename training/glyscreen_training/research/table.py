"""Read any table with a class column into features, labels and the groups that cross-validation must keep whole."""

import math
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from glyscreen.columns.cells import record_reader
from glyscreen.columns.headers import header_meaning
from glyscreen.columns.spellings import own_meaning
from glyscreen.decision.answers import fold, is_absent, parse_number
from glyscreen.decision.coding import Field
from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Column
from glyscreen.files.reading import open_table
from glyscreen.files.table import Hints, Table
from glyscreen.history.records import is_refusal
from glyscreen.model.program.network import Floats
from glyscreen_training.research.columns import NotAFeature, classes_of, coded, field_of, missing_codes


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """One row for each of the file's rows that has a label."""

    name: str
    target: str
    features: pd.DataFrame
    """Floats and pandas categoricals, with NaN for what is unknown, unreadable or one of `missing_codes`."""
    labels: NDArray[np.intp]
    """Indices into `classes`. Of two classes, 1 is the case."""
    classes: tuple[str, ...]
    groups: NDArray[np.intp]
    """Copies of a row share a number."""
    fields: tuple[Field, ...]
    answers: Floats
    """The same cells as `Screener.run` takes them, missing codes included."""
    missing_codes: Mapping[str, tuple[float, ...]]
    """The numbers, such as 0 or 999, that stand for missing in each column that has any."""
    notes: tuple[str, ...]
    """The rows and columns that were left out, and why."""


def read_labelled_table(path: str | os.PathLike[str], target: str) -> LabelledTable:
    name, columns, notes = _read_columns(path, target)
    matches = [target] if target in columns else [column for column in columns if fold(column) == fold(target)]
    if len(matches) != 1:
        raise GlyscreenError(f"{name} has no column {target!r}. Its columns: {', '.join(columns)}.")
    target = matches[0]
    classes, labels = classes_of(target, Column.of(columns.pop(target).tolist()))
    labelled = labels >= 0
    if not labelled.all():
        notes.append(f"Left out {(~labelled).sum():,} row(s) with no value for {target!r}.")

    fields, answers = [], []
    for heading, cells in columns.items():
        column = Column.of(cells[labelled].tolist())
        try:
            fields.append(field_of(heading, column))
        except NotAFeature as reason:
            notes.append(f"Left out column {heading!r}: {reason}.")
            continue
        answers.append(coded(fields[-1], column))
        if unreadable := cells[labelled][np.isinf(answers[-1])].tolist():
            notes.append(
                f"{len(unreadable):,} cell(s) of {heading!r}, such as {unreadable[0][:30]!r}, "
                "are not numbers and count as unknown."
            )
    if not fields:
        raise GlyscreenError(" ".join([f"{name} has no column to predict {target!r} from.", *notes]))

    pairs = list(zip(fields, answers, strict=True))
    codes = {field.name: found for field, values in pairs if field.kind == "real" and (found := missing_codes(values))}
    features = pd.DataFrame({field.name: _feature(field, values, codes.get(field.name, ())) for field, values in pairs})
    return LabelledTable(
        name=name,
        target=target,
        features=features,
        labels=labels[labelled],
        classes=classes,
        groups=_groups(features),
        fields=tuple(fields),
        answers=np.column_stack(answers),
        missing_codes=codes,
        notes=tuple(notes),
    )


def _read_columns(path: str | os.PathLike[str], target: str) -> tuple[str, dict[str, NDArray[np.object_]], list[str]]:
    wanted = fold(target)
    with open_table(path, Hints(known_names=lambda row: int(wanted in map(fold, row)))) as table:
        names = [name.strip() for name in table.header]
        if _has_no_header(table):
            raise GlyscreenError(f"{table.name} seems to start with data. Add a first row that names the columns.")
        if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
            raise GlyscreenError(f"{table.name} has more than one column called {repeated[0]!r}. Rename one.")
        parts: list[list[NDArray[np.object_]]] = [[] for _ in names]
        ragged = 0
        for block in table.blocks():
            ragged += len(block.ragged)
            for position, part in enumerate(parts):
                part.append(np.delete(block.column(position).cells(), list(block.ragged)))
        if not parts[0]:
            raise GlyscreenError(f"{table.name} has column names but no rows.")
        notes = list(table.notes)
    if ragged:
        notes.append(f"Left out {ragged:,} row(s) with more or fewer cells than there are columns.")
    columns = dict(zip(names, map(np.concatenate, parts), strict=True))
    for name in names:
        if header_meaning(name) == own_meaning("consent") and fold(name) != wanted:
            read = record_reader("consent")
            refused = Column.of(columns.pop(name).tolist()).mapped(lambda cell: is_refusal(read(cell)), bool)  # noqa: B023
            columns = {heading: cells[~refused] for heading, cells in columns.items()}
            notes.append(
                f"Left out column {name!r}, and the {refused.sum():,} row(s) in which it is not a yes or blank."
            )
    return table.name, columns, notes


def _has_no_header(table: Table) -> bool:
    """Numbers such as years can name columns, but are not among their values. pandas numbers its columns from 0."""
    names = [name.strip() for name in table.header]
    if names == list(map(str, range(len(names)))):
        return False
    numbers = [parse_number(name) is not None for name in names]
    recurs = [
        not is_absent(name) and any(row[place].strip() == name for row in table.preview)
        for place, name in enumerate(names)
    ]
    return any(numbers) and any(recurs) and np.logical_or(numbers, recurs).mean() > 0.5


def _feature(field: Field, values: Floats, codes: tuple[float, ...]) -> object:
    if field.kind == "choice":
        return pd.Categorical.from_codes(values.astype(int), field.choices)
    return np.where(np.isinf(values) | np.isin(values, codes), np.nan, values)


def _groups(features: pd.DataFrame) -> NDArray[np.intp]:
    # Where there are more people than possible rows, equal rows are different people.
    if math.prod(features.nunique().clip(lower=1).tolist()) < len(features):
        return np.arange(len(features))
    copies = features.groupby(list(features), dropna=False, sort=False, observed=True)
    return np.asarray(copies.ngroup(), np.intp)

"""Notice when two sources hold the same people, as after rows are numbered again or two computers take two copies."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.answers import fold
from glyscreen.decision.fields import FIELD
from glyscreen.errors import GlyscreenError
from glyscreen.history.clock import day_of
from glyscreen.history.codes import read_code
from glyscreen.history.merging import FILLED_IN_LATER
from glyscreen.history.table import PAGE_ROWS, Records
from glyscreen.register.rows import StoredRow, as_table
from glyscreen.register.store import Register

# The id of a row that had no code of its own: the key of the row, then that of its source. An edit's id is longer.
PLACED = re.compile(r"[sc][0-9a-f]{12}-(\w+)")
OWN_CODES = "rows with participant codes"  # starts the key of a source whose rows have a survey's own codes
_WEIGHTS = np.random.default_rng(0).integers(2**62, size=len(FIELD))
_IS_RESULT = np.array([name in FILLED_IN_LATER for name in FIELD])
_IS_NUMBER = np.array([bool(field.unit) for field in FIELD.values()])
TELLING_NUMBERS = 6  # strangers share an age and a reading now and then, but not this many numbers

Prints = NDArray[np.int64]
"""For each row: a hash of its day and answers, its count of numbers, and the same two without its results."""


class SourcePrints(NamedTuple):
    name: str
    prints: Prints


def fingerprints(records: Records) -> Prints:
    pages = [np.empty((0, 4), np.int64)]
    for start in range(0, len(records), PAGE_ROWS):
        page = records.take(np.arange(start, min(start + PAGE_ROWS, len(records))))
        answers, days = np.rint(page.answers() * 100).astype(np.int64), page["recorded_at"].mapped(day_of, int)
        both = (answers, np.where(_IS_RESULT, 0, answers))
        pages.append(
            np.column_stack([x for own in both for x in (own @ _WEIGHTS + days, (own[:, _IS_NUMBER] > 0).sum(1))])
        )
    return np.concatenate(pages)


def _twins(one: Prints, other: Prints, fewest: int) -> int:
    """Only a row that is the one of its kind in each counts. By chance, under 37 % of a source's rows can be."""
    singles = []
    for prints in (one, other):
        _, rows, counts = np.unique(prints[:, 0], return_index=True, return_counts=True)
        singles.append(prints[rows[counts == 1]])
    twins = singles[0][np.isin(singles[0][:, 0], singles[1][:, 0])]
    is_telling = len(twins) >= fewest and twins[:, 1].sum() >= TELLING_NUMBERS
    return len(twins) if is_telling and 2 * len(twins) > min(len(one), len(other)) else 0


def sources_in(pages: Iterable[Records], without: Container[str] = ()) -> dict[str, SourcePrints]:
    """By key. `without` has the ids of rows that do not count."""
    names, parts = {}, defaultdict(list)
    for records in pages:
        rows = defaultdict(list)
        cells = (records[name].cells().tolist() for name in ("record_id", "participant_code", "source_name"))
        for row, (record_id, code, name) in enumerate(zip(*cells, strict=True)):
            if (placed := PLACED.fullmatch(record_id)) and record_id not in without:
                rows[placed[1]].append(row)
            elif not placed and record_id.startswith("v") and not read_code(code):
                rows[f"{OWN_CODES} {name}"].append(row)
        prints = fingerprints(records) if rows else np.empty(0, np.int64)
        for key, own in rows.items():
            names[key] = records["source_name"].texts[records["source_name"].index[own[0]]] or OWN_CODES
            parts[key].append(prints[own])
    return {key: SourcePrints(names[key], np.concatenate(own)) for key, own in parts.items()}


def doubled(offered: SourcePrints, held: Iterable[SourcePrints]) -> Iterator[str]:
    for name, prints in held:
        if count := _twins(offered.prints, prints, 2) or _twins(offered.prints[:, 2:], prints[:, 2:], 3):
            yield f"{count:,} people of {offered.name} seem to be in the register already, from {name}"


def doubled_by_other_register(pages: Iterable[Records], register: Register) -> list[str]:
    """Two sources that one of the registers already holds side by side have been seen to before."""
    if not (offered := sources_in(pages)):
        return []
    held = sources_in(page.records for page in register.pages())
    own = [held[key] for key in held.keys() - offered.keys()]
    return sorted(text for key in offered.keys() - held.keys() for text in doubled(offered[key], own))


def refuse_coded_copy(rows: Records, register: Register, file_name: str) -> None:
    """Stop where people who were imported by their ids come again under codes. Another source is other people."""
    held, offered = sources_in(page.records for page in register.pages()), SourcePrints(file_name, fingerprints(rows))
    coded = [held.pop(key) for key in list(held) if key.startswith(OWN_CODES)]
    named = set(map(fold, rows["source_name"].texts)) - {""}
    found = list(doubled(offered, (own for own in held.values() if not named or fold(own.name) in named)))
    if found and not any(doubled(offered, coded)):
        raise GlyscreenError(
            f"nothing was imported: {'; '.join(found)}, without these codes. Import the file as before, with no "
            "column as participant_code. If these are other people, give the file a --source of its own."
        )


def refuse_doubles(rows: list[StoredRow], register: Register) -> None:
    """Stop a merge that would hold people twice."""
    lines = [row.cells for row in rows if PLACED.fullmatch(row.id)]
    pages = (as_table(lines[start : start + PAGE_ROWS]) for start in range(0, len(lines), PAGE_ROWS))
    if found := doubled_by_other_register(pages, register):
        raise GlyscreenError(
            f"nothing was merged: {'; '.join(found)}. Two copies of one file were imported as two sources. Import the "
            "later copy into this register, which adds only its new people. To merge all the same, add --keep-both."
        )

"""Find, for a whole page at once, the people whose records leave nothing to settle. Most are such.

Their visits need no correction, no splitting and no doubt about order, so `order.arrange` would only sort them by time.
"""

import numpy as np
from numpy.typing import NDArray

from glyscreen.history.clock import is_to_come, moment
from glyscreen.history.identity import PLACE, TELLING
from glyscreen.history.records import MOST_RECORDS, VISITS
from glyscreen.history.table import Indices, RecordPage, Records

_NO_ZONE = 1e9


def _times(records: Records) -> NDArray[np.float64]:
    """For each row, its first and last second by the local clock and its zone. NaN for a date that is in any doubt."""
    moments = map(moment, records["recorded_at"].texts)
    times = [
        (when.first, when.last, _NO_ZONE if when.instant is None else round(when.first - when.instant))
        if when and not is_to_come(when)
        else (np.nan,) * 3
        for when in moments
    ]
    return np.array(times)[records["recorded_at"].index].T


def _agrees(records: Records, name: str, rows: Indices, firsts: Indices) -> NDArray[np.bool_]:
    index = records[name].index
    return np.asarray(~records.filled(name)[rows] | (index[rows] == index[firsts]))


def _follows_all_before(records: Records, order: Indices, places: Indices, firsts: Indices) -> list[bool]:
    ids, follows = (records[name].cells()[order].tolist() for name in ("record_id", "follows"))
    pairs = zip(places.tolist(), firsts.tolist(), strict=True)
    return [set(follows[place].split()) == set(ids[first:place]) for place, first in pairs]


def plain_rows(page: RecordPage) -> tuple[Indices, Indices]:
    """The rows of those people in order of visit, and for each the first row of its code."""
    records, sizes = page.records, np.diff(page.starts)
    if not len(records):
        return sizes, sizes
    firsts, kinds = np.repeat(page.starts[:-1], sizes), records.kinds()
    is_plain = kinds.mapped(VISITS.__contains__, bool)
    has_follows, order = records.filled("follows"), np.arange(len(records))
    if len(sizes) < len(records):
        first, last, zone = _times(records)
        order = np.lexsort((first, firsts))
        places = np.flatnonzero(np.arange(len(records)) != firsts)
        later, before, screenings = order[places], order[places - 1], order[firsts[places]]
        is_screening = kinds.mapped("screening".__eq__, bool)
        is_next = is_screening[screenings] & ~is_screening[later]
        is_next &= (last[before] < first[later]) & (zone[before] == zone[later])
        is_next &= ~(records.filled("replaces")[later] | records.filled("replaces")[screenings])
        for name in (*TELLING, *PLACE):
            is_next &= _agrees(records, name, later, screenings)
        linked = has_follows[later] | records.filled("typed_later")[later]
        is_next[linked] &= np.array(_follows_all_before(records, order, places[linked], firsts[places[linked]]), bool)
        ids = firsts * len(records["record_id"].texts) + records["record_id"].index
        _, index, counts = np.unique(ids, return_inverse=True, return_counts=True)
        is_plain &= (counts[index] == 1) | ~records.filled("record_id")
        is_plain[later] &= is_next
    is_plain[order[page.starts[:-1]]] &= ~has_follows[order[page.starts[:-1]]]
    is_whole = np.logical_and.reduceat(is_plain, page.starts[:-1]) & (sizes <= MOST_RECORDS)
    chosen = np.repeat(is_whole, sizes)
    return order[chosen], firsts[chosen]

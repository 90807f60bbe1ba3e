"""What batch writes beside each of some people's records."""

from collections import defaultdict

import numpy as np

from glyscreen.errors import listed
from glyscreen.history.fold import SHOWN, fold
from glyscreen.history.ids import identified
from glyscreen.history.pages import FilePages
from glyscreen.history.people import NOBODY, People
from glyscreen.history.remarks import Remarks
from glyscreen.history.table import Indices, Records
from glyscreen.model.outputs import Texts
from glyscreen.screener import Screener

NO_RESULT = {"action": b"not_screened", "test_due": b"no"}


def shown_rows(records: Records, screener: Screener, notes: list[str]) -> tuple[Indices, dict[str, Texts]]:
    """The rows that get another result than their own decision, ascending, and those results.

    A row of someone who is erased, or whose every visit is withdrawn, has no result, and says which.
    """
    blank = screener.run(screener.encode([{}])).text()
    parts = defaultdict(list, {name: [np.array([NO_RESULT.get(name, b"")] * 2)] for name in blank})
    parts["reasons"] = [np.array([b"erased", b"withdrawn"])]
    erased, withdrawn, taken = range(3)
    result_of, is_own = np.full(len(records), erased), np.zeros(len(records), bool)
    remarks = Remarks()
    unscreened: list[str] = []
    for page, rows in FilePages(records, needs_consent=False):
        people = remarks.add(People.of(page, identified))
        result_of[rows] = np.where(people.shows == NOBODY, withdrawn, taken + people.shows)
        if not len(people):
            continue
        for name, texts in fold(people, screener, *SHOWN).shown().text().items():
            parts[name].append(texts)
        taken += len(people.rows)
        is_screening, firsts = people.visits.is_screening(), people.starts[:-1]
        alone = (
            is_screening[firsts] & ~people.standing("unseen")[firsts] & (people.shows[people.rows[firsts]] == firsts)
        )
        is_own[rows[people.rows[firsts[alone]]]] = True
        unscreened += filter(None, people.codes()[~people.any(is_screening)].tolist())
    notes += remarks
    notes += [f"A follow-up visit but no screening in this file: {listed(unscreened)}."] if unscreened else []
    changed = np.flatnonzero(~is_own)
    return changed, {name: np.concatenate(texts)[result_of[changed]] for name, texts in parts.items()}

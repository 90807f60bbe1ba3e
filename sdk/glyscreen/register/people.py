"""From the visits under a code to the person who made them, scored as a whole and visit by visit."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from glyscreen.columns.visits import is_follow_up, merge_visits, split_people
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD, PASSING
from glyscreen.decision.outcome import outcomes
from glyscreen.model.program.network import Floats
from glyscreen.register.store import Visit
from glyscreen.register.visits import coded
from glyscreen.screener import Screener

Visits = dict[str, Visit]
"""By id."""

BLOCK_PEOPLE = 2048
SHORT_ID = 5  # characters
_IS_LASTING = np.array([name not in PASSING for name in FIELD])
_DIAGNOSED = list(FIELD).index("diagnosed_diabetes")


class Scored(NamedTuple):
    """Coded answers, and the decision of the model in use. Reasons and problems are separated by spaces."""

    answers: Floats
    action: str
    reasons: str
    problems: str
    tested: bool


class Person(NamedTuple):
    """`code` has a suffix, as in 17/v3fa2, where different people share one. `visits` has the earliest first."""

    code: str
    visits: Visits
    joined: Visit
    now: Scored
    alone: dict[str, Scored]


def _order(entry: tuple[str, Visit]) -> tuple[int, bool, str, str]:
    visit_id, visit = entry
    return len(visit.get("follows", "")), is_follow_up(visit), visit.get("recorded_at", ""), visit_id


def sharers(visits: Visits) -> dict[str, Visits]:
    """The people under one code, by `Person.code`. Nearly always there is one."""
    if len(visits) == 1:
        return {visit.get("participant_code", ""): visits for visit in visits.values()}
    ordered = dict(sorted(visits.items(), key=_order))
    code = next(iter(ordered.values()))["participant_code"]
    follows = {key: visits.keys() & visit.get("follows", "").split() for key, visit in ordered.items()}
    unlinked = [key for key in ordered if not follows[key]]
    groups = [{unlinked[n] for n in group} for group in split_people([visits[key] for key in unlinked])]
    for key, earlier in follows.items():
        if earlier:  # it was entered for the person who made those visits
            own = next((group for group in groups if group & earlier), None)
            groups.append({key}) if own is None else own.add(key)
    if len(groups) == 1:
        return {code: ordered}
    people = [dict(sorted(((key, visits[key]) for key in group), key=_order)) for group in groups]
    firsts = [next(iter(own)) for own in people]
    end = SHORT_ID if len({first[:SHORT_ID] for first in firsts}) == len(firsts) else None
    return {f"{code}/{first[:end]}": own for first, own in zip(firsts, people, strict=True)}


def joined(visits: Iterable[Visit]) -> Visit:
    first, *others = visits
    return {name: text for name, text in merge_visits([first, *others]).items() if text} if others else first


def _follows_diagnosis(visit: Visit, visits: Visits) -> bool:
    return any(visits.get(key, {}).get("clinic_outcome") == "diabetes" for key in visit.get("follows", "").split())


def _scored(screener: Screener, entered: Floats, answers: Floats) -> Iterator[Scored]:
    text = screener.run(answers).text()
    columns = (map(bytes.decode, text[name].tolist()) for name in ("action", "reasons", "problems"))
    return map(Scored._make, zip(entered, *columns, outcomes(answers).tested.tolist(), strict=True))


def assess(codes: Iterable[Visits], screener: Screener) -> Iterator[Person]:
    """The people behind each code's visits, a block at a time."""
    remaining = (person for visits in codes for person in sharers(visits).items())
    while block := list(islice(remaining, BLOCK_PEOPLE)):
        records = [joined(visits.values()) for _, visits in block]
        answers = coded(records)
        several = [(n, visit) for n, (_, visits) in enumerate(block) if len(visits) > 1 for visit in visits.values()]
        entered = coded([visit for _, visit in several])
        # A lone reading means little without the person's age and diagnosis.
        completed = np.where((entered == UNKNOWN) & _IS_LASTING, answers[[n for n, _ in several]], entered)
        completed[[_follows_diagnosis(visit, block[n][1]) for n, visit in several], _DIAGNOSED] = 1
        each = _scored(screener, entered, completed) if several else iter(())
        for (code, visits), record, now in zip(block, records, _scored(screener, answers, answers), strict=True):
            yield Person(code, visits, record, now, {key: next(each) if len(visits) > 1 else now for key in visits})

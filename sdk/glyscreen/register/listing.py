"""The register as tables: everyone, those who are due, and every visit."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from glyscreen.decision.answers import fold
from glyscreen.decision.fields import BLOOD
from glyscreen.languages import Language
from glyscreen.register.due import NEEDS, Due, need, referrals
from glyscreen.register.people import Person, Visits, sharers
from glyscreen.register.visits import COLUMNS, mildness

WHO = ("source_id", "age", "sex", "village", "household", "worker")
READINGS = ("sbp", "dbp", *BLOOD)


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[str]]


def among(people: Iterable[Person], **wanted: str | None) -> Iterator[Person]:
    """Those with a visit that has each wanted text, whatever its case."""
    tests = [(name, fold(text)) for name, text in wanted.items() if text is not None]
    for person in people:
        if all(any(fold(visit.get(name, "")) == text for visit in person.visits.values()) for name, text in tests):
            yield person


def everyone(people: Iterable[Person]) -> Sheet:
    """In order of screening. `action` is the most serious that any visit called for."""
    header = ("participant_code", "recorded_at", *WHO, "visits", "action", "clinic_outcome", "needs")

    def row(person: Person) -> list[str]:
        record, due = person.joined, need(person)
        seen = [visit["seen_action"] for visit in person.visits.values() if "seen_action" in visit]
        actions = [*(referral.action for referral in referrals(person).values()), *seen[-1:]]
        return [
            person.code,
            *(record.get(name, "") for name in ("recorded_at", *WHO)),
            str(len(person.visits)),
            min(actions, key=mildness, default=""),
            record.get("clinic_outcome", ""),
            NEEDS[due.action] if due else "",
        ]

    return Sheet(header, sorted(map(row, people), key=lambda cells: cells[1]))


def due_row(due: Due, say: Language, further: Sequence[str] = ()) -> list[str]:
    record = due.person.joined
    readings = due.visit if not due.visit.keys().isdisjoint(READINGS) else record
    keys = [f"reason.{code}" if code != "audit_selected" else "audit.selected" for code in due.reasons.split()]
    return [
        due.person.code,
        due.action,
        NEEDS[due.action],
        due.date,
        *(record.get(name, "") for name in (*WHO, *further)),
        ", ".join(f"{name} {readings[name]}" for name in READINGS if name in readings),
        due.reasons,
        " ".join(say.texts.get(key, "") for key in keys),
    ]


def due_list(needs: Iterable[Due], say: Language, further: Sequence[str] = ()) -> Sheet:
    """Most urgent first, then longest overdue. `further` names more of each person's columns."""
    header = ("participant_code", "action", "needs", "due_by", *WHO, *further, "readings", "reasons", "why")
    village = header.index("village")
    rows = (due_row(due, say, further) for due in needs)
    return Sheet(header, sorted(rows, key=lambda cells: (mildness(cells[1]), cells[3], cells[village])))


def every_visit(codes: Iterable[Visits]) -> Sheet:
    visits = (visit for shared in codes for own in sharers(shared).values() for visit in own.values())
    return Sheet(COLUMNS, ([visit.get(name, "") for name in COLUMNS] for visit in visits))


def aligned(header: Sequence[str], rows: Sequence[Sequence[str]], without: Sequence[str]) -> Iterator[str]:
    """Lines for a terminal, without the empty columns. Control characters in a cell cannot act on the screen."""
    columns = [
        [text if text.isprintable() else repr(text)[1:-1] for text in (name, *cells)]
        for name, *cells in zip(header, *rows, strict=True)
        if name not in without and any(cells)
    ]
    layout = "  ".join(f"{{:{min(max(map(len, column)), 30)}}}" for column in columns)
    return (layout.format(*cells).rstrip() for cells in zip(*columns, strict=True))

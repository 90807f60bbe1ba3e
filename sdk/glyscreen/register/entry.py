"""Find a person in this device's register, and save a record of theirs."""

from collections.abc import Mapping, Sequence

from glyscreen.errors import GlyscreenError
from glyscreen.history.codes import code_key, read_code
from glyscreen.history.erasure import Erasures, erasure_of
from glyscreen.history.identity import PLACE
from glyscreen.history.people import people_under_code
from glyscreen.history.person import History
from glyscreen.history.records import Record, unversioned
from glyscreen.register.store import Register
from glyscreen.screener import Screener


def lookup(register: Register, typed: str) -> dict[str, list[Record]]:
    """The people that a typed code can mean, by label."""
    if typed.strip() and (records := register.records(typed)):
        return people_under_code(records)
    code = typed.rpartition("/")[0]
    people = people_under_code(register.records(code)) if code.strip() else {}
    return {label: own for label, own in people.items() if code_key(label) == code_key(typed)}


def find(register: Register, typed: str) -> list[Record]:
    """The records of the one person with this code, or none if it is a valid code from another device."""
    people = lookup(register, typed)
    if len(people) > 1:
        raise GlyscreenError(_sharing(typed, people))
    if not people and register.erasures().covers_code(read_code(typed) or typed):
        raise GlyscreenError(f"{typed} was erased, and nothing more is saved under it. Screen them under a new code.")
    if not people and read_code(typed) is None:
        raise GlyscreenError(f"{typed!r} is not a valid code, nor one in the register. Check each digit.")
    return next(iter(people.values()), [])


def _sharing(typed: str, people: Mapping[str, Sequence[Record]]) -> str:
    known = {label: {name: text for record in own for name, text in record.items()} for label, own in people.items()}
    who = {label: " ".join(filter(None, map(cells.get, (*PLACE, "sex", "age")))) for label, cells in known.items()}
    choices = [f"{label} ({text})" if text else label for label, text in who.items()]
    return f"different people share the code {typed}. Give one of: {', '.join(choices)}."


def history_of(register: Register, typed: str, screener: Screener) -> tuple[History, Record]:
    """A person's history, and the cells that make a new record theirs."""
    records = find(register, typed)
    code = records[0]["participant_code"] if records else code_key(typed)
    place = {} if read_code(code) else {name: record[name] for record in records for name in PLACE if name in record}
    return History(records, screener), {"participant_code": code, "visit": "follow_up", **place}


def holder_of(register: Register, record_id: str) -> list[Record]:
    """The records of the person who has the one with this id, if anyone has."""
    codes = set(register.codes_by_id().get(unversioned(record_id), ()))
    people = [own for code in codes for own in people_under_code(register.records(code)).values()]
    holders = [own for own in people if any(record["record_id"] == record_id for record in own)]
    if len(holders) > 1:
        raise GlyscreenError(f"several people have a record {record_id}. Give the participant code before it.")
    return next(iter(holders), [])


def save(register: Register, record: Record) -> None:
    if register.add([record]).forgotten:
        raise GlyscreenError(f"not saved, because {record['participant_code']} has just been erased.")


def erasures_for(register: Register, typed: str, all_sharers: bool) -> list[Record]:
    people = lookup(register, typed)
    if not people and read_code(typed):
        return [erasure_of(typed, [])]
    if not people and not register.erasures().covers_code(typed):
        raise GlyscreenError(f"{typed!r} is not a valid code, nor one in the register. Nobody was erased.")
    if len(people) > 1 and not all_sharers:
        raise GlyscreenError(f"{_sharing(typed, people)} To erase them all, add --yes.")
    erasures = []
    for own in people.values():
        code = own[0]["participant_code"]
        others = [person for label, person in people_under_code(register.records(code)).items() if label not in people]
        erasure = erasure_of(code, own)
        reaches_others = any(map(Erasures([erasure]).covers, others))
        erasures.append(erasure_of(code, own, by_ids_alone=True) if reaches_others else erasure)
    return erasures

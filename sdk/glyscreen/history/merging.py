"""What a store must write when it is offered records under a code that it already holds."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from glyscreen.decision.fields import BLOOD
from glyscreen.errors import GlyscreenError
from glyscreen.history.clock import UNDATED, day_of
from glyscreen.history.identity import place_of
from glyscreen.history.ids import as_version, differences, given_id, version_of
from glyscreen.history.records import RESULT, VERSION_MARK, Record, is_outcome, kind
from glyscreen.result import Action

FILLED_IN_LATER = frozenset((*BLOOD, "ketones", "clinic_outcome"))
_OF_THE_VISIT = ("recorded_at", "worker", "device")  # an edit keeps these, unless it gives others
_FROM_CONTENT = re.compile(r"[vw][0-9a-f]{16}")
_SERIAL = re.compile(r"s[0-9a-f]{12}-\w+")  # made from a file's own number for a row
_SERIOUSNESS = {action.value: -rank for rank, action in enumerate(Action)}


def _fullness(record: Record) -> tuple[int, int, list[tuple[str, str]]]:
    """Two copies of a record can differ in spelling, or in the model that scored them. Every store keeps the same."""
    seen = _SERIOUSNESS.get(record.get("seen_action", ""), -len(Action))
    return seen, sum(map(len, record.values())), sorted(record.items())


def unreplaced(records: Sequence[Record]) -> list[Record]:
    replaced = {name for record in records for name in record.get("replaces", "").split()}
    return [record for record in records if record["record_id"] not in replaced]


def _is_someone_else(record: Record, old: Record) -> bool:
    changed = {name for name in differences(record, old) if name in record and name in old}
    return {"age", "sex"} <= changed or {"age", "height_cm", "weight_kg"} <= changed


def refuse_someone_else(record: Record, versions: Sequence[Record]) -> None:
    if _SERIAL.fullmatch(record["record_id"]) and all(_is_someone_else(record, old) for old in versions):
        raise GlyscreenError(
            f"the row with id {record.get('source_id')} now seems to be someone else ({record['participant_code']}), "
            "so nothing was imported. If rows were numbered again, put their ids back. If this is another survey, give "
            "it a --source of its own. If it is one person, use register correct."
        )


def _edited(record: Record, versions: Sequence[Record]) -> Record:
    """A result that an edit has left as it was belongs to the old answers."""
    refuse_someone_else(record, versions)
    newest = unreplaced(versions)
    if any(all(old.get(name) == record.get(name) for name in RESULT) for old in versions):
        record = {name: text for name, text in record.items() if name not in RESULT}
    record = {name: old[name] for old in newest for name in _OF_THE_VISIT if name in old} | record
    return as_version(record, [record["record_id"], *(old["record_id"] for old in newest)])


def adds_nothing(record: Record, old: Record) -> bool:
    """Whether a row is a known one before its results were filled in, or with its time spelt less exactly."""
    day = day_of(record.get("recorded_at", ""))
    passed = {name for name in (*BLOOD, *_OF_THE_VISIT) if name not in record}
    passed |= {"recorded_at"} if day in (UNDATED, day_of(old.get("recorded_at", ""))) else set()
    return differences(record, old) <= passed


def _is_same(record: Record, old: Record) -> bool:
    """Two follow-ups of one day may well hold the same. Format 1 dropped the ids and links of a newer app's rows."""
    if old["record_id"].startswith("w") and old["record_id"] == given_id(record):
        return True
    return adds_nothing(record, old) if kind(old) == "screening" else not differences(record, old)


def _came_without_id(record: Record) -> bool:
    return bool(_FROM_CONTENT.fullmatch(record["record_id"])) or record["record_id"] == record.get("source_id")


def _is_other_copy(record: Record, old: Record) -> bool:
    """Whether two ids are one row's: it came without an id at one time, and may have had results filled in since."""
    has_other_id = _came_without_id(record) and len({old.get("source_id"), record.get("source_id")} - {None}) > 1
    if has_other_id or place_of(old) != place_of(record):
        return False
    if _is_same(record, old):
        return _came_without_id(old) or _came_without_id(record)
    changed = differences(record, old)
    if changed == {"clinic_outcome"} and kind(old) == "follow_up":  # one day's outcomes that cannot both be true
        both = f"{record.get('clinic_outcome', '')} {old.get('clinic_outcome', '')}".split()
        return _came_without_id(old) and _came_without_id(record) and "recorded_at" in old and not is_outcome(both)
    if "source_id" in old and old["source_id"] == record.get("source_id"):
        is_edit = len(changed - FILLED_IN_LATER) <= 1 and "recorded_at" not in changed
    else:
        is_edit = changed <= FILLED_IN_LATER.difference(old)
    return is_edit and kind(old) == "screening" and _came_without_id(old)


class Absorbed(NamedTuple):
    written: list[Record]
    new: int
    """Of those offered."""
    is_corrected: bool
    """Whether a changed row took an earlier one's place."""


def absorbed(held: Mapping[str, Record], offered: Sequence[Record], is_import: bool) -> Absorbed:
    """In an import, a changed row with a known id is a correction.

    Between two registers nothing says which of two such rows is the newer, so both count.
    """
    known, new, is_corrected = dict(held), 0, False
    offered_ids = {record["record_id"] for record in offered}
    for record in offered:
        name, version = record["record_id"], version_of(record)
        versions = [own for key, own in known.items() if key == name or key.startswith(f"{name}{VERSION_MARK}v")]
        if name in known and version_of(known[name]) == version:
            known[name] = max(known[name], record, key=_fullness)
        elif any(version_of(own) == version for own in versions):
            continue
        elif name in known and as_version(known[name], [])["record_id"] in offered_ids:
            known[name] = record  # what is held here is an edit of this, and comes with it under the edit's own id
        elif versions and is_import:
            if not any(adds_nothing(record, own) for own in versions):
                edited = _edited(record, versions)
                known[edited["record_id"]], new, is_corrected = edited, new + 1, True
        elif name in known:
            rivals = [as_version(each, [name]) for each in (record, known[name])]
            known |= {rival["record_id"]: rival for rival in rivals} | {name: min(record, known[name], key=version_of)}
            new += 1
        else:
            others = (own for own in unreplaced(list(known.values())) if own["record_id"] not in offered_ids)
            old = next((own for own in others if is_import and _is_other_copy(record, own)), None)
            is_same = old is not None and _is_same(record, old)
            if old is None:
                known[name] = record
            elif not (is_same and _came_without_id(record)):
                known[name] = record | {"replaces": f"{record.get('replaces', '')} {old['record_id']}".strip()}
            new, is_corrected = new + (not is_same), is_corrected or (old is not None and not is_same)
    return Absorbed([record for name, record in known.items() if held.get(name) != record], new, is_corrected)

"""The id that ODK or KoboToolbox gave a submission, as its `record_id`. An edit on the server is a correction."""

from glyscreen.columns.plan import Plan, Recipe, combined
from glyscreen.history.records import VERSION_MARK

MOST_EDITS = 100


def _versions(own_id: str, edits: str) -> list[str]:
    count = min(int(edits), MOST_EDITS) if edits.isdecimal() and len(edits) < 10 else 0
    return [own_id, *(f"{own_id}{VERSION_MARK}{edit}" for edit in range(1, count + 1))] if own_id else [""]


def _kobo_edits(root: str, latest: str) -> str:
    """Kobo does not count edits, but gives an edited submission a new `_uuid`."""
    return "1" if root and latest and not root.endswith(latest) else "0"


def add_tool_ids(plan: Plan) -> None:
    """The names must match exactly: `id` and `key` are a survey's own columns."""
    if not plan.wants("record_id"):
        return
    at = {name.strip().removeprefix("meta/"): Recipe((n,), str.strip) for n, name in enumerate(plan.table.header)}
    if "KEY" in at and all(cell.startswith("uuid:") for cell in plan.sample(at["KEY"])):
        own_id, edits = at["KEY"], at.get("Edits")
    elif "rootUuid" in at:
        own_id = combined(lambda *ids: next(filter(None, ids), ""), [at[n] for n in ("rootUuid", "_id") if n in at], "")
        edits = combined(_kobo_edits, [at["rootUuid"], at["_uuid"]], "") if "_uuid" in at else None
    elif "_id" in at:
        own_id, edits = at["_id"], None
    else:
        return
    if edits is None:
        plan.add("record_id", own_id)
    else:
        plan.add("record_id", combined(lambda *cells: _versions(*cells)[-1], [own_id, edits], ""))
        plan.add("replaces", combined(lambda *cells: " ".join(_versions(*cells)[:-1]), [own_id, edits], ""))

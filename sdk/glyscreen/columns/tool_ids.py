"""What ODK or KoboToolbox says of a submission: its id, whether it was edited, and whether it was thrown out."""

from glyscreen.columns.plan import LEFT_OUT, Plan, Recipe, combined
from glyscreen.columns.spellings import key
from glyscreen.history.records import VERSION_MARK

MOST_EDITS = 100
_ODATA_NAMES = {"__id": "KEY", "__system/edits": "Edits", "__system/reviewState": "ReviewState"}
_SERVER_PREFIXES = ("__system/", "_validation_status/", "formhub/", "meta/", "meta-")


def _versions(own_id: str, edits: str) -> list[str]:
    count = min(int(edits), MOST_EDITS) if edits.isdecimal() and len(edits) < 10 else 0
    return [own_id, *(f"{own_id}{VERSION_MARK}{edit}" for edit in range(1, count + 1))] if own_id else [""]


def _kobo_edits(root: str, latest: str) -> str:
    """Kobo does not count edits, but gives an edited submission a new `_uuid`."""
    return "1" if root and latest and not root.endswith(latest) else "0"


def _thrown_out(state: str) -> str:
    return next((words for words in ("rejected", "not approved") if key(words) in key(state)), "")


def add_tool_columns(plan: Plan) -> None:
    """The names must match exactly: `id` and `key` are a survey's own columns."""
    names = (_ODATA_NAMES.get(name.strip(), name.strip()).removeprefix("meta/") for name in plan.table.header)
    at = {name: Recipe((position,), str.strip) for position, name in enumerate(names)}
    plan.set_aside |= {n for n, name in enumerate(plan.table.header) if name.startswith(_SERVER_PREFIXES)}
    for name in filter(at.__contains__, ("ReviewState", "_validation_status", "_validation_status/uid")):
        plan.recipes[LEFT_OUT] = Recipe(at[name].columns, _thrown_out)
    if plan.wants("record_id"):
        _add_ids(plan, at)


def _add_ids(plan: Plan, at: dict[str, Recipe]) -> None:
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

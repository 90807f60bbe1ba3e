"""What each data collection tool adds to an export. Group prefixes and CommCare's --- are read with no preset too."""

from functools import partial

from glyscreen.columns.headers import header_meaning
from glyscreen.columns.plan import Plan, Recipe, combined
from glyscreen.columns.spellings import key
from glyscreen.columns.steps import add_steps

# The tool's own columns, for the record columns that the form itself does not fill.
_RECORD_COLUMNS: dict[str, dict[str, tuple[str, ...]]] = {
    "steps": {"recorded_at": ("i4",)},
    "odk": {"recorded_at": ("start", "SubmissionDate"), "device": ("DeviceID",), "worker": ("SubmitterID",)},
    "kobo": {"recorded_at": ("start", "_submission_time"), "device": ("deviceid",), "worker": ("_submitted_by",)},
    "commcare": {"recorded_at": ("started_time", "completed_time"), "device": ("deviceID",), "worker": ("username",)},
}


# As REDCap's raw and labelled exports name them.
_REDCAP_PARTS = (
    ("redcap_event_name", "Event Name"),
    ("redcap_repeat_instrument", "Repeat Instrument"),
    ("redcap_repeat_instance", "Repeat Instance"),
)


def _redcap_id(record: str, event: str, instrument: str, instance: str, back: int = 0) -> str:
    """A repeat follows the one before it. Row 0 is the record's own, which has no instrument."""
    number = int(instance) - back if instance.isdecimal() else -back
    return "" if number < 0 else "-".join(["redcap", record, event, *([instrument, str(number)] if number else [])])


def _add_redcap(plan: Plan) -> None:
    """The first column names the person, and each repeat of an instrument is a visit of theirs."""
    positions = [next((n for name in names for n in plan.find_all(name)), None) for names in _REDCAP_PARTS]
    parts = [Recipe((0,), str.strip), *(Recipe(()) if n is None else Recipe((n,), key) for n in positions)]
    plan.add("participant_code", plan.column("participant_code", 0))
    plan.add("record_id", combined(_redcap_id, parts, ""))
    if positions[-1] is not None:
        plan.add("follows", combined(partial(_redcap_id, back=1), parts, ""))
    plan.set_aside |= {n for n, name in enumerate(plan.table.header) if name.endswith(("_complete", "Complete?"))}


def add_preset(plan: Plan, preset: str, glucose_unit: str | None) -> None:
    if preset == "steps":
        add_steps(plan, glucose_unit)
    elif preset == "redcap":
        _add_redcap(plan)
        return
    header = plan.table.header
    if preset == "commcare":
        # A question that updates the case is exported twice.
        questions = {name.rpartition(".")[2] for name in header if ".case." not in name}
        plan.set_aside |= {
            n for n, name in enumerate(header) if ".case." in name and name.rpartition(".")[2] in questions
        }
    filled = {meaning.quantity for meaning in map(header_meaning, header) if meaning}
    for name, columns in _RECORD_COLUMNS[preset].items():
        found = [position for column in columns for position in plan.find_all(column)]
        # In some versions of STEPS, i4 is a code.
        if found and name not in filled and not (preset == "steps" and all(map(str.isdecimal, plan.sample(found[0])))):
            plan.add(name, plan.column(name, found[0]))

"""What each data collection tool adds to an export. Group prefixes and CommCare's --- are read with no preset too."""

from glyscreen.columns.headers import header_meaning
from glyscreen.columns.plan import Plan
from glyscreen.columns.steps import add_steps

# The tool's own columns, for the record columns that the form itself does not fill.
_RECORD_COLUMNS = {
    "odk": {"recorded_at": ("start", "SubmissionDate"), "device": ("DeviceID",), "worker": ("SubmitterID",)},
    "kobo": {"recorded_at": ("start", "_submission_time"), "device": ("deviceid",), "worker": ("_submitted_by",)},
    "commcare": {"recorded_at": ("started_time", "completed_time"), "device": ("deviceID",), "worker": ("username",)},
}


def add_preset(plan: Plan, preset: str, glucose_unit: str | None) -> None:
    if preset == "steps":
        add_steps(plan, glucose_unit)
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
        if found and name not in filled:
            plan.add(name, plan.column(name, found[0]))

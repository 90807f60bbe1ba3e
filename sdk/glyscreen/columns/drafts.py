"""Write maps: a draft with a line for each open question, and the map that a user's answers make."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from glyscreen.columns.plan import Fault, Plan
from glyscreen.columns.unused import likely_fields


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(name)} = {toml(item)}' for name, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if name.isascii() and name.replace("_", "").isalnum() else toml(name)


def map_text(document: Mapping[str, Any]) -> str:
    settings = [f"{name} = {toml(value)}" for name, value in document.items() if name != "columns"]
    columns = [f"{_key(name)} = {toml(entry)}" for name, entry in document.get("columns", {}).items()]
    return "\n".join([*settings, "", "[columns]", *columns, ""])


def column_name(plan: Plan, position: int) -> str | int:
    """What a map calls a column: its name, or else its number."""
    name = plan.table.header[position]
    return name if name.strip() and plan.table.header.count(name) == 1 else position + 1


def suggestions(plan: Plan, position: int) -> tuple[list[str], list[str]]:
    """A field that a column already gives is offered too, since several columns can give one."""
    wanted = [name for name, field in plan.fields.items() if name not in plan.recipes or field.kind == "yes_no"]
    return likely_fields(plan.table.header[position], plan.sample(position), wanted)


def _lines(plan: Plan, fault: Fault) -> Iterator[str]:
    if fault.column is not None and fault.field and fault.codes:
        entry = {"column": column_name(plan, fault.column), "values": dict.fromkeys(fault.codes, "?")}
        yield f"# {fault.field} = {toml(entry)}"
    elif fault.column is not None:
        like, others = ([fault.field], []) if fault.field else suggestions(plan, fault.column)
        offered = ", ".join(like[1:] if like else others)
        line = f"# {next(iter(like), 'FIELD')} = {toml(column_name(plan, fault.column))}"
        yield f"{line}  # {'or' if like else 'such as'} {offered}" if offered else line
    elif fault.field in plan.fields:
        yield f'# {fault.field} = "its column"  # or the same for everyone: {{ value = "?" }}'


def open_lines(plan: Plan) -> list[str]:
    """The lines that would settle what is open. Each is a comment, so that none is taken up unread."""
    unsettled = [
        column_name(plan, fault.column) for fault in plan.faults if fault.column is not None and not fault.codes
    ]
    return [
        *(
            ['# dates = "day-first"  # or "month-first"']
            if any(fault.field == "dates" for fault in plan.faults)
            else []
        ),
        *([f"# ignore = {toml(unsettled)}"] if unsettled else []),
        "[columns]",
        *(line for fault in plan.faults for line in _lines(plan, fault)),
    ]


def draft_map(plan: Plan, settings: Mapping[str, str | None]) -> str:
    """A map for the user to finish. What was recognised needs no line, so it is only shown."""
    header = plan.table.header
    lines = [f"# A map for {toml(plan.table.name)}. Remove the # from each line that is right, and replace each ?."]
    lines += [f"# TO SETTLE: {' '.join(fault.text.split())}" for fault in plan.faults]
    lines += ["", *(f"{name} = {toml(value)}" for name, value in settings.items() if value), *open_lines(plan), ""]
    for name, field in plan.fields.items():
        if name not in plan.recipes:
            lines.append(
                f'# {name} = ""  # {field.unit or " / ".join(field.choices) or field.kind.replace("_", " / ")}'
            )
        elif all(fault.field != name for fault in plan.faults):
            lines.append(f"# {name} is read from {toml([header[position] for position in plan.recipes[name].columns])}")
    return "\n".join([*lines, ""])

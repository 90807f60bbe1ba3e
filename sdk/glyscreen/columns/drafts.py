"""Write maps: a draft with a line for each open question, and the map that a user's answers make."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from glyscreen.columns.cells import units_of
from glyscreen.columns.plan import Fault, Plan
from glyscreen.columns.spellings import LONGEST_NAME, bare_name, key, keys, quantities_in, spellings_of
from glyscreen.columns.vocabulary import LIKE
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.errors import GlyscreenError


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


def suggestions(plan: Plan, position: int, field: str) -> tuple[list[str], list[str]]:
    """The fields that a column's values fit: those whose name is like its own, and a few others."""
    from difflib import get_close_matches

    if field:
        return [field], []
    cells, header = plan.sample(position), plan.table.header[position][:LONGEST_NAME]
    found = (re.match(r"\W?(\d{1,6}(?:[.,]\d+)?)", "100" if key(cell) in ("hi", "lo") else cell) for cell in cells)
    numbers = sorted(float(number[1].replace(",", ".")) for number in found if number)
    middle = numbers[len(numbers) // 2] if set(numbers) - {0, 1, 2} else None
    # Several columns can give one yes / no field.
    likeliest = (*(fault.field for fault in plan.faults if fault.column is None), *BLOOD, *SAFETY[::-1], *FIELD)
    fitting = [
        name
        for name in dict.fromkeys(("sbp",) if middle and plan.has_pairs(position) else likeliest)
        if name in plan.fields and (plan.columns_of(name) in ((), (position,)) or FIELD[name].kind == "yes_no")
        if (FIELD[name].unit and FIELD[name].low <= middle <= FIELD[name].high if middle else not FIELD[name].unit)
    ]
    close = get_close_matches(bare_name(header), spellings_of(), 3, 0.7)
    quantities = [*sorted(quantities_in(header)), *map(spellings_of().__getitem__, close)]
    quantities += [quantity for quantity, stems in LIKE.items() if any(stem in key(header) for stem in keys(stems))]
    others = {"high_glucose_told", "bp_medication"}.difference(quantities)
    like = dict.fromkeys(name for quantity in quantities for name in fitting if quantity in name and name not in others)
    return list(like)[:4], [name for name in fitting if name not in like][:4]


def _line(plan: Plan, fault: Fault, position: int, lists: dict[str, list[str | int]]) -> tuple[str, str]:
    """What the line settles, and the line. `lists` gains the columns for each yes / no field, which share a line."""
    column = column_name(plan, position)
    if fault.codes:
        return fault.text, f"# {fault.field} = {toml({'column': column, 'values': dict.fromkeys(fault.codes, '?')})}"
    like, others = suggestions(plan, position, fault.field)
    name, units = next(iter(like), "FIELD"), units_of(like[0]) if like and like[0] not in BLOOD else []
    if name in FIELD and FIELD[name].kind == "yes_no":
        lists.setdefault(name, [column_name(plan, own) for own in plan.columns_of(name)]).append(column)
        return name, f"# {name} = {toml(lists[name] if len(lists[name]) > 1 else column)}"
    entry = {"column": column, "unit": " or ".join(units)} if len(units) > 1 else column
    offered = ", ".join(like[1:] if like else others)
    return fault.text, f"# {name} = {toml(entry)}" + f"  # {'or' if like else 'such as'} {offered}" * bool(offered)


def open_lines(plan: Plan) -> Iterator[str]:
    """The lines that would settle what is open. Each is a comment, so that none is taken up unread."""
    if any(fault.field == "dates" for fault in plan.faults):
        yield '# dates = "day-first"  # or "month-first"'
    if unsettled := [fault.column for fault in plan.faults if fault.column is not None and not fault.codes]:
        yield f"# ignore = {toml([column_name(plan, position) for position in unsettled])}"
    yield "[columns]"
    for name in (fault.field for fault in plan.faults if fault.column is None and fault.field in plan.fields):
        yield f'# {name} = "its column"  # or the same for everyone: {{ value = "?" }}'
    lists: dict[str, list[str | int]] = {}
    yield from dict(
        _line(plan, fault, fault.column, lists) for fault in plan.faults if fault.column is not None
    ).values()


def refusal(plan: Plan) -> GlyscreenError:
    start = " " if len(plan.faults) == 1 else "\n- "
    lines = [f"{plan.table.name}:{''.join(start + fault.text for fault in plan.faults)}"]
    if any(fault.is_question for fault in plan.faults):
        cure = (
            f"add these lines to {plan.map_name}"
            if plan.map_name
            else "put these lines in a file, and give it as --map"
        )
        lines.append(f"To settle this, {cure}. Remove the # from those that are right:")
        lines += [f"    {line}" for line in open_lines(plan)]
    if any("is not used" in fault.text for fault in plan.faults):
        lines.append("If no unused column holds a reading or a danger sign, --ignore-rest passes over them all.")
    return GlyscreenError("\n".join(lines))


def draft_map(plan: Plan, settings: Mapping[str, str | None]) -> str:
    """A map for the user to finish. What was recognised needs no line, so it is only shown."""
    lines = [f"# A map for {toml(plan.table.name)}. Remove the # from each line that is right, and replace each ?."]
    lines += [f"# TO SETTLE: {' '.join(fault.text.split())}" for fault in plan.faults]
    lines += ["", *(f"{name} = {toml(value)}" for name, value in settings.items() if value), *open_lines(plan), ""]
    for name, field in plan.fields.items():
        if name not in plan.recipes:
            lines.append(f'# {name} = ""  # {field.unit or " / ".join(field.choices or ("yes", "no"))}')
        elif all(fault.field != name for fault in plan.faults):
            lines.append(f"# {name} is read from {toml([plan.table.header[n] for n in plan.columns_of(name)])}")
    return "\n".join([*lines, ""])

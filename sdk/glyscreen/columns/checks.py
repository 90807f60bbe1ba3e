"""Look over a finished plan for what would be misread or missed."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from glyscreen.columns import vocabulary
from glyscreen.columns.cells import code_of, encoder, is_yes
from glyscreen.columns.plan import Plan
from glyscreen.columns.spellings import (
    is_about_a_test,
    is_number_about_a_test,
    key,
    keys,
    looks_like_blood,
    looks_like_pressure,
    safety_answer_like,
)
from glyscreen.decision.answers import fold, parse_number
from glyscreen.decision.coding import UNKNOWN, UNREADABLE
from glyscreen.decision.fields import BLOOD, FIELD

_READING = re.compile(
    r"\s*+(?:[<>]?=?\s*+\d{1,3}+(?:[.,٫]\d++)?\s*+(?:/\s*+\d{2,3}|m[gm][a-z/ ]*+|%)?|hi|lo)\s*+", re.I
)
_READING_IN_WORDS = re.compile(r"\d|^\s*+(?:hi|lo)\b", re.I)
_PRESSURE = re.compile(r"\s*+(?:[89]\d|[12]\d\d) ?/ ?(?:[4-9]\d|1\d\d)\s*+(?:mm ?hg)?", re.I)


def has_readings(name: str, cells: Iterable[str]) -> bool:
    """Whether any cell may be a number or a meter's message, other than the 0, 1 and 2 of a coded answer."""
    if is_number_about_a_test(name):
        return False
    matches = _READING.fullmatch if is_about_a_test(name) else _READING_IN_WORDS.search
    return any(matches(cell) and code_of(cell) not in ("0", "1", "2") for cell in cells)


def _mostly_pressures(cells: list[str]) -> bool:
    return 2 * sum(bool(_PRESSURE.fullmatch(cell)) for cell in cells) > len(cells)


def _check_required(plan: Plan) -> None:
    found = plan.recipes.keys() | plan.contested
    if plan.is_research:
        lacking = [name for name in plan.fields if name not in found]
        if 0 < len(lacking) < len(plan.fields):
            plan.warnings.append(f"Taken as unknown, since no column gives them: {', '.join(lacking)}.")
            return
    elif "participant_code" in found and not found.isdisjoint(("visit", "clinic_outcome")):  # follow-ups alone
        lacking = []
    else:
        lacking = [name for name in ("age", "sex") if name in plan.fields and name not in found]
    if lacking:
        names = ", ".join(map(plan.title, range(len(plan.table.header))[:12]))
        plan.faults.append(
            f"no column gives {' or '.join(lacking)}. The columns start: {names}. Rename, or use --preset or --map."
        )


def _check_codes(plan: Plan) -> None:
    for name, field in plan.fields.items():
        if field.kind not in ("yes_no", "choice") or name not in plan.recipes:
            continue
        cells = plan.sample(plan.recipes[name])
        coded = [encoder(field)(cell) for cell in cells]
        numbers = [code_of(cell) for cell in cells if parse_number(cell) is not None]
        codes = sorted(set(numbers))[:6]
        if name == "sex" and {"h", "m"} <= set(map(fold, cells)):  # M may then be mujer
            unclear, codes, example = True, ["H", "M"], 'H = "male", M = "female"'
        elif field.kind == "choice":
            unclear = 2 * len(numbers) > len(cells) and set(coded) == {UNREADABLE}
            example = ", ".join(f'{n} = "{choice}"' for n, choice in enumerate(field.choices, 1))
        else:  # with 1 and 2 but no 0, either could be yes
            unclear = numbers.count("2") > 1 and 0 not in coded
            example = '1 = "yes", 2 = "no"'
        column = plan.recipes[name].columns[0]
        if unclear:
            plan.uncoded.add(name)
            plan.faults.append(
                f"{plan.title(column)} is coded {' / '.join(codes)}, and surveys differ in what that means. "
                "Use --preset steps for a STEPS file, or give your own codes in a --map file, under [columns], "
                f'such as: {name} = {{ column = "{plan.table.header[column]}", values = {{ {example} }} }}'
            )


def _has_other_than_no(field: str, cells: Iterable[str]) -> bool:
    """Whether any cell is a yes or a description. A 2 is some survey's code for no."""
    return any(encoder(FIELD[field])(cell) not in (0, UNKNOWN) and code_of(cell) != "2" for cell in cells)


def _has_written_yes(cells: Iterable[str]) -> bool:
    """A clinic's book says yes, where a study's outcome says 1."""
    return any(is_yes(cell) and fold(cell) not in ("1", "1.0", "true") for cell in cells)


def _watch(plan: Plan, position: int, what: str, example: str, holds: Callable[[Iterable[str]], bool]) -> None:
    cells = plan.sample(position)
    fault = (
        f"{plan.title(position)} may hold {what}, but its name is not clear enough. Rename it, such as to {example}, "
        f'or in a --map file give its field or write: ignore = ["{plan.table.header[position]}"]'
        if plan.table.header[position].strip()
        else f"column {position + 1} has no name, and may hold {what}. Name it, such as {example} or notes."
    )
    if holds(cells):
        plan.faults.append(fault)
        return
    plan.watched[position] = holds, fault
    if cells:
        plan.warnings.append(f"{plan.title(position)} is not used: it does not seem to hold {what}.")


def _check_left_out(plan: Plan) -> None:
    """A column that may hold a blood result, a pressure or a safety answer is never passed over in silence."""
    if plan.is_research or plan.fields.keys().isdisjoint(BLOOD):
        return
    lacks_pressure = plan.wants("sbp") or plan.wants("dbp")
    for position in plan.free_columns():
        name = plan.table.header[position]
        if position and not name.strip():  # a name that is merged over two columns is stored in the first
            name = plan.table.header[position - 1]
        readings = partial(has_readings, name)
        field = safety_answer_like(name)
        if looks_like_blood(name) or key(name) in keys(vocabulary.RESULT_NAMES):
            _watch(plan, position, "a blood result", "fasting_glucose_mmol", readings)
        elif lacks_pressure and (looks_like_pressure(name) or _mostly_pressures(plan.sample(position))):
            _watch(plan, position, "a blood pressure", "sbp", readings)
        elif looks_like_pressure(name) and readings(plan.sample(position)):
            plan.warnings.append(f"{plan.title(position)} is not used: other columns give the blood pressure.")
        elif field and plan.wants(field):
            _watch(plan, position, f"a yes to {field}", field, partial(_has_other_than_no, field))
        elif plan.wants("diagnosed_diabetes") and key(name) in keys(vocabulary.DIABETES_ALONE):
            _watch(plan, position, "a yes to diagnosed_diabetes", "diagnosed_diabetes", _has_written_yes)
        elif plan.wants("diagnosed_diabetes") and "diabet" in key(name) and plan.sample(position):
            plan.warnings.append(f"{plan.title(position)} is not used. If it means diagnosed_diabetes, name it so.")


def check(plan: Plan) -> None:
    _check_required(plan)
    _check_codes(plan)
    _check_left_out(plan)

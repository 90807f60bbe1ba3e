"""Look over a finished plan for what would be misread or missed."""

from collections.abc import Sequence

from glyscreen.columns.cells import code_of, encoder, usable_value
from glyscreen.columns.plan import Plan
from glyscreen.columns.unused import is_watched, may_hold_answers
from glyscreen.decision.answers import fold, is_absent, parse_number
from glyscreen.decision.coding import Field
from glyscreen.decision.fields import BLOOD, HABITS, HISTORY
from glyscreen.files.block import DAMAGED

REQUIRED = ("age", "sex")
# No meter shows more than 33.3 mmol/L, and few people are awake under 35 mg/dL.
BETWEEN_UNITS = 35
MOST_CODES = 12


def _check_required(plan: Plan) -> None:
    found = plan.recipes.keys() | {fault.field for fault in plan.faults}
    if plan.is_research:
        lacking = [name for name in plan.fields if name not in found]
        if 0 < len(lacking) < len(plan.fields):
            plan.warnings.append(f"Taken as unknown, since no column gives them: {', '.join(lacking)}.")
            return
    elif "participant_code" in found and not found.isdisjoint(("visit", "clinic_outcome", *BLOOD)):  # follow-ups alone
        lacking = []
    else:
        lacking = [name for name in REQUIRED if name in plan.fields and name not in found]
    names = ", ".join(map(plan.title, range(len(plan.table.header))[:12]))
    for name in lacking:
        plan.ask(f"no column gives {name}. The columns start: {names}.", field=name)


def ask_about_codes(plan: Plan, name: str, cells: Sequence[str]) -> None:
    column, codes = plan.recipes[name].columns[0], sorted({cell.strip() for cell in cells})[:MOST_CODES]
    plan.ask(f"{plan.title(column)} is coded {' / '.join(codes)}. Say what each code means.", column, name, codes)


def _has_unclear_codes(field: Field, cells: Sequence[str]) -> bool:
    numbers = [code_of(cell) for cell in cells if parse_number(cell) is not None]
    if field.name == "sex" and {"h", "m"} <= set(map(fold, cells)):  # M may then be mujer
        return True
    if field.kind == "yes_no" and numbers.count("2") > 1 and 0 not in map(encoder(field), cells):
        return True  # with 1 and 2 but no 0, either could be yes
    # An unusable safety answer or reading makes its row invalid. Any other would only be left out of the risk.
    is_needed = field.name in (*REQUIRED, *HISTORY, *HABITS) or (
        field.kind == "choice" and 2 * len(numbers) > len(cells)
    )
    return is_needed and bool(cells) and all(usable_value(field, cell) is None for cell in cells)


def _check_unit(plan: Plan, field: Field, cells: Sequence[str]) -> None:
    numbers = [number for cell in cells if (number := parse_number(cell))]
    is_mmol = field.unit == "mmol/L"
    fit_other = sum((number > BETWEEN_UNITS) == is_mmol for number in numbers)
    if fit_other > 1 and 2 * fit_other > len(numbers):
        column, other = plan.recipes[field.name].columns[0], "mg/dL" if is_mmol else "mmol/L"
        plan.ask(f"{plan.title(column)} would be read in {field.unit}, but its values look like {other}.", column)


def _check_values(plan: Plan) -> None:
    """Our own form and app check each value as it is typed, and may rightly export one that is odd."""
    is_asked = any(fault.column is None for fault in plan.faults)  # such as the order of dates, which hides every age
    for name, field in plan.fields.items():
        if (
            name in plan.recipes
            and plan.recipes[name].columns
            and not (plan.is_our_own or (name == "age" and is_asked))
        ):
            cells = plan.sample(plan.recipes[name])
            if field.kind == "glucose" and name not in plan.unit_given:
                _check_unit(plan, field, cells)
            elif _has_unclear_codes(field, cells):
                own = plan.recipes[name].columns
                if "birth" in plan.recipes[name].how:
                    plan.ask(f"no date of birth in {plan.title(own[0])} can be read. Write them as 1970-12-25.")
                else:
                    ask_about_codes(plan, name, [cell for position in own for cell in plan.sample(position)])


def ask_about_column(plan: Plan, position: int, cells: Sequence[str]) -> None:
    examples = [text for text in dict.fromkeys(cells) if not is_absent(text)]
    telling = sorted(examples[:500], key=lambda text: not may_hold_answers("", [text]))[:4]
    plan.ask(
        f"{plan.title(position)} is not used, and may hold answers: {', '.join(repr(text[:20]) for text in telling)}.",
        position,
    )


def _check_unused(plan: Plan) -> None:
    if plan.is_research or plan.fields.keys().isdisjoint(BLOOD):
        return
    asked = {fault.column for fault in plan.faults}
    for position in plan.free_columns():
        name = plan.table.header[position]
        is_index = not position and not name.strip()  # as data frames write it
        if is_watched(name) and not (position in asked or is_index or name == DAMAGED):
            plan.watched.add(position)
            if may_hold_answers(name, cells := plan.sample(position)):
                ask_about_column(plan, position, cells)
                plan.watched.remove(position)


def check(plan: Plan) -> None:
    _check_required(plan)
    _check_values(plan)
    if not plan.ignores_rest:
        _check_unused(plan)

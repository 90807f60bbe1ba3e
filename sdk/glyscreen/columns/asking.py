"""Ask a user at a terminal about what is open. The answers make a map."""

import copy
import sys
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from glyscreen.columns.cells import units_of
from glyscreen.columns.checks import MOST_CODES
from glyscreen.columns.dates import ORDERS, possible_dates
from glyscreen.columns.drafts import can_join, column_name, map_text, suggestions
from glyscreen.columns.maps import BIRTH_DATE, Document, as_list
from glyscreen.columns.options import GLUCOSE_UNITS
from glyscreen.columns.plan import Fault, Plan
from glyscreen.decision.answers import encode
from glyscreen.decision.coding import UNREADABLE, YES_NO
from glyscreen.decision.fields import BLOOD, GLUCOSE_TESTS
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import RECORD_COLUMNS

IGNORE, SAME, BACK = "not an answer: ignore it", "the same for everyone", "b"
BY_ROW = "glucose whose kind another column gives"


class _BackError(Exception):
    """The user wants the question before."""


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def _typed(prompt: str, is_valid: Callable[[str], bool]) -> str:
    while True:
        _say(prompt, end=" ")
        try:
            typed = input().strip()
        except EOFError:
            raise GlyscreenError("a question was not answered, so nothing was read.") from None
        if typed.lower() in (BACK, "back"):
            raise _BackError
        if is_valid(typed):
            return typed
        _say("  That is not one of the choices.")


def _choose(choices: Sequence[str], prompt: str = "Its number:", others: Sequence[str] = ()) -> str:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    _say("\n".join(f"  {number}  {choice}" for number, choice in numbered.items()))
    typed = _typed(prompt, lambda text: text in (*numbered, *choices, *others))
    return numbered.get(typed, typed)


class _Answer:
    """`document` is the map so far, with the answer to one more question."""

    def __init__(self, plan: Plan, fault: Fault, document: Document) -> None:
        self._plan, self.document = plan, copy.deepcopy(document)
        self._entries = self.document.setdefault("columns", {})
        self.deciding: list[int] = []
        """Other columns that the answer has settled."""
        _say(f"\n{fault.text}")
        if fault.field == "dates":
            self.document["dates"] = _choose(ORDERS)
        elif fault.column is None:
            self._missing(fault.field)
        elif fault.codes:
            values = {code: self._value(fault.field, f"{code!r} is") for code in fault.codes}
            entry = self._entry(fault.field)
            entry.setdefault("column", column_name(plan, fault.column))
            entry["values"] = entry.get("values", {}) | values
        else:
            self._column(fault.column, fault.field)

    def _value(self, name: str, prompt: str) -> str:
        field = self._plan.fields.get(name, YES_NO)
        return _typed(
            f"  {prompt} ({field.unit or ' / '.join(field.choices or ('yes', 'no'))}, unknown):",
            lambda text: text not in ("", "?") and encode(field, text) != UNREADABLE,
        )

    def _entry(self, name: str) -> dict[str, Any]:
        entry = self._entries.get(name, {})
        self._entries[name] = entry = entry if isinstance(entry, dict) else {"column": entry}
        return entry

    def _give(self, name: str, position: int) -> None:
        plan, entry = self._plan, self._entry(name)
        own = plan.columns_of(name) if can_join(plan, name) else ()
        earlier = as_list(entry.get("column", [column_name(plan, other) for other in own]))
        entry["column"] = list(dict.fromkeys([*earlier, column_name(plan, position)]))
        if units := units_of(name):
            entry["unit"] = units[0] if name in BLOOD else _choose(units, "Its unit:")

    def _examples(self, position: int) -> str:
        return ", ".join(repr(text[:20]) for text in list(dict.fromkeys(self._plan.sample(position)))[:5])

    def _column(self, position: int, field: str) -> None:
        plan = self._plan
        _say(f"  Values: {self._examples(position)}")
        choices = [IGNORE, *chain(*suggestions(plan, position, field))]
        choices += [BY_ROW] if any(name.startswith(GLUCOSE_TESTS) for name in choices) else []
        chosen = _choose(choices, "Its number, or a field's name:", [*plan.fields, *RECORD_COLUMNS, BIRTH_DATE])
        self._take_back(position)
        if chosen == IGNORE:
            self.document["ignore"].append(column_name(plan, position))
        elif chosen == BY_ROW:
            self._by_row(position)
        else:
            self._give(chosen, position)

    def _take_back(self, position: int) -> None:
        """What a saved map said of a column that is open again."""
        own = column_name(self._plan, position)
        self.document["ignore"] = [name for name in as_list(self.document.get("ignore", [])) if name != own]
        for name in [name for name in self._entries if own in as_list(self._entry(name).get("column", []))]:
            self._entry(name)["column"] = others = [it for it in as_list(self._entry(name)["column"]) if it != own]
            if not others:
                del self._entries[name]

    def _free_columns(self) -> dict[str, int]:
        plan = self._plan
        used = {position for recipe in plan.recipes.values() for position in recipe.columns}
        return {f"{plan.title(n)}: {self._examples(n)}": n for n in range(len(plan.table.header)) if n not in used}

    def _by_row(self, position: int) -> None:
        plan, free = self._plan, self._free_columns()
        unit, other = _choose(GLUCOSE_UNITS, "Its unit:"), free[_choose(list(free), "The column that gives the kind:")]
        self.deciding.append(other)
        for code in list(dict.fromkeys(plan.sample(other)))[:MOST_CODES]:
            name = f"{_choose(GLUCOSE_TESTS, f'{code!r} means:')}_{unit}"
            self._give(name, position)
            self._entry(name).setdefault("when", {}).setdefault(plan.table.header[other], []).append(code)

    def _missing(self, name: str) -> None:
        free = self._free_columns()
        if (chosen := _choose([SAME, *free])) == SAME:
            self._entries[name] = {"value": self._value(name, f"Everyone's {name}")}
        else:
            cells = self._plan.sample(free[chosen])
            has_dates = name == "age" and 2 * sum(bool(possible_dates(cell)) for cell in cells) > len(cells)
            self._give(BIRTH_DATE if has_dates else name, free[chosen])


def _questions(plan: Plan) -> list[Fault]:
    """A column that a field lacks is asked for by itself, first. None is asked if no answer can save the file."""
    if not all(fault.is_question for fault in plan.faults):
        return []
    return [fault for fault in plan.faults if fault.column is None][:1] or plan.faults


def settled(plan: Plan, document: Document, plan_by: Callable[[Document], Plan]) -> tuple[Plan, Document]:
    """Ask until nothing is open. Gives the last plan, and the map that made it."""
    if not _questions(plan):
        return plan, document
    _say(f"Some columns of {plan.table.name} need your word. Type {BACK} to go back a question.")
    steps = [(plan, _questions(plan), document)]
    while True:
        plan, questions, document = steps[-1]
        try:
            if not questions:
                _typed(
                    f"\n{map_text(document)}\nPress Enter to read the file so, or {BACK} to go back:", lambda _: True
                )
                return plan, document
            answer = _Answer(plan, questions[0], document)
        except _BackError:
            steps = steps[:-1] or steps
            continue
        document = answer.document
        if not (questions := [fault for fault in questions[1:] if fault.column not in answer.deciding]):
            plan = plan_by(document)
            if plan.faults and not _questions(plan):
                return plan, document
            questions = _questions(plan)
        steps.append((plan, questions, document))

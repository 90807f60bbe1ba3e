"""Ask a user at a terminal about what is open, and keep the answers as a map beside the file."""

import copy
import sys
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from glyscreen.columns.cells import FACTORS
from glyscreen.columns.dates import ORDERS
from glyscreen.columns.drafts import column_name, map_text, suggestions
from glyscreen.columns.maps import SAVED_SUFFIX
from glyscreen.columns.plan import Fault, Plan
from glyscreen.decision.answers import encode
from glyscreen.decision.coding import UNREADABLE, YES_NO
from glyscreen.decision.fields import BLOOD
from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import write_file
from glyscreen.history.records import RECORD_COLUMNS

IGNORE = "not an answer: ignore it"


def _typed(prompt: str, is_valid: Callable[[str], bool]) -> str:
    while True:
        print(prompt, end=" ", file=sys.stderr, flush=True)
        try:
            if (typed := input().strip()) and is_valid(typed):
                return typed
        except EOFError:
            raise GlyscreenError("a question was not answered, so nothing was read.") from None
        print("  That is not one of the choices.", file=sys.stderr)


def _choose(choices: Sequence[str], others: Sequence[str] = (), prompt: str = "Its number:") -> str:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    print(*(f"  {number}  {choice}" for number, choice in numbered.items()), sep="\n", file=sys.stderr)
    typed = _typed(prompt, lambda text: text in numbered or text in others)
    return numbered.get(typed, typed)


class _Answers:
    def __init__(self, plan: Plan, document: dict[str, Any]) -> None:
        self._plan, self.document = plan, copy.deepcopy(document)
        self._columns = self.document.setdefault("columns", {})

    def _is_value(self, name: str, typed: str) -> bool:
        return typed != "?" and encode(self._plan.fields.get(name, YES_NO), typed) != UNREADABLE

    def _entry(self, name: str) -> dict[str, Any]:
        entry = self._columns.get(name, {})
        self._columns[name] = entry = entry if isinstance(entry, dict) else {"column": entry}
        return entry

    def _give(self, name: str, position: int) -> None:
        """Another column for a yes / no field joins the one that gives it already."""
        plan, entry = self._plan, self._entry(name)
        field = plan.fields.get(name, YES_NO)
        own = plan.recipes[name].columns if name in plan.recipes and field.kind == "yes_no" else ()
        earlier = entry.get("column", [column_name(plan, other) for other in own])
        entry["column"] = [*(earlier if isinstance(earlier, list) else [earlier]), column_name(plan, position)]
        entry["column"] = list(dict.fromkeys(entry["column"]))
        if name in FACTORS:
            entry["unit"] = _choose(list(FACTORS[name]), prompt="Its unit:")
        elif name in BLOOD:
            entry["unit"] = name.rpartition("_")[2]

    def _column(self, position: int) -> None:
        plan = self._plan
        if examples := list(dict.fromkeys(plan.sample(position)))[:6]:
            print(f"  Values: {', '.join(repr(text[:20]) for text in examples)}", file=sys.stderr)
        names = [*plan.fields, *RECORD_COLUMNS]
        chosen = _choose([IGNORE, *chain(*suggestions(plan, position))], names, "Its number, or a field's name:")
        if chosen == IGNORE:
            ignored = self.document.get("ignore", [])
            self.document["ignore"] = [
                *(ignored if isinstance(ignored, list) else [ignored]),
                column_name(plan, position),
            ]
        else:
            self._give(chosen, position)

    def _codes(self, name: str, position: int, codes: Sequence[str]) -> None:
        field, entry = self._plan.fields.get(name, YES_NO), self._entry(name)
        kind = field.unit or " / ".join(field.choices or ("yes", "no"))
        values = {
            code: _typed(f"  {code!r} is ({kind}, unknown):", lambda text: self._is_value(name, text)) for code in codes
        }
        entry |= {
            "column": entry.get("column", column_name(self._plan, position)),
            "values": entry.get("values", {}) | values,
        }

    def _missing(self, name: str) -> None:
        plan, same = self._plan, "the same for everyone"
        used = {position for recipe in plan.recipes.values() for position in recipe.columns}
        taken = [entry.get("column") for entry in self._columns.values() if isinstance(entry, dict)]
        used |= {position for position in range(len(plan.table.header)) if [column_name(plan, position)] in taken}
        free = {plan.title(position): position for position in range(len(plan.table.header)) if position not in used}
        if (chosen := _choose([same, *free])) == same:
            self._columns[name] = {"value": _typed(f"  Everyone's {name}:", lambda text: self._is_value(name, text))}
        else:
            self._give(name, free[chosen])

    def take(self, fault: Fault) -> None:
        print(f"\n{fault.text}", file=sys.stderr)
        if fault.field == "dates":
            self.document["dates"] = _choose(ORDERS)
        elif fault.column is None:
            self._missing(fault.field)
        elif fault.codes:
            self._codes(fault.field, fault.column, fault.codes)
        else:
            self._column(fault.column)


def answered(plan: Plan, document: dict[str, Any]) -> dict[str, Any]:
    """The map with the answers to the open questions. A column that a field lacks is asked for by itself, first."""
    answers = _Answers(plan, document)
    missing = [fault for fault in plan.faults if fault.column is None]
    for fault in missing or plan.faults:
        answers.take(fault)
    return answers.document


def save_beside(path: Path, header: Sequence[str], document: dict[str, Any]) -> str:
    """Gives a note for the user."""
    place = path.with_name(path.stem + SAVED_SUFFIX)
    try:
        write_file(place, map_text({**document, "headers": list(header)}))
    except OSError as error:
        return f"The answers could not be saved as {place}: {error.strerror}."
    return f"Saved the answers as {place}. Any file there with these headers will use them, unless you give --map."

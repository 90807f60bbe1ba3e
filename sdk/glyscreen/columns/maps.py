"""Map files: a few lines of TOML that say what a file's headers and codes do not."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from glyscreen.columns.cells import FACTORS, code_of, pressure_part
from glyscreen.columns.dates import ORDERS
from glyscreen.columns.plan import Conditions, Plan, Recipe, one_answer, routed
from glyscreen.columns.spellings import meaning_of, own_meaning, unit_named
from glyscreen.decision.answers import encode
from glyscreen.decision.coding import UNREADABLE
from glyscreen.decision.fields import BLOOD
from glyscreen.errors import GlyscreenError
from glyscreen.history.records import RECORD_COLUMNS

MAP_BYTES = 1_000_000
BIRTH_DATE = "date_of_birth"
_SETTINGS = ("preset", "glucose_unit", "sheet", "dates")
_ENTRY_KEYS = ("column", "unit", "values", "missing", "when")


@dataclass(frozen=True)
class MapEntry:
    columns: list[str]
    unit: str
    values: dict[str, str]
    when: dict[str, list[str]]


@dataclass(frozen=True)
class Map:
    name: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    entries: dict[str, MapEntry] = field(default_factory=dict)


def _text(value: object, where: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str | int | float):
        raise GlyscreenError(f"{where} must be text in quotes, or a number.")
    return str(value).strip()


def _texts(value: object, where: str) -> list[str]:
    return [_text(item, where) for item in (value if isinstance(value, list) else [value])]


def _table(value: object, where: str, allowed: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise GlyscreenError(f"{where} must be a table, such as {{ name = value }}.")
    if allowed is None:
        return value
    table = {name.strip().lower(): item for name, item in value.items()}
    if strangers := [name for name in table if name not in allowed]:
        raise GlyscreenError(f"{where} has no setting {strangers[0]!r}. It takes: {', '.join(allowed)}.")
    return table


def _entry(value: object, where: str) -> MapEntry:
    table = _table(value if isinstance(value, dict) else {"column": value}, where, _ENTRY_KEYS)
    columns = _texts(table.get("column", []), f"{where}.column")
    if not columns:
        raise GlyscreenError(f'{where} needs a column, such as {{ column = "q1" }}.')
    values = {code: _text(answer, f"{where}.values") for code, answer in _table(table.get("values", {}), where).items()}
    when = {name: _texts(cells, f"{where}.when") for name, cells in _table(table.get("when", {}), where).items()}
    missing = dict.fromkeys(_texts(table.get("missing", []), f"{where}.missing"), "")
    return MapEntry(columns, _text(table.get("unit", ""), f"{where}.unit"), missing | values, when)


def load_map(path: str | os.PathLike[str]) -> Map:
    import tomllib

    with open(path, "rb") as file:
        content = file.read(MAP_BYTES + 1)
    name = os.fspath(path)
    if len(content) > MAP_BYTES:
        raise GlyscreenError(f"{name} is over the limit of 1 MB for a map. Give the TOML file, not the data.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise GlyscreenError(f"{name} is not a TOML file in UTF-8: {error}.") from None
    top = _table(document, name, (*_SETTINGS, "missing", "ignore", "columns"))
    settings = {setting: _text(top[setting], f"{name}: {setting}") for setting in _SETTINGS if setting in top}
    if settings.get("dates", ORDERS[0]) not in ORDERS:
        raise GlyscreenError(f'{name}: dates must be "day-first" or "month-first".')
    missing, ignore = (_texts(top.get(listed, []), f"{name}: {listed}") for listed in ("missing", "ignore"))
    columns = _table(top.get("columns", {}), f"{name}: columns")
    entries = {target.strip().lower(): _entry(value, f"{name}: {target}") for target, value in columns.items()}
    return Map(name, settings, missing, ignore, entries)


class _Applier:
    def __init__(self, plan: Plan, user_map: Map) -> None:
        self.plan, self.map = plan, user_map

    def fail(self, fault: str) -> NoReturn:
        raise GlyscreenError(f"{self.map.name}: {fault}")

    def position(self, column: str) -> int:
        position = self.plan.find(column)
        if position is None:
            self.fail(f"{self.plan.table.name} has no column {column!r}. Correct the name, or remove that line.")
        return position

    def unit(self, name: str, entry: MapEntry, position: int) -> str:
        """The map's unit, or else the header's: naming a column in pounds as weight_kg does not make it kilograms."""
        own, meaning = own_meaning(name), meaning_of(self.plan.table.header[position])
        known = [*FACTORS.get(name, [own.unit]), *(["gl"] if own.unit == "mgdl" else [])]
        stated = meaning.unit if meaning and (name in FACTORS or name in BLOOD) else ""
        unit = (unit_named(entry.unit) or entry.unit) if entry.unit else stated
        if unit and unit not in known:
            cure = f"It takes: {', '.join(known)}." if own.unit else "It takes no unit."
            self.fail(f"{name} cannot be read from {self.plan.title(position)} in {unit}. {cure}")
        return unit

    def recipe(self, name: str, entry: MapEntry) -> Recipe:
        target = self.plan.fields.get(name)
        for answer in entry.values.values():
            if target and encode(target, answer) == UNREADABLE:
                self.fail(f"{answer!r} is not a value of {name}.")
        parts = []
        for position in map(self.position, entry.columns):
            paired = name in ("sbp", "dbp") and any(cell.count("/") == 1 for cell in self.plan.sample(position))
            half = pressure_part(name) if paired else None
            parts.append(self.plan.column(name, position, self.unit(name, entry, position), entry.values, half))
        return one_answer(name, parts)

    def conditions(self, entry: MapEntry) -> Conditions:
        return {self.position(name): partial(_is_among, set(map(code_of, cells))) for name, cells in entry.when.items()}


def _is_among(codes: set[str], cell: str) -> bool:
    return code_of(cell) in codes


def add_map(plan: Plan, user_map: Map) -> None:
    applier = _Applier(plan, user_map)
    plan.date_order = user_map.settings.get("dates")
    plan.set_aside.update(position for column in user_map.ignore for position in plan.find_all(column))
    shared: dict[tuple[int, ...], list[tuple[str, Recipe, Conditions]]] = defaultdict(list)
    for name, entry in user_map.entries.items():
        if name == BIRTH_DATE:
            plan.birth_date = applier.position(entry.columns[0])
            continue
        if not plan.wants(name):
            applier.fail(
                f"there is no field {name!r}. There are: {', '.join((*plan.fields, BIRTH_DATE, *RECORD_COLUMNS))}."
            )
        recipe = applier.recipe(name, entry)
        shared[recipe.columns].append((name, recipe, applier.conditions(entry)))
    for routes in shared.values():
        for name, recipe in routed(routes).items():
            plan.add(name, recipe)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def draft_map(plan: Plan, settings: Mapping[str, str | None]) -> str:
    """A map for the user to finish. What was recognised needs no line, so it is shown in comments."""
    header = plan.table.header
    lines = [f"# A map for {_quoted(plan.table.name)}. Remove the # from each line that you fill in."]
    lines += [f"# TO SETTLE: {' '.join(fault.split())}" for fault in plan.faults]
    lines += ["", *(f"{name} = {_quoted(value)}" for name, value in settings.items() if value)]
    lines += ['# missing = [999, "refused"]', '# ignore = ["a column to leave out"]', "", "[columns]"]
    for name, target in plan.fields.items():
        recipe = plan.recipes.get(name)
        if recipe and name not in plan.uncoded:
            found = ", ".join(_quoted(header[position]) for position in recipe.columns)
            lines.append(f"# {name} is read from {found}")
        elif recipe:
            codes = ", ".join(f'{_quoted(code)} = "?"' for code in sorted(set(plan.sample(recipe)))[:10])
            lines.append(f"# {name} = {{ column = {_quoted(header[recipe.columns[0]])}, values = {{ {codes} }} }}")
        else:
            lines.append(
                f'# {name} = ""  # {target.unit or " / ".join(target.choices) or target.kind.replace("_", " / ")}'
            )
    used = {position for recipe in plan.recipes.values() for position in recipe.columns}
    lines += [
        "",
        "# Columns that are not used:",
        *(f"#   {_quoted(name)}" for n, name in enumerate(header) if n not in used),
    ]
    return "\n".join(lines) + "\n"

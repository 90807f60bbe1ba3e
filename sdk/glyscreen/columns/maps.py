"""Map files: a few lines of TOML that say what a file's headers and codes do not."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from glyscreen.columns.cells import FACTORS, code_of, pressure_part, reader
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
_SETTINGS = ("preset", "glucose_unit", "sheet", "dates", "encoding")
_ENTRY_KEYS = ("column", "unit", "values", "missing", "when", "value")
SAVED_SUFFIX = ".map.toml"


@dataclass(frozen=True)
class MapEntry:
    columns: list[str | int]
    unit: str
    values: dict[str, str]
    when: dict[str, list[str]]
    value: str
    """Everyone's, in place of a column."""


@dataclass(frozen=True)
class Map:
    name: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    ignore: list[str | int] = field(default_factory=list)
    document: dict[str, Any] = field(default_factory=dict)
    entries: dict[str, MapEntry] = field(default_factory=dict)


def _text(value: object, where: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str | int | float):
        raise GlyscreenError(f"{where} must be text in quotes, or a number.")
    return str(value).strip()


def _texts(value: object, where: str) -> list[str]:
    return [_text(item, where) for item in (value if isinstance(value, list) else [value])]


def _columns(value: object, where: str) -> list[str | int]:
    """Names, or numbers from 1."""
    return [
        item if type(item) is int else _text(item, where) for item in (value if isinstance(value, list) else [value])
    ]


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
    columns, same = (
        _columns(table.get("column", []), f"{where}.column"),
        _text(table.get("value", ""), f"{where}.value"),
    )
    if bool(columns) == bool(same):
        raise GlyscreenError(f'{where} needs a column or one value, such as {{ column = "q1" }} or {{ value = "no" }}.')
    values = {code: _text(answer, f"{where}.values") for code, answer in _table(table.get("values", {}), where).items()}
    when = {name: _texts(cells, f"{where}.when") for name, cells in _table(table.get("when", {}), where).items()}
    missing = dict.fromkeys(_texts(table.get("missing", []), f"{where}.missing"), "")
    if "?" in (same, *values.values()):
        raise GlyscreenError(f'{where} still has a "?". Replace it with the answer, or with "unknown".')
    return MapEntry(columns, _text(table.get("unit", ""), f"{where}.unit"), missing | values, when, same)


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
    return map_of(document, name)


def saved_map(path: Path, header: list[str]) -> Map | None:
    """The answers given for a file in the same folder that had these headers. Its own, then the newest, come first."""
    places = path.parent.glob(f"*{SAVED_SUFFIX}")
    ranked = sorted(
        places, key=lambda place: (place.name == path.stem + SAVED_SUFFIX, place.stat().st_mtime), reverse=True
    )
    return next((saved for saved in map(load_map, ranked) if saved.document.get("headers") == header), None)


def map_of(document: dict[str, Any], name: str) -> Map:
    top = _table(document, name, (*_SETTINGS, "missing", "ignore", "columns", "headers"))
    settings = {setting: _text(top[setting], f"{name}: {setting}") for setting in _SETTINGS if setting in top}
    if settings.get("dates", ORDERS[0]) not in ORDERS:
        raise GlyscreenError(f'{name}: dates must be "day-first" or "month-first".')
    missing, ignore = (
        _texts(top.get("missing", []), f"{name}: missing"),
        _columns(top.get("ignore", []), f"{name}: ignore"),
    )
    columns = _table(top.get("columns", {}), f"{name}: columns")
    entries = {target.strip().lower(): _entry(value, f"{name}: {target}") for target, value in columns.items()}
    return Map(name, settings, missing, ignore, top, entries)


class _Applier:
    def __init__(self, plan: Plan, user_map: Map) -> None:
        self.plan, self.map = plan, user_map

    def fail(self, fault: str) -> NoReturn:
        raise GlyscreenError(f"{self.map.name}: {fault}")

    def position(self, column: str | int) -> int:
        is_number = isinstance(column, int) and 0 < column <= len(self.plan.table.header)
        position = int(column) - 1 if is_number else self.plan.find(str(column))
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
        for answer in (*entry.values.values(), entry.value):
            if target and encode(target, answer) == UNREADABLE:
                self.fail(f"{answer!r} is not a value of {name}.")
        if entry.value:
            return Recipe((), constant=(reader(target or name) or str)(entry.value))
        self.plan.unit_given |= {name} if entry.unit else set()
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
    plan.map_name = user_map.name
    for column in user_map.ignore:
        plan.set_aside.update([column - 1] if isinstance(column, int) else plan.find_all(column))
    shared: dict[tuple[int, ...], list[tuple[str, Recipe, Conditions]]] = defaultdict(list)
    for name, entry in user_map.entries.items():
        if name == BIRTH_DATE:
            plan.birth_date = applier.position(next(iter(entry.columns), ""))
            plan.set_aside.add(plan.birth_date)
            continue
        if not plan.wants(name):
            applier.fail(
                f"there is no field {name!r}. There are: {', '.join((*plan.fields, BIRTH_DATE, *RECORD_COLUMNS))}."
            )
        recipe = applier.recipe(name, entry)
        if recipe.columns:
            shared[recipe.columns].append((name, recipe, applier.conditions(entry)))
        else:
            plan.add(name, recipe)
    for routes in shared.values():
        for name, recipe in routed(routes).items():
            plan.add(name, recipe)

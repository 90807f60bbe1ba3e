"""Open a survey's file and settle what its columns mean: by a map, a preset, its headers, or by asking."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from glyscreen.columns.checks import check
from glyscreen.columns.headers import add_by_headers, known_names
from glyscreen.columns.maps import Map, add_map, load_map, map_of, saved_map
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.other_rows import only_people
from glyscreen.columns.plan import SERIAL, TOLD, Plan, Recipe
from glyscreen.columns.presets import add_preset
from glyscreen.columns.rows import look_through
from glyscreen.columns.spellings import key, keys, meaning_of, unit_named
from glyscreen.columns.steps import looks_like_steps
from glyscreen.columns.tool_ids import add_tool_columns
from glyscreen.columns.vocabulary import SERIALS
from glyscreen.decision.answers import is_absent
from glyscreen.decision.coding import Field
from glyscreen.files.block import RowBlock
from glyscreen.files.reading import open_table
from glyscreen.files.table import Hints, Table, carried_right
from glyscreen.history.records import RECORD_COLUMNS


def _second_header(header: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """A row of units or subheadings, which completes the names, or of HXL tags such as #age."""
    filled = [cell.strip() for cell in row if not is_absent(cell)]
    if not filled or len(row) != len(header):
        return None
    if len(filled) > 1 and all(re.match("#[a-z]", cell) for cell in filled):
        return list(header)
    above = carried_right(header)
    names = [f"{over} {cell}" if cell.strip() else name for over, name, cell in zip(above, header, row, strict=True)]
    below = [(name, cell) for name, cell in zip(names, row, strict=True) if cell.strip()]
    if len(below) > 1 and all(cell[0].isalpha() and meaning_of(name) and not unit_named(cell) for name, cell in below):
        return names
    # M and Y are a man and a yes more often than metres and years.
    units = [cell for cell in filled if unit_named(cell) and key(cell) not in ("m", "y")]
    if 2 * len(units) < len(filled) or any(cell[0].isdigit() and not unit_named(cell) for cell in filled):
        return None
    return [
        name
        if not unit_named(cell) or ((meaning := meaning_of(name)) and meaning.unit)
        else f"{name} ({cell.strip(' ()[]')})"
        for name, cell in zip(header, row, strict=True)
    ]


def _plan(table: Table, fields: Sequence[Field], options: ReadOptions, user_map: Map, keep: Sequence[str]) -> Plan:
    settings = user_map.settings
    given = ReadOptions(
        options.preset or settings.get("preset"), None, options.glucose_unit or settings.get("glucose_unit")
    )
    plan = Plan(table, fields, user_map.missing)
    plan.ignores_rest = options.ignore_rest
    add_map(plan, user_map)
    if given.preset:
        add_preset(plan, given.preset, given.glucose_unit)
    elif not user_map.entries and looks_like_steps(plan):
        plan.ask("this looks like a WHO STEPS file, whose b5 is a blood result. Add --preset steps.")
        return plan
    known = (*plan.fields, *(() if plan.is_research else RECORD_COLUMNS))
    kept = {
        name: position
        for name in keep
        if name not in (*known, *plan.recipes, TOLD) and (position := plan.find(name)) is not None
    }
    # A column asked for as a sampling weight is not the body's.
    plan.set_aside |= {n for n in kept.values() if meaning_of(table.header[n]) == ("weight", "", 0)}
    add_by_headers(plan, given.glucose_unit)
    if not plan.is_research:
        add_tool_columns(plan)
    plan.recipes |= {name: Recipe((position,), str.strip) for name, position in kept.items()}
    serials = (n for n in plan.free_columns() if key(table.header[n]) in keys(SERIALS))
    if keep and (serial := next(serials, None)) is not None:
        plan.recipes[SERIAL] = Recipe((serial,), str.strip)
    check(plan)
    return plan


@contextmanager
def open_plan(
    path: str | os.PathLike[str],
    fields: Sequence[Field],
    options: ReadOptions,
    keep: Iterable[str] = (),
    needs_consent: bool = False,
) -> Iterator[Plan]:
    """What can be made of a file's columns, with whatever still stands in the way in its `faults`."""
    user_map, keep = load_map(options.map_file) if options.map_file else Map(), list(keep)
    hints = Hints(known_names, _second_header, *map(user_map.settings.get, ("sheet", "encoding")))
    with open_table(path, hints) as table:
        is_file, is_answered = os.path.isfile(path), False
        if is_file and not options.map_file and (saved := saved_map(Path(path), table.header)):
            user_map = saved
            table.notes.append(f"Used the answers saved in {saved.name}, whose file had the same headers.")
        while True:
            plan = _plan(table, fields, options, user_map, keep)
            plan.needs_consent, asks = needs_consent, options.asks and is_file
            if table.preview:  # a second table explains any other fault
                only_people(plan, RowBlock([row[: len(table.header)] for row in table.preview]))
            if plan.faults or asks:  # so that every question comes at once
                table.keep()
                look_through(plan, (only_people(plan, block) for block in table.blocks()))
            if not (asks and plan.faults and all(fault.is_question for fault in plan.faults)):
                break
            from glyscreen.columns.asking import answered

            user_map, is_answered = map_of(answered(plan, user_map.document), "the answers"), True
        if is_answered:
            from glyscreen.columns.asking import save_beside

            chosen = {"preset": options.preset, "glucose_unit": options.glucose_unit}
            document = user_map.document | {name: value for name, value in chosen.items() if value}
            plan.warnings.append(save_beside(Path(path), table.header, document))
        yield plan

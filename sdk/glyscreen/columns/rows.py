"""Open a survey's file, settle what its columns mean, and read its rows as answers, a block at a time."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from glyscreen.columns.cells import encoder, unusable, usable_value
from glyscreen.columns.checks import check
from glyscreen.columns.headers import add_by_headers
from glyscreen.columns.maps import Map, add_map, load_map
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.plan import BORN, Plan, Recipe
from glyscreen.columns.presets import add_preset
from glyscreen.columns.spellings import key, keys, meaning_of, unit_named
from glyscreen.columns.steps import looks_like_steps
from glyscreen.columns.tool_ids import add_tool_ids
from glyscreen.decision.answers import is_absent, parse_number
from glyscreen.decision.coding import Field
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.errors import GlyscreenError, listed
from glyscreen.files.block import DAMAGED, Block, Column, RowBlock
from glyscreen.files.reading import open_table
from glyscreen.files.table import Hints
from glyscreen.history.records import RECORD_COLUMNS

MISALIGNED = "the row's cells do not line up with the header"
# With no usable sex there is no risk and no `routine`, yet a dangerous reading still counts. Nor can such a row close
# a referral or take another's place.
_WHEN_MISALIGNED = {"sex": unusable("?", MISALIGNED), "clinic_outcome": "", "replaces": "", "record_id": ""}
_CRITICAL = (*BLOOD, *SAFETY, "sbp", "dbp")
_MANY_NAMES = 40  # as in our own exports, where a whole list would bury the notes that matter
_TOTALS = "total, totals, grand total, subtotal, sum, average, mean, totaux, jumla, कुल"
_SEPARATOR = re.compile(r"[,;\t|](?! )")
_LETTER = re.compile(r"[^\W\d]")


def _is_total(label: str) -> bool:
    return label[:1].isalpha() and key(label) in keys(_TOTALS)


def _known_names(row: Sequence[str]) -> int:
    meanings = {meaning_of(cell) for cell in row if _LETTER.search(cell)}
    count = sum(meaning.quantity not in RECORD_COLUMNS for meaning in meanings if meaning)
    return count if count > 1 else 0  # one may be an answer, such as "smoker"


def _second_header(header: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """A row of units or subheadings, which completes the names, or of HXL tags such as #age."""
    filled = [cell.strip() for cell in row if not is_absent(cell)]
    if not filled or len(row) != len(header):
        return None
    if len(filled) > 1 and all(re.match("#[a-z]", cell) for cell in filled):
        return list(header)
    # A heading that is merged over its subheadings is stored above the first.
    above: Iterator[str] = accumulate(header, lambda left, name: name if name.strip() else left)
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


@contextmanager
def open_plan(
    path: str | os.PathLike[str], fields: Sequence[Field], options: ReadOptions, keep: Iterable[str] = ()
) -> Iterator[Plan]:
    """What can be made of a file's columns, with whatever stands in the way in its `faults`."""
    user_map = load_map(options.map_file) if options.map_file else Map()
    settings = user_map.settings
    options = ReadOptions(
        options.preset or settings.get("preset"), None, options.glucose_unit or settings.get("glucose_unit")
    )
    with open_table(path, Hints(_known_names, _second_header, settings.get("sheet"))) as table:
        plan = Plan(table, fields, user_map.missing)
        add_map(plan, user_map)
        if options.preset:
            add_preset(plan, options.preset, options.glucose_unit)
        elif not user_map.entries and looks_like_steps(plan):
            plan.faults.append("this looks like a WHO STEPS file, whose b5 is a blood result. Add --preset steps.")
        known = (*plan.fields, *(() if plan.is_research else RECORD_COLUMNS))
        kept = {name: plan.find(name) for name in keep if name not in known}
        # A column asked for as a sampling weight is not the body's.
        plan.set_aside |= {
            n for n in kept.values() if n is not None and meaning_of(table.header[n]) == ("weight", "", 0)
        }
        add_by_headers(plan, options.glucose_unit)
        if not plan.is_research:
            add_tool_ids(plan)
        plan.recipes |= {
            name: Recipe((position,), str.strip) for name, position in kept.items() if position is not None
        }
        check(plan)
        yield plan


class Columns:
    """A file whose columns are settled. Its other methods take what `blocks` gives."""

    def __init__(self, plan: Plan) -> None:
        if plan.faults:
            faults = "".join(f"\n- {fault}" for fault in plan.faults) if plan.faults[1:] else f" {plan.faults[0]}"
            raise GlyscreenError(f"{plan.table.name}:{faults}\n`glyscreen batch FILE --draft-map` starts a map file.")
        self.table = plan.table
        self.fields = tuple(plan.fields.values())
        self.recipes = plan.recipes
        self.visit_date_orders = plan.visit_date_orders
        self.notes = [*plan.table.notes, *_describe(plan), *plan.warnings]
        self._damaged = plan.table.header.index(DAMAGED) if DAMAGED in plan.table.header else None
        self._encoders = {field.name: encoder(field) for field in self.fields}
        self._watched = plan.watched
        self._last_misaligned: tuple[Block | None, list[int]] = None, []
        self.closing_notes: list[str] = []
        """What the last pass through `blocks` found."""

    def blocks(self) -> Iterator[Block]:
        """The rows that are people."""
        rows = totals = misaligned = 0
        examples: list[int] = []
        for whole in self.table.blocks():
            for position, (holds_answers, fault) in self._watched.items():
                if holds_answers(whole.column(position).texts):
                    raise GlyscreenError(f"{self.table.name}: {fault}")
            block = self._only_people(whole)
            totals += len(whole) - len(block)
            if len(block):
                examples += [rows + number + 1 for number in self.misaligned(block)[: 10 - len(examples)]]
                misaligned += len(self.misaligned(block))
                rows += len(block)
                yield block
        self.closing_notes = [
            *([f"Left out {totals} row(s) of totals or repeated column names."] if totals else []),
            *([f"Correct data row {listed(examples, misaligned)}: {MISALIGNED}."] if misaligned else []),
        ]

    def _only_people(self, block: Block) -> Block:
        """Added up, ordinary readings look like an emergency. Files pasted together repeat their header."""
        if "sex" not in self.recipes:
            return block
        position = self.recipes["sex"].columns[0]
        sex, title = block.column(position), self.table.header[position].strip()
        sexless = np.array([text.strip(" \ufeff") in ("", title) or _is_total(text) for text in sex.texts])
        if not sexless.any():
            return block
        labels, sexes = block.column(0).cells(), sex.cells()
        rows = np.flatnonzero(sexless[sex.index]).tolist()
        others = {row for row in rows if sexes[row].strip() or _is_total(labels[row])}
        if not others:
            return block
        cells = block.rows()
        names = list(map(key, self.table.header))
        others = {row for row in others if _is_total(labels[row]) or list(map(key, cells[row])) == names}
        kept = [row for row in range(len(block)) if row not in others]
        ragged = {new: block.ragged[row] for new, row in enumerate(kept) if row in block.ragged}
        return RowBlock([cells[row] for row in kept], ragged)

    def misaligned(self, block: Block) -> list[int]:
        """The rows in which a cell may have slipped into another's column."""
        if block is not self._last_misaligned[0]:
            rows = [
                row for row, extra in block.ragged.items() if extra > 0 or self._may_hide(block.rows()[row], -extra)
            ]
            if self._damaged is not None:
                rows += np.flatnonzero(block.column(self._damaged).cells() != "").tolist()
            self._last_misaligned = block, sorted(rows)
        return self._last_misaligned[1]

    def _may_hide(self, row: Sequence[str], lacking: int) -> bool:
        """A short row has usually just left off its last blanks, unless a cell could be a reading out of place."""
        if any(parse_number(cell) is None for cell in filter(_SEPARATOR.search, row)):  # cells run together
            return True
        if self.table.omits_last_blanks:
            return False
        sex = self.recipes.get("sex")
        aligned = sex.columns[0] + 1 if sex and usable_value(FIELD["sex"], sex.of_row(row)) is not None else 0
        for name in self.recipes.keys() & _CRITICAL:
            recipe = self.recipes[name]
            for shift in range(1, min(lacking, max(recipe.columns) - aligned) + 1):
                if usable_value(FIELD[name], recipe.of_row([*[row[0]] * shift, *row])):
                    return True
        return False

    def texts(self, block: Block, names: Iterable[str] | None = None) -> dict[str, Column]:
        """The text of each field, record column and kept column that the file has."""
        texts = {name: self.recipes[name].of_block(block) for name in names or self.recipes if name in self.recipes}
        if rows := self.misaligned(block):
            for name in texts.keys() & _WHEN_MISALIGNED:
                index = texts[name].index.copy()
                index[rows] = len(texts[name].texts)
                texts[name] = Column([*texts[name].texts, _WHEN_MISALIGNED[name]], index)
        return texts

    def answers(self, texts: dict[str, Column], rows: int) -> NDArray[np.float64]:
        """The array [rows, fields] that `Screener.run` takes."""
        coded = np.empty((len(self.fields), rows))
        for (name, encode), into in zip(self._encoders.items(), coded, strict=True):
            if column := texts.get(name):
                np.fromiter(map(encode, column.texts), float, len(column.texts)).take(
                    column.index, out=into, mode="clip"
                )
            else:
                into.fill(encode(""))
        return coded.T

    def coded(self, record: Mapping[str, str]) -> list[float]:
        return [encode(record.get(name, "")) for name, encode in self._encoders.items()]


def _describe(plan: Plan) -> list[str]:
    header = plan.table.header
    as_named, renamed = [], []
    for name, recipe in sorted(plan.recipes.items(), key=lambda item: item[1].columns):
        if name == BORN:
            continue
        if [header[position] for position in recipe.columns] == [name] and not recipe.how:
            as_named.append(name)
        else:
            renamed.append(f"Used {plan.title(*recipe.columns)} as {name}{f' ({recipe.how})' if recipe.how else ''}.")
    used = {position for recipe in plan.recipes.values() for position in recipe.columns}
    used |= plan.working
    ignored = [plan.title(n) for n, name in enumerate(header) if n not in used and name.strip()]
    ignored += [f"the form's {len(plan.working)} notes and working columns"] if plan.working else []
    ignored += [f"column {n + 1} (no name)" for n, name in enumerate(header) if not name.strip() and plan.sample(n)]
    return [
        *(
            [f"Used as named: {listed(as_named) if len(as_named) > _MANY_NAMES else ', '.join(as_named)}."]
            if as_named
            else []
        ),
        *renamed,
        *([f"Ignored: {', '.join(ignored)}."] if ignored else []),
    ]

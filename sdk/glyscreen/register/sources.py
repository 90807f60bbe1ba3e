"""One way to read people, whether from a survey's file, a register's file or the user's own register."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from glyscreen.columns.options import ReadOptions
from glyscreen.columns.reading import Survey, read_survey
from glyscreen.columns.rows import listed
from glyscreen.columns.spellings import key
from glyscreen.columns.visits import code_key
from glyscreen.decision.fields import FIELDS
from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import is_database
from glyscreen.files.quoting import is_formula
from glyscreen.register.people import BLOCK_PEOPLE, Visits, joined, sharers
from glyscreen.register.store import Visit, stored_people
from glyscreen.register.visits import COLUMNS, coded, is_refusal, visit_id

Source = str | os.PathLike[str] | None
# The first of these that a file has gives `source_id`. The last two are ODK's and CommCare's.
ID_COLUMNS = ("source_id", "id", "pid", "participant_id", "patient_id", "instanceID", "formid")


def is_register(source: Source) -> bool:
    return source is None or is_database(source)


def column_name(typed: str) -> str:
    """The register's own spelling, if this is one of its columns."""
    return next((name for name in COLUMNS if key(name) == key(typed)), typed)


def _restored(text: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    return text[1:] if text[0] == "'" and is_formula(text[1:]) else text


def _require(names: Iterable[str], present: Iterable[str], where: object) -> None:
    if lacking := set(names) - set(present):
        raise GlyscreenError(f"{where} has no column {listed(sorted(lacking))}. Check the spelling.")


class VisitFile:
    """A file's rows as visits, each with its `row` number. Nothing is given of anyone who refused consent."""

    def __init__(
        self, path: str | os.PathLike[str], options: ReadOptions, keep: Sequence[str] = (), id_column: str | None = None
    ) -> None:
        ids = [id_column] if id_column else ID_COLUMNS
        survey = read_survey(path, FIELDS, options, [*keep, *ids, "follows", "seen_settings"], join=False)
        cells = {name: column for name in (*COLUMNS, *keep) if (column := survey.column(name)) is not None}
        if source_ids := next(filter(None, map(survey.column, ids)), None):
            cells["source_id"] = source_ids
        _require([*keep, *(["source_id"] if id_column and len(survey) else [])], cells, path)
        self.notes = survey.notes
        self.refused: set[str] = set()
        """The codes of those who refused."""
        self._cells = {name: _tidy(column) for name, column in cells.items() if any(column)}
        self._keys = list(map(code_key, self._cells["participant_code"])) if "participant_code" in self._cells else None
        self._rows = len(survey)

    def _all(self) -> Iterator[tuple[str, Visit]]:
        names = [*self._cells, "row"]
        rows = zip(*self._cells.values(), map(str, range(1, self._rows + 1)), strict=True)
        for code, row in zip(self._keys or [""] * self._rows, rows, strict=True):
            yield code, {name: text for name, text in zip(names, row, strict=True) if text}

    def by_code(self) -> Iterator[Visits]:
        """Rows without a code come in the file's order, each by itself."""
        left = Counter(self._keys)
        waiting: dict[str, Visits] = defaultdict(dict)
        answers = Counter[str]()
        for code, visit in self._all():
            visits = {"": visit}  # one visit needs no id
            if code and (left[code] > 1 or code in waiting):
                waiting[code].setdefault(visit_id(visit), visit)
                left[code] -= 1
                if left[code]:
                    continue
                visits = waiting.pop(code)
            if any(is_refusal(each.get("consent")) for each in visits.values()):
                for own in sharers(visits).values():
                    if refusal := next(filter(is_refusal, (each.get("consent") for each in own.values())), None):
                        for refused in list(own):
                            del visits[refused]
                        answers[refusal] += 1
                        self.refused.add(code)
            if visits:
                yield visits
        if answers:
            self.notes.append(
                f"Left out {answers.total():,} person(s) whose consent is {listed([*map(repr, answers)])}."
            )


def _tidy(cells: list[str]) -> list[str]:
    texts = {cell: _restored(text) if (text := cell.strip()) else "" for cell in set(cells)}
    return list(map(texts.__getitem__, cells))


def read_visits(source: Source, options: ReadOptions, keep: Sequence[str] = ()) -> tuple[Iterator[Visits], list[str]]:
    """Each code's visits, and notes on the reading, which are whole once the visits have been gone through."""
    if source is not None and not is_database(source):
        file = VisitFile(source, options, keep)
        return file.by_code(), file.notes
    _require(keep, COLUMNS, "a register")
    return stored_people(source), []


def read_people(source: Source = None, options: ReadOptions = ReadOptions(), keep: Iterable[str] = ()) -> Survey:  # noqa: B008
    """One entry for each person who has not refused consent. `keep` names further columns, which must exist."""
    keep = list(keep)
    codes, notes = read_visits(source, options, keep)
    people = (joined(own.values()) for visits in codes for own in sharers(visits).values())
    names = list(dict.fromkeys([*COLUMNS, *keep]))
    answers, cells = [coded([])], [np.empty((0, len(names)), object)]
    texts: dict[str, str] = {}  # most texts repeat, and are held once
    while block := list(islice(people, BLOCK_PEOPLE)):
        answers.append(coded(block))
        cells.append(np.full((len(block), len(names)), "", object))
        for name in set(names).intersection(set().union(*block)):
            column = [person.get(name, "") for person in block]
            cells[-1][:, names.index(name)] = list(map(texts.setdefault, column, column))
    columns = dict(zip(names, np.concatenate(cells).T, strict=True))
    used = {name: column for name, column in columns.items() if name in keep or any(column)}
    return Survey(FIELDS, np.concatenate(answers), notes, used)

"""The one road to people, whether from a survey's file, a register's file or the user's own register."""

import os
from collections.abc import Iterator, Sequence

from glyscreen.columns.options import ReadOptions
from glyscreen.columns.spellings import key
from glyscreen.files.atomic import is_database
from glyscreen.history.people import People
from glyscreen.history.records import COLUMNS
from glyscreen.history.remarks import Remarks
from glyscreen.register.store import open_register

Source = str | os.PathLike[str] | None


def is_register(source: Source) -> bool:
    return source is None or is_database(source)


def column_name(typed: str) -> str:
    """The register's own spelling, if this is one of its columns."""
    return next((name for name in COLUMNS if key(name) == key(typed)), typed)


def stored_people(path: Source, notes: list[str], leave_as_it_is: bool = False) -> Iterator[People]:
    remarks = Remarks()
    with open_register(path, leave_as_it_is=leave_as_it_is) as register:
        yield from filter(len, (remarks.add(People.of(page)) for page in register.pages()))
    notes += remarks


def people_in(
    source: Source, options: ReadOptions, notes: list[str], keep: Sequence[str] = (), optional: Sequence[str] = ()
) -> Iterator[People]:
    """A page of people at a time. `keep` and `optional` name further columns, and those in `keep` must exist.

    `notes` gains what was made of a file, and is whole once the people have been gone through.
    """
    from glyscreen.columns.reading import read_records, require
    from glyscreen.history.ids import identified
    from glyscreen.history.pages import FilePages

    if source is None or is_database(source):
        require(keep, COLUMNS, "a register")
        yield from stored_people(source, notes, leave_as_it_is=source is not None)
        return
    records, read_notes, _ = read_records(source, options, [*keep, *optional])
    require(keep, records.names, source)
    notes += read_notes
    pages, remarks = FilePages(records), Remarks()
    yield from filter(len, (remarks.add(People.of(page, identified)) for page, _ in pages))
    notes += [*pages.notes(), *remarks]

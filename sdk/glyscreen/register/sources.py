"""The one road to people, whether from a survey's file, a register's file or the user's own register."""

import os
from collections.abc import Iterator, Sequence

from glyscreen.columns.options import ReadOptions
from glyscreen.columns.spellings import key
from glyscreen.files.atomic import is_database
from glyscreen.history.people import People
from glyscreen.history.records import COLUMNS, EXTRA, is_extra
from glyscreen.history.remarks import Remarks
from glyscreen.history.table import Records
from glyscreen.register.store import open_register

Source = str | os.PathLike[str] | None


def is_register(source: Source) -> bool:
    return source is None or is_database(source)


def column_name(typed: str) -> str:
    """The register's own spelling, if this is one of its columns."""
    return next((name for name in COLUMNS if key(name) == key(typed)), typed)


def _with_plain_names(records: Records, wanted: Sequence[str]) -> Records:
    """A programme's question may be asked for without the prefix that its column has."""
    columns = {key(name): name for name in records.names if is_extra(name)}
    own = {name: columns[key(EXTRA + name)] for name in wanted if key(EXTRA + name) in columns}
    return Records(len(records), (*records.names, *own), lambda name: records[own.get(name, name)]) if own else records


def stored_people(
    path: Source, notes: list[str], leave_as_it_is: bool = False, keep: Sequence[str] = (), asked: Sequence[str] = ()
) -> Iterator[People]:
    """`keep` names columns that must exist. Those in `asked` do, though nobody may have answered them yet."""
    remarks = Remarks()
    with open_register(path, leave_as_it_is=leave_as_it_is) as register:
        if strangers := set(keep).difference(COLUMNS):
            from glyscreen.columns.reading import require

            extras = {*register.extra_columns(), *asked}
            require((name for name in strangers if EXTRA + name.lower() not in extras), extras, "the register")
        pages = (page._replace(records=_with_plain_names(page.records, keep)) for page in register.pages())
        yield from filter(len, (remarks.add(People.of(page)) for page in pages))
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
        asked = [question.column for question in options.questions]
        yield from stored_people(source, notes, source is not None, keep, asked)
        return
    records, read_notes, _ = read_records(source, options, [*keep, *optional])
    records = _with_plain_names(records, keep)
    require(keep, records.names, source)
    notes += read_notes
    pages, remarks = FilePages(records), Remarks()
    yield from filter(len, (remarks.add(People.of(page, identified)) for page, _ in pages))
    notes += [*pages.notes(), *remarks]

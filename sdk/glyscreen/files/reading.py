"""Open any table. Its content tells its kind, since people rename files and a pipe has no name."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from glyscreen.errors import GlyscreenError
from glyscreen.files.delimited import DelimitedTable
from glyscreen.files.source import Source
from glyscreen.files.table import Hints, Table

STANDARD_INPUT = "-"
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # before Stata 13: release, byte order, 1
_SPSS = re.compile(rb"\$FL[23]")
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]')


def _table_of(source: Source, hints: Hints) -> Table:
    if _WORKBOOK.match(source.head):
        from glyscreen.files.loaded import packed_table, read_workbook

        packed = packed_table(source, hints.sheet)
        return DelimitedTable(packed, hints) if packed else read_workbook(source, hints)
    if _STATA.match(source.head) or _SPSS.match(source.head):
        from glyscreen.files.loaded import read_stats_file

        return read_stats_file(source, is_stata=not _SPSS.match(source.head))
    if _JSON.match(source.first_text()):
        from glyscreen.files.json_rows import read_json

        return read_json(source)
    return DelimitedTable(source, hints)


@contextmanager
def open_table(path: str | os.PathLike[str], hints: Hints | None = None) -> Iterator[Table]:
    """Read CSV, TSV, a workbook, JSON Lines, Stata or SPSS. The path `-` is standard input."""
    hints = hints or Hints()
    with ExitStack() as cleanup:
        if os.fspath(path) == STANDARD_INPUT:
            if sys.stdin is None:
                raise GlyscreenError("standard input is closed. Give the name of a file.")
            source = Source(sys.stdin.buffer, "standard input", cleanup, hints.encoding)
        else:
            source = Source(cleanup.enter_context(open(path, "rb")), os.fspath(path), cleanup, hints.encoding)
        yield _table_of(source, hints)

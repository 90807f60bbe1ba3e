"""Write a workbook in which every cell shows the text that it was given, and none is a formula."""

import io
import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import xlsxwriter

from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Block
from glyscreen.files.writing import Further, Write, joined_rows

# Only what a spreadsheet shows again letter for letter: 007, 1.10 and a twelve-digit identifier stay text.
_PLAIN_NUMBER = re.compile(r"(?!-0$)(?=.{1,11}$)-?(?:0|[1-9][0-9]*)(?:\.(?!0000)[0-9]*[1-9])?")


@contextmanager
def xlsx_writer(file: BinaryIO, header: Sequence[str], numbers: Collection[str]) -> Iterator[Write]:
    with tempfile.TemporaryDirectory() as scratch:
        # Packed in memory, so that a full disk fails in our own write and not inside a half-closed archive.
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        is_number = [name in numbers for name in header]
        row_number = 0

        def write_row(row: Sequence[str]) -> None:
            nonlocal row_number
            for position, text in enumerate(row):
                if not text:
                    continue
                if row_number and (is_number[position] or _PLAIN_NUMBER.fullmatch(text)):
                    failed = sheet.write_number(row_number, position, float(text))
                elif text.startswith("<r>"):  # xlsxwriter would take this for its own markup
                    failed = sheet.write_rich_string(row_number, position, text[0], text[1], text[2:])
                else:
                    failed = sheet.write_string(row_number, position, text)
                if failed:
                    raise GlyscreenError(
                        f"row {row_number + 1:,} does not fit in a workbook, which holds 1,048,576 rows, 16,384 "
                        "columns and 32,767 characters in a cell. Write a .csv file."
                    )
            row_number += 1

        def write(block: Block, further: Further) -> None:
            for row in joined_rows(block, further):
                write_row(row)

        write_row(header)
        yield write
        sheet.autofilter(0, 0, row_number - 1, len(header) - 1)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        file.write(packed.getbuffer())

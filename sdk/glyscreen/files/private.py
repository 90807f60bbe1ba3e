"""Files that list people are for their owner alone, and never take a register's place."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from glyscreen.files.atomic import refuse_overwriting, replacing
from glyscreen.files.writing import standard_output, write_table


@contextmanager
def _owner_only(output: Path | None) -> Iterator[None]:
    refuse_overwriting(output)
    if output and output.is_file():  # a replaced file keeps its permissions
        with suppress(PermissionError):  # a FAT memory stick has none
            output.chmod(0o600)
    usual = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(usual)


def write_private(output: Path | None, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with _owner_only(output):
        write_table(output, header, rows)


@contextmanager
def private_file(output: Path | None) -> Iterator[BinaryIO]:
    """With no name, or `-`, standard output."""
    if output is None or str(output) == "-":
        with open(standard_output().fileno(), "wb", closefd=False) as file:
            yield file
    else:
        with _owner_only(output), replacing(output) as file:
            yield file

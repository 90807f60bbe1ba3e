"""Figures in columns, for a terminal."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class FigureTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    caption: str

    def text(self) -> str:
        return f"{text_table(self.header, self.rows)}\n{self.caption}".rstrip()


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Names to the left and figures to the right."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)

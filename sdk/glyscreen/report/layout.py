"""The plain data that the page's template lays out."""

from collections.abc import Sequence
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    aside: str = ""
    marked: bool = False


class GridRow(NamedTuple):
    label: str
    cells: Sequence[Cell]


class Section(NamedTuple):
    title: str
    rows: Sequence[GridRow]


class Grid(NamedTuple):
    header: Sequence[str]
    sections: Sequence[Section]
    notes: Sequence[str] = ()

    @property
    def height(self) -> int:
        return sum(len(section.rows) for section in self.sections)

    @property
    def aside_width(self) -> float:
        """About as many digits as the widest aside fills, so that the numbers beside them line up."""
        widths = (len(cell.aside) for section in self.sections for row in section.rows for cell in row.cells)
        return round(0.5 + 0.85 * max(widths, default=0), 1)


class Bar(NamedTuple):
    """`value` of `whole`, of which `dark` is drawn darker. With no whole, no bar is drawn."""

    name: str
    value: int
    whole: int
    dark: int = 0
    detail: str = ""
    marked: bool = False


class Bars(NamedTuple):
    bars: Sequence[Bar]
    notes: Sequence[str] = ()
    is_dense: bool = False
    """Whether the details are short enough to stand beside the bars."""

    @property
    def height(self) -> int:
        return len(self.bars)


class Trend(NamedTuple):
    """A column for each label, in order."""

    labels: Sequence[str]
    values: Sequence[int]
    notes: Sequence[str] = ()


Content = Grid | Bars | Trend | str
NOTHING, HIDDEN = Cell("–"), Cell("•")


def percent(part: float, whole: float) -> str:
    """Whole numbers, without rounding a few down to none or most up to all."""
    share = 100 * part / whole if whole else 0
    return "<1%" if 0 < share < 1 else ">99%" if 99 < share < 100 else f"{share:.0f}%"

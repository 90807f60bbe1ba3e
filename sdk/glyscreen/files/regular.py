"""Split regular CSV with NumPy, and copy its lines through, without making a string of every cell.

Regular means one line for each row, the header's number of cells in each, and quotes only where CSV allows them.
`delimited` reads everything else, and would give the same cells for this.
"""

import csv
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from glyscreen.files import limits
from glyscreen.files.block import Block, Column, is_blank
from glyscreen.files.quoting import FORMULA_SIGNS, is_formula

_NEWLINE, _QUOTE, _SPACE, _APOSTROPHE = b"\n\" '"
_MAY_START_FORMULA = np.isin(np.arange(256), list(f"{FORMULA_SIGNS} \t".encode()))

# Cells are compared eight bytes at a time. A cell longer than this many words is simply taken as distinct.
_WORDS = 6
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio
_HASH_BITS = 16

Positions = NDArray[np.intp]


class RegularBlock(Block):
    def __init__(self, data: bytes, separator: str, marks: Positions, width: int, in_quotes: NDArray[np.bool_] | None):
        """`marks` holds -1, then the position of the separator or line end after each cell."""
        self.ragged = {}
        self._data = data
        self._separator = separator
        self._in_quotes = in_quotes
        self._before = marks[:-1].reshape(-1, width)
        self._after = marks[1:].reshape(-1, width)
        padded = data + bytes(8 * _WORDS + 8)
        self._bytes = np.frombuffer(padded, np.uint8)
        self._word_at: NDArray[np.uint64] = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))

    def __len__(self) -> int:
        return len(self._after)

    def rows(self) -> Sequence[Sequence[str]]:
        return self._parse(_lines(self._data))

    def _parse(self, lines: Iterable[str]) -> list[list[str]]:
        return list(csv.reader(lines, delimiter=self._separator))

    def _inside(self, before: Positions, after: Positions) -> tuple[Positions, Positions]:
        """Where cells start and end, without their quotes."""
        start = before + 1
        if self._in_quotes is None:
            return start, after
        quoted = self._bytes.take(start) == _QUOTE
        return start + quoted, after - quoted

    def _texts(self, start: Positions, end: Positions) -> list[str]:
        # No cell holds a line end, so one gather and one split make every string at once.
        size = end - start + 1
        stop = size.cumsum()
        gathered = self._bytes.take(np.repeat(end + 1 - stop, size) + np.arange(size.sum()))
        gathered[stop - 1] = _NEWLINE
        return _lines(gathered.tobytes().replace(b'""', b'"'))

    def column(self, position: int) -> Column:
        start, end = self._inside(self._before[:, position], self._after[:, position])
        size = end - start
        longest = int(size.max())
        words = [
            self._word_at[start + offset] & _FIRST_BYTES.take(size - offset, mode="clip")
            for offset in range(0, min(max(longest, 1), 8 * _WORDS), 8)
        ]
        hashed = words[0] * _HASH_FACTOR
        for word in words[1:]:
            hashed = (hashed ^ word) * _HASH_FACTOR
        slot = (hashed >> np.uint64(64 - _HASH_BITS)).astype(np.intp)

        # One row stands for all in its slot. A row that differs from it after all stands for itself.
        row = np.arange(len(self))
        owner = np.empty(1 << _HASH_BITS, np.intp)
        owner[slot] = row
        example = owner.take(slot)
        differs = size >= 8 * _WORDS
        for word in words:
            differs |= word.take(example) != word
        np.copyto(example, row, where=differs)

        distinct = np.flatnonzero(example == row)
        row[distinct] = np.arange(len(distinct))
        return Column(self._texts(start[distinct], end[distinct]), row.take(example))

    def has_blank_row(self) -> bool:
        start, end = self._inside(self._before[:, 0], self._after[:, 0])
        first = self._bytes.take(start)
        doubtful = np.flatnonzero((start == end) | (first <= _SPACE) | (first > 127))
        bounds = zip(self._before[doubtful, 0].tolist(), self._after[doubtful, -1].tolist(), strict=True)
        marks = self._separator + '"'
        lines = (self._data[before + 1 : after].decode() for before, after in bounds)
        bare = (line for line in lines if not line.replace(marks[0], "").replace(marks[1], "").strip())
        return any(map(is_blank, self._parse(bare)))

    def _formula_starts(self) -> Positions:
        if not any(sign.encode() in self._data for sign in FORMULA_SIGNS):
            return np.empty(0, np.intp)
        start, end = self._inside(self._before.ravel(), self._after.ravel())
        doubtful = np.flatnonzero(_MAY_START_FORMULA.take(self._bytes.take(start)))
        start, end = start[doubtful], end[doubtful]
        return start.compress(np.fromiter(map(is_formula, self._texts(start, end)), bool, len(start)))

    def csv_lines(self, separator: str) -> Iterable[bytes]:
        output = self._bytes[: len(self._data)]
        apostrophes = self._formula_starts()
        opening = closing = np.empty(0, np.intp)
        if separator != self._separator:
            if separator.encode() in self._data:
                bare = output == ord(separator)
                if self._in_quotes is not None:
                    bare &= ~self._in_quotes
                cells = np.unique(np.searchsorted(self._after.ravel(), np.flatnonzero(bare)))
                opening, closing = self._before.ravel()[cells] + 1, self._after.ravel()[cells]
            output = output.copy()
            output[self._after[:, :-1]] = ord(separator)
        if len(opening) or len(apostrophes):
            added = np.repeat([_QUOTE, _APOSTROPHE, _QUOTE], [len(opening), len(apostrophes), len(closing)])
            output = np.insert(output, np.concatenate([opening, apostrophes, closing]), added)
        return output.tobytes().split(b"\n")[:-1]


def _lines(data: bytes) -> list[str]:
    return data.decode().split("\n")[:-1]


def split_regular(data: bytes, separator: str, width: int) -> RegularBlock | None:
    """The rows in `data`, which is whole lines of UTF-8, or None if they are not regular."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" in data or b"\0" in data or not data.endswith(b"\n"):
        return None
    # The line end put in front makes the first cell like any other.
    content = np.frombuffer(b"\n" + data, np.uint8)
    is_line_end = content == _NEWLINE
    is_mark = is_line_end | (content == ord(separator))
    in_quotes = None
    if b'"' in data:
        is_quote = content == _QUOTE
        in_quotes = np.logical_xor.accumulate(is_quote)
        is_text = ~(is_mark | is_quote)
        opens_late = (is_quote & in_quotes)[1:] & is_text[:-1]
        closes_early = (is_quote & ~in_quotes)[:-1] & is_text[1:]
        if opens_late.any() or closes_early.any() or (is_line_end & in_quotes).any():
            return None
        is_mark &= ~in_quotes
        in_quotes = in_quotes[1:]
    marks = np.flatnonzero(is_mark)
    row_ends = marks[::width]
    if len(marks) != (np.count_nonzero(is_line_end) - 1) * width + 1 or not is_line_end[row_ends].all():
        return None
    if np.diff(row_ends).max() > limits.CELL_CHARACTERS:
        return None
    marks -= 1
    block = RegularBlock(data, separator, marks, width, in_quotes)
    return None if block.has_blank_row() else block

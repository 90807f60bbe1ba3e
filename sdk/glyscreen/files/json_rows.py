"""JSON Lines, and JSON arrays of objects. Nested keys are joined by a slash, and numbers stay as they were written."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from glyscreen.errors import GlyscreenError
from glyscreen.files import limits
from glyscreen.files.block import DAMAGED, Block, RowBlock, check_cells, in_batches, is_blank
from glyscreen.files.source import Source
from glyscreen.files.table import PREVIEW_ROWS, Heading, Table

# ODK Central's and KoboToolbox's servers wrap their array in an object, under these keys.
_WRAPPERS = ("value", "results")
_OTHER_PAGES = ("@odata.nextLink", "next", "previous")
_WRAPPED = re.compile(rf'\s*\{{[^{{\[]*"(?:{"|".join(_WRAPPERS)})"\s*:\s*\[\s*\{{'.encode())
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def _flatten(entry: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat = {}
    for key, value in entry.items():
        if isinstance(value, str):
            flat[prefix + key] = value
        elif isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}/")
        else:
            flat[prefix + key] = "" if value is None else json.dumps(value, ensure_ascii=False)
    return flat


def _whole_characters(texts: list[str]) -> list[str]:
    """JSON can spell half of a surrogate pair, which no output can hold."""
    return texts if "".join(texts).isascii() else [_HALF_CHARACTER.sub("\ufffd", text) for text in texts]


def _line_entries(source: Source) -> Iterator[dict[str, str]]:
    for piece in source.text():
        for line in map(bytes.decode, piece.splitlines()):
            try:
                entry = _DECODER.decode(line)
                yield _flatten(entry) if isinstance(entry, dict) else {DAMAGED: line}
            except (ValueError, RecursionError):
                if line.strip():
                    yield {DAMAGED: line}


def _document_entries(source: Source) -> list[dict[str, str]]:
    """An array, or objects that each take several lines."""
    if source.size() > limits.JSON_ARRAY_BYTES:
        raise GlyscreenError(
            f"{source.name} is over the limit of {limits.JSON_ARRAY_BYTES // limits.MB} MB for a JSON array. "
            "Save it as JSON Lines or CSV, which have no limit."
        )
    text = b"".join(source.text(limits.JSON_ARRAY_BYTES)).decode()
    entries, at, mark = [], 0, re.compile(r"\S")
    try:
        while start := mark.search(text, at):
            value, at = _DECODER.raw_decode(text, start.start())
            if isinstance(value, dict):
                if not value.keys().isdisjoint(_WRAPPERS) and any(map(value.get, _OTHER_PAGES)):
                    raise GlyscreenError(
                        f"{source.name} is only one page of a download. Export it whole, as CSV or XLSX."
                    )
                value = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), value)
            for entry in value if isinstance(value, list) else [value]:
                entries.append(_flatten(entry) if isinstance(entry, dict) else {DAMAGED: json.dumps(entry)})
    except (json.JSONDecodeError, RecursionError) as error:
        raise GlyscreenError(f"{source.name} is not valid JSON ({error}). Correct it or export it again.") from None
    return entries


class JsonTable(Table):
    def __init__(self, source: Source) -> None:
        self._source = source
        source.whole()
        start = source.first_text().lstrip()
        is_document = start.startswith(b"[") or start.splitlines()[0].strip() == b"{" or _WRAPPED.match(start)
        self._document = _document_entries(source) if is_document else None
        # Writers leave out unanswered questions, so a key may first appear on the last line.
        keys: dict[str, str] = {}
        for entry in self._entries():
            keys |= entry
            if len(keys) > limits.COLUMNS:
                break
        self._keys = list(keys)
        heading = Heading(_whole_characters(self._keys), 0, 0, 0) if keys else None
        super().__init__(source.name, heading, [self._row(entry) for entry in islice(self._entries(), PREVIEW_ROWS)])

    def _entries(self) -> Iterator[dict[str, str]]:
        return _line_entries(self._source) if self._document is None else iter(self._document)

    def _row(self, entry: dict[str, str]) -> list[str]:
        row = _whole_characters([entry.get(key, "") for key in self._keys])
        check_cells(row)
        return row

    def share_read(self) -> float | None:
        return self._source.share_read()

    def blocks(self) -> Iterator[Block]:
        rows = (row for row in map(self._row, self._entries()) if not is_blank(row))
        for batch in in_batches(rows, len(self._keys)):
            yield RowBlock(batch)

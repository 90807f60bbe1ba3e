"""JSON Lines, and JSON arrays of objects. Nested keys are joined by a slash, and numbers stay as they were written."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from glyscreen.errors import GlyscreenError
from glyscreen.files import limits
from glyscreen.files.block import DAMAGED
from glyscreen.files.source import Source
from glyscreen.files.table import Heading, LoadedTable, Row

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
                page = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), None)
                count = str(value.get("count") or value.get("@odata.count"))
                if page and (any(map(value.get, _OTHER_PAGES)) or (count.isdecimal() and float(count) > len(page))):
                    raise GlyscreenError(
                        f"{source.name} is only one page of a download. Export it whole, as CSV or XLSX."
                    )
                value = value if page is None else page
            for entry in value if isinstance(value, list) else [value]:
                entries.append(_flatten(entry) if isinstance(entry, dict) else {DAMAGED: json.dumps(entry)})
    except (json.JSONDecodeError, RecursionError) as error:
        raise GlyscreenError(f"{source.name} is not valid JSON ({error}). Correct it or export it again.") from None
    return entries


def read_json(source: Source) -> LoadedTable:
    source.whole()
    start = source.first_text().lstrip()
    is_document = start.startswith(b"[") or start.splitlines()[0].strip() == b"{" or _WRAPPED.match(start)
    entries = _document_entries(source).__iter__ if is_document else partial(_line_entries, source)
    # Writers leave out unanswered questions, so a key may first appear on the last line.
    keys: dict[str, str] = {}
    height = 0
    for entry in entries():
        keys |= entry
        height += 1
        if len(keys) > limits.COLUMNS:
            break

    def all_rows() -> Iterator[Row]:
        return (_whole_characters([entry.get(key, "") for key in keys]) for entry in entries())

    heading = Heading(_whole_characters(list(keys)), 0, 0, 0) if keys else None
    return LoadedTable(source.name, heading, all_rows, height)

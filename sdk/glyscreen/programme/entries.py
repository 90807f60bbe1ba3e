"""Take checked values out of one table of a programme file."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar

from glyscreen.decision.answers import fold
from glyscreen.errors import GlyscreenError

Kind = TypeVar("Kind")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")  # ODK's converter does this, and every device must keep one spelling
_KINDS: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number, without quotes",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a table",
}


class Entries:
    """`where` starts each message. `finish` refuses any entry that was not asked for, since it is probably misspelt."""

    def __init__(self, table: Mapping[str, Any], where: str) -> None:
        self._table, self.where = table, where
        self._asked: list[str] = []

    def error(self, name: str, fault: str) -> GlyscreenError:
        return GlyscreenError(f"{self.where}{name} {fault}.")

    def raw(self, name: str) -> Any:
        self._asked.append(name)
        return self._table.get(name)

    def get(self, name: str, kind: type[Kind]) -> Kind | None:
        value: Kind | None = self.raw(name)
        if value is not None and type(value) is not kind:
            raise self.error(name, f"must be {_KINDS[kind]}")
        return value

    def text(self, name: str) -> str:
        return self.one_line(name, text) if (text := self.get(name, str)) else ""

    def one_line(self, name: str, text: object) -> str:
        if not isinstance(text, str) or not text.strip() or any(character < " " for character in text):
            raise self.error(name, f"has {text!r} where it needs one line of text in quotes")
        return " ".join(text.translate(_STRAIGHT_QUOTES).split())

    def count(self, name: str, most: int = 10**9) -> int | None:
        number = self.get(name, int)
        if number is not None and not 0 <= number <= most:
            raise self.error(name, f"must be from 0 to {most:,}")
        return number

    def names(self, name: str) -> tuple[str, ...]:
        return self.distinct(name, self.get(name, list) or ())

    def distinct(self, name: str, texts: Iterable[object]) -> tuple[str, ...]:
        names: dict[str, str] = {}
        for text in (self.one_line(name, text) for text in texts):
            if fold(text) in names:
                raise self.error(name, f"has {text} twice")
            names[fold(text)] = text
        return tuple(names.values())

    def table(self, name: str) -> Self:
        return type(self)(self.get(name, dict) or {}, f"{self.where}{name}.")

    def tables(self, name: str) -> Iterator[tuple[str, Self]]:
        """The named tables under one entry. A plain list of names stands for empty ones."""
        given = self.raw(name) or {}
        if not isinstance(given, list | dict):
            raise self.error(name, "must be a list of names, or a table")
        for own, key in zip(self.distinct(name, given), given, strict=True):
            table = given[key] if isinstance(given, dict) else {}
            if not isinstance(table, dict):
                raise self.error(f"{name}.{own}", "must be a table, such as {}. Plain entries go above every [heading]")
            entries = type(self)(table, f"{self.where}{name}.{own}.")
            yield own, entries
            entries.finish()

    def finish(self) -> None:
        for name in self._table:
            if "password" in name.lower() or "token" in name.lower():
                raise self.error(name, "must not be in this file, which gets passed around. Take it out")
            if name not in self._asked:
                raise self.error(name, f"is no entry. Here there can be: {', '.join(dict.fromkeys(self._asked))}")

"""What stays with the worker: people's names and phone numbers, and the worker and village last given.

It is a file beside the register, so that no export, merge or copy of the register can carry it.
"""

import sqlite3
from collections.abc import Container, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from glyscreen.history.codes import code_key
from glyscreen.register.database import WAIT_SECONDS, naming, own_register

_SET_UP = """PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS notes (code TEXT, name TEXT, text TEXT, PRIMARY KEY (code, name)) WITHOUT ROWID"""
DEVICE = ""  # the code under which the worker and village are noted


class Notebook:
    def __init__(self, register: Path | None) -> None:
        register = register or own_register()
        self.path = register.with_name(f"{register.name}-notebook")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)
        with naming(self.path), closing(sqlite3.connect(self.path, WAIT_SECONDS)) as database, database:
            database.executescript(_SET_UP)
            yield database

    def read(self) -> dict[str, dict[str, str]]:
        """By `code_key`."""
        notes: dict[str, dict[str, str]] = {}
        if self.path.exists():
            with self._open() as database:
                for code, name, text in database.execute("SELECT * FROM notes"):
                    notes.setdefault(code, {})[name] = text
        return notes

    def of(self, code: str) -> dict[str, str]:
        if not self.path.exists():
            return {}
        with self._open() as database:
            return dict(database.execute("SELECT name, text FROM notes WHERE code = ?", [code and code_key(code)]))

    def note(self, code: str, texts: Mapping[str, str]) -> None:
        """An empty text takes out the one before it."""
        key = code and code_key(code)
        rows = [(key, name, text.encode(errors="replace").decode()) for name, text in texts.items()]
        if any(texts.values()) or (texts and self.path.exists()):
            with self._open() as database:
                database.executemany("REPLACE INTO notes VALUES (?, ?, ?)", rows)
                database.execute("DELETE FROM notes WHERE code = ? AND text = ''", [key])

    def keep_only(self, codes: Container[str]) -> None:
        if gone := [(code,) for code in self.read() if code != DEVICE and code not in codes]:
            with self._open() as database:
                database.executemany("DELETE FROM notes WHERE code = ?", gone)
                database.commit()
                database.execute("VACUUM")

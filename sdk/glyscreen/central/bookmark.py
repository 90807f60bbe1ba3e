"""How far a register has pulled a form. It is kept in the register's file, so that a restored copy has its own."""

from pathlib import Path
from typing import NamedTuple

from glyscreen.register import database

_TABLE = "CREATE TABLE IF NOT EXISTS bookmarks (form TEXT PRIMARY KEY, since TEXT, began TEXT, reached TEXT)"


class Bookmark(NamedTuple):
    """Times are the server's. Whatever was sent or changed before `since` is in the register."""

    since: str = ""
    began: str = ""
    """The next `since`, while a pull is under way."""
    reached: str = ""
    """That pull goes from the newest submission to the oldest, and has come to those sent at this time."""


def read_bookmark(register: Path, form: str) -> Bookmark:
    with database.connect(register) as file:
        file.execute(_TABLE)
        return Bookmark(
            *file.execute("SELECT since, began, reached FROM bookmarks WHERE form = ?", [form]).fetchone() or ()
        )


def save_bookmark(register: Path, form: str, bookmark: Bookmark) -> None:
    with database.connect(register) as file:
        file.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", [form, *bookmark])

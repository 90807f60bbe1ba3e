"""The register's SQLite file: making it, opening it, bringing it to today's format, and telling when it is damaged."""

import os
import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from glyscreen.errors import GlyscreenError
from glyscreen.register.rows import CELLS, FORMAT_2_CELLS, StoredRow, as_row, with_checksum

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"GLYS")
WAIT_SECONDS = 120  # for another writer, which may be a large import on a Pi
# `tally` has the number of records and the sum of their checksums, which shows a record that has gone missing.
_SCHEMA = (
    "CREATE TABLE records (code TEXT NOT NULL, id TEXT NOT NULL, cells TEXT NOT NULL, checksum INTEGER NOT NULL,"
    " PRIMARY KEY (code, id)) WITHOUT ROWID",
    "CREATE TABLE tally (records INTEGER NOT NULL, checksums INTEGER NOT NULL)",
    "INSERT INTO tally VALUES (0, 0)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
_WHOLE_ROWS = "SELECT CAST(code || id || cells AS BLOB), checksum FROM records"
_CURES = {
    "SQLITE_BUSY": "another program is holding it. Close that program and try again.",
    "SQLITE_FULL": "the disk is full. Free some space and try again.",
    "SQLITE_IOERR": "the disk is full or failing. Free some space and try again.",
    "SQLITE_NOTADB": "it is damaged, or not a glyscreen register. To add a survey file, use: glyscreen register import",
    "SQLITE_READONLY": "it cannot be written to. Check its permissions, or whether it is damaged.",
    "SQLITE_CANTOPEN": "it cannot be opened as a file.",
}


def own_register() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("GLYSCREEN_REGISTER") or user_data_path("glyscreen", False) / "register.sqlite")


def damage(path: Path, what: object) -> GlyscreenError:
    return GlyscreenError(
        f"the register {path} is damaged: {what}. Keep the file. Restore a copy, or save what is whole with: "
        f"glyscreen register merge {path} --salvage --register NEW.sqlite"
    )


def _changed(codes: list[str]) -> str:
    return f"{len(codes):,} record(s) have changed, under the code {', '.join(map(repr, sorted(set(codes))[:10]))}"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cure = _CURES.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]))
        raise GlyscreenError(f"cannot use the register {path}: {cure}") if cure else damage(path, error) from None


@contextmanager
def transaction(database: sqlite3.Connection, kind: str = "IMMEDIATE") -> Iterator[None]:
    database.execute(f"BEGIN {kind}")
    with database:
        yield


def insert(database: sqlite3.Connection, rows: Iterable[StoredRow]) -> None:
    """Rows whose code and id are not there yet."""
    rows = sorted(rows)
    database.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)
    _count(database, len(rows), sum(row.checksum for row in rows))


def delete(database: sqlite3.Connection, keys: Iterable[tuple[str, str]]) -> None:
    for key in keys:
        for (checksum,) in database.execute("SELECT checksum FROM records WHERE code = ? AND id = ?", key).fetchall():
            database.execute("DELETE FROM records WHERE code = ? AND id = ?", key)
            _count(database, -1, -checksum)


def _count(database: sqlite3.Connection, records: int, checksums: int) -> None:
    database.execute("UPDATE tally SET records = records + ?, checksums = checksums + ?", (records, checksums))


def verify(database: sqlite3.Connection, path: Path) -> None:
    """Read every record once, inside a transaction."""
    tally = database.execute("SELECT records, checksums FROM tally").fetchall()
    count = total = 0
    changed = []
    for content, checksum in database.execute(_WHOLE_ROWS):
        if zlib.crc32(content or b"") == checksum:
            count, total = count + 1, total + checksum
        else:
            changed.append((content or b"")[: len("0000-0000-0000")].decode(errors="replace"))
    if changed:
        raise damage(path, _changed(changed))
    if tally != [(count, total)]:
        raise damage(path, f"it holds {count:,} record(s), which are not those that were saved")


def check_structure(database: sqlite3.Connection, path: Path) -> None:
    if (found := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise damage(path, " ".join(str(found).split()))


def _from_format_1(database: sqlite3.Connection, path: Path) -> tuple[Iterable[StoredRow], Iterable[str]]:
    """The rows as they are kept today, and the tables that held them."""
    from glyscreen.register import format_1

    damaged: list[str] = []
    rows = {row[:2]: row for row in map(as_row, format_1.records(database, damaged))}
    if damaged:
        raise damage(path, _changed(damaged))
    return rows.values(), format_1.TABLES


def _from_format_2(database: sqlite3.Connection, path: Path) -> tuple[Iterable[StoredRow], Iterable[str]]:
    verify(database, path)
    empty_cells = "," * (CELLS - FORMAT_2_CELLS)
    rows = database.execute("SELECT code, id, cells FROM records")
    return [with_checksum(code, name, cells + empty_cells) for code, name, cells in rows], ("records", "tally")


def _upgrade(database: sqlite3.Connection, path: Path) -> None:
    with transaction(database):
        if _format(database) == FORMAT:  # another program has just done it
            return
        check_structure(database, path)
        rows, tables = (_from_format_1 if _format(database) == 1 else _from_format_2)(database, path)
        for statement in (*(f"DROP TABLE {table}" for table in tables), *_SCHEMA):
            database.execute(statement)
        insert(database, rows)
    database.execute("VACUUM")


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchall()


def _start(database: sqlite3.Connection, path: Path, being_made: Path) -> None:
    with transaction(database):
        if not _is_blank(database):  # another writer came first
            return
        if not being_made.exists():
            raise GlyscreenError(
                f"the register {path} is damaged: the file is empty. Restore a copy, or delete it to start anew."
            )
        for statement in (*_SCHEMA, "CREATE TABLE device (name TEXT NOT NULL)"):
            database.execute(statement)
        database.execute("INSERT INTO device VALUES (?)", [f"device-{secrets.token_hex(4)}"])


def _check_owner(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise GlyscreenError(f"{path} is another program's database, or a register that is damaged.")
    if not 1 <= _format(database) <= FORMAT:
        raise GlyscreenError(
            f"{path} is in a newer format ({_format(database)}) than this glyscreen reads ({FORMAT}), or is damaged. "
            "Upgrade glyscreen."
        )


@contextmanager
def connect(path: Path, create: bool = False, leave_as_it_is: bool = False) -> Iterator[sqlite3.Connection]:
    """With `leave_as_it_is`, a file in an older format is upgraded only in memory."""
    # An empty file is a register that has been lost, unless this mark says that it is still being made.
    being_made = path.with_name(f"{path.name}-new")
    if create and not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        being_made.touch(0o600)
        path.touch(0o600)  # SQLite gives its journal the same permissions
    elif not path.exists():
        raise GlyscreenError(f"there is no register at {path}. Start one with screen --save or register import.")
    with naming(path), closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as database:
        # EXTRA also syncs the folder once the journal is deleted, which is the moment of commit.
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        if _is_blank(database):
            _start(database, path, being_made)
        if being_made.exists():
            being_made.unlink(missing_ok=True)
        _check_owner(database, path)
        if create and path.stat().st_mode & 0o077:
            with suppress(PermissionError):  # a FAT memory stick has no permissions
                path.chmod(0o600)
        if _format(database) == FORMAT:
            yield database
        elif leave_as_it_is or not (create or os.access(path, os.W_OK)):
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                database.backup(copy)
                _upgrade(copy, path)
                yield copy
        else:
            _upgrade(database, path)
            yield database

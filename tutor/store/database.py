"""The SQLite file: its format, its versions, and what to say when it cannot be used."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tutor.errors import TutorError

APPLICATION_ID = int.from_bytes(b"tutr")
BUSY_SECONDS = 20

# Entry n takes a store from format version n to n + 1. A released entry is never edited: add another.
MIGRATIONS = (
    (
        "CREATE TABLE drawn (id INTEGER PRIMARY KEY, tables TEXT NOT NULL UNIQUE)",
        """CREATE TABLE attempts (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
            course TEXT NOT NULL, lesson TEXT NOT NULL, question TEXT NOT NULL, fingerprint TEXT NOT NULL,
            concept TEXT NOT NULL, draw TEXT NOT NULL, key TEXT NOT NULL, reply TEXT NOT NULL,
            verdict TEXT NOT NULL, mistake TEXT, hints INTEGER NOT NULL,
            drawn INTEGER NOT NULL REFERENCES drawn
        )""",
        "CREATE INDEX attempts_by_question ON attempts (course, lesson, question, verdict)",
        "CREATE INDEX attempts_by_concept ON attempts (course, concept)",
        """CREATE TABLE bookmarks (
            number INTEGER PRIMARY KEY, course TEXT NOT NULL, lesson TEXT NOT NULL, run TEXT NOT NULL,
            seed INTEGER NOT NULL, step TEXT NOT NULL, position INTEGER NOT NULL, hints INTEGER NOT NULL,
            started INTEGER NOT NULL, finished INTEGER NOT NULL, draws TEXT NOT NULL, UNIQUE (course, lesson)
        )""",
        """CREATE TABLE lessons (
            number INTEGER PRIMARY KEY, course TEXT NOT NULL, lesson TEXT NOT NULL, title TEXT NOT NULL,
            path BLOB NOT NULL, questions TEXT NOT NULL, UNIQUE (course, lesson)
        )""",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)

_IDENTITY = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
_DAMAGED = (
    "this progress file is damaged, or is not one of ours",
    "It has been left as it is. Restore it from a backup, or move it away to start afresh.",
)
_FULL = (
    "progress cannot be saved: the disk is full, or failing",
    "Free some space. Earlier progress is safe.",
)
_UNWRITABLE = (
    "progress cannot be saved here",
    "Check the permissions of this file and its folder, or set XDG_DATA_HOME to a folder that you can write.",
)
_BUSY = ("progress cannot be saved: another program has it locked", "Close that program, and try again.")
_TROUBLE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_LOCKED: _BUSY,
}


class StoreError(TutorError):
    pass


class Database:
    """Nothing is created until something is written. The journal is the rollback one, which works on NFS."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._is_checked = False

    @contextmanager
    def reading(self, query: str, *values: object) -> Iterator[list[Any]]:
        """A query's rows. One that cannot be understood counts as damage."""
        with self._explained():
            is_there = self._connection or self._exists()
            if is_there and 0 < self._version() < FORMAT_VERSION:
                with self.writing():  # which migrates it
                    pass
            yield self._connect().execute(query, values).fetchall() if is_there and self._version() else []

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends, in a store brought up to this format."""
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._connect() as connection:
                # Deleting the journal is the commit. Only EXTRA syncs that, so that no power cut undoes it.
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("BEGIN IMMEDIATE")
                version = self._version()
                if not self._is_checked and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise self._error(_DAMAGED)
                self._is_checked = True
                _migrate(connection, version)
                yield connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _exists(self) -> bool:
        """From Python 3.14, `Path.exists` says no inside a forbidden folder, which would hide progress."""
        with suppress(FileNotFoundError, NotADirectoryError):
            return bool(self.path.stat())
        return False

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        return self._connection

    def _version(self) -> int:
        version, application, tables = self._connect().execute(_IDENTITY).fetchone()
        if application != APPLICATION_ID and (application or version or tables):
            raise self._error(_DAMAGED)
        if version > FORMAT_VERSION:
            message = f"this progress is in format {version}, and this tutor reads up to {FORMAT_VERSION}"
            raise self._error((message, "It has been left as it is. Upgrade the tutor."))
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._error(_TROUBLE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)) from error
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            raise self._error(_FULL if is_full else _UNWRITABLE) from error
        except (ValueError, TypeError) as error:
            raise self._error(_DAMAGED) from error

    def _error(self, words: tuple[str, str]) -> StoreError:
        return StoreError(*words, file=str(self.path))


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    for number, statements in enumerate(MIGRATIONS[version:], version + 1):
        for statement in statements:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")

"""The store's SQLite file: its schema, its packed rows, how it is opened, and how it fails."""

import errno
import io
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from podarki.analysis.experiment import Rows
from podarki.solvers.records import PodarkiError, misshapen_as

DEFAULT_PATH = Path("results", "runs.sqlite")
APPLICATION_ID = int.from_bytes(b"Pdrk")
SCHEMA_VERSION = 1

_SCHEMA = (
    # Runs and graphs share one table of names, so that a name means one thing.
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        created TEXT NOT NULL,
        version TEXT NOT NULL,
        command TEXT NOT NULL,
        settings TEXT NOT NULL
    )""",
    # Apart from `entries`, so that a commit does not write a file's worth of deals again.
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        goal_games INTEGER,
        goal_precision REAL,
        planned INTEGER NOT NULL,
        games INTEGER NOT NULL,
        finished INTEGER NOT NULL,
        sitting INTEGER NOT NULL,
        tally TEXT NOT NULL
    )""",
    """CREATE TABLE chunks (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        start INTEGER NOT NULL,
        stop INTEGER NOT NULL,
        arrays BLOB NOT NULL,
        PRIMARY KEY (run, start)
    )""",
    """CREATE TABLE graphs (
        id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
        nodes INTEGER NOT NULL,
        summary TEXT NOT NULL,
        arrays BLOB NOT NULL
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)

# Another process holds the lock for milliseconds, or for seconds while it deletes a huge run.
_LOCK_SECONDS = 60

_FAILURES = {
    sqlite3.SQLITE_BUSY: "store-locked",
    sqlite3.SQLITE_CANTOPEN: "store-unopenable",
    sqlite3.SQLITE_CORRUPT: "store-damaged",
    sqlite3.SQLITE_FULL: "store-full",
    sqlite3.SQLITE_IOERR: "store-disk",
    sqlite3.SQLITE_LOCKED: "store-locked",
    sqlite3.SQLITE_NOLFS: "store-disk",
    sqlite3.SQLITE_NOTADB: "store-foreign",
    sqlite3.SQLITE_PERM: "store-read-only",
    sqlite3.SQLITE_PROTOCOL: "store-locked",
    sqlite3.SQLITE_READONLY: "store-read-only",
    sqlite3.SQLITE_TOOBIG: "store-too-big",
}
_MISUSES = {"closed database": "store-closed", "same thread": "store-other-thread"}
_NO_ROOM = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_FOLDER_FAILURES = {
    errno.EACCES: "store-read-only",
    errno.EROFS: "store-read-only",
    errno.ENOSPC: "store-full",
}

# The quickest level: cheap games come by the million, and the higher levels save little more.
_COMPRESSION = 1


class StoreError(PodarkiError):
    """The file or its disk failed."""


def store_path(named: str | os.PathLike[str] | None) -> Path:
    return Path(named or os.environ.get("PODARKI_STORE") or DEFAULT_PATH)


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def failures_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError as error:
        for words, code in _MISUSES.items():
            if words in str(error):
                raise StoreError(code, path=str(path)) from error
        raise
    except sqlite3.DatabaseError as error:
        code = _FAILURES.get(_primary_code(error), "store-damaged")
        raise StoreError(code, path=str(path)) from error
    except UnicodeDecodeError as error:
        raise StoreError("store-damaged", path=str(path)) from error
    except OSError as error:
        code = _FOLDER_FAILURES.get(error.errno or 0, "store-unopenable")
        raise StoreError(code, path=str(path)) from error


def damage_explained(path: Path) -> AbstractContextManager[None]:
    """For turning stored values into objects: a flipped bit may leave JSON of any other shape."""
    return misshapen_as(StoreError("store-damaged", path=str(path)), zlib.error)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
    # So that after a crash the file has the games even without its log. If this fails, the log has.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def connect(path: Path, *, create: bool) -> sqlite3.Connection:
    """Open a store. Unless `create` is set, one that is not there reads as empty."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists():
        return _empty()
    *ways, last_way = _ways_to_open(Path(os.path.realpath(path)), create)
    for way in ways:
        try:
            return _connect(path, way, create)
        except sqlite3.OperationalError as error:
            if _primary_code(error) not in _NO_ROOM:
                raise
    return _connect(path, last_way, create)


class _Way(NamedTuple):
    address: str
    locking: str = "NORMAL"


def _ways_to_open(path: Path, create: bool) -> list[_Way]:
    """Even a reader of a WAL file makes files beside it, for which a full disk has no room."""
    address = address_of(path)
    # Told that the file cannot change, SQLite makes none, but it does not read the log either.
    read_only = _Way(address + ("?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1"))
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        if create:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return [read_only]
    # Under an exclusive lock the log's index is kept in memory.
    return [_Way(address)] if create else [_Way(address), _Way(address, "EXCLUSIVE"), read_only]


def address_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a Windows network path goes into the path."""
    name = path.as_posix()
    return "file://" + quote(os.fsencode(name if name.startswith("/") else f"/{name}"), safe="/:")


def _connect(path: Path, way: _Way, create: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(way.address, timeout=_LOCK_SECONDS, isolation_level=None, uri=True)
    try:
        connection.execute(f"PRAGMA locking_mode = {way.locking}")
        if _is_blank(connection, path):
            if not create:
                connection.close()
                return _empty()
            _lay_out(connection, path)
        connection.execute("PRAGMA foreign_keys = ON")
        # With WAL this survives any crash; a power cut may cost the last commits, never the file.
        connection.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        connection.close()
        raise
    return connection


def _empty() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    for statement in _SCHEMA:
        connection.execute(statement)
    return connection


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether the file holds nothing yet. One that is not ours to use is refused, untouched."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    # SQLite takes any file of one byte for an empty database.
    if (application, version, tables) == (0, 0, 0) and path.stat().st_size != 1:
        return True
    if application != APPLICATION_ID:
        raise StoreError("store-foreign", path=str(path))
    if version > SCHEMA_VERSION:
        raise StoreError("store-newer", path=str(path), theirs=version, ours=SCHEMA_VERSION)
    return False


def _lay_out(connection: sqlite3.Connection, path: Path) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA auto_vacuum = FULL")
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait here for another process that is making the same store.
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    with transaction(connection):
        if _is_blank(connection, path):
            for statement in _SCHEMA:
                connection.execute(statement)


def pack(arrays: Rows) -> bytes:
    """zlib around a line of JSON with the names, and then each array as `.npy`."""
    plain = io.BytesIO()
    plain.write(json.dumps(list(arrays)).encode() + b"\n")
    for array in arrays.values():
        np.save(plain, array, allow_pickle=False)
    return zlib.compress(plain.getbuffer(), _COMPRESSION)


def unpack(packed: bytes) -> Rows:
    """The inverse of `pack`. Damaged bytes fail zlib's checksum, with `zlib.error`."""
    plain = io.BytesIO(zlib.decompress(packed))
    return {name: np.load(plain, allow_pickle=False) for name in json.loads(plain.readline())}

"""The result file: SQLite, with the plan, each resolved set-up and a row for each match."""

import contextlib
import itertools
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from highground.game import InputError
from highground.game.inputs import Document, located
from highground.tools.study.plan import Plan, difference
from highground.tools.study.rows import Played, Rows, row_type

APPLICATION_ID = int.from_bytes(b"HGst")
FORMAT_VERSION = 1
_COMMIT_SECONDS = 0.5
_LOCK_SECONDS = 30
_PAGE_ROWS = 10_000  # Even, so that no page splits a pair.
_SQL_TYPES = {"i": "INTEGER", "f": "REAL", "U": "TEXT"}
# One statement, so that both are of one moment while a study is being written.
_LAST_AND_SOUND = """
SELECT coalesce(max("match"), 0), count(*) FILTER (
    WHERE "match" > 0 AND typeof(error) IN ('null', 'text')
    AND typeof(pair) = 'integer' AND typeof(swapped) = 'integer' AND typeof(seed) = 'integer'
) FROM matches
"""
_MATCHUPS = """
CREATE VIEW matchups AS
SELECT key AS matchup, json_extract(value, '$.one') AS one, json_extract(value, '$.other') AS other,
       json_extract(value, '$.conditions') AS conditions
FROM study, json_each(study.plan, '$.matchups')
"""


def is_sqlite(path: Path) -> bool:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
    return False


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Store:
    """Rows are written a few times a second, whole pairs at a time, so a kill loses no more."""

    plan: Plan

    def __init__(self, path: Path | None) -> None:
        """With no path, the file is a temporary one that goes when it is closed."""
        self.path = path
        self._waiting: list[tuple[int, Played]] = []
        self._committed = time.monotonic()
        with self._explaining():
            if path and path.exists() and path.stat().st_size and not is_sqlite(path):
                raise InputError("this is not a study's result file, and is left as it is")
            name = path.absolute() if path else ""
            self._db = sqlite3.connect(
                name, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        with located(self.path or "the temporary result file"):
            try:
                yield
            except sqlite3.IntegrityError:
                raise InputError("another run of this study is writing to it") from None
            except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
                raise InputError(f"the result file cannot be used: {error}") from None

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explaining(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _value(self, query: str, *arguments: object) -> Any:
        found = self._db.execute(query, arguments).fetchone()
        if found is None:
            raise InputError("the result file is damaged: a part is missing")
        return found[0]

    def load(self) -> None:
        with self._explaining():
            self._load()

    def _load(self) -> None:
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            raise InputError("this database is not a study's result file, and is left as it is")
        if (version := self._value("PRAGMA user_version")) != FORMAT_VERSION:
            raise InputError(f"it has format version {version}; upgrade Highground")
        text = self._value("SELECT CAST(coalesce(plan, 0) AS TEXT) FROM study")
        self.plan = msgspec.json.decode(text, type=Plan)
        self.row_type = row_type(self.plan.tally)
        self.columns = ["match", "matchup", *(self.row_type.names or ()), "error"]
        self.count: int
        self.count, sound = self._db.execute(_LAST_AND_SOUND).fetchone()
        if self.count != sound:
            raise InputError("rows have been deleted or changed")

    def begin(self, plan: Plan, setups: Mapping[str, bytes]) -> None:
        """Start a new file, or check that this one holds the same study."""
        with self._transaction():
            if not self._value("SELECT count(*) FROM sqlite_master"):
                self._create(plan, setups)
            self._load()
            if aspect := difference(self.plan, plan):
                raise InputError(
                    f"it holds a different study, with another {aspect}; give --out another file"
                )
            if plan.pairs < self.plan.pairs:
                raise InputError(
                    f"it holds a different study, of {self.plan.pairs} pairs; "
                    "a study can be made longer, but not shorter"
                )
            if self.count and plan.engine != self.plan.engine:
                raise InputError(
                    "it was begun by another build of Highground, whose policies may play "
                    "differently; give --out another file, or read this one with "
                    "`highground study FILE`"
                )
            if plan != self.plan:
                self._db.execute("UPDATE study SET plan = ?", [msgspec.json.encode(plan).decode()])
                self.plan = plan

    def _create(self, plan: Plan, setups: Mapping[str, bytes]) -> None:
        kind, execute = row_type(plan.tally), self._db.execute
        columns = ", ".join(f"{_quoted(n)} {_SQL_TYPES[kind[n].kind]}" for n in kind.names or ())
        execute(f"PRAGMA application_id = {APPLICATION_ID}")
        execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        execute("CREATE TABLE study (plan TEXT)")
        execute("CREATE TABLE setups (digest TEXT PRIMARY KEY, resolved BLOB)")
        execute(
            'CREATE TABLE matches ("match" INTEGER PRIMARY KEY, matchup INTEGER, '
            f"{columns}, error TEXT)"
        )
        execute(_MATCHUPS)
        execute("INSERT INTO study VALUES (?)", [msgspec.json.encode(plan).decode()])
        self._db.executemany("INSERT INTO setups VALUES (?, ?)", setups.items())

    def add(self, matchup: int, played: Played) -> None:
        self._waiting.append((matchup, played))

    def commit_if_due(self) -> None:
        if time.monotonic() > self._committed + _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """If this fails, the rows that were waiting are dropped: they can be played again."""
        waiting, self._waiting, count = self._waiting, [], self.count
        if waiting:
            with self._transaction():
                for matchup, played in waiting:
                    self._insert(count + 1, matchup, played)
                    count += len(played.rows)
        self.count, self._committed = count, time.monotonic()

    def _insert(self, first: int, matchup: int, played: Played) -> None:
        rows, errors = played
        names = self.columns[2:-1]
        self._db.executemany(
            f"INSERT INTO matches VALUES (?, {matchup:d}, {'?, ' * len(names)}NULL)",
            zip(itertools.count(first), *(rows[name].tolist() for name in names)),
        )
        self._db.executemany(
            'UPDATE matches SET error = ? WHERE "match" = ?',
            [
                (text.encode(errors="backslashreplace").decode(), first + index)
                for index, text in errors.items()
                if index < len(rows)
            ],
        )

    def resolved(self, digest: str) -> bytes:
        with self._explaining():
            packed = self._value("SELECT resolved FROM setups WHERE digest = ?", digest)
            if not (isinstance(packed, bytes) and sha256(packed).hexdigest().startswith(digest)):
                raise InputError("the result file is damaged: a set-up has been changed")
            return packed

    def select(self, clauses: str, *arguments: object) -> list[Document]:
        """The rows that follow from `SELECT * FROM matches` and these clauses."""
        with self._explaining():
            found = self._db.execute(f"SELECT matches.* FROM matches {clauses}", arguments)
            return [dict(zip(self.columns, row, strict=True)) for row in found]

    def pages(self) -> Iterator[Sequence[tuple[Any, ...]]]:
        """Every row as `columns`, in order. No lock is held between pages."""
        for start in range(0, self.count, _PAGE_ROWS):
            with self._explaining():
                page = self._db.execute(
                    'SELECT * FROM matches WHERE "match" > ? AND "match" <= ? ORDER BY "match"',
                    (start, min(start + _PAGE_ROWS, self.count)),
                ).fetchall()
            yield page

    def stored(self) -> Iterator[tuple[int, Rows]]:
        """Every row, in runs that belong to one matchup."""
        played = dict.fromkeys(range(len(self.plan.matchups)), 0)
        for page in self.pages():
            for matchup, group in itertools.groupby(page, lambda row: row[1]):
                try:
                    rows = np.array([row[2:-1] for row in group], self.row_type)
                    due = played[matchup] + np.arange(len(rows) + len(rows) % 2)
                    in_order = np.array_equal(2 * rows["pair"] + rows["swapped"], due)
                except (KeyError, OverflowError, TypeError, ValueError):
                    in_order = False
                if not in_order:
                    raise InputError(f"{self.path}: rows have been deleted or changed")
                played[matchup] += len(rows)
                yield matchup, rows

    def close(self) -> None:
        self._db.close()

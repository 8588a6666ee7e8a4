"""A study's results: its figures, its rows, and any of its matches to watch."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from highground.game import InputError, Session
from highground.game.files import write_atomically
from highground.game.inputs import Document, StrPath
from highground.tools.outputs import check_outputs
from highground.tools.study import export
from highground.tools.study.ledger import Ledger
from highground.tools.study.matches import Matches
from highground.tools.study.question import DEFAULT_TIMEOUT
from highground.tools.study.sources import Sources
from highground.tools.study.store import Store, is_sqlite
from highground.tools.study.summary import summarise

_FAILURES_LISTED = 100


class StudyResult(Mapping[str, Any]):
    """Read a figure as `result.score` or `result["score"]`; `dict(result)` is ready for JSON."""

    def __init__(self, store: Store, sources: Sources, timeout: float) -> None:
        self._store, self._matches = store, Matches(store, sources, timeout)
        self.ledgers = [Ledger(store.plan, matchup) for matchup in store.plan.matchups]
        for matchup, rows in store.stored():
            self.ledgers[matchup].add(rows)

    @classmethod
    def load(cls, path: StrPath, plugins: Iterable[Any] = (), timeout: float | None = None) -> Self:
        """Open a result file, finished or not. It runs no code but what is in `plugins`.

        Those are the files, classes and objects of your policies and systems. Only `session` and
        the report's heat map need them.
        """
        if not is_sqlite(Path(path)):
            cause = "this is not a study's result file" if Path(path).exists() else "no such file"
            raise InputError(f"{path}: {cause}")
        store = Store(Path(path))
        try:
            store.load()
            return cls(store, Sources.matching(store.plan, plugins), timeout or DEFAULT_TIMEOUT)
        except BaseException:
            store.close()
            raise

    @functools.cached_property
    def _figures(self) -> Document:
        figures = summarise(self._store.plan, self.ledgers)
        rows = self._store.select(
            'WHERE error IS NOT NULL ORDER BY "match" LIMIT ?',
            min(figures["errors"], _FAILURES_LISTED),
        )
        keys = ("match", "matchup", "seed", "swapped", "reason")
        failures = [{key: row[key] for key in keys} | {"message": row["error"]} for row in rows]
        return figures | {"failures": failures}

    def __getitem__(self, name: str) -> Any:
        return self._figures[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._figures:
            raise AttributeError(f"this study's result has no {name!r}")
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return f"<StudyResult {self['title']!r}: {self['matches']} matches, {self['digest']}>"

    def rows(self) -> Iterator[Document]:
        """Each match, with the columns of an export."""
        names = export.columns(self._store)
        for page in export.pages(self._store):
            yield from (dict(zip(names, row, strict=True)) for row in page)

    def session(self, match: int) -> Session:
        """Play a match again, by its number, and check it against its row.

        One that failed stops short: before the step that raised, or at the start if it hung or
        killed its process.
        """
        return self._matches.session(match)

    def export(self, path: StrPath) -> None:
        """Write the rows as CSV or Parquet, by the file's suffix."""
        export.write(self._store, self._apart(path))

    def report(self, path: StrPath) -> None:
        """Write an HTML page that needs no other file."""
        from highground.tools.study.report import page

        write_atomically(self._apart(path), page(self._figures, self._matches).encode())

    def _apart(self, path: StrPath) -> Path:
        check_outputs({"the file": path}, {"the results": self._store.path})
        return Path(path)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""A study's rows with their labels, for a spreadsheet or a data frame."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from highground.game import InputError
from highground.game.files import replacing
from highground.tools.extras import needing
from highground.tools.study.store import Store

Page = list[tuple[Any, ...]]
_LABELS_AT = 2  # After `match` and `matchup`.


def columns(store: Store) -> list[str]:
    own = store.columns
    conditions = store.plan.matchups[0].conditions
    labels = [
        "a",
        "b",
        *(f"{name}_value" if name in [*own, "a", "b"] else name for name in conditions),
    ]
    return [*own[:_LABELS_AT], *labels, *own[_LABELS_AT:]]


def pages(store: Store, text: Callable[[str], str] = str) -> Iterator[Page]:
    """`a` and `b` are the contestants on those sides. Users' text goes through `text`."""
    labels = [
        [tuple(map(text, (*order, *m.conditions.values()))) for order in (pair, pair[::-1])]
        for m in store.plan.matchups
        for pair in [(m.one, m.other)]
    ]
    swapped = store.columns.index("swapped")
    for page in store.pages():
        yield [
            row[:_LABELS_AT]
            + labels[row[1]][row[swapped]]
            + row[_LABELS_AT:-1]
            + (row[-1] and text(row[-1]),)
            for row in page
        ]


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts as a formula does. A plain number is safe."""
    is_risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_risky and not re.fullmatch(r"-[\d.]+", text) else text


def _write_csv(store: Store, file: BinaryIO) -> None:
    for page in itertools.chain([[tuple(map(_inert, columns(store)))]], pages(store, _inert)):
        text = io.StringIO()
        csv.writer(text).writerows(page)
        file.write(text.getvalue().encode())


def _write_parquet(store: Store, file: BinaryIO) -> None:
    import pyarrow
    import pyarrow.parquet

    kind = store.row_type
    numbers = {"match": "i8", "matchup": "i8"}
    numbers |= {name: kind[name].str[1:] for name in kind.names or () if kind[name].kind != "U"}
    schema = pyarrow.schema([(name, numbers.get(name, "string")) for name in columns(store)])
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for page in pages(store):
            writer.write_table(pyarrow.table(list(zip(*page, strict=True)), schema=schema))


def writer_for(path: Path) -> Callable[[Store, BinaryIO], None]:
    if path.suffix.lower() == ".csv":
        return _write_csv
    if path.suffix.lower() != ".parquet":
        raise InputError(f"{path}: an export must end in .csv or .parquet")
    with needing("parquet", "Parquet"):
        __import__("pyarrow.parquet")
    return _write_parquet


def write(store: Store, path: Path) -> None:
    """Page by page, to a draft that then replaces the file whole."""
    writer = writer_for(path)
    with replacing(path) as file:
        writer(store, file)

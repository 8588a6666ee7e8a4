"""Which bytes of a ruleset's state are in use: to hash them, copy them, and save them by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError, unknown
from highground.game.inputs import Document
from highground.game.jit import helper, kernel
from highground.game.records import Component, Entity, Record, dump_record, dump_rows, fill_record
from highground.game.rng import mix
from highground.game.state import Resource, State, Table

Bytes = NDArray[np.uint8]
# One row for each stretch of bytes: its start, its fixed size, and the size of a table's row.
Spans = NDArray[np.int64]
Snapshot = list[bytes]


def offset_of(kind: type[Record], path: str) -> int:
    """The byte at which a dotted field begins."""
    offset, dtype = 0, kind.dtype
    for name in path.split("."):
        assert dtype.fields is not None
        dtype, start = dtype.fields[name][:2]
        offset += start
    return offset


@helper
def span_end(raw: Bytes, spans: Spans, span: int) -> int:
    """Where a span's bytes in use end. A table begins with its count, which is below 2**16."""
    start = spans[span, 0]
    count = int(raw[start]) + 256 * int(raw[start + 1])
    return int(start + spans[span, 1] + spans[span, 2] * count)


@kernel
def hash_spans(raw: Bytes, spans: Spans) -> Any:
    """FNV-1a over the bytes, then scrambled."""
    value = np.uint64(0xCBF29CE484222325)
    for span in range(len(spans)):
        start, end = spans[span, 0], span_end(raw, spans, span)
        is_empty_table = spans[span, 2] > 0 and end == start + spans[span, 1]
        for index in range(start, start if is_empty_table else end):
            value = (value ^ np.uint64(raw[index])) * np.uint64(0x100000001B3)
    return mix(value)


@kernel
def same_spans(one: Bytes, other: Bytes, spans: Spans) -> bool:
    differing = 0
    for span in range(len(spans)):
        start, end = spans[span, 0], span_end(one, spans, span)
        ours, theirs = one[start:end], other[start:end]
        for index in range(end - start):
            differing |= ours[index] ^ theirs[index]
    return differing == 0


@helper
def copy_spans(source: Bytes, target: Bytes, spans: Spans) -> None:
    """Make `target` the state that `source` is. Rows past a table's count are zero in both."""
    for span in range(len(spans)):
        end = max(span_end(source, spans, span), span_end(target, spans, span))
        for index in range(spans[span, 0], end):
            target[index] = source[index]


class Layout:
    def __init__(self, kind: type[State]) -> None:
        self.kind = kind
        kinds = {name: field.kind for name, field in kind.fields.items()}
        self.resources: dict[str, type[Record]] = {
            name: part
            for name, part in kinds.items()
            if issubclass(part, Resource) or name in ("clock", "dice")
        }
        self.tables: dict[str, type[Entity]] = {
            name: part.fields["rows"].kind
            for name, part in kinds.items()
            if issubclass(part, Table) and name != "extras"
        }
        # For each table, the field of its entities that holds each kind of component.
        self.slots: dict[str, dict[type[Component], str]] = {
            table: {
                field.kind: name
                for name, field in entity.fields.items()
                if issubclass(field.kind, Component)
            }
            for table, entity in self.tables.items()
        }
        self.options = offset_of(kind, "options"), kind.fields["options"].dtype
        world = [self._span(name) for name in (*self.resources, *self.tables, "extras")]
        self.hashed: Spans = np.array(world)
        self.copied: Spans = np.array([self._span("seats"), *world])
        self._joined = _joined(sorted(self.copied.tolist()))

    def spans_without(self, resource: str) -> Spans:
        """Those of the world, less one of its resources."""
        return np.delete(self.hashed, list(self.resources).index(resource), axis=0)

    def _span(self, name: str) -> tuple[int, int, int]:
        start = offset_of(self.kind, name)
        if issubclass(table := self.kind.fields[name].kind, Table):
            header = offset_of(self.kind, f"{name}.rows") - start
            return start, header, table.fields["rows"].dtype.itemsize
        return start, self.kind.dtype[name].itemsize, 0

    def snapshot(self, raw: memoryview) -> Snapshot:
        """A copy of the bytes in use, and of no spare room."""
        return [
            raw[start : end + row_size * (raw[table] + 256 * raw[table + 1])].tobytes()
            for start, end, table, row_size in self._joined
        ]

    def restore(self, raw: memoryview, snapshot: Snapshot) -> None:
        for (start, *_), old, new in zip(self._joined, self.snapshot(raw), snapshot, strict=True):
            padded = new.ljust(len(old), b"\0")
            raw[start : start + len(padded)] = padded

    def dump(self, state: Any) -> Document:
        """The world's resources and tables as plain data, by field name."""
        document: Document = {
            name: dump_record(kind, state[name]) for name, kind in self.resources.items()
        }
        for name, entity in self.tables.items():
            rows = state[name]["rows"][: state[name]["count"]]
            document[name] = dump_rows(entity, rows)
        return document

    def fill(self, state: Any, raw: memoryview, document: Mapping[str, Any]) -> None:
        """Replace the world with what `dump` gave, checking every field against its bounds."""
        for name in document.keys() - {*self.resources, *self.tables}:
            raise unknown("part of the state", name, {*self.resources, *self.tables})
        for start, size, _ in self.hashed.tolist()[: len(self.resources)]:
            raw[start : start + size] = bytes(size)
        for name, kind in self.resources.items():
            fill_record(kind, state[name], document.get(name), name)
        for name, entity in self.tables.items():
            table, rows = state[name], document.get(name)
            room = len(table["rows"]) - 1
            if not isinstance(rows, list) or len(rows) > room:
                raise InputError(f"{name} must be a list of at most {room} entities")
            table["rows"][: table["count"]].view(np.uint8)[:] = 0
            table["count"] = len(rows)
            for index, row in enumerate(rows):
                fill_record(entity, table["rows"][index], row, f"{name}[{index}]")
            ids = [0, *table["rows"]["id"][: len(rows)].tolist(), state["clock"]["last_id"] + 1]
            if ids != sorted(set(ids)):
                raise InputError(f"the ids of {name} must rise, and not pass clock.last_id")
        state["reshapes"] += 1


def _joined(spans: list[list[int]]) -> list[tuple[int, int, int, int]]:
    """Spans merged across mere padding: start, end, and the last one's start and row size."""
    joined: list[tuple[int, int, int, int]] = []
    for start, size, row_size in spans:
        adjoins = joined and joined[-1][3] == 0 and start - joined[-1][1] < 8
        joined.append((joined.pop()[0] if adjoins else start, start + size, start, row_size))
    return joined

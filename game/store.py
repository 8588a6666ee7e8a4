"""Components of a user's own that kernels can read: declared as ours are, and kept in the state.

They lie in `State.extras`, one to a row, in order of kind and then of entity. So no component
changes a compiled type, and a batch copies and hashes them with the rest.
"""

import zlib
from types import ModuleType
from typing import Any

import numpy as np

from highground.game.errors import InputError
from highground.game.inputs import Document
from highground.game.jit import helper, kernel
from highground.game.records import Component, dump_record, fill_record
from highground.game.state import EXTRA_BYTES, MAX_EXTRAS, NOBODY, State, remove_extra

# The classes that have stores, by key. Those with one key have one name and one layout.
KINDS: dict[int, list[type[Component]]] = {}


def key_of(kind: type[Component]) -> int:
    return zlib.crc32(f"{kind.__name__} {kind.dtype.descr}".encode()) >> 1


def has_store(kind: type) -> bool:
    return any(kind in kinds for kinds in KINDS.values())


@helper
def row_for(state: State, key: int, entity: int) -> int:
    """The first row that is not before this kind and entity."""
    low, high = 0, int(state.extras.count)
    while low < high:
        middle = (low + high) >> 1
        row = state.extras.rows[middle]
        if row.key < key or (row.key == key and row.id < entity):
            low = middle + 1
        else:
            high = middle
    return low


@helper
def holds(state: State, row: int, key: int, entity: int) -> bool:
    """The row after the last is all zeros, and so is nobody's."""
    return state.extras.rows[row].key == key and state.extras.rows[row].id == entity


@helper
def attach(state: State, key: int, entity: int) -> int:
    """The row of an entity's component, which is added, all zeros, if it has none."""
    extras, row = state.extras, row_for(state, key, entity)
    if not 0 < entity <= state.clock.last_id:
        raise IndexError("there has never been such an entity")
    if not holds(state, row, key, entity):
        if extras.count == MAX_EXTRAS:
            raise OverflowError("there is no room for more compiled components")
        for later in range(extras.count, row, -1):
            extras.rows[later] = extras.rows[later - 1]
        extras.count += 1
        state.reshapes += 1
        extras.rows[row].key, extras.rows[row].id = key, entity
        for index in range(EXTRA_BYTES):
            extras.rows[row].content[index] = index == 0  # The first byte is `present`.
    return row


def register(kind: type[Component]) -> int:
    if not (isinstance(kind, type) and issubclass(kind, Component)):
        raise InputError(f"a compiled component subclasses highground.game.Component: {kind!r}")
    if kind.dtype.itemsize > EXTRA_BYTES:
        raise InputError(f"{kind.__name__} takes more than the {EXTRA_BYTES} bytes that fit")
    if not has_store(kind):
        KINDS.setdefault(key_of(kind), []).append(kind)
    return key_of(kind)


class Store(ModuleType):
    """How kernels reach the components of one class. Make it once, at the top of your file.

    It is a module because numba can call a module's functions. Each takes the match first.
    Components come in order of entity, and adding or removing one moves those after it.

    count(match)            how many there are
    get(match, index)       one of them, to read and write
    entity(match, index)    whose it is
    find(match, entity)     its index, or -1
    add(match, entity)      the entity's, added as zeros if it has none
    create(match)           one on a new entity, which lasts as long as it has any component
    remove(match, index)
    """

    def __init__(self, kind: type[Component]) -> None:
        key = register(kind)
        super().__init__(f"{kind.__name__}_{key}")
        self.kind = kind
        dtype, size = kind.dtype, kind.dtype.itemsize

        @kernel
        def count(match: Any) -> int:
            return row_for(match, key + 1, 0) - row_for(match, key, 0)

        @kernel
        def row_of(match: Any, index: int) -> int:
            row = row_for(match, key, 0) + index
            if not (index >= 0 and row < match.extras.count and match.extras.rows[row].key == key):
                raise IndexError("the store has no component at that index")
            return row

        @kernel
        def content(match: Any, row: int) -> Any:
            return match.extras.rows[row].content[:size].view(dtype)[0]

        def find(match: Any, entity: int) -> int:
            row = row_for(match, key, entity)
            return row - row_for(match, key, 0) if holds(match, row, key, entity) else NOBODY

        def create(match: Any) -> Any:
            match.clock.last_id += 1
            return content(match, attach(match, key, match.clock.last_id))

        self.count, self.find, self.create = count, kernel(find), kernel(create)
        self.get = kernel(lambda match, index: content(match, row_of(match, index)))
        self.entity = kernel(lambda match, index: match.extras.rows[row_of(match, index)].id)
        self.add = kernel(lambda match, entity: content(match, attach(match, key, entity)))
        self.remove = kernel(lambda match, index: remove_extra(match, row_of(match, index)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.kind,)


def record_in(row: Any) -> Any:
    """The component in a row of `extras`, as a numpy record over the same bytes."""
    dtype = KINDS[int(row["key"])][-1].dtype
    return row["content"][: dtype.itemsize].view(dtype)[0]


def dump_extras(state: Any) -> Document:
    """As parts of a save: `compiled/ID`, then class, then field."""
    parts: Document = {}
    for row in np.sort(state["extras"]["rows"][: state["extras"]["count"]], order=["id", "key"]):
        kind = KINDS[int(row["key"])][-1]
        parts.setdefault(f"compiled/{row['id']}", {})[kind.__name__] = dump_record(
            kind, record_in(row)
        )
    return parts


def fill_extras(state: Any, extras: dict[int, Document], find_class: Any) -> None:
    """Replace them all. One whose class is not found is left out."""
    table = state["extras"]
    table["rows"][: table["count"]].view(np.uint8)[:] = 0
    table["count"] = 0
    for entity, components in extras.items():
        for name, fields in components.items():
            if (kind := find_class(name)) is not None:
                try:
                    row = table["rows"][attach(state, register(kind), entity)]
                except (IndexError, OverflowError) as error:
                    raise InputError(f"compiled/{entity}: {error}") from None
                fill_record(kind, record_in(row), fields, f"compiled/{entity}.{name}")

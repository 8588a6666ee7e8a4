"""Keeping a private esper world in step with the rows of a state, and the user's own part of it.

`World` puts the public verbs on top.
"""

import functools
import importlib.util
from collections.abc import Callable
from itertools import repeat
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from highground.game.attributes import attributes, set_attributes
from highground.game.errors import InputError
from highground.game.history import EventLog
from highground.game.layout import offset_of
from highground.game.records import Component, dump_record, fill_record
from highground.game.state import State
from highground.game.store import KINDS, attach, has_store, key_of, record_in
from highground.game.values import Absent, decode, encode

if TYPE_CHECKING:
    from highground.game.ruleset import Game

_RESHAPES = offset_of(State, "reshapes") // 4


@functools.cache
def _esper_code() -> CodeType:
    spec: Any = importlib.util.find_spec("esper")
    code: CodeType = spec.loader.get_code("esper")
    return code


def private_esper() -> Any:
    """A copy of the esper module. Its world is its globals, so no two sessions can share one."""
    module = ModuleType("esper")
    exec(_esper_code(), vars(module))
    return module


class Mirror:
    def __init__(self, game: "Game", state: Any, raw: memoryview, log: EventLog) -> None:
        self.game = game
        self._state, self._words, self._log = state, raw.cast("i"), log
        self._esper = private_esper()
        self._handles: dict[int, int] = {}  # Our ids to esper's.
        self._ids: dict[int, int] = {}
        self._rows: dict[int, tuple[str, Any]] = {}  # A ruleset's entities: table and record.
        self._extras: dict[tuple[int, int], Any] = {}  # Compiled components, by entity and key.
        self._reshapes = -1
        self._classes: dict[str, type] = {}  # The user's, by name.
        self._owners: set[int] = set()  # Entities that the user made, or gave an object of theirs.
        self._stale: set[int] = set()  # Those whose views in esper may not be what their rows hold.
        self._touched = False  # Whether the state has been written since the session last looked.
        self._locked = False
        self._first_new_event = 0

    def _entities(self) -> list[int]:
        self._sync()
        return sorted(self._handles)

    def _touch(self) -> None:
        if self._locked:
            raise InputError("a policy may not change the world")
        self._touched = True

    def _check(self, component: object) -> None:
        if isinstance(component, type):
            raise InputError(f"add an instance, {component.__name__}(...), and not the class")
        if isinstance(component, Component):
            kind = type(component)
            fields = dump_record(kind, component._locate())
            fill_record(kind, kind.blank()._locate(), fields, kind.__name__)
        elif not getattr(component, "transient", False):
            _own_fields(component, self._classes)

    def _attach(self, entity: int, component: object) -> None:
        handle = self._handle(entity)
        if isinstance(component, Component):
            kind, is_anothers = type(component), component.present
            if has_store(kind):
                try:
                    attach(self._state, key_of(kind), entity)
                except OverflowError as error:
                    raise InputError(str(error)) from None
            view = kind.viewing(self._locator(entity, kind), self._touch)
            copy_fields(component._locate(), record := view._locate())
            record["present"] = True
            if is_anothers:
                component = view
            component._locate, component._touch = view._locate, view._touch
        else:
            self._owners.add(entity)
        self._esper.add_component(handle, component)

    def _sync(self) -> None:
        if self._reshapes == self._words[_RESHAPES]:
            return
        self._reshapes = self._words[_RESHAPES]
        before, self._rows = self._rows, {}
        for name in self.game.layout.tables:
            table = self._state[name]
            rows = table["rows"][: table["count"]]
            self._rows.update(zip(rows["id"].tolist(), zip(repeat(name), rows), strict=True))
        for entity in before.keys() - self._rows.keys():
            self._drop(entity)
        for entity in self._rows.keys() - before.keys():
            self._adopt(entity)
        self._stale = set(self._rows)
        self._sync_extras()

    def _sync_views(self, entity: int) -> None:
        """Views of the ruleset's components are made only when a query could find them."""
        self._sync()
        if entity not in self._stale:
            return
        self._stale.remove(entity)
        handle, (table, row) = self._handles[entity], self._rows[entity]
        for kind, slot in self.game.layout.slots[table].items():
            if not row[slot]["present"]:
                self._esper.try_remove_component(handle, kind)
            elif not self._esper.has_component(handle, kind):
                view = kind.viewing(self._locator(entity, kind), self._touch)
                self._esper.add_component(handle, view)

    def _sync_for(self, *kinds: type) -> None:
        self._sync()
        for table, slots in self.game.layout.slots.items():
            if self._stale and not slots.keys().isdisjoint(kinds):
                for entity in [item for item in self._stale if self._rows[item][0] == table]:
                    self._sync_views(entity)

    def _sync_extras(self) -> None:
        table = self._state["extras"]
        before, rows = self._extras, table["rows"][: table["count"]]
        self._extras = {(int(row["id"]), int(row["key"])): record_in(row) for row in rows}
        for entity, key in self._extras.keys() - before.keys():
            for kind in KINDS[key]:
                view = kind.viewing(self._locator(entity, kind), self._touch)
                self._esper.add_component(self._adopt(entity), view)
        for entity, key in before.keys() - self._extras.keys():
            if entity in self._handles:
                for kind in KINDS[key]:
                    self._esper.try_remove_component(self._handles[entity], kind)
                is_bare = not self._esper.components_for_entity(self._handles[entity])
                if is_bare and entity not in self._rows:
                    self._drop(entity)

    def _adopt(self, entity: int) -> int:
        if entity not in self._handles:
            self._handles[entity] = self._esper.create_entity()
            self._ids[self._handles[entity]] = entity
        return self._handles[entity]

    def _drop(self, entity: int) -> None:
        handle = self._handles.pop(entity)
        del self._ids[handle]
        self._owners.discard(entity)
        self._esper.delete_entity(handle, immediate=True)

    def _handle(self, entity: int) -> int:
        self._sync()
        if entity not in self._handles:
            raise InputError(f"there is no entity {entity!r}; it may have been destroyed")
        return self._handles[entity]

    def _row(self, entity: int) -> tuple[str, Any]:
        self._handle(entity)
        if entity not in self._rows:
            raise InputError(f"entity {entity} was not created with a ruleset's components")
        return self._rows[entity]

    def _slot(self, entity: int, kind: type[Component]) -> str:
        slots = self.game.layout.slots[self._row(entity)[0]]
        if kind not in slots:
            raise InputError(f"entity {entity} cannot have a {kind.__name__}")
        return slots[kind]

    def _locator(self, entity: int, kind: type[Component]) -> Callable[[], Any]:
        if not has_store(kind):
            slot = self._slot(entity, kind)
            return lambda: self._row(entity)[1][slot]
        place = entity, key_of(kind)

        def locate() -> Any:
            self._sync()
            if place not in self._extras:
                raise InputError(f"entity {entity} no longer has a {kind.__name__}")
            return self._extras[place]

        return locate

    def _in_order(self, found: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
        return sorted((self._ids[handle], item) for handle, item in found)

    # The user's own entities and components as plain data

    def _own_components(self, entity: int) -> list[Any]:
        return [
            item
            for item in sorted(self._esper.components_for_entity(self._handle(entity)), key=name_of)
            if not (isinstance(item, Component) or getattr(item, "transient", False))
        ]

    def _is_in_tables(self, entity: int) -> bool:
        return entity in self._rows or any(
            (entity, key) in self._extras for key in (KINDS if self._extras else ())
        )

    def _dump_own(self) -> dict[int, list[Any]]:
        if not self._owners:
            return {}
        self._sync()
        own = {entity: self._own_components(entity) for entity in sorted(self._owners)}
        return {
            entity: [_own_fields(item, self._classes) for item in items]
            for entity, items in own.items()
            if items or not self._is_in_tables(entity)
        }

    def _restore_own(self, own: dict[int, list[Any]], find_class: Callable[[str], Any]) -> None:
        """Objects that the user may hold keep their identity, wherever they still exist."""
        if not (own or self._owners):
            return
        self._sync()
        for entity in self._owners - own.keys():
            if not self._is_in_tables(entity):
                self._drop(entity)
        self._owners.update(own)
        for entity in self._owners.copy():
            handle = self._adopt(entity)
            old = {name_of(item): item for item in self._own_components(entity)}
            for encoded in own.get(entity, ()):
                item = decode(encoded, find_class)
                _own_fields(item, self._classes)
                if (held := old.pop(name_of(item), None)) is not None and encoded[0] == "object":
                    set_attributes(held, attributes(item))
                else:
                    self._esper.add_component(handle, item, _key_of(item))
            for item in old.values():
                self._esper.remove_component(handle, _key_of(item))


def copy_fields(source: Any, target: Any) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


def detached_copy(component: Any) -> Any:
    """A copy that belongs to no entity."""
    twin = type(component).blank()
    copy_fields(component._locate(), twin._locate())
    twin._locate()["present"] = False
    return twin


def _own_fields(component: object, classes: dict[str, type]) -> list[Any]:
    place = f"the component {name_of(component)} (mark its class `transient = True` to skip it)"
    encoded = encode(component, place, classes)
    if not (isinstance(encoded, list) and encoded[0] in ("object", "enum", "namedtuple")):
        raise InputError(f"a component must be of a class of your own, not {name_of(component)}")
    return encoded


def name_of(component: object) -> str:
    return str(component.encoded[1]) if isinstance(component, Absent) else type(component).__name__


def _key_of(component: object) -> object:
    """What esper files a component under."""
    return name_of(component) if isinstance(component, Absent) else type(component)

"""A session's entities and components, in an esper world of its own.

A ruleset's components are views of the rows that kernels read. Any other object is a user's
component, which lives only here. Entities go by the match's own ids, and queries come in order
of id, since esper's ids and its order both depend on a world's history.
"""

import functools
import importlib.util
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from highground.game.attributes import attributes, set_attributes
from highground.game.errors import InputError
from highground.game.history import EventLog, plain_event
from highground.game.inputs import Document
from highground.game.layout import offset_of
from highground.game.records import Component, Record, dump_record
from highground.game.state import NOBODY, Reason, State, create, destroy, finish, side_number
from highground.game.values import Absent, decode, encode
from highground.game.view import Dice

if TYPE_CHECKING:
    from highground.game.forward import Forward
    from highground.game.ruleset import Game

C = TypeVar("C")
R = TypeVar("R", bound=Record)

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


class World:
    """Query and change it between steps, or from a system. The verbs are esper's."""

    _forward: "Forward"  # Set by whoever knows the schedule.

    def __init__(self, game: "Game", state: Any, raw: memoryview, log: EventLog) -> None:
        self.game = game
        self._state, self._words, self._log = state, raw.cast("i"), log
        self._esper = private_esper()
        self._handles: dict[int, int] = {}  # Our ids to esper's.
        self._ids: dict[int, int] = {}
        self._rows: dict[int, tuple[str, Any]] = {}  # A ruleset's entities: table and record.
        self._reshapes = -1
        self._classes: dict[str, type] = {}  # The user's, by name.
        self._has_own = False  # Whether the user has ever added an entity or component of theirs.
        self._touched = False  # Whether the state has been written since the session last looked.
        self._locked = False
        self._first_new_event = 0

    # Queries

    def get_entities(self) -> list[int]:
        self._sync()
        return sorted(self._handles)

    def entity_exists(self, entity: int) -> bool:
        self._sync()
        return entity in self._handles

    def get_component(self, kind: type[C]) -> list[tuple[int, C]]:
        self._sync()
        return self._in_order(self._esper.get_component(kind))

    def get_components(self, *kinds: type) -> list[tuple[int, tuple[Any, ...]]]:
        self._sync()
        return self._in_order(self._esper.get_components(*kinds))

    def try_component(self, entity: int, kind: type[C]) -> C | None:
        self._sync()
        found: C | None = self._esper.try_component(self._handles.get(entity), kind)
        return found

    def has_component(self, entity: int, kind: type) -> bool:
        return self.try_component(entity, kind) is not None

    def component_for_entity(self, entity: int, kind: type[C]) -> C:
        self._handle(entity)
        if (found := self.try_component(entity, kind)) is None:
            raise InputError(f"entity {entity} has no {kind.__name__}")
        return found

    def components_for_entity(self, entity: int) -> list[Any]:
        handle = self._handle(entity)
        return sorted(self._esper.components_for_entity(handle), key=_name_of)

    def entity(self, entity: int) -> Any:
        """One of the ruleset's entities whole, as kernels see it: `unit.legs.health`."""
        kind = self.game.layout.tables[self._row(entity)[0]]
        return kind.viewing(lambda: self._row(entity)[1], self._touch)

    def resource(self, kind: type[R]) -> R:
        """A part of the state that belongs to no entity, such as the tally."""
        for name, declared in self.game.layout.resources.items():
            if declared is kind:
                return kind.viewing(functools.partial(self._state.__getitem__, name), self._touch)
        raise InputError(f"{kind.__name__} is not a resource of this ruleset")

    @property
    def new_events(self) -> list[Document]:
        """For a system: the events since it last ran, but for those that it emitted itself."""
        return self._log.since(self._first_new_event)

    # Changes

    def create_entity(self, *components: object) -> int:
        self._touch()
        self._sync()
        for component in components:
            self._check(component)
        natives = {type(item) for item in components if isinstance(item, Component)}
        if natives:
            tables = [
                name for name in self.game.layout.tables if natives <= self._slots(name).keys()
            ]
            if not tables:
                raise InputError("no entity of this ruleset can have all of those components")
            try:
                create(self._state, self._state[tables[0]])
            except OverflowError:
                raise InputError(f"there is no room for more {tables[0]}") from None
        else:
            self._state["clock"]["last_id"] += 1
        entity = int(self._state["clock"]["last_id"])
        self._adopt(entity)
        self._has_own |= not natives
        for component in components:
            self._attach(entity, component)
        return entity

    def delete_entity(self, entity: int) -> None:
        """Remove an entity at once. Its id is never used again."""
        self._touch()
        self._handle(entity)
        if entity in self._rows:
            table = self._state[self._rows[entity][0]]
            destroy(self._state, table, table["rows"]["id"].tolist().index(entity))
        else:
            self._drop(entity)

    def add_component(self, entity: int, component: object) -> None:
        """Add a component, or replace the one of its class."""
        self._touch()
        self._check(component)
        self._attach(entity, component)

    def remove_component(self, entity: int, kind: type[C]) -> C:
        self._touch()
        removed: Any = self.component_for_entity(entity, kind)
        if isinstance(removed, Component):
            row, slot = self._row(entity)[1], self._slot(entity, type(removed))
            detached = type(removed)(**dump_record(type(removed), row[slot]))
            removed._locate, removed._touch = detached._locate, detached._touch
            row[slot] = np.zeros(1, removed.dtype)[0]
        found: C = self._esper.remove_component(self._handles[entity], kind)
        return found

    def emit(self, kind: str, /, **fields: object) -> None:
        """Add an event of your own to the log."""
        self._touch()
        event = {"step": int(self._state["clock"]["step"]), "kind": str(kind)}
        if fields.keys() & event.keys():
            raise InputError("an event's step and kind are set by emit")
        self._log.extend([event | plain_event(fields)])

    @property
    def dice(self) -> Dice:
        """The rules' own random stream."""
        self._touch()
        return Dice(self._state["dice"])

    def finish(self, winner: str | None) -> None:
        """End the match now, won by "a" or "b" or drawn."""
        self._touch()
        finish(self._state, NOBODY if winner is None else side_number(winner), Reason.CALLED)

    # Keeping esper and the tables in step

    def _touch(self) -> None:
        if self._locked:
            raise InputError("a policy may not change the world")
        self._touched = True

    def _check(self, component: object) -> None:
        if isinstance(component, type):
            raise InputError(f"add an instance, {component.__name__}(...), and not the class")
        if isinstance(component, Component):
            for name, field in component.fields.items():
                field.checked(getattr(component, name), f"{_name_of(component)}.{name}")
        elif not getattr(component, "transient", False):
            _own_fields(component, self._classes)

    def _attach(self, entity: int, component: object) -> None:
        handle = self._handle(entity)
        if isinstance(component, Component):
            kind, slot = type(component), self._slot(entity, type(component))
            row, is_anothers = self._row(entity)[1], component.present
            row[slot] = component._locate()
            row[slot]["present"] = True
            view = kind.viewing(self._locator(entity, slot), self._touch)
            if is_anothers:
                component = view
            component._locate, component._touch = view._locate, view._touch
        else:
            self._has_own = True
        self._esper.add_component(handle, component)

    def _sync(self) -> None:
        if self._reshapes == self._words[_RESHAPES]:
            return
        self._reshapes = self._words[_RESHAPES]
        before, self._rows = self._rows, {}
        for name in self.game.layout.tables:
            table = self._state[name]
            self._rows |= {int(row["id"]): (name, row) for row in table["rows"][: table["count"]]}
        for entity in before.keys() - self._rows.keys():
            self._drop(entity)
        for entity, (name, row) in self._rows.items():
            handle = self._adopt(entity)
            for kind, slot in self._slots(name).items():
                if not row[slot]["present"]:
                    self._esper.try_remove_component(handle, kind)
                elif not self._esper.has_component(handle, kind):
                    view = kind.viewing(self._locator(entity, slot), self._touch)
                    self._esper.add_component(handle, view)

    def _adopt(self, entity: int) -> int:
        if entity not in self._handles:
            self._handles[entity] = self._esper.create_entity()
            self._ids[self._handles[entity]] = entity
        return self._handles[entity]

    def _drop(self, entity: int) -> None:
        handle = self._handles.pop(entity)
        del self._ids[handle]
        self._esper.delete_entity(handle, immediate=True)

    def _handle(self, entity: int) -> int:
        if not self.entity_exists(entity):
            raise InputError(f"there is no entity {entity!r}; it may have been destroyed")
        return self._handles[entity]

    def _row(self, entity: int) -> tuple[str, Any]:
        self._handle(entity)
        if entity not in self._rows:
            raise InputError(f"entity {entity} was not created with a ruleset's components")
        return self._rows[entity]

    def _slots(self, table: str) -> dict[type[Component], str]:
        fields = self.game.layout.tables[table].fields.items()
        return {field.kind: name for name, field in fields if issubclass(field.kind, Component)}

    def _slot(self, entity: int, kind: type[Component]) -> str:
        slots = self._slots(self._row(entity)[0])
        if kind not in slots:
            raise InputError(f"entity {entity} cannot have a {kind.__name__}")
        return slots[kind]

    def _locator(self, entity: int, slot: str) -> Callable[[], Any]:
        return lambda: self._row(entity)[1][slot]

    def _in_order(self, found: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
        return sorted((self._ids[handle], item) for handle, item in found)

    # The user's own entities and components as plain data

    def _own_components(self, entity: int) -> list[Any]:
        return [
            item
            for item in self.components_for_entity(entity)
            if not (isinstance(item, Component) or getattr(item, "transient", False))
        ]

    def _dump_own(self) -> dict[int, list[Any]]:
        if not self._has_own:
            return {}
        own = {entity: self._own_components(entity) for entity in self.get_entities()}
        return {
            entity: [_own_fields(item, self._classes) for item in items]
            for entity, items in own.items()
            if items or entity not in self._rows
        }

    def _restore_own(self, own: dict[int, list[Any]], find_class: Callable[[str], Any]) -> None:
        """Objects that the user may hold keep their identity, wherever they still exist."""
        if not (own or self._has_own):
            return
        self._has_own = True
        for entity in self.get_entities():
            if entity not in own and entity not in self._rows:
                self._drop(entity)
        for entity in {*own, *self._rows}:
            handle = self._adopt(entity)
            old = {_name_of(item): item for item in self._own_components(entity)}
            for encoded in own.get(entity, ()):
                item = decode(encoded, find_class)
                _own_fields(item, self._classes)
                if (held := old.pop(_name_of(item), None)) is not None and encoded[0] == "object":
                    set_attributes(held, attributes(item))
                else:
                    self._esper.add_component(handle, item, _key_of(item))
            for item in old.values():
                self._esper.remove_component(handle, _key_of(item))


def _own_fields(component: object, classes: dict[str, type]) -> list[Any]:
    place = f"the component {_name_of(component)} (mark its class `transient = True` to skip it)"
    encoded = encode(component, place, classes)
    if not (isinstance(encoded, list) and encoded[0] in ("object", "enum", "namedtuple")):
        raise InputError(f"a component must be of a class of your own, not {_name_of(component)}")
    return encoded


def _name_of(component: object) -> str:
    return str(component.encoded[1]) if isinstance(component, Absent) else type(component).__name__


def _key_of(component: object) -> object:
    """What esper files a component under."""
    return _name_of(component) if isinstance(component, Absent) else type(component)

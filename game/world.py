"""A session's entities and components, in an esper world of its own.

A ruleset's components are views of the rows that kernels read. Any other object is a user's
component, which lives only here. Entities go by the match's own ids, and queries come in order
of id, since esper's ids and its order both depend on a world's history.
"""

import copy
import functools
from typing import TYPE_CHECKING, Any, TypeVar

from highground.game.errors import InputError
from highground.game.history import plain_event
from highground.game.inputs import Document
from highground.game.mirror import Mirror, copy_fields, detached_copy, name_of
from highground.game.records import Component, Record
from highground.game.state import (
    NOBODY,
    Reason,
    create,
    destroy,
    finish,
    remove_extra,
    remove_extras_of,
    side_number,
)
from highground.game.store import has_store, key_of, row_for
from highground.game.view import Dice

if TYPE_CHECKING:
    from highground.game.forward import Forward

C = TypeVar("C")
R = TypeVar("R", bound=Record)


class World(Mirror):
    """Query and change it between steps, or from a system. The verbs are esper's."""

    _forward: "Forward"  # Set by whoever knows the schedule.

    # Queries

    def get_entities(self) -> list[int]:
        return self._entities()

    def entity_exists(self, entity: int) -> bool:
        self._sync()
        return entity in self._handles

    def get_component(self, kind: type[C]) -> list[tuple[int, C]]:
        self._sync_for(kind)
        return self._in_order(self._esper.get_component(kind))

    def get_components(self, *kinds: type) -> list[tuple[int, tuple[Any, ...]]]:
        self._sync_for(*kinds)
        return self._in_order(self._esper.get_components(*kinds))

    def try_component(self, entity: int, kind: type[C]) -> C | None:
        self._sync_views(entity)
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
        self._sync_views(entity)
        return sorted(self._esper.components_for_entity(handle), key=name_of)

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
        natives -= {kind for kind in natives if has_store(kind)}
        if natives:
            slots = self.game.layout.slots
            tables = [name for name in slots if natives <= slots[name].keys()]
            if not tables:
                raise InputError(
                    "no entity can have all those components; a compiled one needs a Store"
                )
            try:
                create(self._state, self._state[tables[0]])
            except OverflowError:
                raise InputError(f"there is no room for more {tables[0]}") from None
        else:
            self._state["clock"]["last_id"] += 1
        entity = int(self._state["clock"]["last_id"])
        self._adopt(entity)
        if not natives:
            self._owners.add(entity)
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
            remove_extras_of(self._state, entity)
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
            record, detached = removed._locate(), detached_copy(removed)
            removed._locate, removed._touch = detached._locate, detached._touch
            copy_fields(type(removed).blank()._locate(), record)
            if has_store(kind):
                remove_extra(self._state, row_for(self._state, key_of(type(removed)), entity))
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

    def _copies_of(self, kind: type[C]) -> list[tuple[int, C]]:
        found: list[tuple[int, Any]] = self.get_component(kind)
        if not issubclass(kind, Component):
            return copy.deepcopy(found)
        if not has_store(kind):
            raise InputError(
                f"a view shows the ruleset's {kind.__name__} only through its own names"
            )
        return [(entity, detached_copy(item)) for entity, item in found]

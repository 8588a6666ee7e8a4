"""What has happened in a session: its events, its picks, and what its user changed."""

import copy
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import numpy as np

from highground.game.errors import InputError
from highground.game.inputs import Document
from highground.game.layout import offset_of
from highground.game.state import State

if TYPE_CHECKING:
    from highground.game.ruleset import Game

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]

_SIZE = offset_of(State, "log.size") // 4
_WORDS = offset_of(State, "log.words") // 4


class EventLog:
    """Events in order. Kernels write integers, which become dictionaries only when asked for."""

    def __init__(self, game: "Game", raw: memoryview) -> None:
        self._game, self._words = game, raw.cast("i")
        self._events: list[Any] = []  # Each a dictionary, or the bytes of its integers.
        self._decoded = 0  # None before this one is still bytes.

    def collect(self) -> None:
        """Take what the kernels have written since the last call."""
        words = self._words
        start, end = _WORDS, _WORDS + words[_SIZE]
        while start < end:
            following = start + words[start]
            self._events.append(words[start + 1 : following].tobytes())
            start = following
        words[_SIZE] = 0

    def count(self) -> int:
        if self._words[_SIZE]:
            self.collect()
        return len(self._events)

    def since(self, index: int) -> list[Document]:
        """Copies of the events from an index on."""
        for later in range(self._decoded, self.count()):
            if isinstance(event := self._events[later], bytes):
                kind, step, *values = memoryview(event).cast("i").tolist()
                self._events[later] = {"step": step, **self._game.decode_event(kind, values)}
        self._decoded = len(self._events)
        copied: list[Document] = msgspec.to_builtins(self._events[index:])
        return copied

    def extend(self, events: list[Document]) -> None:
        self.collect()
        self._events += events

    def rewind(self, count: int) -> None:
        del self._events[count:]
        self._decoded = min(self._decoded, count)
        self._words[_SIZE] = 0

    def copy_from(self, other: "EventLog") -> None:
        self._events, self._decoded = other._events.copy(), other._decoded


def plain_event(fields: Document) -> Document:
    """The fields as JSON would hold them."""

    def from_numpy(value: Any) -> Any:
        if not isinstance(value, np.generic | np.ndarray):
            raise TypeError(f"a {type(value).__name__} is not plain data")
        return value.tolist()

    try:
        event: Document = msgspec.json.decode(msgspec.json.encode(fields, enc_hook=from_numpy))
        msgspec.msgpack.encode(event)
    except (TypeError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise InputError(f"an event's fields must be plain data: {error}") from None
    return event


class Patch(msgspec.Struct, forbid_unknown_fields=True):
    """The difference between two documents of the world, each a mapping of parts."""

    changed: dict[str, Any]
    removed: list[str]

    @classmethod
    def between(cls, before: Document, after: Document) -> "Patch":
        pack = msgspec.msgpack.encode  # Unlike ==, this tells 1 from 1.0 and from True.
        changed = {
            key: part
            for key, part in after.items()
            if key not in before or pack(before[key]) != pack(part)
        }
        return cls(changed, [key for key in before if key not in after])

    def applied_to(self, before: Document) -> Document:
        kept = {key: part for key, part in before.items() if key not in self.removed}
        return kept | copy.deepcopy(self.changed)


class Change(msgspec.Struct, forbid_unknown_fields=True, tag_field="kind"):
    """Something done to a session from outside, between two passes of the schedule."""

    passes: Count
    step: Count


class Edit(Change, tag="edit"):
    patch: Patch
    events: list[dict[str, Any]]


class SystemAdded(Change, tag="system"):
    name: str
    source: str
    where: str  # "after", "before" or "replace"
    anchor: str
    memory: Any


class PolicySet(Change, tag="policy"):
    side: str
    policy: str

"""What a ruleset gives the engine."""

import functools
import hashlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import msgpack

from highground.game.errors import InputError
from highground.game.history import EventLog
from highground.game.inputs import Document
from highground.game.jit import Kernel, address_of, entry_point
from highground.game.layout import Layout, Snapshot
from highground.game.records import allocate
from highground.game.state import NOBODY, State

if TYPE_CHECKING:
    from highground.game.view import View
    from highground.game.world import World

_KEPT_GAMES = 4
_RECENT: dict[object, "Game"] = {}
_DIRECT: dict[Kernel, Kernel] = {}
_ADDRESSES: dict[tuple[Kernel, type["Game"]], int] = {}
_layout_of: Any = functools.cache(Layout)


class Game(ABC):
    """The part of a match that never changes: map, rules, forces. Many sessions share one.

    Every kernel here takes the state and this thread's context.
    """

    state_type: ClassVar[type[State]]
    view_type: ClassVar[type["View"]]
    world_type: ClassVar[type["World"]]
    # The systems, by name, in the order in which they run after each pick.
    schedule: ClassVar[Sequence[tuple[str, Kernel]]]
    # Fills `state.decision` and `state.options` from the rest of the state, which it leaves alone.
    offer: ClassVar[Kernel]
    # Raises InputError, with `state.culprit` set, on any state that is unsafe for a kernel.
    audit: ClassVar[Kernel]
    # Whether both sides may know the whole world. Only then is there a forward model.
    hides_nothing: ClassVar[bool] = False

    def __init__(self, ruleset: "Ruleset", resolved: Document) -> None:
        self.ruleset, self.resolved = ruleset, resolved
        self.layout: Layout = _layout_of(self.state_type)
        self._of_thread = threading.local()

    @abstractmethod
    def populate(self, world: Any) -> None:
        """Set out the opening position in an empty world."""

    @abstractmethod
    def make_context(self) -> Any:
        """A record of tables, pure caches and scratch space for one thread's kernels."""

    @abstractmethod
    def decode_event(self, kind: int, values: Sequence[int]) -> Document:
        """An event's `kind` and other fields as plain data."""

    def for_seed(self, seed: int) -> "Game":
        """The game to play with a seed: this one, unless the seed also makes the map."""
        return self

    @property
    def context(self) -> Any:
        try:
            return self._of_thread.context
        except AttributeError:
            self._of_thread.context = self.make_context()
            return self._of_thread.context

    @functools.cached_property
    def opening(self) -> Snapshot:
        state, raw = allocate(self.state_type)
        state.clock.winner = NOBODY
        self.populate(self.world_type(self, state, raw, EventLog(self, raw)))
        return self.layout.snapshot(raw)

    def direct(self, kernel: Kernel) -> Kernel:
        """One of this game's kernels, in the form that is quickest to call from Python."""
        if kernel not in _DIRECT:
            _DIRECT[kernel] = entry_point(kernel, allocate(self.state_type)[0], self.context)
        return _DIRECT[kernel]

    def address(self, kernel: Kernel, *seat: Any) -> int:
        """Where compiled code can call a system or, given any seat, a policy."""
        key = kernel, type(self)
        if key not in _ADDRESSES:
            _ADDRESSES[key] = address_of(kernel, allocate(self.state_type)[0], self.context, *seat)
        return _ADDRESSES[key]

    def check(self, state: Any) -> None:
        """Run the audit, and name the entity at fault."""
        try:
            type(self).audit(state, self.context)
        except InputError as error:
            raise InputError(self.blame(state, error)) from None

    def blame(self, state: Any, error: InputError) -> str:
        return f"entity {state['culprit']} {error}" if state["culprit"] else str(error)

    def __reduce__(self) -> tuple[Any, ...]:
        return game_for, (self.ruleset, self.resolved)


class Ruleset(ABC):
    """Registered as an instance, in the entry-point group `highground.rulesets`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    # Moves when the same picks would give another match, and never for a refactor or a speed-up.
    version: ClassVar[int]
    game_type: ClassVar[type[Game]]
    default_policy: ClassVar[str] = "safeapproach"
    # The keys that a scenario of this ruleset may have, besides the engine's own.
    keys: ClassVar[Sequence[str]]

    @abstractmethod
    def scenarios(self) -> Mapping[str, Path]:
        """The bundled scenario files, by name."""

    @abstractmethod
    def resolve(self, scenario: Document, folder: Path, overrides: Document, /) -> Document:
        """Plain data that holds the whole set-up and names no file.

        Paths in `scenario` start from `folder`, and those in `overrides` from the working folder.
        """

    def listing(self) -> Mapping[str, Mapping[str, str]]:
        """What else comes bundled, for `highground list`: heading, then name, then summary."""
        return {}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(type(self))


def game_for(ruleset: Ruleset, resolved: Document) -> Game:
    """The game for a resolved set-up. Recent ones are shared, with their warm caches."""
    try:
        packed = msgpack.packb(resolved)
    except (TypeError, OverflowError, ValueError):
        return ruleset.game_type(ruleset, resolved)  # It will name the value that is not plain.
    key = ruleset, hashlib.blake2b(packed).digest()
    game = _RECENT.pop(key, None)
    _RECENT[key] = game = game or ruleset.game_type(
        ruleset, msgpack.unpackb(packed, strict_map_key=False)
    )
    for old in list(_RECENT)[:-_KEPT_GAMES]:
        _RECENT.pop(old, None)
    return game

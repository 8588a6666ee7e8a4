"""One match's state, and the schedule that runs on it as esper processors, a pass at a time.

A runner knows nothing of who picks. A session puts policies on top, and a replay puts the picks
of a save.
"""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import esper
import msgpack
import msgspec
import numpy as np

from highground.game.attributes import attributes, set_attributes
from highground.game.errors import HighgroundError, InputError, PluginError
from highground.game.forward import Forward
from highground.game.history import Change, Edit, EventLog, Patch, SystemAdded
from highground.game.inputs import Document, located
from highground.game.jit import is_kernel
from highground.game.layout import Snapshot, hash_spans, offset_of
from highground.game.passes import Addresses, kernels_of, pass_time
from highground.game.plugins import failure, source_name
from highground.game.records import allocate
from highground.game.ruleset import Game
from highground.game.schedule import Schedule, System
from highground.game.state import MAX_PASSES, STUCK, State, seed_streams
from highground.game.store import dump_extras, fill_extras
from highground.game.values import decode, encode

# Where the engine's own int32 fields lie, which is quicker than asking numpy for them by name.
STEP, DECISIONS, REASON, SIDE, COUNT, PICK, RESHAPES, LOGGED = (
    offset_of(State, path) // 4
    for path in (
        *("clock.step", "clock.decisions", "clock.reason"),
        *("decision.side", "decision.count", "decision.pick", "reshapes", "log.size"),
    )
)
# The most passes in one compiled call, after which Python can notice Ctrl-C.
STRIDE = 256


class Own(NamedTuple):
    """The user's part of the world, encoded."""

    components: dict[int, list[Any]]  # By entity.
    memories: dict[str, Any]  # By system.

    def is_same(self, other: "Own") -> bool:
        """Unlike ==, this tells 1 from 1.0 and from True."""
        return self is other or bool(msgpack.packb(self) == msgpack.packb(other))


_NOTHING = Own({}, {})


@functools.cache
def _processor_type(name: str) -> type[esper.Processor]:
    """esper tells processors apart by class."""
    return type(name, (esper.Processor,), {})


class Runner:
    def __init__(self, game: Game, seed: int) -> None:
        self.game = game
        self.state: Any
        self.state, self.raw = allocate(game.state_type)
        self.words = self.raw.cast("i")
        game.layout.restore(self.raw, game.opening)
        seed_streams(self.state, seed)
        self.state["log"]["enabled"] = True
        self.log = EventLog(game, self.raw)
        self.world = game.world_type(game, self.state, self.raw, self.log)
        self.schedule = Schedule(game)
        self.picks: list[int] = []
        self.changes: list[Change] = []
        self.passes = 0
        self.events_seen: dict[str, int] = {}  # By each user's system.
        self._remembering: dict[str, System] = {}
        self._offer = game.direct(type(game).offer)
        self._in_step = (0, 0)  # A step, and the pass at which it began.
        self._processors: list[type[esper.Processor]] = []
        self.install_processors()

    # The schedule

    def add_system(self, system: System) -> None:
        memory = self._memory_of(system)
        name, where, anchor = self.schedule.add(system)
        source = source_name(system.code)
        step = self.words[STEP]
        self.changes.append(SystemAdded(self.passes, step, name, source, where, anchor, memory))
        self.events_seen[name] = self.log.count()
        self.install_processors()

    def install_processors(self) -> None:
        ecs = self.world._esper
        for kind in self._processors:
            ecs.remove_processor(kind)
        self._processors = [_processor_type(name) for name in self.schedule.names]
        for index, (name, entry) in enumerate(self.schedule.entries):
            processor: Any = self._processors[index]()
            is_users = isinstance(entry, System)
            processor.process = self._guarded(name, entry) if is_users else self.game.direct(entry)
            ecs.add_processor(processor, priority=-index)
        self.world._forward = Forward(self.game, self.schedule.entries)
        added = self.schedule.added.items()
        self._remembering = {name: system for name, system in added if system.has_memory}
        self._has_users_systems = bool(added)

    def _guarded(self, name: str, system: System) -> Callable[[Any, Any], None]:
        """A user's system, after which no kernel sees a state that the audit would refuse."""
        compiled, run = is_kernel(system.code), getattr(system.code, "process", system.code)
        world, log, seen, check = self.world, self.log, self.events_seen, self.game.check

        def process(state: Any, context: Any) -> None:
            world._first_new_event = seen[name]
            try:
                run(state, context) if compiled else run(world)
            except (Exception, SystemExit) as error:
                raise failure(f"the system {name}", error) from error
            seen[name] = log.count()
            if compiled or world._touched:
                world._touched = False
                try:
                    check(state)
                except InputError as error:
                    raise PluginError(f"after the system {name}, {error}") from None

        return process

    # Playing

    def offer(self) -> None:
        self._offer(self.state, self.game.context)

    def run_pass(self, pick: int, context: Any) -> None:
        """Take the option `pick`, which must be legal, run each system once, and offer again."""
        words = self.words
        if words[COUNT] > 1:
            words[DECISIONS] += 1
            self.picks.append(pick)
        words[PICK] = pick
        self.passes += 1
        self.world._esper.process(self.state, context)
        if words[LOGGED]:
            self.log.collect()
        self._offer(self.state, context)
        self._check_progress()

    def let_time_pass(self, context: Any, last_step: int, most: int = STRIDE) -> None:
        """With nothing to pick, run one pass or more: up to that step, and at most `most`."""
        if self._has_users_systems or min(most, last_step - self.words[STEP]) <= 1:
            self.run_pass(0, context)
            return
        most = min(most, STRIDE)
        self.passes += pass_time(self.state, context, self._built_in_pass, most, last_step)
        self.log.collect()
        self._check_progress()

    @functools.cached_property
    def _built_in_pass(self) -> Addresses:
        return np.array(list(map(self.game.address, kernels_of(self.game, self.game.schedule))))

    def _check_progress(self) -> None:
        words = self.words
        if words[STEP] != self._in_step[0]:
            self._in_step = words[STEP], self.passes
        elif self.passes - self._in_step[1] > MAX_PASSES:
            raise HighgroundError(STUCK)

    def settle(self, context: Any) -> None:
        """Take every pick that is forced."""
        while self.words[COUNT] == 1 and not self.words[REASON]:
            self.run_pass(0, context)

    def hash(self) -> str:
        digest = int(hash_spans(np.frombuffer(self.raw, np.uint8), self.game.layout.hashed))
        own = self.own()
        if own != _NOTHING:
            packed = msgpack.packb([digest, list(own.components.items()), own.memories])
            return hashlib.blake2b(packed, digest_size=8).hexdigest()
        return f"{digest:016x}"

    # The user's part of the world

    def _memory_of(self, system: System) -> Any:
        if not system.has_memory:
            return None
        place = f"the system {source_name(system.code)}"
        return encode(attributes(system.code), place, self.world._classes)

    def own(self) -> Own:
        if not (self._remembering or self.world._owners):
            return _NOTHING
        memories = {name: self._memory_of(system) for name, system in self._remembering.items()}
        return Own(self.world._dump_own(), memories)

    def restore_own(self, own: Own, find_class: Callable[[str], Any]) -> None:
        self.world._restore_own(own.components, find_class)
        for name, system in self._remembering.items():
            restore_memory(system.code, own.memories.get(name), find_class)

    # Going back

    def checkpoint(self) -> "Checkpoint":
        return Checkpoint(
            self.game.layout.snapshot(self.raw),
            self.own(),
            self.log.count(),
            len(self.picks),
            self.passes,
            self.events_seen.copy(),
        )

    def rewind(self, point: "Checkpoint") -> None:
        self.game.layout.restore(self.raw, point.snapshot)
        self.words[RESHAPES] += 1
        self.log.rewind(point.events)
        self.restore_own(point.own, self.world._classes.get)
        del self.picks[point.picks :]
        self.resume_at(point.passes, point.events_seen)
        self.world._touched = False
        self.offer()

    def resume_at(self, passes: int, events_seen: dict[str, int]) -> None:
        self.passes, self._in_step = passes, (self.words[STEP], passes)
        self.events_seen.update(events_seen)

    # The world as a document of parts: for saves, and to log changes made from outside

    def parts(self, snapshot: Snapshot | None = None, own: Own | None = None) -> Document:
        """Resources by name, then `table/id`, `compiled/id`, `components/id` and `system/name`."""
        layout, state = self.game.layout, self.state
        if snapshot is not None:
            state, raw = allocate(self.game.state_type)
            layout.restore(raw, snapshot)
        parts = layout.dump(state)
        for table in layout.tables:
            parts |= {f"{table}/{row.pop('id')}": row for row in parts.pop(table)}
        parts |= dump_extras(state)
        components, memories = own or self.own()
        parts |= {f"components/{entity}": items for entity, items in components.items()}
        return parts | {f"system/{name}": memory for name, memory in memories.items()}

    def set_parts(self, parts: Document, find_class: Callable[[str], Any]) -> None:
        """Replace the world with one that may have come from anywhere, checking all of it."""
        layout = self.game.layout
        document: Document = {table: [] for table in layout.tables}
        own, extras = Own({}, {}), {}
        for key, part in parts.items():
            group, _, name = key.partition("/")
            is_id = name.isascii() and name.isdigit() and len(name) < 11
            if group == "system":
                own.memories[name] = part
            elif group == "components" and is_id and isinstance(part, list):
                own.components[int(name)] = part
            elif group == "compiled" and is_id and isinstance(part, dict):
                extras[int(name)] = part
            elif group in layout.tables and is_id and isinstance(part, dict):
                document[group].append({**part, "id": int(name)})
            elif name or key in layout.tables:
                raise InputError(f"the part {key!r:.60} of the state is malformed")
            else:
                document[key] = part
        for table in layout.tables:
            document[table].sort(key=lambda row: row["id"])
        layout.fill(self.state, self.raw, document)
        fill_extras(self.state, extras, find_class)
        self.game.check(self.state)
        if not all(0 < entity <= self.state["clock"]["last_id"] for entity in own.components):
            raise InputError("an entity's id is past clock.last_id")
        self.restore_own(own, find_class)
        self.offer()

    def log_edits(self, since: "Checkpoint") -> bool:
        """If the world was changed from outside, check the change and log it for replays."""
        own = self.own()
        if not self.world._touched and own.is_same(since.own):
            return False
        self.world._touched = False
        with located("the change to the world was undone"):
            self.game.check(self.state)
        patch = Patch.between(self.parts(since.snapshot, since.own), self.parts(own=own))
        events = self.log.since(since.events)
        if patch.changed or patch.removed or events:
            self.changes.append(Edit(self.passes, self.words[STEP], patch, events))
        self.offer()
        return True


class Checkpoint(msgspec.Struct, gc=False):
    """One is made after every pass, and no other kind of record is as quick to make."""

    snapshot: Snapshot
    own: Own
    events: int
    picks: int
    passes: int
    events_seen: dict[str, int]


def restore_memory(code: object, memory: Any, find_class: Callable[[str], Any]) -> None:
    wanted = decode(memory, find_class)
    try:
        set_attributes(code, wanted)
    except (AttributeError, TypeError):
        raise InputError(f"the stored memory of {source_name(code)} does not fit it") from None

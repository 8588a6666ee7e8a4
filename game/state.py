"""What every ruleset's state begins with, and the helpers that its kernels share."""

from enum import IntEnum
from typing import Any

import numpy as np

from highground.game.errors import unknown
from highground.game.jit import helper, kernel
from highground.game.records import Array, Record, array, bounded, stored_as
from highground.game.rng import Stream, start_stream

SIDES = ("a", "b")
NOBODY = -1
SEAT_SLOTS = 16
LOG_WORDS = 2**16
MAX_EXTRAS, EXTRA_BYTES = 1023, 56
MAX_COUNT = 2**30
# Passes of the schedule within one step, after which a match is taken to be stuck.
MAX_PASSES = 50_000
STUCK = "the match is not advancing; has a system that ends turns been replaced?"


class Reason(IntEnum):
    """Why a match ended."""

    UNFINISHED = 0
    WIPE = 1
    POINTS = 2
    DRAW = 3
    CALLED = 4  # By a user's system or program.


class Clock(Record):
    step: int = bounded(0, MAX_COUNT)  # The ruleset says what a step is, and advances it.
    decisions: int = bounded(0, MAX_COUNT)
    reason: int = bounded(0, max(Reason))
    winner: int = bounded(NOBODY, 1)
    last_id: int = bounded(0, MAX_COUNT)


class Seat(Record):
    """What belongs to a side's policy. It is saved, but is no part of the state's hash."""

    rng: Stream
    memory: Array[int] = array(SEAT_SLOTS, "<i8")
    settings: Array[float] = array(SEAT_SLOTS)


class Decision(Record):
    """With no options, time just passes. One option is taken without asking."""

    side: int
    count: int
    pick: int


class EventBuffer(Record):
    """Events not yet collected by the session, each as: length, kind, step, values."""

    enabled: bool  # Off in a batch. Nothing in a match may depend on it.
    size: int
    newest: int
    words: Array[int] = array(LOG_WORDS)


class Table(Record):
    """Entities, packed in order of id. A subclass adds `rows`, an array of an `Entity`."""

    count: int = stored_as("<i8")


class Extra(Record):
    """One of a user's compiled components: see store.py."""

    id: int
    key: int
    content: Array[int] = array(EXTRA_BYTES, "u1")


class Extras(Table):
    rows: Array[Extra] = array(MAX_EXTRAS + 1)


class Resource(Record):
    """A part of the state that belongs to no entity."""


class State(Record):
    """A match. A ruleset's subclass adds `tally`, `options`, and its resources and tables.

    Resources and tables are saved and hashed. Any other field must follow from them.
    """

    clock: Clock
    dice: Stream
    seats: Array[Seat] = array(len(SIDES))
    decision: Decision
    reshapes: int  # Counts entities and components added and removed, for the esper world.
    culprit: int  # The entity that the ruleset's audit is looking at, or 0.
    models: Array[int] = array(len(SIDES), "<i8")  # Where each side's forward model is, or 0.
    is_copy: bool  # It belongs to a forward model.
    log: EventBuffer
    extras: Extras


def side_number(side: object) -> int:
    if not isinstance(side, str) or side.lower() not in SIDES:
        raise unknown("side", side, SIDES)
    return SIDES.index(side.lower())


@kernel
def seed_streams(state: State, seed: int) -> None:
    start_stream(state.dice, seed, 0)
    for side in range(len(SIDES)):
        start_stream(state.seats[side].rng, seed, 1 + side)


@helper
def finish(state: State, winner: int, reason: int) -> None:
    state.clock.winner = winner
    state.clock.reason = reason


@helper
def finish_on_points(state: State, score_a: int, score_b: int) -> None:
    if score_a == score_b:
        finish(state, NOBODY, Reason.DRAW)
    else:
        finish(state, int(score_b > score_a), Reason.POINTS)


@helper
def finish_if_wiped(state: State, standing: int) -> bool:
    """Bit n of `standing` is set if side n has anyone left."""
    if standing == 0:
        finish(state, NOBODY, Reason.DRAW)
    elif standing != 0b11:
        finish(state, standing >> 1, Reason.WIPE)
    return standing != 0b11


@helper
def find(table: Any, entity: int) -> int:
    """The row of an entity, or NOBODY. Rows move up when an earlier entity is destroyed."""
    row, span = 0, table.count
    while span > 1:
        half = span >> 1
        row += half * (table.rows[row + half].id <= entity)
        span -= half
    return row if span > 0 and table.rows[row].id == entity else NOBODY


@helper
def create(state: State, table: Any) -> int:
    """Add an entity with a new id and no components, and return its row."""
    row: int = table.count
    if row == len(table.rows) - 1:  # The last row stays zeroed, for `destroy` to copy.
        raise OverflowError("the table of entities is full")
    state.clock.last_id += 1
    state.reshapes += 1
    table.rows[row].id = state.clock.last_id
    table.count += 1
    return row


@helper
def _remove_row(state: State, table: Any, row: int) -> None:
    size = table.rows.itemsize
    raw = table.rows[row:].view(np.uint8)  # A copy of whole records takes seconds to compile.
    after = raw[size:]
    for index in range((table.count - row) * size):
        raw[index] = after[index]
    table.count -= 1
    state.reshapes += 1


@helper
def remove_extra(state: State, row: int) -> None:
    _remove_row(state, state.extras, row)


@helper
def remove_extras_of(state: State, entity: int) -> None:
    for row in range(state.extras.count - 1, -1, -1):
        if state.extras.rows[row].id == entity:
            remove_extra(state, row)


@helper
def destroy(state: State, table: Any, row: int) -> None:
    remove_extras_of(state, table.rows[row].id)
    _remove_row(state, table, row)


@helper
def begin_event(state: State, kind: int) -> None:
    """Start an event, to which `add_to_event` adds values. Check `state.log.enabled` first."""
    log = state.log
    if log.size + 3 > LOG_WORDS:
        raise OverflowError("too many events in one pass of the schedule")
    log.newest = log.size
    log.words[log.size] = 3
    log.words[log.size + 1] = kind
    log.words[log.size + 2] = state.clock.step
    log.size += 3


@helper
def add_to_event(state: State, value: int) -> None:
    log = state.log
    if log.size == LOG_WORDS:
        raise OverflowError("too many events in one pass of the schedule")
    log.words[log.size] = value
    log.words[log.newest] += 1
    log.size += 1

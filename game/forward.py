"""The forward model: copies of a match, with other dice, that a policy can play on.

A copy is a state like any other, so its options are listed in `decision` and `options`. It plays
by the match's own kernels. The match holds only the address of each side's `Model`.
"""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from highground.game.errors import InputError, PluginError
from highground.game.jit import call_policy, call_system, helper
from highground.game.layout import copy_spans
from highground.game.passes import ASK, kernels_of, play_on
from highground.game.pointers import address_of_record, bytes_of, finder, record_at
from highground.game.records import Array, Record, allocate, array, stored_as
from highground.game.rng import GAMMA, mix
from highground.game.ruleset import Game
from highground.game.state import MAX_COUNT, SIDES, Reason, Seat, State, seed_streams

if TYPE_CHECKING:
    from highground.game.player import Player

S = TypeVar("S", bound=State)

SLOTS = 8
TO_THE_END = MAX_COUNT
_MAX_KERNELS = _MAX_SPANS = 256


class Model(Record):
    """What a side needs in order to look ahead. Kernels, slots and playouts are addresses."""

    kernel_count: int
    span_count: int = stored_as("<i8")
    kernels: Array[int] = array(_MAX_KERNELS, "<i8")
    spans: Array[int] = array(3 * _MAX_SPANS, "<i8")
    slots: Array[int] = array(SLOTS, "<i8")
    playouts: Array[int] = array(len(SIDES), "<i8")
    seat: Seat  # The playout policy's, as each copy starts with it.


_model_at = finder(Model)


@helper
def _model_of(state: State) -> Model:
    address = state.models[state.decision.side]
    if address == 0:
        raise PluginError("used the forward model, but its playout method names no policy")
    return _model_at(address)


@helper
def copy_into(copy: State, source: State, context: Any, model: Model, sample: int) -> None:
    """Only the world is copied. The dice follow from the stream of the side that is deciding."""
    stream = source.seats[source.decision.side].rng
    moment = mix(stream.key + np.uint64(source.clock.decisions) * GAMMA)
    spans: Any = model.spans[: 3 * model.span_count]
    copy_spans(bytes_of(source), bytes_of(copy), spans.reshape((model.span_count, 3)))
    for side in range(len(SIDES)):
        copy.seats[side] = model.seat
    seed_streams(copy, moment + mix(np.uint64(sample)))
    copy.reshapes += 1
    call_system(model.kernels[model.kernel_count - 1], copy, context)


@helper
def copy_match(source: S, context: Any, slot: int, sample: int) -> S:
    """Copy the match, or a copy, into a slot from 0 to SLOTS - 1, and return what is there.

    At one decision, copies with the same `sample` have the same dice to come. None has the match's.
    """
    model = _model_of(source)
    if not 0 <= slot < SLOTS:
        raise PluginError("asked for a copy in a slot other than 0 to 7")
    copy = record_at(model.slots[slot], source)
    copy_into(copy, source, context, model, sample)
    return copy


@helper
def _play_copy(copy: State, context: Any, given: int, decisions: int) -> None:
    model = _model_of(copy)
    if not copy.is_copy:
        raise PluginError("played on the match itself, and not on a copy")
    kernels: Any = model.kernels[: model.kernel_count]
    playouts: Any = model.playouts[0:]
    play_on(copy, context, kernels, playouts, given, int(copy.clock.decisions) + decisions)


@helper
def apply_pick(copy: State, context: Any, pick: int) -> None:
    """Take an option in a copy, and go on to its next decision or its end."""
    if copy.clock.reason != Reason.UNFINISHED or not 0 <= pick < copy.decision.count:
        raise PluginError("applied an illegal pick to a copy")
    _play_copy(copy, context, pick, 1)


@helper
def playout_pick(copy: State, context: Any) -> int:
    """The option that the playout policy would take in a copy that has not ended."""
    side = copy.decision.side
    return call_policy(_model_of(copy).playouts[side], copy, context, copy.seats[side])


@helper
def roll_out(copy: State, context: Any, decisions: int) -> None:
    """Let the playout policy make that many decisions for both sides, or play TO_THE_END."""
    _play_copy(copy, context, ASK, decisions)


class Forward:
    """Builds and keeps the models for a game under one schedule. It serves one thread at a time."""

    def __init__(self, game: Game, entries: Iterable[tuple[str, Any]]) -> None:
        self.game, self._entries = game, entries
        self._kept: dict[int, tuple[Player, int, list[Any]]] = {}

    def equip(self, state: Any, side: int, playout: "Player") -> None:
        """Let the side's kernel call `copy_match` on this state, for as long as this lives."""
        if side not in self._kept or self._kept[side][0] is not playout:
            model = self.new_model()
            self.set_playout(model, playout)
            copies = [self.new_copy(model) for _ in range(SLOTS)]
            model["slots"] = [address_of_record(copy) for copy in copies]
            self._kept[side] = playout, address_of_record(model), [model, *copies]
        state["models"][side] = self._kept[side][1]

    @contextlib.contextmanager
    def lent(self, state: Any, side: int, playout: "Player") -> Iterator[None]:
        """Equip a side for one call, and leave it with the model that it had."""
        usual, borrowed = int(state["models"][side]), Forward(self.game, self._entries)
        borrowed.equip(state, side, playout)
        try:
            yield
        finally:
            state["models"][side] = usual

    def new_model(self) -> Any:
        if not self.game.hides_nothing:
            raise InputError(
                f"a {self.game.ruleset.name} has no forward model: "
                "a copy of it would show a side what it has not seen"
            )
        kernels, spans = kernels_of(self.game, self._entries), self.game.layout.hashed
        if len(kernels) > _MAX_KERNELS or len(spans) > _MAX_SPANS:
            raise InputError("this match has too many systems or tables for the forward model")
        model: Any = allocate(Model)[0]
        model["kernel_count"], model["span_count"] = len(kernels), len(spans)
        model["kernels"][: len(kernels)] = [self.game.address(kernel) for kernel in kernels]
        model["spans"][: spans.size] = spans.ravel()
        return model

    def set_playout(self, model: Any, playout: "Player") -> None:
        assert playout.kernel is not None
        model["playouts"] = self.game.address(playout.kernel, model["seat"])
        model["seat"]["settings"] = 0
        model["seat"]["settings"][: len(playout.settings)] = playout.settings

    def new_copy(self, model: Any) -> Any:
        """Room for a copy. The caller keeps the model alive as long as the copy."""
        copy: Any = allocate(self.game.state_type)[0]
        copy["is_copy"], copy["models"] = True, address_of_record(model)
        return copy

"""The forward model as a Python policy has it."""

import functools
import itertools
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, InputError
from highground.game.forward import TO_THE_END, Forward, Model, apply_pick, copy_into, roll_out
from highground.game.history import EventLog
from highground.game.jit import kernel
from highground.game.layout import hash_spans
from highground.game.player import Player, PolicyLike
from highground.game.pointers import bytes_of
from highground.game.result import Result
from highground.game.state import Reason, State
from highground.game.world import World


@kernel
def _copy(copy: State, source: State, context: Any, model: Model, sample: int) -> None:
    copy_into(copy, source, context, model, sample)


@kernel
def _apply(copy: State, context: Any, pick: int) -> None:
    apply_pick(copy, context, pick)


@kernel
def _roll_out(copy: State, context: Any, decisions: int) -> None:
    roll_out(copy, context, decisions)


class Simulation:
    """A copy of a match, with dice of its own. Get one from `view.simulate()`."""

    def __init__(self, forward: Forward, source: Any, sample: int) -> None:
        sample = _whole(sample, "sample", 2**63 - 1)
        self._forward, self._game, self._model = forward, forward.game, forward.new_model()
        self._state = forward.new_copy(self._model)
        self._view: Any = None
        self._samples = itertools.count()
        _copy(self._state, source, self._game.context, self._model, sample)

    @property
    def finished(self) -> bool:
        return bool(self._state["clock"]["reason"] != Reason.UNFINISHED)

    @property
    def result(self) -> Result:
        digest = hash_spans(bytes_of(self._state), self._game.layout.hashed)
        return Result(self._state, f"{int(digest):016x}")

    @property
    def view(self) -> Any:
        """The view of the decision that is due, whichever side's. At the end it has no options."""
        if self._view is None:
            side, count, _ = self._state["decision"].item()
            count = 0 if self.finished else count
            self._view = self._game.view_type(self._world, self._state.data, side, count)
        return self._view

    @property
    def options(self) -> NDArray[np.void]:
        options: NDArray[np.void] = self.view.options
        return options

    def copy(self, sample: int | None = None) -> "Simulation":
        """A copy of this one, reseeded as `View.simulate` reseeds."""
        sample = next(self._samples) if sample is None else sample
        return Simulation(self._forward, self._state, sample)

    def apply(self, index: int) -> None:
        """Take one of `options`, and go on to the next decision or the end."""
        if self.finished:
            raise InputError("the simulation has ended, so there is nothing to pick")
        self._play(_apply, _whole(index, "the pick", int(self._state["decision"]["count"]) - 1))

    def roll_out(self, policy: PolicyLike | None = None, decisions: int | None = None) -> Result:
        """Let a policy, by default the ruleset's, play both sides: to the end, or that far."""
        ruleset = self._game.ruleset
        player = Player.of(ruleset.default_policy if policy is None else policy, ruleset.name)
        limit = TO_THE_END if decisions is None else _whole(decisions, "decisions", TO_THE_END)
        if player.policy is None:
            raise InputError("a human cannot play a roll-out")
        if player.kernel is not None and player.playout is None:
            self._forward.set_playout(self._model, player)
            for name in "memory", "settings":
                self._state["seats"][name] = self._model["seat"][name]
            self._play(_roll_out, limit)
        else:
            while limit > 0 and not self.finished:
                self.apply(player.policy.choose(self.view))
                limit -= 1
        return self.result

    def _play(self, how: Any, number: int) -> None:
        if self._view is not None:
            self._view._state = self._view = None
        try:
            how(self._state, self._game.context, number)
        except InputError as error:
            fault = self._game.blame(self._state, error)
            raise HighgroundError(f"in a simulation, after a compiled system, {fault}") from None

    @functools.cached_property
    def _world(self) -> World:
        raw = self._state.data
        world = self._game.world_type(self._game, self._state, raw, EventLog(self._game, raw))
        world._forward = self._forward
        return world


def _whole(value: Any, what: str, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not 0 <= value <= most:
        raise InputError(f"{what} must be a whole number from 0 to {most}, not {value!r:.60}")
    return operator.index(value)

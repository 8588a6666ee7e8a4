"""Playing on by compiled passes of the schedule, for a batch and for the forward model."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, PluginError
from highground.game.jit import Kernel, call_policy, call_system, helper, is_kernel, kernel
from highground.game.ruleset import Game
from highground.game.schedule import System
from highground.game.state import MAX_PASSES, STUCK, Reason, State

Addresses = NDArray[np.int64]
ASK = -1
NEVER = 2**62


def kernels_of(game: Game, entries: Iterable[tuple[str, Any]]) -> list[Kernel]:
    """One pass: a schedule's kernels, with the audit after each of a user's, and then `offer`.

    A system in Python is left out. If it replaced a built-in one, that is put back.
    """
    built_in, kernels = dict(game.schedule), []
    for _, entry in entries:
        if not isinstance(entry, System):
            kernels.append(entry)
        elif is_kernel(entry.code):
            kernels += [entry.code, type(game).audit]
        elif entry.replace in built_in:
            kernels.append(built_in[entry.replace])
    return [*kernels, type(game).offer]


@helper
def play_on(
    state: State, context: Any, systems: Addresses, policies: Addresses, given: int, until: int
) -> None:
    """Play to the end, or to the decision that is due once `until` have been made in all.

    `systems` is one pass. Each pick is `given` or, if that is ASK, the side's policy's.
    """
    clock, decision = state.clock, state.decision
    passes_in_step = 0
    while clock.reason == Reason.UNFINISHED:
        step, decision.pick = clock.step, 0
        if decision.count > 1:
            if clock.decisions >= until:
                return
            side, pick = decision.side, given
            if given == ASK:
                pick = call_policy(policies[side], state, context, state.seats[side])
            if not 0 <= pick < decision.count:
                raise PluginError("made an illegal pick")
            decision.pick = pick
            clock.decisions += 1
        for index in range(len(systems)):
            call_system(systems[index], state, context)
        passes_in_step = passes_in_step + 1 if clock.step == step else 0
        if passes_in_step > MAX_PASSES:
            raise HighgroundError(STUCK)


@kernel
def pass_time(state: State, context: Any, systems: Addresses, most: int, last_step: int) -> int:
    """Run passes until one leaves something to pick or an event to collect, and count them."""
    clock, passes = state.clock, 0
    state.decision.pick = 0
    while passes < most and clock.step < last_step and clock.reason == Reason.UNFINISHED:
        for index in range(len(systems)):
            call_system(systems[index], state, context)
        passes += 1
        if state.decision.count or state.log.size:
            break
    return passes

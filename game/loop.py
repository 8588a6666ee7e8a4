"""The compiled loop that plays whole matches, for any ruleset and any compiled plugins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, InputError, PluginError
from highground.game.inputs import located
from highground.game.jit import address_of, call_policy, call_system, helper, threaded_kernel
from highground.game.layout import Bytes, Spans, copy_spans, hash_spans, offset_of
from highground.game.plugins import failure
from highground.game.records import allocate
from highground.game.result import fill_rows, outcome_dtype
from highground.game.ruleset import Game
from highground.game.schedule import System
from highground.game.setup import Setup
from highground.game.state import MAX_PASSES, SIDES, STUCK, Reason, State, seed_streams

Addresses = NDArray[np.int64]


@helper
def _play_match(state: State, context: Any, systems: Addresses, policies: Addresses) -> None:
    """`systems` is the schedule followed by the ruleset's `offer`."""
    clock, decision = state.clock, state.decision
    call_system(systems[len(systems) - 1], state, context)
    passes_in_step = 0
    while clock.reason == Reason.UNFINISHED:
        step, decision.pick = clock.step, 0
        if decision.count > 1:
            side = decision.side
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


@threaded_kernel
def _play_matches(
    state: State,
    context: Any,
    raw: Bytes,
    opening: Bytes,
    spans: tuple[Spans, Spans],
    plugins: tuple[Addresses, Addresses],
    seeds: NDArray[np.int64],
    kept: NDArray[np.int64],
    outcomes: Bytes,
    hashes: NDArray[np.uint64],
    playing: NDArray[np.int64],
) -> None:
    """For each seed, keep the final hash and the bytes of the state at the offsets `kept`."""
    for match in range(len(seeds)):
        playing[0] = seeds[match]
        copy_spans(opening, raw, spans[0])
        state.reshapes += 1
        seed_streams(state, seeds[match])
        _play_match(state, context, plugins[0], plugins[1])
        hashes[match] = hash_spans(raw, spans[1])
        for index in range(len(kept)):
            outcomes[match * len(kept) + index] = raw[kept[index]]


class Loop:
    """One thread's means of playing a set-up whose policies and systems are all compiled."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._names = setup, [player.name for player in setup.players]
        game = setup.game.for_seed(setup.seed)
        self._stage(game)
        seats = self._state["seats"]
        kernels = []
        for _, entry in setup.schedule.entries:
            kernels += [entry.code, type(game).audit] if isinstance(entry, System) else [entry]
        arguments = self._state, game.context
        try:
            systems = [address_of(item, *arguments) for item in (*kernels, type(game).offer)]
            policies = [address_of(item.kernel, *arguments, seats[0]) for item in setup.players]
        except Exception as error:
            raise failure("compiling a plugin", error) from error
        self._plugins = np.array(systems), np.array(policies)

        self._outcome = outcome_dtype(game.state_type)
        self._kept = np.concatenate(
            [
                offset_of(game.state_type, name) + np.arange(self._outcome[name].itemsize)
                for name in self._outcome.names or ()
            ]
        )

    def _stage(self, game: Game) -> None:
        self._game = game
        self._state: Any
        self._state, raw = allocate(game.state_type)
        opening: Any
        opening, opening_raw = allocate(game.state_type)
        game.layout.restore(opening_raw, game.opening)
        for seat, player in zip(opening["seats"], self._setup.players, strict=True):
            seat["settings"][: len(player.settings)] = player.settings
        self._raw, self._opening = (np.frombuffer(item, np.uint8) for item in (raw, opening_raw))

    def play(self, rows: NDArray[Any]) -> None:
        """Fill in the rows, whose seeds are already there."""
        if self._game is self._setup.game:
            self._play_staged(rows)
            return
        for index, seed in enumerate(rows["seed"].tolist()):
            with located(f"with seed {seed}"):
                self._stage(self._setup.game.for_seed(seed))
            self._play_staged(rows[index : index + 1])

    def _play_staged(self, rows: NDArray[Any]) -> None:
        layout = self._game.layout
        outcomes = np.empty(len(rows) * len(self._kept), np.uint8)
        hashes, playing = np.empty(len(rows), np.uint64), np.zeros(1, np.int64)
        try:
            _play_matches(
                self._state,
                self._game.context,
                self._raw,
                self._opening,
                (layout.copied, layout.hashed),
                self._plugins,
                rows["seed"].copy(),
                self._kept,
                outcomes,
                hashes,
                playing,
            )
        except Exception as error:
            raise self._explained(error, f"with seed {playing[0]}") from error
        rows["hash"] = hashes
        fill_rows(rows, outcomes.view(self._outcome))

    def _explained(self, error: Exception, when: str) -> HighgroundError:
        when += f", at step {self._state['clock']['step'] + 1},"
        if isinstance(error, PluginError):
            side = self._state["decision"]["side"]
            return PluginError(
                f"{when} the policy {self._names[side]} (side {SIDES[side]}) {error}"
            )
        if isinstance(error, InputError):
            fault = self._game.blame(self._state, error)
            return PluginError(f"{when} after a compiled system, {fault}")
        if isinstance(error, HighgroundError):
            return HighgroundError(f"{when} {error}")
        return failure(f"{when} a compiled plugin", error)

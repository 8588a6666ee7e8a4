"""The compiled loop that plays whole matches, for any ruleset and any compiled plugins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, InputError, PluginError
from highground.game.forward import Forward
from highground.game.inputs import located
from highground.game.jit import call_system, helper, threaded_kernel
from highground.game.layout import Bytes, Spans, copy_spans, hash_spans, offset_of
from highground.game.passes import ASK, NEVER, Addresses, kernels_of, play_on
from highground.game.plugins import failure
from highground.game.records import allocate
from highground.game.result import fill_rows, outcome_dtype
from highground.game.ruleset import Game
from highground.game.setup import Setup
from highground.game.state import SIDES, State, seed_streams

NO_KERNEL = 0  # In place of the address of a human's policy.


@helper
def begin_match(state: State, context: Any, systems: Addresses, seed: int) -> None:
    """Make a copy of the opening ready to play."""
    state.reshapes += 1
    seed_streams(state, seed)
    call_system(systems[len(systems) - 1], state, context)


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
        begin_match(state, context, plugins[0], seeds[match])
        play_on(state, context, plugins[0], plugins[1], ASK, NEVER)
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
        kernels = kernels_of(game, setup.schedule.entries)
        try:
            systems = [game.address(item) for item in kernels]
            policies = [
                NO_KERNEL if item.kernel is None else game.address(item.kernel, seats[0])
                for item in setup.players
            ]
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
        self._forward = Forward(game, self._setup.schedule.entries)
        for side, player in enumerate(self._setup.players):
            if player.playout is not None:
                self._forward.equip(self._state, side, player.playout)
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

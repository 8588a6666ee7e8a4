"""Advancing many matches in one compiled call.

They log no events. Each keeps its seed and its humans' picks, from which a session plays it again.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.batch import is_compiled
from highground.game.errors import PluginError
from highground.game.jit import entry_point, helper, threaded_kernel
from highground.game.layout import Bytes, Spans, copy_spans, hash_spans, offset_of
from highground.game.loop import NO_KERNEL, Loop, begin_match
from highground.game.matches import NO_PICK, RESTART, Matches, Numbers, SessionMatches
from highground.game.passes import ASK, Addresses, play_on
from highground.game.session import Session
from highground.game.setup import Setup
from highground.game.state import Reason, State

# A journal is, for each match and the one before it: the seed, a count of picks, and those picks.
_CURRENT, _PREVIOUS = range(2)
_SEED, _COUNT, _PICKS = range(3)
_NOT_BEGUN = -1
_FIRST_ROOM = 64


@helper
def _note(journal: Numbers, match: int, pick: int, seed: int) -> None:
    entry = journal[match, _CURRENT]
    if pick == RESTART:
        for index in range(_PICKS + entry[_COUNT]):
            journal[match, _PREVIOUS, index] = entry[index]
        entry[_SEED], entry[_COUNT] = seed, 0
    elif pick != NO_PICK:
        entry[_PICKS + entry[_COUNT]] = pick
        entry[_COUNT] += 1


@helper
def _play_to_human(
    state: State, context: Any, systems: Addresses, policies: Addresses, pick: int
) -> None:
    """Take a human's pick or, in a new match, only what is forced. Then let the policies play."""
    clock = state.clock
    given, until = max(pick, 0), clock.decisions + (pick != RESTART)
    while True:
        play_on(state, context, systems, policies, given, until)
        if clock.reason != Reason.UNFINISHED or policies[state.decision.side] == NO_KERNEL:
            return
        given, until = ASK, clock.decisions + 1


@threaded_kernel
def _advance(
    states: NDArray[Any],
    context: Any,
    raws: Bytes,
    opening: Bytes,
    spans: Spans,
    systems: Addresses,
    policies: Addresses,
    picks: Numbers,
    seeds: Numbers,
    journal: Numbers,
    playing: Numbers,
) -> None:
    """The journal is written last, so after a failure it still tells how the matches stood."""
    for match in range(len(picks)):
        playing[0], pick = match, picks[match]
        if pick == RESTART:
            copy_spans(opening, raws[match], spans)
            begin_match(states[match], context, systems, seeds[match])
        if pick != NO_PICK:
            _play_to_human(states[match], context, systems, policies, pick)
    for match in range(len(picks)):
        _note(journal, match, picks[match], seeds[match])


class CompiledMatches(Matches):
    def __init__(self, setup: Setup, count: int) -> None:
        super().__init__(setup, count)
        loop = self._loop = Loop(setup)
        # Before the log lies whatever the loop has fitted its own state with for the policies.
        head = offset_of(State, "log")
        self._raws[:, :head] = loop._raw[:head]
        self._fixed = self._raws, loop._opening, setup.game.layout.copied, *loop._plugins
        self._journal = np.zeros((count, 2, _PICKS + _FIRST_ROOM), np.int64)
        self._journal[:, :, _SEED] = _NOT_BEGUN
        self._room = _FIRST_ROOM  # Calls that the journal is sure to have room for.
        numbers = self._playing = np.zeros(1, np.int64)
        last = numbers, numbers, self._journal, numbers
        self._kernel = entry_point(_advance, self.states, setup.game.context, *self._fixed, *last)

    def advance(self, picks: Numbers, seeds: Numbers) -> None:
        if not self._room:
            self._make_room()
        self._room -= 1
        try:
            self._run(picks, seeds, self._journal)
        except Exception as error:
            match = self._playing[0]
            noted = self._journal[match, _CURRENT, _SEED]
            seed = seeds[match] if picks[match] == RESTART else noted
            self._loop._state = self.states[match]
            explained = self._loop._explained(error, f"with seed {seed}")
            self._rebuild()
            raise explained from error

    def _run(self, picks: Numbers, seeds: Numbers, journal: Numbers) -> None:
        context = self.setup.game.context
        self._kernel(self.states, context, *self._fixed, picks, seeds, journal, self._playing)

    def _make_room(self) -> None:
        size, longest = self._journal.shape[2], int(self._journal[:, _CURRENT, _COUNT].max())
        if 2 * longest > size:
            self._journal = np.pad(self._journal, ((0, 0), (0, 0), (0, size)))
        self._room = self._journal.shape[2] - _PICKS - longest

    def _rebuild(self) -> None:
        """Play every match again from the journal, which spares each step a copy to go back to."""
        entries, scrap = self._journal[:, _CURRENT], np.zeros_like(self._journal)
        seeds, counts = entries[:, _SEED].copy(), entries[:, _COUNT]
        self._run(np.where(seeds == _NOT_BEGUN, NO_PICK, RESTART), seeds, scrap)
        for turn in range(counts.max()):
            self._run(np.where(turn < counts, entries[:, _PICKS + turn], NO_PICK), seeds, scrap)

    def _find(self, index: int, previous: bool) -> Session | None:
        seed, count, *picks = self._journal[index, _PREVIOUS if previous else _CURRENT].tolist()
        if seed == _NOT_BEGUN:
            return None
        session = Session(self.setup.with_seed(seed))
        session.run()
        for pick in picks[:count]:
            if not session.finished:
                session.submit(pick)
                session.run()
        digest = int(hash_spans(self._raws[index], self.setup.game.layout.hashed))
        if not previous and session.state_hash() != f"{digest:016x}":
            raise PluginError(f"with seed {seed}, a compiled plugin did not play the same twice")
        return session


def matches_of(setup: Setup, count: int) -> Matches:
    return (CompiledMatches if is_compiled(setup) else SessionMatches)(setup, count)

"""Many matches of one set-up, each held at a human's decision until the caller answers it."""

import mmap
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, InputError
from highground.game.session import Session
from highground.game.setup import Setup

NO_PICK, RESTART = -1, -2
Numbers = NDArray[np.int64]


class Matches(ABC):
    """`states` has one record for each match, for kernels to read. All share `setup.game`."""

    def __init__(self, setup: Setup, count: int) -> None:
        self.setup = setup
        kind = setup.game.state_type.dtype
        try:
            # Mapped, so that the room which a small match leaves unused takes no memory.
            buffer = mmap.mmap(-1, count * kind.itemsize, access=mmap.ACCESS_COPY)
        except (OSError, OverflowError):
            raise InputError(f"there is no room in memory for {count} matches") from None
        self.states: NDArray[Any] = np.frombuffer(buffer, kind)
        self._raws = np.frombuffer(buffer, np.uint8).reshape(count, -1)

    def record(self, index: int) -> Any:
        """One state, in the form that is quickest to hand to a kernel."""
        record = self.states[index]
        vars(record)["data"] = self._raws[index].data
        return record

    @abstractmethod
    def advance(self, picks: Numbers, seeds: Numbers) -> None:
        """Play each match on to a human's next decision, or to its end.

        Its pick is a legal answer to the decision that is due, or NO_PICK to leave it alone, or
        RESTART to begin again with its seed. If anything fails, no match has moved.
        """

    @abstractmethod
    def _find(self, index: int, previous: bool) -> Session | None: ...

    def session(self, index: int, previous: bool = False) -> Session:
        """A copy of a match as it stands, or of the one that it last replaced."""
        found = self._find(index, previous)
        if found is None:
            raise InputError(f"there is no {'previous ' * previous}match yet")
        return found


class SessionMatches(Matches):
    """For a set-up with a policy or a system in Python: a session for each match."""

    def __init__(self, setup: Setup, count: int) -> None:
        super().__init__(setup, count)
        self._current: dict[int, Session] = {}
        self._previous: dict[int, Session] = {}

    def advance(self, picks: Numbers, seeds: Numbers) -> None:
        points = [(session, session._settled) for session in self._current.values()]
        try:
            moved = {
                index: self._play(index, pick, int(seeds[index]))
                for index, pick in enumerate(picks.tolist())
                if pick != NO_PICK
            }
        except BaseException:
            for session, point in points:
                session._expire_view()
                session._runner.rewind(point)
                session._settled = point
            raise
        game = self.setup.game
        for index, session in moved.items():
            if self._current.setdefault(index, session) is not session:
                self._previous[index], self._current[index] = self._current[index], session
            game.layout.restore(self._raws[index].data, session._settled.snapshot)
            game.direct(type(game).offer)(self.record(index), game.context)

    def _play(self, index: int, pick: int, seed: int) -> Session:
        session = None if pick == RESTART else self._current[index]
        try:
            if session is None:
                session = Session(self.setup.with_seed(seed))
            elif not session.finished:
                session.submit(pick)
            while not session.finished and session.pending is None:
                session.step()
        except HighgroundError as error:
            raise type(error)(f"with seed {session.seed if session else seed}, {error}") from error
        return session

    def _find(self, index: int, previous: bool) -> Session | None:
        found = (self._previous if previous else self._current).get(index)
        return found and found.clone()

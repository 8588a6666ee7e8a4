"""The match that is being played in the workshop, with its film and all that can be undone."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from highground.game import InputError, Session
from highground.game.inputs import Document
from highground.game.player import PolicyLike
from highground.game.plugins import Plugins
from highground.game.policy import HUMAN
from highground.game.savefile import Save, unpack
from highground.tools.workshop.camera import Frame
from highground.tools.workshop.film import Film, film_of
from highground.tools.workshop.rewind import session_at

MOST_UNDOS = 500


class Table:
    """All that the user does can be undone, even putting another match in this one's place."""

    def __init__(self, plugins: Iterable[Any] = ()) -> None:
        self._plugins = list(plugins)
        self._match: tuple[Session, Film] | None = None
        self._earlier: deque[tuple[Session, Film]] = deque(maxlen=MOST_UNDOS)
        self._later: list[tuple[Session, Film]] = []  # What has been undone.
        self._recalled: tuple[Frame, Session] | None = None

    @property
    def is_empty(self) -> bool:
        return self._match is None

    @property
    def session(self) -> Session:
        return self._laid()[0]

    @property
    def film(self) -> Film:
        return self._laid()[1]

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    @property
    def humans(self) -> list[str]:
        return [side for side, policy in self.session.policies.items() if policy == HUMAN]

    def _laid(self) -> tuple[Session, Film]:
        if self._match is None:
            raise InputError("there is no match yet; start one, or import a save")
        return self._match

    # Another match

    def start(self, session: Session) -> None:
        film = Film.blank(session)
        film.take(session._runner)
        self._lay(session, film)

    def open(self, save: Save) -> None:
        session = Session.from_save(save, Plugins(self._plugins), partial=True)
        self._lay(session, film_of(save, session, Plugins(self._plugins))[0])

    def take_over(self, frame: int, seats: Mapping[str, PolicyLike]) -> None:
        """Drop all that comes after a frame, and go on from there with these new players."""
        session, film = self.copy_at(frame), self.film.cut(frame + 1)
        if session.finished:
            raise InputError("the match is over there; go back to take it over")
        for side, policy in seats.items():
            session.set_policy(side, policy)
        film.take(session._runner)
        self._lay(session, film)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("there is nothing to undo")
        self._later.append(self._laid())
        self._match = self._earlier.pop()

    def redo(self) -> None:
        if not self._later:
            raise InputError("there is nothing to redo")
        self._earlier.append(self._laid())
        self._match = self._later.pop()

    def mark(self) -> None:
        """Make this a point that Undo comes back to."""
        self._lay(self.session.clone(), self.film.cut())

    def _lay(self, session: Session, film: Film) -> None:
        if self._match is not None:
            self._earlier.append(self._match)
        self._match = session, film
        self._later.clear()

    @contextlib.contextmanager
    def _undoably(self) -> Iterator[Session]:
        """Play goes on in a copy, which takes the match's place only if nothing fails."""
        before, session = self._laid(), self.session.clone()
        self._match = session, self.film.cut()
        try:
            yield session
        except BaseException:
            self._match = before
            raise
        self._earlier.append(before)
        self._later.clear()

    def copy_at(self, frame: int) -> Session:
        """A session of one's own, as the match stood at a frame."""
        frames = self.film.frames
        if not 0 <= frame < len(frames):
            raise InputError(f"there is no frame {frame}; the last is {len(frames) - 1}")
        if frame == len(frames) - 1:
            return self.session.clone()
        if self.film.flaw:
            raise InputError(f"only the end of this match can be played on: {self.film.flaw}")
        if self._recalled is None or self._recalled[0] is not frames[frame]:
            save, plugins = unpack(self.session.to_bytes()), Plugins(self._plugins)
            self._recalled = frames[frame], session_at(save, plugins, frames[frame].passes)
        return self._recalled[1].clone()

    # Playing

    def pick(self, index: int) -> None:
        with self._undoably() as session:
            session.submit(index)
            self._take()

    def auto(self, policy: PolicyLike) -> None:
        """A policy stands in for the human who is asked, until the activation ends."""
        if self.session.pending is None or self.film.stage["ruleset"] != "skirmish":
            raise InputError("Auto finishes a human's activation, and there is none now")
        with self._undoably() as session:
            side = session.pending.side
            session.set_policy(side, policy)
            if side in self.humans:
                raise InputError("Auto needs a policy")
            self._finish_activation()
            session.set_policy(side, HUMAN)

    def order(self, squad: str, order: str, to: tuple[float, float] | None) -> None:
        self.check_commands(squad)
        with self._undoably() as session:
            session.world.order(squad, order, to)
            self._take()

    def check_commands(self, squad: str) -> None:
        if self.film.stage["ruleset"] != "patrol" or self.session.finished:
            raise InputError("orders are given in a patrol that is still going on")
        self.session.world.squad(squad)
        if (side := squad[0].lower()) not in self.humans:
            raise InputError(f"side {side} is played by a policy; give it to a human first")

    def advance(self, ticks: int, halts: Callable[[Document], bool]) -> None:
        """Let the policies play: an activation of a skirmish, or so many ticks of a patrol.

        A patrol stops early at a picture of which `halts` is true.
        """
        self._later.clear()
        if self.film.stage["ruleset"] == "skirmish":
            self._finish_activation()
            return
        session, period = self.session, self.film.camera.period
        end = session.steps + ticks
        while not session.finished and session.steps < end:
            self._run_to((session.steps // period + 1) * period)
            if halts(self.film.frames[-1].picture):
                break

    def _run_to(self, step: int) -> None:
        """A human's squads go on as they were ordered."""
        session = self.session
        try:
            while not session.finished and session.steps < step:
                session.submit(0) if session.pending else session.run(step - session.steps)
        finally:
            self._take()

    def _finish_activation(self) -> None:
        session = self.session
        while not session.finished and session.pending is None:
            session.step()
            if self._take().picture["stop"]:
                break

    def _take(self) -> Frame:
        self.session._take_in_edits()
        self.film.take(self.session._runner)
        return self.film.frames[-1]

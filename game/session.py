"""A match that can be stepped, watched, changed, cloned and saved."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Self

from highground.game.errors import HighgroundError, InputError, PluginError
from highground.game.files import write_atomically
from highground.game.history import Change, PolicySet
from highground.game.inputs import Document, StrPath, located
from highground.game.passes import NEVER
from highground.game.player import Player, PolicyLike
from highground.game.plugins import Plugins, failure
from highground.game.policy import Policy
from highground.game.restore import capture, clone_runner, restore
from highground.game.result import Result
from highground.game.runner import COUNT, REASON, SIDE, STEP, Checkpoint, Runner
from highground.game.savefile import Save, pack, read_save, unpack
from highground.game.schedule import System
from highground.game.setup import Setup
from highground.game.state import SEAT_SLOTS, SIDES, side_number
from highground.game.view import View


class Session:
    """One match. A call that fails leaves it as it was before the pick that failed.

    Sessions share nothing that changes, so each may run on a thread of its own.
    """

    _settled: Checkpoint  # The match as the last call left it.

    def __init__(self, setup: Setup) -> None:
        if not isinstance(setup, Setup):
            raise InputError(f"a session is made from a Setup: Session(Setup({setup!r:.40}))")
        players, systems = setup.cast()
        runner = Runner(setup.game.for_seed(setup.seed), setup.seed)
        for system in systems:
            runner.add_system(system)
        self._start(setup.scenario, setup.seed, setup.game.ruleset.version, runner, players)
        for side, player in enumerate(players):
            self._seat(side, player)
            runner.changes.append(PolicySet(0, 0, SIDES[side], player.describe()))
        runner.offer()
        runner.settle(self.game.context)
        self._settled = runner.checkpoint()

    def _start(
        self, scenario: str, seed: int, rules_version: int, runner: Runner, players: list[Player]
    ) -> None:
        self.scenario, self.seed, self.game = scenario, seed, runner.game
        self.rules_version = rules_version  # Those that the match began under.
        self.missing: Sequence[str] = ()  # Plugins that it cannot go on without.
        self._runner, self._words, self._players = runner, runner.words, players
        self._seats = list(runner.state["seats"])
        self._view: View | None = None
        self._busy = False

    # Playing

    def step(self) -> bool:
        """One step, then on to the next decision or the end. Returns whether the match goes on."""
        self._ready_to_play()
        if not self._words[REASON]:
            if self._waits_for_human():
                side = SIDES[self._words[SIDE]]
                raise InputError(f"side {side} is human: answer `pending` with `submit`")
            self._step(None)
        return not self._words[REASON]

    def run(self, steps: int | None = None) -> Result:
        """Play until the end, or until a human must answer, or for at most `steps` steps."""
        self._ready_to_play()
        words = self._words
        stop = NEVER if steps is None else math.ceil(min(words[STEP] + steps, NEVER))
        while not (words[REASON] or self._waits_for_human()) and words[STEP] < stop:
            self._step(None, stop)
        return self.result

    def submit(self, index: int) -> None:
        """Answer the pending decision with an index into its options."""
        self._ready_to_play()
        if not self._waits_for_human():
            raise InputError("there is no decision for a human to answer")
        self._step(self._legal(index, "the pick", InputError))

    def _step(self, pick: int | None, last_step: int = 0) -> None:
        """One step or, while there is nothing to pick, any number up to `last_step`."""
        runner, words, context = self._runner, self._words, self.game.context
        step, self._busy = words[STEP], True
        try:
            while True:
                if pick is None:
                    pick = self._ask(context) if words[COUNT] > 1 else 0
                self._expire_view()
                if words[COUNT]:
                    runner.run_pass(pick, context)
                else:
                    runner.let_time_pass(context, last_step)
                runner.settle(context)
                self._settled = runner.checkpoint()
                if words[STEP] != step or words[REASON] or self._waits_for_human():
                    break
                pick = None
        except BaseException:
            self._expire_view()
            runner.rewind(self._settled)
            raise
        finally:
            self._busy = False

    def _ask(self, context: Any) -> int:
        side, world = self._words[SIDE], self._runner.world
        player = self._players[side]
        if player.policy is None:
            player.check_present(SIDES[side])
        assert player.policy is not None
        try:
            if player.kernel is not None:
                if player.playout is not None:
                    world._forward.equip(self._runner.state, side, player.playout)
                pick = player.kernel(self._runner.state, context, self._seats[side])
            else:
                world._locked = True
                pick = player.policy.choose(self._current_view())
        except (Exception, SystemExit) as error:
            raise failure(f"{self._whose(side)} at step {self.steps + 1}", error) from error
        finally:
            world._locked = False
        if type(pick) is int and 0 <= pick < self._words[COUNT]:
            return pick
        return self._legal(
            pick, f"at step {self.steps + 1}, {self._whose(side)}'s pick", PluginError
        )

    def _whose(self, side: int) -> str:
        return f"the policy {self._players[side].name} (side {SIDES[side]})"

    def _legal(self, pick: Any, what: str, error: type[HighgroundError]) -> int:
        count = self._words[COUNT]
        try:
            if not isinstance(pick, bool) and 0 <= operator.index(pick) < count:
                return operator.index(pick)
        except TypeError:
            pass
        raise error(f"{what} {pick!r:.60} is illegal: the options are 0 to {count - 1}")

    def _waits_for_human(self) -> bool:
        words = self._words
        return words[COUNT] > 1 and self._players[words[SIDE]].is_human and not words[REASON]

    def _current_view(self) -> View:
        if self._view is None:
            runner, words = self._runner, self._words
            self._view = self.game.view_type(runner.world, runner.raw, words[SIDE], words[COUNT])
        return self._view

    def _expire_view(self) -> None:
        if self._view is not None:
            self._view._state = None
            self._view = None

    def _ready_to_play(self) -> None:
        if self._busy:
            raise InputError("a policy or system cannot step, save or reshape its own session")
        if self.missing:
            raise InputError(needs_plugins(self.missing))
        self._take_in_edits()

    def _take_in_edits(self) -> None:
        """Check and log what the user has changed in the world since the last step."""
        if self._busy:
            return
        runner = self._runner
        logged = len(runner.changes)
        try:
            if runner.log_edits(self._settled):
                self._expire_view()
                runner.settle(self.game.context)
                self._settled = runner.checkpoint()
        except BaseException:
            del runner.changes[logged:]
            runner.rewind(self._settled)
            raise

    # Looking

    @property
    def decision(self) -> Any:
        """The view of the decision that is due, whoever is to make it; or None."""
        self._take_in_edits()
        return self._current_view() if self._words[COUNT] > 1 and not self._words[REASON] else None

    @property
    def pending(self) -> Any:
        """The view of the decision that a human must answer; or None."""
        self._take_in_edits()
        return self._current_view() if self._waits_for_human() else None

    @property
    def world(self) -> Any:
        """Entities and components. Changes are checked and logged at the session's next call."""
        return self._runner.world

    @property
    def finished(self) -> bool:
        self._take_in_edits()
        return bool(self._words[REASON])

    @property
    def steps(self) -> int:
        return self._words[STEP]

    @property
    def result(self) -> Result:
        digest = self.state_hash()
        return Result(self._runner.state, digest)

    @property
    def systems(self) -> list[str]:
        """The names in the schedule, in order."""
        return self._runner.schedule.names

    @property
    def policies(self) -> dict[str, str]:
        """Each side's policy and parameters, as on the command line."""
        return {side: player.describe() for side, player in zip(SIDES, self._players, strict=True)}

    @property
    def changes(self) -> list[Change]:
        """What has been done from outside: policies set, systems added, edits to the world."""
        self._take_in_edits()
        return self._runner.changes.copy()

    @property
    def needs(self) -> list[str]:
        """The user's classes and functions that were not handed in when it was loaded."""
        return sorted({*self.missing, *(name for item in self._players for name in item.needs)})

    def state(self) -> Document:
        """The whole world as plain data, as a save holds it."""
        self._take_in_edits()
        return self._runner.parts()

    def policy(self, side: str) -> Policy | None:
        """The object that plays a side; None for a human."""
        return self._players[side_number(side)].policy

    def events(self, since: int = 0) -> list[Document]:
        """The log from an index on. Pass the number of events seen so far to get the new ones."""
        self._take_in_edits()
        return self._runner.log.since(since)

    def state_hash(self) -> str:
        """A digest of the world, and not of who plays it."""
        self._take_in_edits()
        return self._runner.hash()

    # Changing

    def set_policy(self, side: str, policy: PolicyLike) -> None:
        """Hand a side to another policy, with a fresh memory, or to "human"."""
        self._ready_to_play()
        number, player = side_number(side), Player.of(policy, self.game.ruleset.name)
        change = PolicySet(self._runner.passes, self.steps, SIDES[number], player.describe())
        self._seats[number]["memory"] = 0
        self._seat(number, player)
        self._runner.changes.append(change)
        self._settled = self._runner.checkpoint()

    def _seat(self, side: int, player: Player) -> None:
        self._players[side] = player
        spare = [0.0] * (SEAT_SLOTS - len(player.settings))
        self._seats[side]["settings"] = [*player.settings, *spare]

    def add_system(
        self,
        system: Any,
        *,
        after: str | None = None,
        before: str | None = None,
        replace: str | None = None,
        name: str | None = None,
    ) -> None:
        """Add a system of your own (see `System`), or put it in place of a built-in one."""
        self._ready_to_play()
        if not isinstance(system, System):
            system = System(system, after=after, before=before, replace=replace, name=name)
        self._runner.add_system(system)
        self._settled = self._runner.checkpoint()

    # Copying and saving

    def clone(self) -> Self:
        """An independent copy, with the same dice to come."""
        self._take_in_edits()
        twin = type(self).__new__(type(self))
        runner, players = clone_runner(self._runner), [player.copy() for player in self._players]
        twin._start(self.scenario, self.seed, self.rules_version, runner, players)
        twin.missing, twin._settled = self.missing, runner.checkpoint()
        return twin

    def __deepcopy__(self, memo: object = None) -> Self:
        return self.clone()

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        raise InputError("a session is not pickled: send to_bytes(), and use Session.from_bytes")

    def to_bytes(self) -> bytes:
        self._ready_to_play()
        return pack(
            capture(self._runner, self._players, self.scenario, self.seed, self.rules_version)
        )

    def save(self, path: StrPath) -> None:
        """Write the match to a file. If that fails, any file already there is left whole."""
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: StrPath, plugins: Iterable[Any] = (), *, partial: bool = False) -> Self:
        """Open a save. It runs no code but installed plugins and those in `plugins`.

        `plugins` are the files, modules, classes and functions of your policies, components and
        systems. With `partial`, a save that lacks some opens all the same, to be looked at.
        """
        found = Plugins(plugins)
        with located(path):
            return cls.from_save(read_save(path), found, partial=partial)

    @classmethod
    def from_bytes(cls, data: bytes, plugins: Iterable[Any] = (), *, partial: bool = False) -> Self:
        return cls.from_save(unpack(data), Plugins(plugins), partial=partial)

    @classmethod
    def from_save(cls, save: Save, plugins: Plugins, *, partial: bool = False) -> Self:
        runner = restore(save, plugins)
        with located("players"):
            players = [Player.load(item, save.ruleset, plugins) for item in save.players]
        session = cls.__new__(cls)
        session._start(save.scenario, save.seed, save.rules_version, runner, players)
        session.missing = sorted(plugins.missing)
        if session.missing and not partial:
            raise InputError(needs_plugins(session.missing))
        for side, player in enumerate(players):
            session._seat(side, player)
        session._settled = runner.checkpoint()
        return session


def needs_plugins(missing: Sequence[str]) -> str:
    return (
        f"this match needs your own {', '.join(missing)}: "
        "hand in the code with --plugin FILE.py, or plugins=[...]"
    )

"""Verifying a save: play its commands again from the opening, with no policy, and compare."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from highground.game.errors import InputError
from highground.game.history import Edit, Patch, SystemAdded
from highground.game.inputs import StrPath, located
from highground.game.plugins import Plugins
from highground.game.restore import restore, system_of
from highground.game.result import Result
from highground.game.runner import COUNT, REASON, STEP, STRIDE, Runner
from highground.game.savefile import Save, read_save, unpack
from highground.game.session import needs_plugins


@dataclass(frozen=True)
class Verdict:
    """`result` is that of the re-run. `mismatch` says where it first parts from the save."""

    result: Result
    mismatch: str | None

    @property
    def verified(self) -> bool:
        return self.mismatch is None


def replay(save: StrPath | bytes, plugins: Iterable[Any] = ()) -> Verdict:
    """Verify a save file, or its bytes. `plugins` need hold only your systems and components."""
    found = Plugins(plugins)
    if isinstance(save, bytes):
        return Rerun(unpack(save), found).verdict()
    with located(save):
        return Rerun(read_save(save), found).verdict()


class Rerun:
    """A save's commands, played again on `runner`. `saved` holds the match as the save has it."""

    def __init__(self, save: Save, plugins: Plugins) -> None:
        self.save, self._plugins = save, plugins
        self.saved = restore(save, plugins)
        ruleset = self.saved.game.ruleset
        if save.rules_version != ruleset.version:
            raise InputError(
                f"cannot verify it: it was played under version {save.rules_version} of the "
                f"{ruleset.name} rules, and these are version {ruleset.version}. "
                "It can still be inspected and resumed"
            )
        self._check_plugins()
        self.runner = Runner(self.saved.game, save.seed)
        self.stopped: str | None = None  # Why the commands could not all be played.

    def passes(self) -> Iterator[int | None]:
        """Stop before each pass with the pick that it will take, and at the end with None."""
        return self.strides(1)

    def strides(self, period: int = STRIDE, after: int = 0) -> Iterator[int | None]:
        """As `passes`, but quicker: it need not stop where there is nothing to pick.

        It still stops at each step that is a multiple of `period`, and `after` that many passes.
        """
        runner, save = self.runner, self.save
        words, context = runner.words, runner.game.context
        commands, changes = deque(save.commands), deque(save.changes)
        runner.offer()
        while True:
            while changes and changes[0].passes <= runner.passes:
                self._repeat(changes.popleft())
            if runner.passes >= save.passes or words[REASON] or (words[COUNT] > 1 and not commands):
                if commands:
                    self.stopped = f"the match stops at step {words[STEP]} with commands left over"
                break
            pick = commands.popleft() if words[COUNT] > 1 else 0
            if pick >= max(words[COUNT], 1):
                step = words[STEP] + 1
                self.stopped = f"at step {step}, the pick {pick} is not among the legal options"
                break
            yield pick
            if words[COUNT] or period == 1:
                runner.run_pass(pick, context)
            else:
                stops = (after, save.passes, changes[0].passes if changes else 0)
                most = min(stop - runner.passes for stop in stops if stop > runner.passes)
                runner.let_time_pass(context, (words[STEP] // period + 1) * period, most)
        yield None

    def verdict(self) -> Verdict:
        """Play it all, and compare."""
        deque(self.strides(), maxlen=0)
        return Verdict(Result(self.runner.state, self.runner.hash()), self.mismatch())

    def mismatch(self) -> str | None:
        """Once it has all been played, where it first parts from the save."""
        runner = self.runner
        return _first_other_event(runner, self.save, self.stopped) or _first_other_part(
            runner, self.saved
        )

    def _repeat(self, change: object) -> None:
        runner = self.runner
        if isinstance(change, SystemAdded):
            runner.add_system(system_of(change, self._plugins))
        elif isinstance(change, Edit):
            runner.set_parts(change.patch.applied_to(runner.parts()), self._plugins.need)
            runner.log.extend(change.events)
        self._check_plugins()

    def _check_plugins(self) -> None:
        if self._plugins.missing:
            raise InputError(needs_plugins(sorted(self._plugins.missing)))


def _first_other_event(runner: Runner, save: Save, stopped: str | None) -> str | None:
    for ours, theirs in zip_longest(runner.log.since(0), save.events):
        if ours is None and stopped:
            break
        if ours != theirs:
            step = min(event["step"] for event in (ours, theirs) if event)
            return f"at step {step}, the save has the event {theirs}, but the rules give {ours}"
    return stopped


def _first_other_part(runner: Runner, saved: Runner) -> str | None:
    patch = Patch.between(runner.parts(), saved.parts())
    for key in (*patch.changed, *patch.removed):
        return f"the commands do not lead to the saved state: {key} differs"
    return None

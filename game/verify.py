"""Verifying a save: play its commands again from the opening, with no policy, and compare."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from highground.game.errors import InputError
from highground.game.history import Edit, Patch, SystemAdded
from highground.game.inputs import StrPath, located
from highground.game.plugins import Plugins
from highground.game.restore import restore, system_of
from highground.game.result import Result
from highground.game.runner import COUNT, REASON, STEP, Runner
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
        return _verify(unpack(save), found)
    with located(save):
        return _verify(read_save(save), found)


def _verify(save: Save, plugins: Plugins) -> Verdict:
    saved = restore(save, plugins)
    ruleset = saved.game.ruleset
    if save.rules_version != ruleset.version:
        raise InputError(
            f"cannot verify it: it was played under version {save.rules_version} of the "
            f"{ruleset.name} rules, and these are version {ruleset.version}. "
            "It can still be inspected and resumed"
        )
    runner = Runner(saved.game, save.seed)
    stopped = None if plugins.missing else _play(runner, save, plugins)
    if plugins.missing:
        raise InputError(needs_plugins(sorted(plugins.missing)))
    mismatch = _first_other_event(runner, save, stopped) or _first_other_part(runner, saved)
    return Verdict(Result(runner.state, runner.hash()), mismatch)


def _play(runner: Runner, save: Save, plugins: Plugins) -> str | None:
    """Returns why the commands could not all be played, if they could not."""
    words, context = runner.words, runner.game.context
    commands, changes = deque(save.commands), deque(save.changes)
    runner.offer()
    while not plugins.missing:
        while changes and changes[0].passes <= runner.passes:
            change = changes.popleft()
            if isinstance(change, SystemAdded):
                runner.add_system(system_of(change, plugins))
            elif isinstance(change, Edit):
                runner.set_parts(change.patch.applied_to(runner.parts()), plugins.need)
                runner.log.extend(change.events)
        if runner.passes >= save.passes or words[REASON] or (words[COUNT] > 1 and not commands):
            break
        pick = commands.popleft() if words[COUNT] > 1 else 0
        if pick >= max(words[COUNT], 1):
            return f"at step {words[STEP] + 1}, the pick {pick} is not among the legal options"
        runner.run_pass(pick, context)
    return f"the match stops at step {words[STEP]} with commands left over" if commands else None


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

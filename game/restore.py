"""Between a running match and its `Save`, in both directions."""

import copy
import inspect
from typing import Any

import msgspec

from highground.game.errors import InputError
from highground.game.history import Edit, SystemAdded
from highground.game.inputs import Document, located
from highground.game.jit import is_kernel
from highground.game.player import Player
from highground.game.plugins import Plugins
from highground.game.records import dump_record, fill_record
from highground.game.registry import RULESETS
from highground.game.ruleset import Game, Ruleset, game_for
from highground.game.runner import DECISIONS, RESHAPES, Runner, restore_memory
from highground.game.savefile import Save
from highground.game.schedule import System
from highground.game.setup import checked_seed
from highground.game.state import SEAT_SLOTS, Seat


def capture(
    runner: Runner, players: list[Player], scenario: str, seed: int, rules_version: int
) -> Save:
    seats = [dump_record(Seat, seat) for seat in runner.state["seats"]]
    for seat in seats:
        del seat["settings"]  # They follow from the policy's parameters.
    changes: list[Any] = runner.changes
    return Save(
        ruleset=runner.game.ruleset.name,
        rules_version=rules_version,
        scenario=scenario,
        seed=seed,
        setup=runner.game.resolved,
        world=runner.parts(),
        players=(players[0].save(), players[1].save()),
        seats=(seats[0], seats[1]),
        passes=runner.passes,
        commands=runner.picks,
        changes=changes,
        events=runner.log.since(0),
        events_seen=runner.events_seen,
    )


def game_of(save: Save, plugins: Plugins) -> Game:
    given = (item for item in plugins.given if isinstance(item, Ruleset))
    ruleset = next((item for item in given if item.name == save.ruleset), None)
    with located("setup"):
        return game_for(ruleset or RULESETS.load(save.ruleset), save.setup)


def system_of(added: SystemAdded, plugins: Plugins) -> System:
    """The user's system as it was when added. If its code is missing, a stand-in for its memory."""
    if added.where not in ("after", "before", "replace"):
        raise InputError(f"the system {added.name!r} has no valid place in the schedule")
    code = plugins.need(added.source)
    if code is None:
        code = _stand_in(added)
    elif (added.memory is None) != (inspect.isroutine(code) or is_kernel(code)):
        raise InputError(f"the plugin {added.source} is not the kind of system that was saved")
    if added.memory is not None:
        code = object.__new__(code if isinstance(code, type) else type(code))
        restore_memory(code, added.memory, plugins.need)
    return System(code, name=added.name, **{added.where: added.anchor})


def _stand_in(added: SystemAdded) -> Any:
    def process(*_: object) -> None:
        raise InputError(f"the system {added.source} was not handed in")

    process.__name__ = added.source if added.source.isidentifier() else added.name.strip("\0")
    return process if added.memory is None else type("Absent", (), {"process": process})


def restore(save: Save, plugins: Plugins) -> Runner:
    game = game_of(save, plugins)
    runner = Runner(game, checked_seed(save.seed))
    for change in save.changes:
        if isinstance(change, SystemAdded):
            runner.add_system(system_of(change, plugins))
        elif isinstance(change, Edit):
            _check_events(change.events)
    with located("world"):
        runner.set_parts(save.world, plugins.need)
    for side, seat in enumerate(save.seats):
        whole = {**seat, "settings": [0.0] * SEAT_SLOTS}
        fill_record(Seat, runner.state["seats"][side], whole, f"seats[{side}]")
    if len(save.commands) != runner.words[DECISIONS]:
        raise InputError("the number of commands is not the number of decisions made")
    if save.events_seen.keys() != runner.events_seen.keys():
        raise InputError("events_seen does not name the systems of this match")
    _check_events(save.events)
    runner.log.extend(save.events)
    runner.picks, runner.changes = list(save.commands), list(save.changes)
    runner.resume_at(save.passes, save.events_seen)
    return runner


def _check_events(events: list[Document]) -> None:
    for index, event in enumerate(events):
        if type(event.get("step")) is not int or type(event.get("kind")) is not str:
            raise InputError(f"events[{index}] has no step or no kind")
    if msgspec.json.decode(msgspec.json.encode(events)) != events:
        raise InputError("the events are not plain data")


def clone_runner(runner: Runner) -> Runner:
    twin = Runner(runner.game, 0)
    twin.schedule = copy.copy(runner.schedule)
    twin.schedule.entries = [
        (name, entry.copy() if isinstance(entry, System) else entry)
        for name, entry in runner.schedule.entries
    ]
    if twin.schedule.added:
        twin.install_processors()
    runner.game.layout.restore(twin.raw, runner.game.layout.snapshot(runner.raw))
    twin.words[RESHAPES] += 1
    twin.restore_own(runner.own(), runner.world._classes.get)
    twin.log.copy_from(runner.log)
    twin.picks, twin.changes = runner.picks.copy(), runner.changes.copy()
    twin.resume_at(runner.passes, runner.events_seen)
    twin.offer()
    return twin

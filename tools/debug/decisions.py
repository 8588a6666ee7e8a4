"""Finding a decision in a save, and naming who made it, in any ruleset."""

from typing import Any, NamedTuple

from highground.game import InputError, Policy
from highground.game.errors import unknown
from highground.game.history import PolicySet
from highground.game.inputs import Document, parse_value
from highground.game.player import Player
from highground.game.plugins import Plugins, split_spec
from highground.game.policy import make_policy, parse_policy
from highground.game.registry import POLICIES
from highground.game.runner import COUNT, REASON, SIDE, STEP, Runner
from highground.game.savefile import Save
from highground.game.state import SIDES
from highground.game.verify import Rerun
from highground.systems.skirmish import SkirmishView


class Moment(NamedTuple):
    """A decision. Its step is the one that its events have."""

    passes: int
    step: int
    unit: str | None
    is_scored: bool
    pick: int | None  # None if the save was made before it was answered.


def view_of(runner: Runner) -> Any:
    words = runner.words
    return runner.game.view_type(runner.world, runner.raw, words[SIDE], words[COUNT])


def subject_of(view: Any) -> str | None:
    """The callsign of the unit or squad that a decision is for."""
    if isinstance(view, SkirmishView):
        return None if view.unit is None else view.name(view.unit)
    name = getattr(view, "name", None)
    return name if isinstance(name, str) else None


def entity_name(key: str, parts: Document) -> str:
    """What users call a part of the state: a callsign, "A1 soldier 3", or else its key."""
    match parts.get(key):
        case {"callsign": {"side": side, "number": number}}:
            return f"{SIDES[side].upper()}{number}"
        case {"member": {"squad": squad, "number": number}}:
            return f"{entity_name(f'squads/{squad}', parts)} soldier {number}"
    return key


def moments(rerun: Rerun) -> list[Moment]:
    runner, found = rerun.runner, []
    for pick in rerun.strides():
        if runner.words[COUNT] > 1 and not runner.words[REASON]:
            view = view_of(runner)
            # In a skirmish the decision is the step. Elsewhere it falls within one.
            step = runner.words[STEP] + isinstance(view, SkirmishView)
            found.append(Moment(runner.passes, step, subject_of(view), view.offers_places, pick))
    if mismatch := rerun.mismatch():
        raise InputError(f"it does not replay, so its decisions cannot be explained: {mismatch}")
    return found


def select(every: list[Moment], last_step: int, step: int | None, unit: str | None) -> Moment:
    """The first decision of a step or, if it has none, the latest before it.

    With a unit and no step, that unit's first choice of a place. With neither, the last decision.
    """
    if not every:
        raise InputError("it holds no decision")
    last_step = max(last_step, every[-1].step)
    if step is not None and not 0 <= step <= last_step:
        raise InputError(f"there is no step {step}; the last is {last_step}")
    if unit is not None:
        names = {moment.unit for moment in every if moment.unit}
        if unit.upper() not in names:
            raise unknown("unit", unit, map(str.lower, names))
        every = [moment for moment in every if moment.unit == unit.upper()]
    if step is None:
        return next((item for item in every if item.is_scored), every[0]) if unit else every[-1]
    earlier = [moment for moment in every if moment.step < step]
    exact = (moment for moment in every if moment.step == step)
    return next(exact, earlier[-1] if earlier else every[0])


def view_at(rerun: Rerun, moment: Moment) -> Any:
    for _ in rerun.strides():
        if rerun.runner.passes == moment.passes:
            break
    return view_of(rerun.runner)


def policy_at(save: Save, plugins: Plugins, side: str, passes: int) -> tuple[str, Policy | None]:
    """Who played a side then. The save's text never names code to run: only installed policies
    and those that were handed in are made."""
    sets = [item for item in save.changes if isinstance(item, PolicySet) and item.side == side]
    earlier = [item for item in sets if item.passes <= passes]
    if len(earlier) == len(sets):
        player = Player.load(save.players[SIDES.index(side)], save.ruleset, plugins)
        return player.describe(), player.policy
    text = (earlier[-1] if earlier else sets[0]).policy
    name, parameters = split_spec(text)
    if name in POLICIES.entries:
        return text, parse_policy(text)
    kind = plugins.get(name)
    if not isinstance(kind, type):
        return text, None
    return text, make_policy(kind, {key: parse_value(value) for key, value in parameters.items()})

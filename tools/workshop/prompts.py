"""What a human is asked, and what an answer would lead to."""

import math
from typing import Any

from highground.game import InputError, Session
from highground.game.inputs import Document
from highground.game.policy import HUMAN
from highground.game.state import SIDES
from highground.systems.skirmish import Act
from highground.systems.skirmish.combat import Odds
from highground.systems.skirmish.odds import incoming_odds, option_odds
from highground.systems.skirmish.units import weapon_on
from highground.tools.debug.explain import ranking_of

_WALKS = ("move", "boost")


def skirmish_prompt(view: Any) -> Document:
    state, game = view._unchanged(), view._game
    facts = sorted(ranking_of(view, HUMAN, None, None).options, key=lambda option: option.index)
    options = []
    for fact, option in zip(facts, view.options, strict=True):
        act = Act(option["act"])
        shown: Document = {"index": fact.index, "act": act.name.lower(), "text": fact.option}
        if view.offers_places:
            shown |= {"at": fact.at, "cost": int(option["cost"]), "trap": fact.trap}
            shown["fall_damage"] = int(option["fall_damage"])
        else:
            shown["unit"] = view.name(view.unit_by_id(option["unit"]))
            if (odds := _in_words(option_odds(state, game.context, fact.index)))["rolls"]:
                weapon = game.catalog.weapon_names[weapon_on(view.unit, option["mount"])]
                shown |= {"odds": odds, "weapon": weapon}
        options.append(shown)
    return {
        "kind": view.kind,
        "side": view.side,
        "unit": None if view.unit is None else view.name(view.unit),
        "options": options,
        "incoming": _in_words(incoming_odds(state, game.context)),
    }


def _in_words(odds: Odds) -> Document:
    rolls, percent, damage = odds
    return {"rolls": rolls, "percent": percent, "damage": damage, "mean": math.prod(odds) / 100}


def move_preview(copy: Session, index: int) -> Document:
    """The path of a move, and who may strike at the unit as it leaves. It spoils the copy."""
    if copy.pending is None or getattr(copy.pending, "kind", "") not in _WALKS:
        raise InputError("no human is choosing a move now")
    since, strikers = copy._runner.log.count(), []
    for side in SIDES:
        copy.set_policy(side, HUMAN)
    copy.submit(index)
    while (view := copy.pending) is not None and view.kind == "free_strike":
        strikers.append(view.name(view.unit))
        copy.submit(0)
    paths = (event.get("path") for event in copy.events(since) if event["kind"] in _WALKS)
    return {"path": next(paths, []), "strikers": strikers}


def march_preview(copy: Session, squad: str, to: tuple[float, float]) -> Document:
    """The route that a squad would take to the cell nearest a point that it could stand on."""
    from highground.systems.patrol.components import Order
    from highground.tools.lint.terrain import navigator_of
    from highground.tools.workshop.patrol_camera import planned_route

    game: Any = copy.game
    goal = navigator_of(game).nearest_passable(to)
    # Both orders go by one route, but a squad ignores the one that it already has.
    is_marching = copy.world.squad(squad).orders.order == Order.MARCH
    copy.world.order(squad, "observe" if is_marching else "march", goal)
    path = copy.world.soldiers(squad)[0].path
    return {"to": goal, "route": planned_route(game, path) if path.active else None}

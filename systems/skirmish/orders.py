"""Turning a pick into work for the other systems, and into the next question."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, find
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Act, Match, Option, Phase
from highground.systems.skirmish.units import allowance, can_riposte, cell_of, hex_distance


@helper
def _activate(match: Match, arena: Arena, unit: Unit) -> None:
    match.turn.phase = Phase.MOVE
    match.turn.fought = False
    match.tally.activations += 1
    unit.status.activated = True
    unit.progress.earlier_cell = unit.progress.last_cell
    unit.progress.last_cell = cell_of(arena, unit)


@helper
def _leave(match: Match, arena: Arena, unit: Unit) -> None:
    """Offer a free strike to the next enemy that the move leaves behind; after the last, go."""
    turn, start = match.turn, cell_of(arena, unit)
    for row in range(match.units.count):
        enemy = match.units.rows[row]
        cell = cell_of(arena, enemy)
        if (
            hex_distance(arena, cell, start) == 1
            and enemy.callsign.side != unit.callsign.side
            and enemy.id > turn.other
            and hex_distance(arena, cell, turn.destination) > 1
            and can_riposte(arena, enemy, arena.rules.free_strikes)
        ):
            turn.other, turn.phase = enemy.id, Phase.FREE_STRIKE
            return
    turn.work.move = True
    turn.work.end_activation = turn.boosting
    turn.phase = Phase.ACTION


@helper
def _choose_action(match: Match, option: Option) -> None:
    turn = match.turn
    if option.act == Act.BOOST:
        turn.phase = Phase.BOOST
    elif option.act == Act.HOLD:
        turn.work.end_activation = True
    else:
        turn.other, turn.mount, turn.fought = option.unit, option.mount, True
        if option.act == Act.FIRE:
            turn.work.fire = turn.work.end_activation = True
        else:
            turn.phase = Phase.DEFENCE


@kernel
def orders(match: Match, arena: Arena) -> None:
    _take_pick(match, arena)
    if match.turn.work.end_activation:
        match.turn.phase = Phase.UNIT


@helper
def _take_pick(match: Match, arena: Arena) -> None:
    turn, work = match.turn, match.turn.work
    option = match.options[match.decision.pick]
    match.clock.step = match.clock.decisions
    work.free_striker = 0
    work.move = work.fire = work.exchange = work.counter = work.end_activation = False
    if option.act == Act.WAIT:
        return
    if turn.phase == Phase.UNIT:
        turn.active = option.unit
    row = find(match.units, turn.active)
    if row == NOBODY:
        work.end_activation = True
        return
    unit = match.units.rows[row]
    if turn.phase == Phase.UNIT:
        _activate(match, arena, unit)
    elif turn.phase == Phase.ACTION:
        _choose_action(match, option)
    elif turn.phase == Phase.DEFENCE:
        work.exchange = option.act != Act.HOLD
        work.counter = option.act == Act.COUNTER
        work.end_activation = True
    elif turn.phase == Phase.FREE_STRIKE:
        work.free_striker = turn.other if option.act == Act.FREE_STRIKE else 0
        _leave(match, arena, unit)
    elif option.act == Act.HOLD:
        work.end_activation = True
    else:
        turn.boosting = turn.phase == Phase.BOOST
        turn.destination, turn.falling = option.cell, option.act == Act.FALL
        turn.allowance, turn.other = allowance(unit, turn.boosting), 0
        _leave(match, arena, unit)

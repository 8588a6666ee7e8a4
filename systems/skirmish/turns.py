"""Whose activation comes next, scoring at a round's end, and who has won."""

from highground.game.jit import helper, kernel
from highground.game.state import finish_if_wiped, finish_on_points
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.events import Event, report
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import cell_of


@helper
def _sides_waiting(match: Match) -> int:
    """Bit n is set if side n has a unit still to activate in this round."""
    waiting = 0
    for row in range(match.units.count):
        unit = match.units.rows[row]
        waiting |= (not unit.status.activated) << unit.callsign.side
    return waiting


@helper
def zone_lead(match: Match, arena: Arena, zone: int) -> int:
    """How many more units side a has in a zone than side b has."""
    lead = 0
    for row in range(match.units.count):
        unit = match.units.rows[row]
        inside = (arena.sites[cell_of(arena, unit)].zones >> zone) & 1
        lead += inside * (1 - 2 * unit.callsign.side)
    return lead


@kernel
def scoring(match: Match, arena: Arena) -> None:
    if match.turn.work.end_activation and _sides_waiting(match) == 0:
        for zone in range(arena.zone_count):
            lead = zone_lead(match, arena, zone)
            if lead != 0:
                side = int(lead < 0)
                match.tally.score[side] += arena.rules.zone_points
                centre = arena.centres.cells[zone]
                report(match, Event.SCORE, side, zone + 1, centre, arena.rules.zone_points)


@helper
def _end_round(match: Match, arena: Arena) -> None:
    report(match, Event.ROUND_END, match.tally.score[0], match.tally.score[1], 0, 0)
    if match.turn.round >= arena.rules.rounds:
        finish_on_points(match, match.tally.score[0], match.tally.score[1])
        return
    match.turn.round += 1
    match.turn.side = arena.first
    for row in range(match.units.count):
        match.units.rows[row].status.activated = False
        match.units.rows[row].status.ripostes = 0


@kernel
def turns(match: Match, arena: Arena) -> None:
    turn, standing = match.turn, 0
    for row in range(match.units.count):
        standing |= 1 << match.units.rows[row].callsign.side
    if not finish_if_wiped(match, standing) and turn.work.end_activation:
        waiting = _sides_waiting(match)
        if waiting == 0:
            _end_round(match, arena)
        elif waiting & (1 << (1 - turn.side)):
            turn.side = 1 - turn.side

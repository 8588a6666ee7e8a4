"""Reporting units that make no progress, or that have no way left to a zone. It changes nothing."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, find
from highground.systems.callsigns import tag
from highground.systems.fields import NO_ROUTE
from highground.systems.skirmish.arena import Arena, Way
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.events import Event, report
from highground.systems.skirmish.reach import forget_search, search_from
from highground.systems.skirmish.routes import route_to_enemies, route_to_zone
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import allowance, cell_of, gait_of, is_legless


@helper
def _is_nearer(match: Match, arena: Arena, unit: Unit, cell: int, than: int) -> bool:
    """Whether `cell` has a shorter safe route to the nearest zone or to the nearest enemy."""
    gait = gait_of(unit)
    if route_to_zone(arena, cell, gait) < route_to_zone(arena, than, gait):
        return True
    both = arena.watched
    both.count, both.place[0], both.place[1] = 2, cell, than
    route_to_enemies(match, arena, unit, Way.IN, both)
    return both.enemy_route[0] < both.enemy_route[1]


@helper
def _is_queueing(match: Match, arena: Arena, unit: Unit) -> bool:
    """Whether there are nearer hexes within its move, and friends stand on all of them."""
    reached = search_from(match, arena, unit, allowance(unit, False), Way.OUT)
    queueing = False
    for index in range(reached):
        cell = arena.search.settled[index]
        if _is_nearer(match, arena, unit, cell, cell_of(arena, unit)):
            queueing = arena.search.taken[cell] != 0
            if not queueing:
                break
    forget_search(match, arena, reached)
    return queueing


@kernel
def watchdog(match: Match, arena: Arena) -> None:
    if not match.turn.work.end_activation:
        return
    row = find(match.units, match.turn.active)
    if row == NOBODY:
        return
    unit = match.units.rows[row]
    cell, side, progress = cell_of(arena, unit), unit.callsign.side, unit.progress
    busy = match.turn.fought or arena.sites[cell].zones != 0
    progress.idle = 0 if busy else min(progress.idle + 1, 2)
    if (
        arena.zone_count > 0
        and route_to_zone(arena, cell, gait_of(unit)) == NO_ROUTE
        and not (progress.stranded or is_legless(unit))
    ):
        progress.stranded = True
        match.tally.stranded[side] += 1
        report(match, Event.STRANDED, tag(unit.callsign), cell, 0, 0)
    if (
        progress.idle == 2
        and not _is_nearer(match, arena, unit, cell, progress.earlier_cell)
        and not _is_queueing(match, arena, unit)
    ):
        match.tally.stalls[side] += 1
        report(match, Event.STALL, tag(unit.callsign), cell, 0, 0)

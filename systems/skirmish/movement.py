"""Carrying out a move or a Boost, with any falls on the way."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, add_to_event, begin_event, find
from highground.systems.callsigns import tag
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.damage import troopers_felled, wound
from highground.systems.skirmish.events import Event, Location, report
from highground.systems.skirmish.reach import find_path, levels_fallen
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import cell_of, is_legless, is_standing


@helper
def _is_free(match: Match, arena: Arena, cell: int) -> bool:
    free = True
    for row in range(match.units.count):
        free &= cell_of(arena, match.units.rows[row]) != cell
    return free


@helper
def _report_move(match: Match, arena: Arena, unit: Unit, length: int, stop: int) -> None:
    """Log `arena.path`, from its start as far as index `stop`."""
    if match.log.enabled:
        begin_event(match, Event.BOOST.value if match.turn.boosting else Event.MOVE.value)
        add_to_event(match, match.turn.round)
        add_to_event(match, tag(unit.callsign))
        for index in range(length - 1, stop - 1, -1):
            add_to_event(match, arena.path[index])


@helper
def _where_falls_stop(match: Match, arena: Arena, unit: Unit, length: int) -> int:
    """The index in `arena.path` of the first free hex after the fall that cripples the unit."""
    left = unit.legs.health + unit.troopers.count
    for index in range(length - 2, 0, -1):
        levels = levels_fallen(arena, arena.path[index + 1], arena.path[index])
        damage = levels * arena.rules.fall_damage
        left -= troopers_felled(arena, damage) if unit.troopers.present else damage
        if left <= 0 and _is_free(match, arena, arena.path[index]):
            return index
    return 0


@helper
def _tumble(match: Match, arena: Arena, unit: Unit) -> int:
    """Follow a path with falls on it, and return the cell where the unit ends."""
    length = find_path(match, arena, unit)
    if length == 0:
        return cell_of(arena, unit)
    stop = _where_falls_stop(match, arena, unit, length)
    _report_move(match, arena, unit, length, stop)
    for index in range(length - 2, stop - 1, -1):
        start, end = arena.path[index + 1], arena.path[index]
        levels = levels_fallen(arena, start, end)
        if levels > 0:
            match.tally.falls[unit.callsign.side] += 1
            report(
                match, Event.FALL, tag(unit.callsign), start, end, levels + arena.rules.safe_drop
            )
            wound(match, arena, unit, Location.LEGS, levels * arena.rules.fall_damage)
    return arena.path[stop]


@kernel
def movement(match: Match, arena: Arena) -> None:
    """Move the active unit, unless a free strike has just taken its Legs or its life."""
    if not match.turn.work.move:
        return
    row, end = find(match.units, match.turn.active), int(match.turn.destination)
    if row == NOBODY or not _is_free(match, arena, end):
        return
    unit = match.units.rows[row]
    if is_legless(unit) or not is_standing(unit):
        return
    if match.turn.falling:
        end = _tumble(match, arena, unit)
    elif match.log.enabled:  # Which safe path it takes changes nothing, so a batch never asks.
        length = find_path(match, arena, unit)
        if length == 0:
            arena.path[0], arena.path[1], length = end, cell_of(arena, unit), 2
        _report_move(match, arena, unit, length, 0)
    unit.position.column = arena.sites[end].column
    unit.position.row = arena.sites[end].row

"""Where a unit can go now: round enemies, through friends, and within its allowance."""

from highground.game.jit import helper
from highground.systems.fields import BLOCKED, NO_ROUTE, flood
from highground.systems.skirmish.arena import Arena, Way
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import cell_of, gait_of


@helper
def search_from(match: Match, arena: Arena, unit: Unit, allowance: int, way: int) -> int:
    """Fill `arena.search` with the hexes in reach, mark those taken, and return their number.

    Follow it with `forget_search`.
    """
    search = arena.search
    for row in range(match.units.count):
        other = match.units.rows[row]
        cell = cell_of(arena, other)
        search.cost[cell] = NO_ROUTE if other.callsign.side == unit.callsign.side else BLOCKED
        search.taken[cell] = other.id != unit.id
    search.frontier[0] = cell_of(arena, unit)
    links = arena.graphs[gait_of(unit) * 3 + way].links
    return flood(links, search.cost[0:], search, 1, allowance)


@helper
def forget_search(match: Match, arena: Arena, reached: int) -> None:
    search = arena.search
    for index in range(reached):
        search.cost[search.settled[index]] = NO_ROUTE
    for row in range(match.units.count):
        cell = cell_of(arena, match.units.rows[row])
        search.cost[cell] = NO_ROUTE
        search.taken[cell] = False


@helper
def levels_fallen(arena: Arena, start: int, end: int) -> int:
    """By how many levels a step goes past the safe drop."""
    drop = int(arena.sites[start].level) - int(arena.sites[end].level)
    return max(0, drop - arena.rules.safe_drop)


@helper
def choose_paths(arena: Arena, unit: Unit, reached: int, way: int) -> None:
    """Give each hex of a search its parent: of the cheapest paths, the one that hurts least."""
    search = arena.search
    links = arena.graphs[gait_of(unit) * 3 + way].links
    for index in range(reached):
        search.fall_damage[search.settled[index]] = NO_ROUTE if index else 0
    for index in range(reached):
        cell = search.settled[index]
        for step in range(6):
            beyond = links[cell].to[step]
            if search.cost[beyond] == search.cost[cell] + int(links[cell].cost[step]):
                damage = arena.rules.fall_damage * levels_fallen(arena, cell, beyond)
                if search.fall_damage[cell] + damage < search.fall_damage[beyond]:
                    search.fall_damage[beyond] = search.fall_damage[cell] + damage
                    search.parent[beyond] = cell


@helper
def find_path(match: Match, arena: Arena, unit: Unit) -> int:
    """Write the hexes of the turn's move into `arena.path`, last first, and return their number.

    That is 0 if a user's system has closed the way since the move was chosen.
    """
    way = Way.FALLING.value if match.turn.falling else Way.OUT.value
    reached = search_from(match, arena, unit, match.turn.allowance, way)
    cell, length = int(match.turn.destination), 0
    if 0 <= arena.search.cost[cell] < NO_ROUTE:
        choose_paths(arena, unit, reached, way)
        arena.path[0], length = cell, 1
        while arena.search.cost[cell] > 0:
            cell = int(arena.search.parent[cell])
            arena.path[length] = cell
            length += 1
    forget_search(match, arena, reached)
    return length

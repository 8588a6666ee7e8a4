"""The facts about each place on offer that the position scorer weighs, from what the side knows.

Distances are seconds of travel, which the scorer takes four minutes at a time. They are read
from coarse fields, but whether there is a route at all comes from the regions, and is exact.
"""

from highground.game.jit import helper
from highground.game.state import NOBODY, find
from highground.systems.fields import NO_ROUTE
from highground.systems.patrol.blocks import node_at
from highground.systems.patrol.components import Point, Sighting, Squad
from highground.systems.patrol.danger import best_offense, crow_s, list_contacts, sighting_of
from highground.systems.patrol.land import COARSE
from highground.systems.patrol.laws import FLAT_PACE_M_S
from highground.systems.patrol.paths import has_route
from highground.systems.patrol.squads import leader_of, zones_at
from highground.systems.patrol.state import Match, Option
from highground.systems.patrol.theatre import Spots, Theatre
from highground.systems.patrol.travel import NO_ROUTE_S, travel_field, travel_time_at
from highground.systems.patrol.walking import distance, leg_time, walkable
from highground.systems.prospects import CONTESTED, HELD
from highground.systems.shelf import claim

_UNIT_S = 240
_MAX_SECONDS = 10**7
# How much longer than the crow's a route is taken to be, where a coarse field has missed it.
_UNKNOWN_DETOUR = 3.0
# The keys of the zone fields. After them come those of single nodes.
_CENTRES, _INSIDES, _NODES = 0, 1, 2


@helper
def _field_start(theatre: Theatre, key: int, goals: int, outward: bool) -> int:
    """Where a field begins in the cache. If it has to be made, the search holds its goals."""
    nodes, key = int(theatre.land.grids[COARSE].nodes), 2 * key + int(outward)
    row = theatre.shelf.row[key] - 1
    if row < 0:
        row = claim(theatre.shelf, key)
        field = theatre.seconds[row * nodes :]
        travel_field(theatre.land, theatre.search, COARSE, goals, outward, field)
    return row * nodes


@helper
def _point_field(theatre: Theatre, point: Point, outward: bool) -> int:
    theatre.search.xs[0], theatre.search.ys[0] = point.column, point.row
    node = node_at(theatre.land, COARSE, point.column, point.row)
    return _field_start(theatre, _NODES + node, 1, outward)


@helper
def _route_s(theatre: Theatre, start: int, option: Option, straight_s: float) -> int:
    """Read a field at a place that is known to have a route."""
    field = theatre.seconds[start:]
    seconds = travel_time_at(theatre.land, COARSE, field, option.column, option.row)
    seconds = _UNKNOWN_DETOUR * straight_s if seconds == NO_ROUTE_S else seconds
    return int(min(max(seconds, straight_s / theatre.land.top_speed), _MAX_SECONDS))


@helper
def _survey_costs(match: Match, theatre: Theatre, at: Point) -> None:
    land, start = theatre.land, _point_field(theatre, at, True)
    for index in range(match.decision.count):
        option = match.options[index]
        cost = _route_s(theatre, start, option, crow_s(theatre, option, at.column, at.row))
        is_near = (
            distance(at.column, at.row, option.column, option.row) < 3 * land.grids[COARSE].stride
        )
        if is_near and walkable(land, at.column, at.row, option.column, option.row):
            cost = int(
                min(leg_time(land, at.column, at.row, option.column, option.row), _MAX_SECONDS)
            )
        theatre.prospects.cost[index] = cost


@helper
def _survey_zones(
    match: Match, theatre: Theatre, at: Point, goals: Spots, whole: bool, outward: bool
) -> None:
    prospects, is_reachable = theatre.prospects, False
    for goal in range(goals.count):
        theatre.search.xs[goal], theatre.search.ys[goal] = goals.columns[goal], goals.rows[goal]
        is_reachable = is_reachable or has_route(theatre, at, goals.columns[goal], goals.rows[goal])
    start = _field_start(theatre, _INSIDES if whole else _CENTRES, goals.count, outward)
    centres = theatre.centres
    for index in range(match.decision.count):
        option, straight_s = match.options[index], float(_MAX_SECONDS)
        for zone in range(centres.count):
            to_edge_s = theatre.radii[zone] * theatre.land.cell_m / FLAT_PACE_M_S * whole
            to_centre_s = crow_s(theatre, option, centres.columns[zone], centres.rows[zone])
            straight_s = min(straight_s, max(to_centre_s - to_edge_s, 0.0))
        route = _route_s(theatre, start, option, straight_s) if is_reachable else NO_ROUTE
        prospects.zone_route[index] = 0 if straight_s == 0 else route
        prospects.zone_straight[index] = int(straight_s)


@helper
def _survey_approach(
    match: Match, theatre: Theatre, at: Point, seen: Sighting, outward: bool
) -> None:
    prospects, start = theatre.prospects, NOBODY
    is_reachable = has_route(theatre, at, seen.column, seen.row)
    for index in range(match.decision.count):
        option = match.options[index]
        straight_s = min(crow_s(theatre, option, seen.column, seen.row), _MAX_SECONDS)
        prospects.enemy_straight[index] = min(prospects.enemy_straight[index], int(straight_s))
        if is_reachable and straight_s / theatre.land.top_speed < prospects.enemy_route[index]:
            start = _point_field(theatre, seen, outward) if start == NOBODY else start
            route = _route_s(theatre, start, option, straight_s)
            prospects.enemy_route[index] = min(prospects.enemy_route[index], route)


@helper
def _claimed_zones(match: Match, theatre: Theatre, squad: Squad) -> int:
    """Those that a friendly squad is in or bound for."""
    claimed = 0
    for row in range(match.squads.count):
        other = match.squads.rows[row]
        if other.callsign.side == squad.callsign.side and other.id != squad.id:
            claimed |= zones_at(theatre, other.orders.column, other.orders.row)
    return claimed


@helper
def survey(match: Match, theatre: Theatre, outward: bool, whole_zones: bool) -> None:
    """Fill `theatre.prospects`, but for threats, which start at 0 and are left to `add_threats`.

    A zone's goals are its centre or, with `whole_zones`, all of it.
    """
    row = find(match.squads, match.asked)
    squad, at, prospects = match.squads.rows[row], leader_of(match, row).position, theatre.prospects
    prospects.count = match.decision.count
    prospects.has_zones = theatre.centres.count > 0
    prospects.has_blade, prospects.can_shoot, prospects.mirrored = False, True, False
    prospects.scale, prospects.penalty = _UNIT_S, _MAX_SECONDS + 1
    claimed = _claimed_zones(match, theatre, squad)
    for index in range(prospects.count):
        zones = zones_at(theatre, match.options[index].column, match.options[index].row)
        prospects.place[index] = index
        prospects.occupancy[index] = CONTESTED if zones & ~claimed else HELD * (zones != 0)
        prospects.threat[index] = theatre.contacts.weighed[index] = 0
        prospects.enemy_route[index] = prospects.enemy_straight[index] = NO_ROUTE
    _survey_costs(match, theatre, at)
    goals = theatre.insides if whole_zones else theatre.centres
    _survey_zones(match, theatre, at, goals, whole_zones, outward)
    list_contacts(match, theatre, row)
    prospects.has_enemies = theatre.contacts.count > 0
    for contact in range(theatre.contacts.count):
        _survey_approach(match, theatre, at, sighting_of(match, theatre, contact), outward)
    for index in range(prospects.count):
        prospects.offense[index] = best_offense(match, theatre, match.options[index])

"""The facts about each place on offer that the position scorer weighs, from what the side knows.

Distances are seconds of travel, which the scorer takes four minutes at a time. They are read
from coarse fields, but whether there is a route at all comes from the regions, and is exact.
"""

from highground.game.jit import helper
from highground.game.state import find
from highground.systems.fields import NO_ROUTE
from highground.systems.patrol.blocks import node_at
from highground.systems.patrol.components import Point, Squad
from highground.systems.patrol.fire import hit_chance
from highground.systems.patrol.land import COARSE
from highground.systems.patrol.laws import FLAT_PACE_M_S
from highground.systems.patrol.paths import has_route
from highground.systems.patrol.sight import exposure
from highground.systems.patrol.squads import leader_of, size_of, zones_at
from highground.systems.patrol.state import Match, Option
from highground.systems.patrol.theatre import Spots, Theatre
from highground.systems.patrol.travel import NO_ROUTE_S, travel_field, travel_time_at
from highground.systems.patrol.walking import distance, leg_time, walkable
from highground.systems.prospects import CONTESTED, HELD
from highground.systems.shelf import claim

_UNIT_S = 240
_HORIZON_S = 180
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
def _straight_s(theatre: Theatre, option: Option, x: float, y: float) -> float:
    return distance(option.column, option.row, x, y) * theatre.land.cell_m / FLAT_PACE_M_S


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
        cost = _route_s(theatre, start, option, _straight_s(theatre, option, at.column, at.row))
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
            to_centre_s = _straight_s(theatre, option, centres.columns[zone], centres.rows[zone])
            straight_s = min(straight_s, max(to_centre_s - to_edge_s, 0.0))
        route = _route_s(theatre, start, option, straight_s) if is_reachable else NO_ROUTE
        prospects.zone_route[index] = 0 if straight_s == 0 else route
        prospects.zone_straight[index] = int(straight_s)


@helper
def _survey_enemy(match: Match, theatre: Theatre, row: int, enemy: Squad, outward: bool) -> None:
    """Offense and threat are casualties in three minutes. The enemy is taken to be armed alike."""
    squad, leader, seen = match.squads.rows[row], leader_of(match, row), enemy.sighting
    prospects, size, rules = theatre.prospects, size_of(match, row), theatre.rules
    is_reachable = has_route(theatre, leader.position, seen.column, seen.row)
    start = _point_field(theatre, seen, outward) if is_reachable else 0
    rate = _HORIZON_S / rules.fire_s * rules.halted_percent
    for index in range(match.decision.count):
        option = match.options[index]
        straight_s = min(_straight_s(theatre, option, seen.column, seen.row), _MAX_SECONDS)
        prospects.enemy_straight[index] = min(prospects.enemy_straight[index], int(straight_s))
        if is_reachable:
            route = _route_s(theatre, start, option, straight_s)
            prospects.enemy_route[index] = min(prospects.enemy_route[index], route)
        x, y, distance_m = option.column, option.row, straight_s * FLAT_PACE_M_S
        ours = theirs = 0.0
        for other in range(match.firsts[row], match.firsts[row + 1]):
            weapon = match.soldiers.rows[other].weapon
            if weapon.present and distance_m <= weapon.range_m:
                ours += hit_chance(theatre, weapon, distance_m, seen.column, seen.row)
                theirs += hit_chance(theatre, weapon, distance_m, x, y) * seen.soldiers / size
        if ours + theirs > 0:
            ours *= rate * exposure(theatre, x, y, seen.column, seen.row)
            theirs *= rate * exposure(theatre, seen.column, seen.row, x, y)
            # No more can fall than there are, and a loss weighs more on a squad that has had some.
            ours, theirs = min(ours, 100 * seen.soldiers), min(theirs, 100 * size)
            prospects.offense[index] = max(prospects.offense[index], int(ours))
            prospects.threat[index] += int(
                theirs * (squad.strength.full / size) * (squad.strength.full / size)
            )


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
    """Fill `theatre.prospects`. A zone's goals are its centre or, with `whole_zones`, all of it."""
    row = find(match.squads, match.asked)
    squad, at, prospects = match.squads.rows[row], leader_of(match, row).position, theatre.prospects
    prospects.count = match.decision.count
    prospects.has_zones, prospects.has_enemies = theatre.centres.count > 0, False
    prospects.has_blade, prospects.can_shoot, prospects.mirrored = False, True, False
    prospects.scale, prospects.penalty = _UNIT_S, _MAX_SECONDS + 1
    claimed = _claimed_zones(match, theatre, squad)
    for index in range(prospects.count):
        zones = zones_at(theatre, match.options[index].column, match.options[index].row)
        prospects.place[index] = index
        prospects.occupancy[index] = CONTESTED if zones & ~claimed else HELD * (zones != 0)
        prospects.offense[index] = prospects.threat[index] = 0
        prospects.enemy_route[index] = prospects.enemy_straight[index] = NO_ROUTE
    _survey_costs(match, theatre, at)
    goals = theatre.insides if whole_zones else theatre.centres
    _survey_zones(match, theatre, at, goals, whole_zones, outward)
    for other in range(match.squads.count):
        enemy = match.squads.rows[other]
        if enemy.callsign.side != squad.callsign.side and enemy.sighting.until > match.clock.step:
            prospects.has_enemies = True
            _survey_enemy(match, theatre, row, enemy, outward)

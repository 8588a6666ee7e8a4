"""The facts about each safe destination that the position scorer weighs."""

from highground.game.jit import helper
from highground.game.state import find
from highground.systems.fields import NO_ROUTE
from highground.systems.prospects import CONTESTED, HELD, OUTSIDE
from highground.systems.skirmish.arena import Arena, Weapon
from highground.systems.skirmish.components import UNARMED, Unit
from highground.systems.skirmish.damage import damage_if_all_hit
from highground.systems.skirmish.routes import CENTRES, WHOLE, field_start, route_to_enemies
from highground.systems.skirmish.sight import UNKNOWN, sights_start, trace
from highground.systems.skirmish.state import Act, Match, Mount, Phase
from highground.systems.skirmish.turns import zone_lead
from highground.systems.skirmish.units import (
    carries_blade,
    cell_of,
    gait_of,
    hex_distance,
    is_armed,
    weapon_on,
)


@helper
def _weapon(arena: Arena, unit: Unit, mount: int) -> Weapon:
    """Bare strikes count only for a unit that has nothing else."""
    return arena.weapons[weapon_on(unit, mount) if is_armed(unit) else UNARMED]


@helper
def _survey_fire(arena: Arena, unit: Unit, enemy: Unit, attacking: bool) -> None:
    """Add what the unit and one enemy, from where that stands, could do to each other."""
    prospects, there = arena.prospects, cell_of(arena, enemy)
    our_first, our_second = _weapon(arena, unit, Mount.FIRST), _weapon(arena, unit, Mount.SECOND)
    first, second = _weapon(arena, enemy, Mount.FIRST), _weapon(arena, enemy, Mount.SECOND)
    reach = max(max(first.reach, second.reach), max(our_first.reach, our_second.reach) * attacking)
    if (
        hex_distance(arena, cell_of(arena, unit), there)
        > reach + prospects.cost[prospects.count - 1]
    ):
        return
    dealt_first = damage_if_all_hit(arena, unit, our_first, enemy) * attacking
    dealt_second = damage_if_all_hit(arena, unit, our_second, enemy) * attacking
    taken_first = damage_if_all_hit(arena, enemy, first, unit)
    taken_second = damage_if_all_hit(arena, enemy, second, unit)
    sights = arena.sights[sights_start(arena, there) :]
    for index in range(prospects.count):
        sight = sights[prospects.place[index]]
        if sight.inbound == UNKNOWN:
            trace(arena, there, prospects.place[index], sight)
        ours, theirs = sight.inbound, sight.outbound
        dealt = max(
            dealt_first * int(our_first.hit_percent[ours]),
            dealt_second * int(our_second.hit_percent[ours]),
        )
        taken = max(
            taken_first * int(first.hit_percent[theirs]),
            taken_second * int(second.hit_percent[theirs]),
        )
        prospects.offense[index] = max(prospects.offense[index], dealt)
        prospects.threat[index] += taken


@helper
def _survey_zones(match: Match, arena: Arena, unit: Unit, in_reach: int) -> None:
    """`in_reach` has a bit for each zone that some destination lies in."""
    inside, contested = arena.sites[cell_of(arena, unit)].zones, 0
    for zone in range(arena.zone_count):
        if (in_reach >> zone) & 1:
            lead = zone_lead(match, arena, zone) * (1 - 2 * unit.callsign.side)
            contested |= int(lead - ((inside >> zone) & 1) <= 0) << zone
    for index in range(arena.prospects.count):
        zones = arena.sites[arena.prospects.place[index]].zones
        arena.prospects.occupancy[index] = CONTESTED if zones & contested else HELD * (zones != 0)


@helper
def _measure_straight(match: Match, arena: Arena, unit: Unit, zone_goal: int, index: int) -> None:
    cell, goals = arena.prospects.place[index], arena.flowers
    if zone_goal == CENTRES:
        goals = arena.centres
    to_zone = to_enemy = NO_ROUTE
    if arena.prospects.zone_route[index] == NO_ROUTE:
        for goal in range(goals.count):
            to_zone = min(to_zone, hex_distance(arena, cell, goals.cells[goal]))
    for row in range(match.units.count):
        enemy = match.units.rows[row]
        if enemy.callsign.side != unit.callsign.side:
            to_enemy = min(to_enemy, hex_distance(arena, cell, cell_of(arena, enemy)))
    arena.prospects.zone_straight[index] = to_zone
    arena.prospects.enemy_straight[index] = to_enemy


@helper
def survey(match: Match, arena: Arena, way: int, zone_goal: int, careful: bool) -> None:
    """Fill `arena.prospects` for the safe options of a move or Boost, which come first.

    `way` and `zone_goal` say which goal fields give the routes: see `field_start`. A `careful`
    scorer wants straight distances only where there is a shot.
    """
    prospects, count = arena.prospects, match.decision.count
    unit = match.units.rows[find(match.units, match.turn.active)]
    while match.options[count - 1].act == Act.FALL:
        count -= 1
    prospects.count = count
    prospects.has_enemies = True  # Or the match would be over.
    prospects.has_zones = arena.zone_count > 0
    prospects.has_blade = carries_blade(arena, unit)
    prospects.can_shoot = is_armed(unit) and not prospects.has_blade
    prospects.mirrored = unit.callsign.side == 0
    prospects.scale = 1
    prospects.penalty = arena.penalty

    zones_in_reach = 0
    field = arena.routes[field_start(arena, zone_goal, gait_of(unit), way, WHOLE) :]
    for index in range(count):
        cell = match.options[index].cell
        zones_in_reach |= arena.sites[cell].zones
        prospects.place[index] = cell
        prospects.cost[index] = match.options[index].cost
        prospects.zone_route[index] = field[cell]
    for index in range(count):
        prospects.offense[index] = prospects.threat[index] = 0
        prospects.occupancy[index] = OUTSIDE
    route_to_enemies(match, arena, unit, way, prospects)
    if zones_in_reach:
        _survey_zones(match, arena, unit, zones_in_reach)
    for row in range(match.units.count):
        enemy = match.units.rows[row]
        if enemy.callsign.side != unit.callsign.side:
            _survey_fire(arena, unit, enemy, match.turn.phase == Phase.MOVE)
    if not careful or (prospects.can_shoot and match.turn.phase == Phase.MOVE):
        for index in range(count):
            lost = max(prospects.zone_route[index], prospects.enemy_route[index]) == NO_ROUTE
            if lost and (not careful or prospects.offense[index] > 0):
                _measure_straight(match, arena, unit, zone_goal, index)

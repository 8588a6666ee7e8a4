"""The numbers that a learner is shown, each from -1 to 1 and relative to its side.

The *focus* is the side's unit that acts or reacts, or else the next that it could activate.
"""

from typing import NamedTuple

from highground.game.jit import helper
from highground.game.state import Reason
from highground.maps.board import Ground
from highground.maps.hexes import axial_length
from highground.systems.fields import NO_ROUTE
from highground.systems.prospects import CONTESTED, Prospects
from highground.systems.skirmish.actions import Lens, facing
from highground.systems.skirmish.arena import Arena, Site
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.routes import route_to_zone
from highground.systems.skirmish.state import Match, Mount, Option, Phase
from highground.systems.skirmish.turns import zone_lead
from highground.systems.skirmish.units import (
    allowance,
    can_riposte,
    cell_of,
    gait_of,
    health_left,
    melee_mount,
    shots_of,
    weapon_on,
)

# The amounts that `squash` shows as one half.
LEVELS, HEXES, STEPS, DAMAGE, HEALTH, POINTS = 2, 8, 4, 4, 12, 4


class MatchFeatures(NamedTuple):
    unit: float
    move: float
    action: float
    boost: float
    free_strike: float
    defence: float
    opens: float
    round: float
    lead: float
    finished: float


class StandingFeatures(NamedTuple):
    alive: float
    focus: float
    active: float
    activated: float
    board_q: float
    board_r: float
    q: float
    r: float
    distance: float
    level: float
    zone: float
    zone_route: float


class BodyFeatures(NamedTuple):
    health: float
    legs: float
    move: float
    jump: float
    armour: float
    blade: float
    riposte: float
    first_power: float
    first_reach: float
    second_power: float
    second_reach: float


class ZoneFeatures(NamedTuple):
    q: float
    r: float
    distance: float
    rise: float
    lead: float


class HexFeatures(NamedTuple):
    passable: float
    rise: float
    zone: float
    forest: float
    slow: float
    wall: float
    occupant: float


class ActionFeatures(NamedTuple):
    damage: float
    threat: float
    cost: float
    fall: float
    to_zone: float
    to_enemy: float
    trap: float
    contested: float


# The parts of an observation, in order, with the names of what each of their rows holds.
FEATURES = {
    "match": MatchFeatures._fields,
    "units": StandingFeatures._fields + BodyFeatures._fields,
    "zones": ZoneFeatures._fields,
    "hexes": HexFeatures._fields,
    "actions": ActionFeatures._fields,
}
_SLOW = tuple({Ground.ROUGH: 0.5, Ground.WATER: 1.0}.get(ground, 0.0) for ground in Ground)
_WALL = tuple({Ground.LOW_WALL: 0.5, Ground.WALL: 1.0}.get(ground, 0.0) for ground in Ground)


@helper
def _flag(condition: bool) -> float:
    return 1.0 * condition


@helper
def squash(amount: int, half: int) -> float:
    """Any amount as a number between -1 and 1, keeping its sign and its order."""
    return int(amount) / (abs(int(amount)) + half)


@helper
def match_features(match: Match, arena: Arena, side: int, deciding: bool) -> MatchFeatures:
    phase = match.turn.phase if deciding else -1
    return MatchFeatures(
        unit=_flag(phase == Phase.UNIT),
        move=_flag(phase == Phase.MOVE),
        action=_flag(phase == Phase.ACTION),
        boost=_flag(phase == Phase.BOOST),
        free_strike=_flag(phase == Phase.FREE_STRIKE),
        defence=_flag(phase == Phase.DEFENCE),
        opens=_flag(arena.first == side),
        round=match.turn.round / arena.rules.rounds,
        lead=squash(match.tally.score[side] - match.tally.score[1 - side], POINTS),
        finished=_flag(match.clock.reason != Reason.UNFINISHED),
    )


@helper
def standing_features(
    match: Match, arena: Arena, lens: Lens, side: int, middle: Site, unit: Unit
) -> StandingFeatures:
    cell, sign = cell_of(arena, unit), facing(side)
    site = arena.sites[cell]
    q, r = int(site.q) - int(middle.q), int(site.r) - int(middle.r)
    return StandingFeatures(
        alive=1.0,
        focus=_flag(q == 0 and r == 0 and unit.callsign.side == side),
        active=_flag(unit.id == match.turn.active and match.turn.phase != Phase.UNIT),
        activated=_flag(unit.status.activated),
        board_q=sign * (2 * int(site.q) - lens.middle_q) / lens.extent,
        board_r=sign * (2 * int(site.r) - lens.middle_r) / lens.extent,
        q=squash(sign * q, HEXES),
        r=squash(sign * r, HEXES),
        distance=squash(axial_length(q, r), HEXES),
        level=squash(site.level, LEVELS),
        zone=_flag(site.zones != 0),
        zone_route=squash(route_to_zone(arena, cell, gait_of(unit)), HEXES),
    )


@helper
def body_features(arena: Arena, unit: Unit) -> BodyFeatures:
    first = arena.weapons[weapon_on(unit, Mount.FIRST)]
    second = arena.weapons[weapon_on(unit, Mount.SECOND)]
    strikes = max(arena.rules.counter_strikes, arena.rules.free_strikes)
    return BodyFeatures(
        health=squash(health_left(arena, unit), HEALTH),
        legs=squash(unit.legs.health, DAMAGE),
        move=squash(allowance(unit, False), STEPS),
        jump=_flag(unit.jump_jets.present),
        armour=squash(unit.chassis.armour, 1),
        blade=_flag(melee_mount(arena, unit) != Mount.BARE),
        riposte=_flag(can_riposte(arena, unit, strikes)),
        first_power=squash(shots_of(unit, first.shots) * first.damage, HEALTH),
        first_reach=squash(first.reach, HEXES),
        second_power=squash(shots_of(unit, second.shots) * second.damage, HEALTH),
        second_reach=squash(second.reach, HEXES),
    )


@helper
def zone_features(match: Match, arena: Arena, side: int, middle: Site, zone: int) -> ZoneFeatures:
    site, sign = arena.sites[arena.centres.cells[zone]], facing(side)
    q, r = int(site.q) - int(middle.q), int(site.r) - int(middle.r)
    return ZoneFeatures(
        q=squash(sign * q, HEXES),
        r=squash(sign * r, HEXES),
        distance=squash(axial_length(q, r), HEXES),
        rise=squash(site.level - middle.level, LEVELS),
        lead=squash(sign * zone_lead(match, arena, zone), 1),
    )


@helper
def hex_features(site: Site, middle: Site) -> HexFeatures:
    return HexFeatures(
        passable=_flag(site.ground < Ground.LOW_WALL),
        rise=squash(site.level - middle.level, LEVELS),
        zone=_flag(site.zones != 0),
        forest=_flag(site.ground == Ground.FOREST),
        slow=_SLOW[site.ground],
        wall=_WALL[site.ground],
        occupant=0.0,
    )


@helper
def place_features(prospects: Prospects, option: Option, index: int) -> ActionFeatures:
    """Of a safe destination, after a survey. The first is where the unit stands."""
    return ActionFeatures(
        damage=squash(prospects.offense[index], 100 * DAMAGE),
        threat=squash(prospects.threat[index], 100 * DAMAGE),
        cost=squash(option.cost, STEPS),
        fall=0.0,
        to_zone=squash(prospects.zone_route[0] - prospects.zone_route[index], STEPS),
        to_enemy=squash(prospects.enemy_route[0] - prospects.enemy_route[index], STEPS),
        trap=_flag(prospects.has_zones & (prospects.zone_route[index] == NO_ROUTE)),
        contested=_flag(prospects.occupancy[index] == CONTESTED),
    )


@helper
def fall_features(arena: Arena, unit: Unit, option: Option) -> ActionFeatures:
    """A survey leaves falls out, so what concerns enemies is 0."""
    route = route_to_zone(arena, option.cell, gait_of(unit))
    return ActionFeatures(
        damage=0.0,
        threat=0.0,
        cost=squash(option.cost, STEPS),
        fall=squash(option.fall_damage, DAMAGE),
        to_zone=squash(arena.prospects.zone_route[0] - route, STEPS),
        to_enemy=0.0,
        trap=_flag(arena.prospects.has_zones and route == NO_ROUTE),
        contested=0.0,
    )

"""Small facts about squads and soldiers, which several systems need."""

from highground.game.jit import helper
from highground.systems.patrol.components import TICKS_PER_S, Order, Soldier, Squad
from highground.systems.patrol.state import Match
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance


@helper
def size_of(match: Match, squad_row: int) -> int:
    return match.firsts[squad_row + 1] - match.firsts[squad_row]


@helper
def leader_of(match: Match, squad_row: int) -> Soldier:
    return match.soldiers.rows[match.firsts[squad_row]]


@helper
def is_pinned(match: Match, theatre: Theatre, soldier: Soldier) -> bool:
    return soldier.condition.calm_at - match.clock.step > theatre.rules.pinned_s * TICKS_PER_S


@helper
def is_engaged(match: Match, squad: Squad) -> bool:
    return squad.strength.engaged_until > match.clock.step


@helper
def is_dug_in(squad: Squad) -> bool:
    return squad.orders.order == Order.OBSERVE and not squad.orders.moving


@helper
def is_walking(match: Match, theatre: Theatre, soldier: Soldier) -> bool:
    return soldier.stride.left_s > 0 and not is_pinned(match, theatre, soldier)


@helper
def posture_share(match: Match, theatre: Theatre, squad: Squad, soldier: Soldier) -> float:
    """What his posture leaves of the chance to spot or hit him."""
    rules = theatre.rules
    if is_pinned(match, theatre, soldier):
        return 0.01 * rules.pinned_percent
    if is_walking(match, theatre, soldier):
        return 1.0
    return 0.01 * (rules.dug_in_percent if is_dug_in(squad) else rules.halted_percent)


@helper
def zones_at(theatre: Theatre, x: float, y: float) -> int:
    """Bit n is set if the point is in zone n."""
    zones, centres = 0, theatre.centres
    for zone in range(centres.count):
        is_inside = distance(x, y, centres.columns[zone], centres.rows[zone]) <= theatre.radii[zone]
        zones |= int(is_inside) << zone
    return zones

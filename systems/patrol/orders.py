"""Giving a squad an order, and the system that takes a policy's pick or advances the clock."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, find
from highground.systems.patrol.components import CRUMBS, TICKS_PER_S, Order, Soldier, Squad
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.paths import drop_path, has_route, set_path
from highground.systems.patrol.squads import is_engaged, leader_of, size_of
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance


@helper
def trail_length(squad: Squad, leader: Soldier) -> float:
    trail, last = squad.trail, (squad.trail.count + CRUMBS - 1) % CRUMBS
    at = leader.position
    return trail.alongs[last] + distance(trail.columns[last], trail.rows[last], at.column, at.row)


@helper
def drop_crumb(match: Match, squad: Squad, leader: Soldier) -> None:
    """Make the leader's place the last point of the trail."""
    trail, at = squad.trail, leader.position
    last, slot = (trail.count + CRUMBS - 1) % CRUMBS, trail.count % CRUMBS
    if trail.count == 0 or trail.columns[last] != at.column or trail.rows[last] != at.row:
        trail.alongs[slot] = trail_length(squad, leader) if trail.count else 0.0
        trail.columns[slot], trail.rows[slot] = at.column, at.row
        trail.count += 1
        report(match, Event.WAYPOINT, squad, at, 0, 0)


@helper
def halt(match: Match, squad: Squad, leader: Soldier) -> None:
    squad.orders.moving = False
    squad.orders.column, squad.orders.row = leader.position.column, leader.position.row
    drop_path(leader)
    drop_crumb(match, squad, leader)


@helper
def strand(match: Match, squad: Squad, soldier: Soldier) -> None:
    """A soldier gives up. If he leads, the squad holds. Either way its policy is asked again."""
    if soldier.id == squad.strength.leader:
        squad.orders.order = Order.HOLD
        halt(match, squad, soldier)
    else:
        drop_path(soldier)
        soldier.watch.lost = True
    squad.orders.ask_at = match.clock.step + 1
    if not squad.orders.stranded:
        squad.orders.stranded = True
        match.tally.stranded[soldier.member.side] += 1
        report(match, Event.STRANDED, squad, soldier.position, soldier.member.number, 0)


@helper
def set_off(match: Match, theatre: Theatre, squad: Squad, leader: Soldier) -> None:
    """Plan the leader's way to the squad's objective. Out of contact, the march is deliberate."""
    orders = squad.orders
    if has_route(theatre, leader.position, orders.column, orders.row):
        drop_crumb(match, squad, leader)
        set_path(match, leader, orders.column, orders.row, not is_engaged(match, squad))
    else:
        strand(match, squad, leader)


@helper
def rejoin(match: Match, theatre: Theatre, squad: Squad, leader: Soldier, soldier: Soldier) -> None:
    """Plan a follower's own way to where the leader is, from which he takes up the trail."""
    if has_route(theatre, soldier.position, leader.position.column, leader.position.row):
        drop_crumb(match, squad, leader)
        soldier.member.crumb, soldier.watch.lost = squad.trail.count - 1, False
        set_path(match, soldier, leader.position.column, leader.position.row, False)
    elif not soldier.watch.lost:
        strand(match, squad, soldier)


@kernel
def give_order(match: Match, theatre: Theatre, entity: int, order: int, x: float, y: float) -> None:
    """Repeating a squad's order, to the same point, does not plan again."""
    muster(match)
    row = find(match.squads, entity)
    if row == NOBODY or size_of(match, row) == 0:
        return
    squad, leader = match.squads.rows[row], leader_of(match, row)
    orders = squad.orders
    orders.ask_at = match.clock.step + theatre.rules.ask_s * TICKS_PER_S
    if order == Order.HOLD:
        if orders.moving:
            orders.order = order
            halt(match, squad, leader)
            report(match, Event.ORDER, squad, orders, order, 0)
        return
    is_same_point = orders.column == x and orders.row == y
    if is_same_point and order == orders.order:
        return
    is_on_the_way = is_same_point and orders.moving
    orders.order, orders.column, orders.row, orders.moving = order, x, y, True
    report(match, Event.ORDER, squad, orders, order, 0)
    if is_on_the_way:
        return
    orders.walked = 0
    set_off(match, theatre, squad, leader)
    for index in range(match.firsts[row], match.firsts[row + 1]):
        soldier = match.soldiers.rows[index]
        soldier.member.settled, soldier.watch.retries = False, 0
        soldier.member.crumb = min(soldier.member.crumb, max(squad.trail.count - 1, 0))
        if soldier.watch.lost:
            rejoin(match, theatre, squad, leader, soldier)


@kernel
def orders(match: Match, theatre: Theatre) -> None:
    if is_tick(match):
        match.clock.step += 1
    else:
        option = match.options[match.decision.pick]
        give_order(match, theatre, match.asked, option.order, option.column, option.row)

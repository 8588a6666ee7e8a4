"""The leader walks the route, the rest follow his trail in file, and on halting they spread out."""

from highground.game.jit import helper, kernel
from highground.systems.patrol.components import CRUMBS, FAR, Soldier, Squad
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.land import ACROSS, DOWN
from highground.systems.patrol.orders import drop_crumb, halt, set_off, trail_length
from highground.systems.patrol.paths import drop_path, window_for
from highground.systems.patrol.squads import is_engaged, is_pinned, leader_of
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.steering import TICK_S, begin_stride, is_striding, walk
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance, walkable

# How far the file may stretch beyond its spacing before the leader waits.
_SLACK_M = 40.0
# What comes of trying to start a stride.
_WAITS, _GOES, _BLOCKED = 0, 1, 2


@helper
def _step_along_path(match: Match, theatre: Theatre, squad: Squad, soldier: Soldier) -> int:
    path, at, leads = soldier.path, soldier.position, soldier.id == squad.strength.leader
    while True:
        window = window_for(match, theatre, soldier)
        if path.leg >= window.total:
            break
        x, y = window.columns[path.leg - window.first], window.rows[path.leg - window.first]
        if x != at.column or y != at.row:
            turn = begin_stride(theatre, soldier, x, y, 0.0)
            if leads and turn > 0:
                drop_crumb(match, squad, soldier)
            return _BLOCKED if turn < 0 else _GOES
        path.leg += 1
        soldier.watch.nearest = FAR
        if leads:
            drop_crumb(match, squad, soldier)
    if at.column != path.column or at.row != path.row:
        return _BLOCKED
    drop_path(soldier)
    soldier.watch.retries = 0
    if leads:
        halt(match, squad, soldier)
        squad.orders.stranded, squad.orders.ask_at = False, match.clock.step
        report(match, Event.ARRIVE, squad, at, squad.orders.order, squad.orders.walked)
    return _WAITS


@helper
def _is_strung_out(match: Match, theatre: Theatre, row: int) -> bool:
    """Whether the leader must wait for the last of his file."""
    squad, leader = match.squads.rows[row], leader_of(match, row)
    along = leader.member.along = trail_length(squad, leader)
    allowed_m, waits = _SLACK_M, False
    for index in range(match.firsts[row] + 1, match.firsts[row + 1]):
        soldier = match.soldiers.rows[index]
        allowed_m += 1.5 * theatre.rules.spacing_m
        is_behind = (along - soldier.member.along) * theatre.land.cell_m > allowed_m
        is_behind |= squad.trail.count - soldier.member.crumb >= CRUMBS - 2
        waits |= (is_behind | soldier.path.active) & (not soldier.watch.lost)
    return waits


@helper
def _take_post(theatre: Theatre, leader: Soldier, soldier: Soldier) -> int:
    """From the leader's side, go out to his own place in a square round him."""
    at, place = soldier.position, soldier.member.number - 1
    reach = theatre.rules.spacing_m * (1 + place // 8) / theatre.land.cell_m
    x = leader.position.column + ACROSS[place * 3 % 8] * reach
    y = leader.position.row + DOWN[place * 3 % 8] * reach
    soldier.watch.nearest = FAR
    is_open = (x != at.column or y != at.row) and walkable(theatre.land, at.column, at.row, x, y)
    soldier.member.settled = not is_open or begin_stride(theatre, soldier, x, y, 0.0) != 0
    soldier.watch.nearest = FAR
    if soldier.member.settled:
        soldier.stride.left_s = 0.0
    return _WAITS if soldier.member.settled else _GOES


@helper
def _step_along_trail(
    match: Match, theatre: Theatre, row: int, soldier: Soldier, ahead: float
) -> int:
    """`ahead` is how far along the trail the man in front of him is."""
    squad, leader = match.squads.rows[row], leader_of(match, row)
    trail, member, at = squad.trail, soldier.member, soldier.position
    member.crumb = max(min(member.crumb, trail.count), trail.count - CRUMBS)
    slot = member.crumb % CRUMBS
    if member.crumb < trail.count and (trail.columns[slot], trail.rows[slot]) == (
        at.column,
        at.row,
    ):
        member.crumb, slot = member.crumb + 1, (slot + 1) % CRUMBS
        soldier.watch.nearest = FAR
    if not squad.orders.moving:
        if is_engaged(match, squad):
            return _WAITS  # Under fire, a halted file goes to ground where it is.
        if member.crumb == trail.count:
            return _take_post(theatre, leader, soldier)
    x, y, along = trail.columns[slot], trail.rows[slot], trail.alongs[slot]
    if member.crumb == trail.count:
        x, y, along = leader.position.column, leader.position.row, trail_length(squad, leader)
    left = distance(at.column, at.row, x, y)
    member.along = along - left
    is_crowded = (ahead - member.along) * theatre.land.cell_m < theatre.rules.spacing_m
    closes_up = not squad.orders.moving or trail.count - member.crumb >= CRUMBS - 2
    if left == 0 or (is_crowded and not closes_up):
        return _WAITS
    return _BLOCKED if begin_stride(theatre, soldier, x, y, along) < 0 else _GOES


@helper
def _move(match: Match, theatre: Theatre, row: int, soldier: Soldier, ahead: float) -> bool:
    """Spend one tick of a soldier's. Returns whether he walked."""
    squad, seconds, outcome = match.squads.rows[row], TICK_S, _GOES
    while seconds > 0 and outcome == _GOES:
        if is_striding(soldier):
            seconds = walk(soldier, seconds)
        elif soldier.id != squad.strength.leader and not soldier.path.active:
            outcome = _step_along_trail(match, theatre, row, soldier, ahead)
        elif not soldier.path.active or (
            soldier.id == squad.strength.leader and _is_strung_out(match, theatre, row)
        ):
            outcome = _WAITS
        else:
            outcome = _step_along_path(match, theatre, squad, soldier)
    if outcome == _BLOCKED or (outcome == _GOES and not soldier.stride.gaining):
        soldier.watch.idle += 1
    elif outcome == _GOES:
        soldier.watch.idle = min(soldier.watch.idle, 0)
    return seconds < TICK_S


@helper
def _take_over(match: Match, theatre: Theatre, row: int) -> None:
    """The next in file leads. He lays a trail of his own from where he is."""
    squad, leader = match.squads.rows[row], leader_of(match, row)
    squad.strength.leader, leader.watch.lost = leader.id, False
    squad.trail.count = max(min(squad.trail.count, leader.member.crumb), 0)
    for index in range(match.firsts[row], match.firsts[row + 1]):
        follower = match.soldiers.rows[index]
        follower.member.crumb = min(follower.member.crumb, squad.trail.count)
        follower.watch.nearest = FAR
    if squad.orders.moving:
        set_off(match, theatre, squad, leader)
    else:
        halt(match, squad, leader)


@kernel
def movement(match: Match, theatre: Theatre) -> None:
    if not is_tick(match):
        return
    muster(match)
    for row in range(match.squads.count):
        squad, first, ahead = match.squads.rows[row], match.firsts[row], FAR
        if first < match.firsts[row + 1] and squad.strength.leader != leader_of(match, row).id:
            _take_over(match, theatre, row)
        for index in range(first, match.firsts[row + 1]):
            soldier = match.soldiers.rows[index]
            if soldier.member.settled or soldier.watch.lost:
                continue
            if is_pinned(match, theatre, soldier):
                walked = False
            elif soldier.stride.left_s > TICK_S and soldier.stride.gaining & is_striding(soldier):
                walk(soldier, TICK_S)  # Most ticks are just this.
                soldier.watch.idle, walked = min(soldier.watch.idle, 0), True
            else:
                walked = _move(match, theatre, row, soldier, ahead)
            squad.orders.walked += walked & (index == first) & squad.orders.moving
            if index == first or not soldier.path.active:
                ahead = soldier.member.along

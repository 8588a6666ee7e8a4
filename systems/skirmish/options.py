"""The legal options at each phase. They follow from the state alone, so no save holds them."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, find
from highground.systems.skirmish.arena import Arena, Way
from highground.systems.skirmish.combat import hit_percent
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.reach import choose_paths, forget_search, search_from
from highground.systems.skirmish.state import Act, Match, Mount, Option, Phase
from highground.systems.skirmish.units import (
    allowance,
    can_riposte,
    cell_of,
    hex_distance,
    is_standing,
    melee_mount,
    weapon_on,
)


@helper
def _describe(option: Option, arena: Arena, act: int, cell: int, cost: int) -> None:
    option.act = act
    option.mount = 0
    option.cost = cost
    option.column = arena.sites[cell].column
    option.row = arena.sites[cell].row
    option.cell = cell
    option.fall_damage = 0
    option.unit = 0


@helper
def _add(match: Match, arena: Arena, act: int, subject: Unit, mount: int) -> None:
    option = match.options[match.decision.count]
    _describe(option, arena, act, cell_of(arena, subject), 0)
    option.mount = mount
    option.unit = subject.id
    match.decision.count += 1


@helper
def _offer_units(match: Match, arena: Arena) -> None:
    for row in range(match.units.count):
        unit = match.units.rows[row]
        if unit.callsign.side == match.turn.side and not unit.status.activated:
            _add(match, arena, Act.ACTIVATE, unit, 0)


@helper
def _offer_falls(match: Match, arena: Arena, unit: Unit, limit: int) -> None:
    """Add the hexes that the unit can reach only by falling."""
    search, safe = arena.search, match.decision.count
    reached = search_from(match, arena, unit, limit, Way.FALLING)
    if reached > safe:
        choose_paths(arena, unit, reached, Way.FALLING)
        for index in range(safe):
            search.taken[match.options[index].cell] = True
        for index in range(reached):
            cell = search.settled[index]
            if not search.taken[cell]:
                option = match.options[match.decision.count]
                _describe(option, arena, Act.FALL, cell, search.cost[cell])
                option.fall_damage = min(search.fall_damage[cell], 2**15 - 1)
                match.decision.count += 1
        for index in range(safe):
            search.taken[match.options[index].cell] = False
    forget_search(match, arena, reached)


@helper
def _offer_moves(match: Match, arena: Arena, unit: Unit, limit: int) -> None:
    """Staying put comes first, then the safe hexes from the cheapest, then the falls."""
    search, count, on_brink = arena.search, 0, False
    reached = search_from(match, arena, unit, limit, Way.OUT)
    for index in range(reached):
        cell = search.settled[index]
        _describe(match.options[count], arena, Act.MOVE, cell, search.cost[cell])
        count += not search.taken[cell]
        on_brink |= arena.sites[cell].brink & (search.cost[cell] < limit)
    forget_search(match, arena, reached)
    match.decision.count = count
    if on_brink:
        _offer_falls(match, arena, unit, limit)


@helper
def _offer_actions(match: Match, arena: Arena, unit: Unit) -> None:
    _add(match, arena, Act.HOLD, unit, 0)
    if allowance(unit, True) > 0:
        _add(match, arena, Act.BOOST, unit, 0)
    blade = melee_mount(arena, unit)
    for row in range(match.units.count):
        target = match.units.rows[row]
        if target.callsign.side == unit.callsign.side:
            continue
        distance = hex_distance(arena, cell_of(arena, unit), cell_of(arena, target))
        for mount in range(Mount.BARE.value + 1):
            weapon = arena.weapons[weapon_on(unit, mount)]
            if distance > weapon.reach or (mount == Mount.BARE and blade != Mount.BARE):
                continue
            if hit_percent(arena, unit, weapon, target) > 0:
                act = Act.MELEE.value if weapon.melee else Act.FIRE.value
                _add(match, arena, act, target, mount)


@helper
def _offer_reactions(match: Match, arena: Arena, unit: Unit) -> None:
    row = find(match.units, match.turn.other)
    if row == NOBODY:
        return
    reactor = match.units.rows[row]
    match.decision.side = reactor.callsign.side
    mount, defending = melee_mount(arena, reactor), match.turn.phase == Phase.DEFENCE
    _add(match, arena, Act.PARRY.value if defending else Act.HOLD.value, unit, mount)
    strikes = arena.rules.counter_strikes if defending else arena.rules.free_strikes
    if can_riposte(arena, reactor, strikes):
        _add(match, arena, Act.COUNTER.value if defending else Act.FREE_STRIKE.value, unit, mount)


@helper
def _is_ready(match: Match) -> bool:
    """False only after a user's change that destroys a unit or leaves a side with none."""
    on_side_b, standing = 0, True
    for row in range(match.units.count):
        on_side_b += match.units.rows[row].callsign.side
        standing &= is_standing(match.units.rows[row])
    return standing and 0 < on_side_b < match.units.count


@kernel
def offer(match: Match, arena: Arena) -> None:
    """List the options. Where the question has lapsed, the only one is to hold."""
    turn = match.turn
    match.decision.side, match.decision.count = turn.side, 0
    row = find(match.units, turn.active)
    if not _is_ready(match):
        _describe(match.options[0], arena, Act.WAIT, 0, 0)
        match.decision.count = 1
    elif turn.phase == Phase.UNIT:
        _offer_units(match, arena)
    elif row != NOBODY:
        unit = match.units.rows[row]
        if turn.phase == Phase.MOVE or turn.phase == Phase.BOOST:
            _offer_moves(match, arena, unit, allowance(unit, turn.phase == Phase.BOOST))
        elif turn.phase == Phase.ACTION:
            _offer_actions(match, arena, unit)
        else:
            _offer_reactions(match, arena, unit)
    if match.decision.count == 0:
        _describe(match.options[0], arena, Act.HOLD, 0, 0)
        match.decision.count = 1

"""Hits, damage by part, and the removal of what is destroyed."""

from highground.game.jit import helper, kernel
from highground.game.rng import roll
from highground.game.state import destroy
from highground.systems.callsigns import tag
from highground.systems.skirmish.arena import Arena, Weapon
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.events import Event, Location, report
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import cell_of, is_legless, is_standing, shots_of


@helper
def damage_per_hit(arena: Arena, weapon: Weapon, target: Unit) -> int:
    """A hit on a squad takes one trooper. Armour never stops the whole of a hit on a mech."""
    if target.troopers.present:
        return arena.rules.trooper_health
    return max(1, weapon.damage - max(0, target.chassis.armour - weapon.pierce))


@helper
def damage_if_all_hit(arena: Arena, unit: Unit, weapon: Weapon, target: Unit) -> int:
    return shots_of(unit, weapon.shots) * damage_per_hit(arena, weapon, target)


@helper
def count_hits(match: Match, rolls: int, percent: int) -> int:
    hits = 0
    for _ in range(rolls):
        hits += roll(match.dice, 100) < percent
    return hits


@helper
def troopers_felled(arena: Arena, amount: int) -> int:
    """Damage to part of a trooper's health fells the whole trooper."""
    return (amount + arena.rules.trooper_health - 1) // arena.rules.trooper_health


@kernel
def wound(match: Match, arena: Arena, unit: Unit, location: int, amount: int) -> int:
    """Damage a part, or the core if that part is lost. Returns the damage that was taken."""
    if unit.troopers.present:
        lost = min(unit.troopers.count, troopers_felled(arena, amount))
        unit.troopers.count -= lost
        report(
            match, Event.DAMAGE, tag(unit.callsign), Location.TROOPERS, lost, unit.troopers.count
        )
        return lost * arena.rules.trooper_health
    if location == Location.LEGS and unit.legs.health > 0:
        taken = min(amount, unit.legs.health)
        left = unit.legs.health = unit.legs.health - taken
    elif location == Location.LEFT_ARM and unit.left_arm.health > 0:
        taken = min(amount, unit.left_arm.health)
        left = unit.left_arm.health = unit.left_arm.health - taken
    elif location == Location.RIGHT_ARM and unit.right_arm.health > 0:
        taken = min(amount, unit.right_arm.health)
        left = unit.right_arm.health = unit.right_arm.health - taken
    else:
        location = Location.CORE.value
        taken = min(amount, unit.core.health)
        left = unit.core.health = unit.core.health - taken
    report(match, Event.DAMAGE, tag(unit.callsign), location, taken, left)
    return taken


@helper
def _roll_location(match: Match, arena: Arena) -> int:
    percent = roll(match.dice, 100) - arena.rules.legs_percent
    if percent < 0:
        return Location.LEGS.value
    if percent < arena.rules.arm_percent:
        return Location.LEFT_ARM.value
    if percent < 2 * arena.rules.arm_percent:
        return Location.RIGHT_ARM.value
    return Location.CORE.value


@helper
def land_hits(
    match: Match, arena: Arena, unit: Unit, weapon: Weapon, target: Unit, hits: int
) -> None:
    """Roll where each hit lands, until the target goes down. That hit is credited with the kill."""
    side = unit.callsign.side
    amount = damage_per_hit(arena, weapon, target)
    for _ in range(hits):
        match.tally.damage[side] += wound(
            match, arena, target, _roll_location(match, arena), amount
        )
        if not is_standing(target):
            target.status.killer = tag(unit.callsign)
            match.tally.kills[side] += 1
            return


@kernel
def casualties(match: Match, arena: Arena) -> None:
    """Remove destroyed units and report lost Legs, whichever system did the damage."""
    row = 0
    while row < match.units.count:
        unit = match.units.rows[row]
        if not is_standing(unit):
            report(
                match,
                Event.DESTROYED,
                tag(unit.callsign),
                cell_of(arena, unit),
                unit.status.killer,
                0,
            )
            destroy(match, match.units, row)
            continue
        if is_legless(unit) != unit.status.immobilised:
            unit.status.immobilised = is_legless(unit)
            if unit.status.immobilised:
                report(match, Event.IMMOBILISED, tag(unit.callsign), cell_of(arena, unit), 0, 0)
        row += 1

"""What a unit can do, given the components that it has and the damage that they have taken."""

from highground.game.jit import helper
from highground.maps.hexes import axial_length
from highground.systems.skirmish.arena import Arena, Gait
from highground.systems.skirmish.components import NO_WEAPON, UNARMED, Unit
from highground.systems.skirmish.state import Mount


@helper
def cell_of(arena: Arena, unit: Unit) -> int:
    return unit.position.row * arena.width + unit.position.column


@helper
def hex_distance(arena: Arena, start: int, end: int) -> int:
    here, there = arena.sites[start], arena.sites[end]
    return axial_length(int(there.q) - int(here.q), int(there.r) - int(here.r))


@helper
def is_standing(unit: Unit) -> bool:
    return unit.core.health + unit.troopers.count > 0


@helper
def health_left(arena: Arena, unit: Unit) -> int:
    """The damage to its core, or to its troopers, that would destroy it."""
    return unit.core.health + unit.troopers.count * arena.rules.trooper_health


@helper
def is_legless(unit: Unit) -> bool:
    return unit.legs.health + unit.troopers.count == 0


@helper
def gait_of(unit: Unit) -> int:
    return Gait.JUMP.value if unit.jump_jets.present else Gait.ORDINARY.value


@helper
def allowance(unit: Unit, boosting: bool) -> int:
    """The movement cost that the unit can pay. A limp halves it, rounding up."""
    full = unit.chassis.boost if boosting else unit.chassis.move
    if is_legless(unit):
        return 0
    limping = unit.legs.present and 2 * unit.legs.health <= unit.legs.max_health
    return (full + 1) >> 1 if limping else full


@helper
def weapon_on(unit: Unit, mount: int) -> int:
    """The working weapon on a mount, or NO_WEAPON."""
    if mount == Mount.FIRST:
        return unit.left_arm.weapon if unit.left_arm.health > 0 else unit.troopers.weapon
    if mount == Mount.SECOND:
        return unit.right_arm.weapon if unit.right_arm.health > 0 else unit.troopers.support
    return UNARMED


@helper
def is_armed(unit: Unit) -> bool:
    return weapon_on(unit, Mount.FIRST) != NO_WEAPON or weapon_on(unit, Mount.SECOND) != NO_WEAPON


@helper
def melee_mount(arena: Arena, unit: Unit) -> int:
    """Where its first working blade is; with none, it strikes bare."""
    for mount in range(Mount.BARE.value):
        if arena.weapons[weapon_on(unit, mount)].melee:
            return mount
    return Mount.BARE.value


@helper
def carries_blade(arena: Arena, unit: Unit) -> bool:
    """Working or not: a melee unit is still one after it loses the arm."""
    return (
        arena.weapons[unit.left_arm.weapon].melee
        | arena.weapons[unit.right_arm.weapon].melee
        | arena.weapons[unit.troopers.weapon].melee
        | arena.weapons[unit.troopers.support].melee
    )


@helper
def shots_of(unit: Unit, full: int) -> int:
    """How many of a weapon's shots or strikes the unit delivers. A thinned squad rounds up."""
    if not unit.troopers.present:
        return full
    return (full * unit.troopers.count + unit.troopers.max_count - 1) // unit.troopers.max_count


@helper
def can_riposte(arena: Arena, unit: Unit, strikes: int) -> bool:
    return strikes > 0 and unit.status.ripostes < arena.rules.ripostes

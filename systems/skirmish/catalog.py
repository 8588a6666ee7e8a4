"""Weapons, chassis and rosters as users write them in TOML."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from highground.game.errors import InputError, unknown
from highground.game.inputs import convert, entry_of
from highground.systems.skirmish.arena import MAX_RANGE
from highground.systems.skirmish.components import MAX_HEALTH, MAX_MOVE, MAX_WEAPONS

T = TypeVar("T")
Percent = Annotated[int, Meta(ge=0, le=100)]
Dice = Annotated[int, Meta(ge=1, le=20)]
Health = Annotated[int, Meta(ge=1, le=MAX_HEALTH)]
Small = Annotated[int, Meta(ge=0, le=99)]
Move = Annotated[int, Meta(ge=0, le=MAX_MOVE)]

UNARMED_NAME = "unarmed"
DEFAULT_LEGS = 7


class WeaponSpec(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    damage: Annotated[int, Meta(ge=1, le=99)]
    pierce: Small = 0
    shots: Dice | None = None
    bands: list[tuple[Annotated[int, Meta(ge=1, le=MAX_RANGE)], Percent]] = []
    strikes: Dice | None = None
    hit_percent: Percent | None = None
    parries: Annotated[int, Meta(ge=0, le=20)] = 0

    def __post_init__(self) -> None:
        melee = self.strikes is not None and self.hit_percent is not None
        if melee and (self.shots or self.bands):
            raise ValueError("a melee weapon has no shots or bands")
        if not melee and (not self.bands or self.strikes or self.hit_percent or self.parries):
            raise ValueError("give bands for a ranged weapon, or strikes and hit_percent for melee")
        ranges = [limit for limit, _ in self.bands]
        if ranges != sorted(set(ranges)):
            raise ValueError("bands must be in order of rising range")


class ChassisSpec(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    move: Move
    boost: Move = 0
    jump: bool = False
    armour: Small = 0
    core: Health | None = None
    legs: Health | None = None
    arms: Health | None = None
    troopers: Annotated[int, Meta(ge=1, le=99)] | None = None
    weapons: Annotated[list[str], Meta(max_length=2)] = []

    def __post_init__(self) -> None:
        if self.troopers and (self.core or self.legs or self.arms or self.armour):
            raise ValueError("a squad has troopers in place of core, legs, arms and armour")
        if not self.troopers and not (self.core and self.arms):
            raise ValueError("give core and arms for a mech, or troopers for a squad")


class Catalog:
    """Checked definitions. A weapon's or chassis's place in its list is what components hold."""

    def __init__(self, weapons: Mapping[str, Any], chassis: Mapping[str, Any]) -> None:
        self.weapons = _each("weapons", weapons, WeaponSpec)
        self.chassis = _each("chassis", chassis, ChassisSpec)
        if UNARMED_NAME not in self.weapons or not self.weapons[UNARMED_NAME].strikes:
            raise InputError(f"weapons.{UNARMED_NAME} must be a melee weapon")
        if len(self.weapons) >= MAX_WEAPONS:
            raise InputError(f"there are {len(weapons)} weapons; the limit is {MAX_WEAPONS - 1}")
        self.weapon_names = ["none", UNARMED_NAME, *sorted(self.weapons.keys() - {UNARMED_NAME})]
        self.chassis_names = sorted(self.chassis)
        for name, spec in self.chassis.items():
            for weapon in spec.weapons:
                if weapon not in self.weapons or weapon == UNARMED_NAME:
                    error = unknown("weapon", weapon, self.weapon_names[2:])
                    raise InputError(f"chassis.{name}: {error}")

    def check_chassis(self, name: str) -> None:
        if name not in self.chassis:
            raise unknown("chassis", name, self.chassis)


def _each(section: str, entries: Mapping[str, Any], kind: type[T]) -> dict[str, T]:
    checked = {}
    for name, entry in entries.items():
        with entry_of(section, name, entries):
            checked[name] = convert(entry, kind)
    return checked

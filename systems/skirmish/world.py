"""The world of a skirmish, with the verbs that its users need most."""

from typing import TYPE_CHECKING

from highground.game.errors import InputError, unknown
from highground.game.records import Component
from highground.game.state import SIDES, create, side_number
from highground.game.world import World
from highground.maps import Board, Hex
from highground.systems.callsigns import Callsign, tag, tag_name
from highground.systems.skirmish.catalog import DEFAULT_LEGS, Catalog
from highground.systems.skirmish.components import (
    MAX_HEALTH,
    MAX_PER_SIDE,
    NO_WEAPON,
    Chassis,
    Core,
    JumpJets,
    LeftArm,
    Legs,
    Position,
    Progress,
    RightArm,
    Status,
    Troopers,
    Unit,
)
from highground.systems.skirmish.damage import wound
from highground.systems.skirmish.events import Location
from highground.systems.skirmish.state import Tally, Turn

if TYPE_CHECKING:
    from highground.systems.skirmish.game import Skirmish


def components_of(catalog: Catalog, chassis: str) -> list[Component]:
    """A new unit's components, but for its callsign and position."""
    catalog.check_chassis(chassis)
    spec = catalog.chassis[chassis]
    model = catalog.chassis_names.index(chassis)
    first, second, *_ = [*map(catalog.weapon_names.index, spec.weapons), NO_WEAPON, NO_WEAPON]
    parts = [
        Chassis(model=model, move=spec.move, boost=spec.boost, armour=spec.armour),
        Status(),
        Progress(),
    ]
    if spec.jump:
        parts.append(JumpJets())
    if spec.troopers:
        squad = Troopers(count=spec.troopers, max_count=spec.troopers, weapon=first, support=second)
        return [*parts, squad]
    legs = spec.legs or DEFAULT_LEGS
    return [
        *parts,
        Core(health=spec.core, max_health=spec.core),
        Legs(health=legs, max_health=legs),
        LeftArm(health=spec.arms, max_health=spec.arms, weapon=first),
        RightArm(health=spec.arms, max_health=spec.arms, weapon=second),
    ]


class SkirmishWorld(World):
    game: "Skirmish"

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def turn(self) -> Turn:
        return self.resource(Turn)

    @property
    def tally(self) -> Tally:
        return self.resource(Tally)

    def units(self) -> dict[str, Unit]:
        """The units on the board by callsign, in order of id."""
        self._sync()
        return {
            tag_name(tag(row.callsign)): self.entity(entity)
            for entity, (_, row) in self._rows.items()
        }

    def unit(self, callsign: str) -> Unit:
        """One unit, such as "B1"."""
        units = self.units()
        if str(callsign).upper() not in units:
            raise InputError(f"there is no unit {callsign!r}; there are {', '.join(units)}")
        return units[str(callsign).upper()]

    def spawn(self, chassis: str, side: str, at: Hex) -> int:
        """Put a new unit from the catalog on a free hex, and return its id."""
        number, table = side_number(side), self._state["units"]
        units = table["rows"][: table["count"]]
        column, row = at
        self.board.check_standing((column, row), f"the new {chassis}")
        if ((units["position"]["column"] == column) & (units["position"]["row"] == row)).any():
            raise InputError(f"the hex {column, row} is taken")
        if (units["callsign"]["side"] == number).sum() == MAX_PER_SIDE:
            raise InputError(f"side {SIDES[number]} already has {MAX_PER_SIDE} units")
        parts = [Position(column=column, row=row), *components_of(self.game.catalog, chassis)]
        self.tally.fielded[number] += 1
        parts.append(Callsign(side=number, number=self.tally.fielded[number]))
        unit, slots = table["rows"][create(self._state, table)], self.game.layout.slots["units"]
        for part in parts:
            unit[slots[type(part)]] = part._locate()
            unit[slots[type(part)]]["present"] = True
        return int(unit.id)

    def hurt(self, entity: int, amount: int, part: str = "core") -> int:
        """Damage a unit as the rules would, with its event. Returns the damage that it took."""
        parts = [location.name.lower() for location in Location]
        if part not in parts:
            raise unknown("part", part, parts)
        if amount != int(amount) or amount < 0:
            raise InputError(f"damage must be a whole number from 0, not {amount!r}")
        self._touch()
        unit, amount = self._row(entity)[1], min(int(amount), 100 * MAX_HEALTH)
        return int(wound(self._state, self.game.context, unit, parts.index(part), amount))

"""What a Python policy sees in a skirmish: everything but the dice."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError
from highground.game.layout import offset_of
from highground.game.state import SIDES
from highground.game.view import View
from highground.maps import Board, Hex
from highground.systems.callsigns import tag, tag_name
from highground.systems.skirmish.combat import expected_damage
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Act, Match, Phase, Tally, Turn
from highground.systems.skirmish.units import weapon_on

if TYPE_CHECKING:
    from highground.systems.skirmish.game import Skirmish

_TALLY, _TURN, _COUNT, _ROWS = (
    offset_of(Match, path) for path in ("tally", "turn", "units.count", "units.rows")
)
_PHASE = offset_of(Match, "turn.phase") - _TALLY
_UNIT_BYTES = Unit.dtype.itemsize
_KINDS = [phase.name.lower() for phase in Phase]


class SkirmishView(View):
    """`options` has the columns act, column, row, cost, fall_damage, unit (an id) and mount."""

    _game: "Skirmish"

    def __init__(self, world: Any, raw: memoryview, side: int, count: int) -> None:
        super().__init__(world, raw, side, count)
        self._copy = raw[_TALLY : _ROWS + raw[_COUNT] * _UNIT_BYTES].tobytes()

    @property
    def kind(self) -> str:
        """The question: "unit", "move", "action", "boost", "free_strike" or "defence"."""
        return _KINDS[self._copy[_PHASE]]

    @property
    def offers_places(self) -> bool:
        return self.kind in ("move", "boost")

    @property
    def board(self) -> Board:
        return self._game.board

    @property
    def round(self) -> int:
        return int(self._turn["round"])

    @property
    def score(self) -> dict[str, int]:
        tally = np.frombuffer(self._copy, Tally.dtype, 1)[0]
        return dict(zip(SIDES, tally["score"].tolist(), strict=True))

    @functools.cached_property
    def units(self) -> NDArray[Any]:
        """Every unit in order of id, as read-only records: `units[0].legs.health`."""
        return np.frombuffer(self._copy, Unit.dtype, offset=_ROWS - _TALLY)

    @property
    def friends(self) -> NDArray[Any]:
        return self._select(self.units["callsign"]["side"] == self._side)

    @property
    def enemies(self) -> NDArray[Any]:
        return self._select(self.units["callsign"]["side"] != self._side)

    @property
    def unit(self) -> Any:
        """The unit that acts or reacts, or None while one is being chosen."""
        if self.kind == "unit":
            return None
        reacting = self.kind in ("free_strike", "defence")
        return self.unit_by_id(self._turn["other" if reacting else "active"])

    def unit_by_id(self, entity: int) -> Any:
        for row in np.flatnonzero(self.units["id"] == entity):
            return self.units[row]
        raise InputError(f"there is no unit with id {entity}")

    def name(self, unit: Any) -> str:
        """A unit's callsign, such as "B1"."""
        return tag_name(tag(unit.callsign))

    def hex(self, unit: Any) -> Hex:
        return int(unit.position.column), int(unit.position.row)

    def routes(self, *goals: Hex) -> NDArray[np.float64]:
        """For each option, this unit's safe cost from its hex to the nearest goal; inf for none."""
        if self.unit is None:
            raise InputError("no unit has been chosen yet, so there are no routes")
        legs = "jump" if self.unit.jump_jets.present else "ordinary"
        costs: NDArray[np.float64] = self._game.goal_field(goals, legs).ravel()[
            self.options["cell"]
        ]
        return costs

    def expected_damage(self) -> NDArray[np.float64]:
        """For each option, the mean damage of its attack, parries aside; 0 where it has none."""
        state, arena = self._unchanged(), self._game.context
        return np.array([expected_damage(state, arena, i) / 100 for i in range(len(self.options))])

    def describe(self, index: int) -> str:
        option = self.options[index]
        act, place = Act(option["act"]), (int(option["column"]), int(option["row"]))
        if act == Act.MOVE and option["cost"] == 0:
            return f"stay at {place}"
        if act in (Act.MOVE, Act.FALL):
            fall = f", falling for {option['fall_damage']} damage" if act == Act.FALL else ""
            return f"move to {place} at cost {option['cost']}{fall}"
        if act in (Act.HOLD, Act.BOOST, Act.PARRY):
            return act.name.lower()
        subject = self.name(self.unit_by_id(option["unit"]))
        if act == Act.ACTIVATE:
            return f"activate {subject}"
        verb = {Act.FIRE: "fire at", Act.MELEE: "attack", Act.COUNTER: "counter"}
        weapon = self._game.catalog.weapon_names[weapon_on(self.unit, option["mount"])]
        return f"{verb.get(act, 'free strike at')} {subject} ({weapon})"

    @functools.cached_property
    def _turn(self) -> Any:
        return np.frombuffer(self._copy, Turn.dtype, 1, _TURN - _TALLY)[0]

    def _select(self, chosen: NDArray[np.bool_]) -> NDArray[Any]:
        selected = self.units[chosen]
        selected.flags.writeable = False
        return selected

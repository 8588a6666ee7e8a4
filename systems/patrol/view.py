"""What a Python policy sees in a patrol: its own side, and the enemies that it has spotted."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from highground.game.state import SIDES
from highground.game.view import View
from highground.maps import Terrain
from highground.systems.callsigns import tag, tag_name
from highground.systems.patrol.components import TICKS_PER_S, Order
from highground.systems.patrol.state import Place

if TYPE_CHECKING:
    from highground.systems.patrol.game import Patrol


def _table(**columns: Any) -> NDArray[Any]:
    table: NDArray[Any] = np.rec.fromarrays(list(columns.values()), names=",".join(columns))  # type: ignore[call-overload]
    table.flags.writeable = False
    return table


def _names(squads: NDArray[Any]) -> NDArray[np.str_]:
    return np.array([tag_name(tag(squad.callsign)) for squad in squads], str)


class PatrolView(View):
    """`options` has the columns order, place, column, row and zone."""

    _game: "Patrol"
    kind = "orders"

    def __init__(self, world: Any, raw: memoryview, side: int, count: int) -> None:
        super().__init__(world, raw, side, count)
        state = self._state
        now = int(state["clock"]["step"])
        squads, soldiers = (
            state[name]["rows"][: state[name]["count"]] for name in ("squads", "soldiers")
        )
        ours = squads[squads["callsign"]["side"] == side]
        known = squads[(squads["callsign"]["side"] != side) & (squads["sighting"]["until"] > now)]
        friends = soldiers[soldiers["member"]["side"] == side]
        seen = soldiers[
            (soldiers["member"]["side"] != side) & (soldiers["condition"]["seen_until"] > now)
        ]
        asked = int(state["asked"])
        leader = friends[friends["member"]["squad"] == asked][0]

        self.time_s = now / TICKS_PER_S
        self.score = dict(zip(SIDES, state["tally"]["score"].tolist(), strict=True))
        self.name = str(_names(ours[ours["id"] == asked])[0])
        self.position = float(leader.position.column), float(leader.position.row)
        orders = ours["orders"]
        self.squads = _table(
            name=_names(ours),
            id=ours["id"],
            **{field: orders[field] for field in ("order", "moving", "column", "row")},
            engaged=ours["strength"]["engaged_until"] > now,
        )
        self.friends = _table(
            squad=friends["member"]["squad"],
            column=friends["position"]["column"],
            row=friends["position"]["row"],
            suppression_s=np.maximum(friends["condition"]["calm_at"] - now, 0) / TICKS_PER_S,
        )
        self.enemies = _table(column=seen["position"]["column"], row=seen["position"]["row"])
        self.contacts = _table(
            name=_names(known), **{f: known["sighting"][f] for f in ("column", "row", "soldiers")}
        )

    @property
    def offers_places(self) -> bool:
        return True

    @property
    def terrain(self) -> Terrain:
        return self._game.terrain

    @property
    def objectives(self) -> NDArray[Any]:
        """The zones: name, column, row and radius_m."""
        zones = self._game.objectives
        return _table(
            name=np.array(list(zones), str),
            column=[centre[0] for centre, _ in zones.values()],
            row=[centre[1] for centre, _ in zones.values()],
            radius_m=[radius_m for _, radius_m in zones.values()],
        )

    def describe(self, index: int) -> str:
        option = self.options[index]
        order, place = Order(option["order"]), Place(option["place"])
        if order == Order.HOLD:
            return "hold"
        what = "as ordered" if place == Place.OBJECTIVE else place.name.lower()
        if option["zone"] >= 0:
            what += f" {list(self._game.objectives)[option['zone']]}"
        verb = "observe from" if order == Order.OBSERVE else f"{order.name.lower()} to"
        return f"{verb} ({option['column']:g}, {option['row']:g}): {what}"

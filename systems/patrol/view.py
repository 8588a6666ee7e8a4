"""What a Python policy sees in a patrol: its own side, and the enemies that it has spotted."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from highground.game.state import SIDES
from highground.game.view import View
from highground.maps import Terrain
from highground.systems.patrol.components import TICKS_PER_S, Order
from highground.systems.patrol.state import Place
from highground.systems.patrol.world import names_of

if TYPE_CHECKING:
    from highground.systems.patrol.game import Patrol


def _table(kept: Any, **columns: Any) -> NDArray[Any]:
    arrays = [np.asarray(column)[kept] for column in columns.values()]
    table: NDArray[Any] = np.rec.fromarrays(arrays, names=",".join(columns))  # type: ignore[call-overload]
    table.flags.writeable = False
    return table


def _rows_of(table: Any) -> NDArray[Any]:
    """A copy, by way of bytes: numpy would copy field by field."""
    rows: NDArray[Any] = table["rows"][: table["count"]]
    return rows.view(np.uint8).copy().view(rows.dtype)


class PatrolView(View):
    """`options` has the columns order, place, column, row and zone.

    Each table is made when it is first read, from the match as it stood at the decision.
    """

    _game: "Patrol"
    kind = "orders"

    def __init__(self, world: Any, raw: memoryview, side: int, count: int) -> None:
        super().__init__(world, raw, side, count)
        state = self._state
        self._now, asked = int(state["clock"]["step"]), int(state["asked"])
        self._squads, self._soldiers = _rows_of(state["squads"]), _rows_of(state["soldiers"])
        row = int(self._squads["id"].searchsorted(asked))
        leader = self._soldiers[(self._soldiers["member"]["squad"] == asked).argmax()]
        self.time_s = self._now / TICKS_PER_S
        self.score = dict(zip(SIDES, state["tally"]["score"].tolist(), strict=True))
        self.name = names_of(self._squads[row : row + 1])[0]
        self.position = float(leader.position.column), float(leader.position.row)

    @functools.cached_property
    def squads(self) -> NDArray[Any]:
        squads = self._squads
        return _table(
            squads["callsign"]["side"] == self._side,
            name=names_of(squads),
            id=squads["id"],
            **{field: squads["orders"][field] for field in ("order", "moving", "column", "row")},
            engaged=squads["strength"]["engaged_until"] > self._now,
        )

    @functools.cached_property
    def friends(self) -> NDArray[Any]:
        member, position = self._soldiers["member"], self._soldiers["position"]
        calm_at = self._soldiers["condition"]["calm_at"]
        return _table(
            member["side"] == self._side,
            squad=member["squad"],
            column=position["column"],
            row=position["row"],
            suppression_s=np.maximum(calm_at - self._now, 0) / TICKS_PER_S,
        )

    @functools.cached_property
    def enemies(self) -> NDArray[Any]:
        soldiers = self._soldiers
        is_seen = soldiers["condition"]["seen_until"] > self._now
        return _table(
            is_seen & (soldiers["member"]["side"] != self._side),
            **{field: soldiers["position"][field] for field in ("column", "row")},
        )

    @functools.cached_property
    def contacts(self) -> NDArray[Any]:
        squads = self._squads
        return _table(
            (squads["sighting"]["until"] > self._now) & (squads["callsign"]["side"] != self._side),
            name=names_of(squads),
            **{field: squads["sighting"][field] for field in ("column", "row", "soldiers")},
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
            slice(None),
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

"""The world of a patrol, with the verbs that its users need most."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError, unknown
from highground.game.state import create, side_number
from highground.game.world import World
from highground.maps import Terrain
from highground.systems.callsigns import tag, tag_name
from highground.systems.patrol.components import (
    FAR,
    MAX_SOLDIERS,
    MAX_SQUADS,
    TICKS_PER_S,
    Order,
    Soldier,
    Squad,
)
from highground.systems.patrol.orders import give_order
from highground.systems.patrol.state import Tally

if TYPE_CHECKING:
    from highground.systems.patrol.game import Patrol

_ORDERS = {order.name.lower(): int(order) for order in Order}


def names_of(squads: NDArray[Any]) -> list[str]:
    """The callsigns of some rows of the table of squads."""
    callsigns: Any = squads["callsign"].view(np.recarray)
    tags: Any = tag(callsigns)
    return [tag_name(number) for number in tags.tolist()]


class PatrolWorld(World):
    game: "Patrol"

    @property
    def terrain(self) -> Terrain:
        return self.game.terrain

    @property
    def tally(self) -> Tally:
        return self.resource(Tally)

    @property
    def time_s(self) -> float:
        return int(self._state["clock"]["step"]) / TICKS_PER_S

    def squads(self) -> dict[str, Squad]:
        """The squads by callsign, in order of id."""
        return {name: self.entity(entity) for name, entity in self._squad_ids().items()}

    def _squad_ids(self) -> dict[str, int]:
        table = self._state["squads"]
        rows = table["rows"][: table["count"]]
        return dict(zip(names_of(rows), rows["id"].tolist(), strict=True))

    def squad(self, callsign: str) -> Squad:
        """One squad, such as "A1"."""
        ids = self._squad_ids()
        if str(callsign).upper() not in ids:
            raise InputError(f"there is no squad {callsign!r}; there are {', '.join(ids)}")
        squad: Squad = self.entity(ids[str(callsign).upper()])
        return squad

    def soldiers(self, callsign: str) -> list[Soldier]:
        """A squad's soldiers in file, the leader first."""
        table = self._state["soldiers"]
        rows = table["rows"][: table["count"]]
        ids = rows["id"][rows["member"]["squad"] == self.squad(callsign).id]
        return [self.entity(entity) for entity in ids.tolist()]

    def order(self, callsign: str, order: str, to: Sequence[float] | str | None = None) -> None:
        """Order a squad to "march" or "observe" at any point or landmark, "hold" or "withdraw".

        It counts as an answer from the squad's policy, which is asked again as usual.
        """
        squad = self.squad(callsign)
        if order not in _ORDERS:
            raise unknown("order", order, _ORDERS)
        if to is None and order in ("march", "observe"):
            raise InputError(f"say where to {order}: to=(column, row)")
        home = self.game.spawns[squad.callsign.side][0]
        x, y = self.game.standing_point(home if to is None else to, "objective")
        self._touch()
        self.game.check(self._state)
        give_order(self._state, self.game.context, squad.id, _ORDERS[order], x, y)

    def spawn(self, kind: str, side: str, at: Sequence[float] | str) -> int:
        """Add a squad from the catalog, and return its id."""
        number, weapons = side_number(side), self.game.weapons_of(kind)
        x, y = self.game.standing_point(at, f"new {kind} squad")
        state = self._state
        squads, soldiers = state["squads"], state["soldiers"]
        if squads["count"] == MAX_SQUADS or soldiers["count"] + len(weapons) > MAX_SOLDIERS:
            raise InputError(f"the limits are {MAX_SQUADS} squads and {MAX_SOLDIERS} soldiers")
        self.tally.squads[number] += 1
        squad = squads["rows"][create(state, squads)]
        first = soldiers["count"]
        for _ in weapons:
            create(state, soldiers)
        file = soldiers["rows"][first : soldiers["count"]]
        for kind_of, rows in ((Squad, squad), (Soldier, file)):
            for component in list(kind_of.fields)[1:]:
                rows[component]["present"] = True
        squad.callsign.side, squad.callsign.number = number, self.tally.squads[number]
        squad.strength.full, squad.strength.leader = len(weapons), file["id"][0]
        squad.orders.column, squad.orders.row = x, y
        squad.trail.columns[0], squad.trail.rows[0], squad.trail.count = x, y, 1
        file["member"]["squad"], file["member"]["side"] = squad.id, number
        file["member"]["number"] = np.arange(1, len(weapons) + 1)
        file["position"]["column"], file["position"]["row"] = x, y
        file["watch"]["nearest"] = FAR
        for soldier, weapon in zip(file, weapons, strict=True):
            soldier["weapon"] = weapon
        return int(squad.id)

    def delete_entity(self, entity: int) -> None:
        """Deleting a squad deletes its soldiers too."""
        for callsign, squad in self._squad_ids().items():
            if squad == entity:
                for member in [soldier.id for soldier in self.soldiers(callsign)]:
                    super().delete_entity(member)
                break
        super().delete_entity(entity)

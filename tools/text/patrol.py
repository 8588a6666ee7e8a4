"""A patrol told minute by minute, with where its squads stand."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, ClassVar

from highground.game.inputs import Document
from highground.tools.text.layout import table
from highground.tools.text.teller import Teller

_VERBS = {"march": "marches to", "observe": "goes to observe from", "withdraw": "withdraws to"}


class PatrolTeller(Teller):
    sentences: ClassVar[Mapping[str, str]] = {
        "order": "{unit} {verb} {at}",
        "arrive": "{unit} arrives at {at}",
        "contact": "{unit} is in contact with {enemy}",
        "wia": "{unit} has a soldier wounded{credit}",
        "kia": "{unit} has a soldier killed{credit}",
        "stall": "{unit} STALLS at {at} (soldier {soldier})",
        "stranded": "{unit} is STRANDED at {at} (soldier {soldier})",
    }

    def title(self) -> str:
        game: Any = self.session.game
        return f"{game.terrain.name}, {game.rules.minutes} minutes"

    def _place(self, point: Any) -> str:
        """With the name of the objective that it lies in."""
        game: Any = self.session.game
        x, y = point
        inside = (
            f"{name} "
            for name, ((column, row), radius_m) in game.objectives.items()
            if abs(complex(x - column, y - row)) * game.terrain.cell_m <= radius_m
        )
        return f"{next(inside, '')}({x:.0f},{y:.0f})"

    def fields(self, event: Document) -> Document:
        return event | {
            "at": self._place(event["at"]),
            "verb": _VERBS.get(event.get("order", ""), "holds at"),
            "credit": f" by {event['by']}" if event.get("by") else "",
        }

    def story(self, events: list[Document]) -> list[str]:
        """Waypoints are left out, and points are told only when a zone changes hands."""
        lines, scored_at = [""], Counter[str]()
        for event in events:
            minutes, seconds = divmod(event["step"] // 10, 60)
            if event["kind"] == "score" and {"side", "zone"} <= event.keys():
                sentence = f"{str(event['side']).upper()} holds {event['zone']}"
                is_news, scored_at[sentence] = scored_at[sentence] != minutes, minutes + 1
            else:
                sentence, is_news = self.sentence(event), event["kind"] != "waypoint"
            if is_news:
                lines.append(f"  {minutes:2}:{seconds:02}  {sentence}")
        return lines

    def position(self) -> list[str]:
        world, rows = self.session.world, []
        for name, squad in world.squads().items():
            for leader in (soldiers := world.soldiers(name))[:1]:
                place = self._place((leader.position.column, leader.position.row))
                doing = "on the move" if squad.orders.moving else "halted"
                rows.append((name, f"{len(soldiers)} of {squad.strength.full}", doing, place))
        return table(rows, "<><<")

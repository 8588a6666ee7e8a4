"""A skirmish told round by round, with its board and its units."""

from collections.abc import Mapping
from typing import Any, ClassVar

from highground.game.inputs import Document
from highground.tools.text.board import draw_board
from highground.tools.text.layout import table
from highground.tools.text.teller import Teller


def _hex(place: Any) -> str:
    column, row = place
    return f"({column},{row})"


class SkirmishTeller(Teller):
    sentences: ClassVar[Mapping[str, str]] = {
        "move": "{unit} moves {start} to {end}",
        "boost": "{unit} boosts to {end}",
        "fall": "{unit} falls {levels} levels to {to}",
        "fire": "{unit} fires {weapon} at {target}: {hits} of {rolls} hit",
        "exchange": "{unit} strikes {target} ({weapon}): {hits} of {rolls} hit{parries}",
        "counter": "{unit} counters ({weapon}): {hits} of {rolls} hit",
        "free_strike": "{unit} strikes {target} as it leaves ({weapon}): {hits} of {rolls} hit",
        "damage": "{unit} {part} -{amount} ({left} left)",
        "immobilised": "{unit} is immobilised at {at}",
        "destroyed": "{unit} is destroyed{credit}",
        "stall": "{unit} STALLS at {at}",
        "stranded": "{unit} is STRANDED at {at}, with no safe route to a zone",
        "score": "{side} holds zone {zone} at {at}: +{points}",
        "round_end": "Score: A {a}, B {b}",
    }

    def title(self) -> str:
        game: Any = self.session.game
        return f"{game.board.name}, {game.rules.rounds} rounds"

    def fields(self, event: Document) -> Document:
        fields = event | {key: _hex(event[key]) for key in ("at", "to") if key in event}
        if "path" in event:
            fields |= {"start": _hex(event["path"][0]), "end": _hex(event["path"][-1])}
        return fields | {
            "side": event.get("side", "").upper(),
            "part": event.get("part", "").replace("_", " "),
            "parries": f", {event['parried']} parried" if event.get("parried") else "",
            "credit": f" by {event['by']}" if event.get("by") else "",
        }

    def story(self, events: list[Document]) -> list[str]:
        lines: list[str] = []
        current = None
        last: Document = {}
        for event in events:
            if event.get("round", current) != current:
                current, last = event["round"], {}
                lines += ["", f"Round {current}"]
            sentence, kinds = self.sentence(event), (last.get("kind"), event["kind"])
            same_unit = last.get("unit") == event.get("unit")
            if same_unit and kinds in (("move", "boost"), ("damage", "damage")):
                lines[-1] += "," + sentence.removeprefix(str(event.get("unit")))
            else:
                lines.append(("      " if event["kind"] == "damage" else "  ") + sentence)
            last = event
        return lines

    def position(self) -> list[str]:
        world = self.session.world
        units, rows = world.units(), []
        for name, unit in units.items():
            if unit.troopers.present:
                health = f"troopers {unit.troopers.count}/{unit.troopers.max_count}"
            else:
                parts = ("core", "legs", "left_arm", "right_arm")
                health = ", ".join(
                    f"{name.replace('_', ' ')} {part.health}/{part.max_health}"
                    for name in parts
                    if (part := getattr(unit, name)).present
                )
            chassis = world.game.catalog.chassis_names[unit.chassis.model]
            rows.append((name, chassis, _hex((unit.position.column, unit.position.row)), health))
        marks = {(unit.position.column, unit.position.row): name for name, unit in units.items()}
        return [*draw_board(world.board, marks), "", *table(rows, "<<<<")]

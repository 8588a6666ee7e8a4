"""Telling a match of any ruleset. A ruleset that the command line knows has a subclass."""

from collections.abc import Mapping
from typing import ClassVar

from highground.game import Session
from highground.game.inputs import Document
from highground.tools.text.layout import table


class Teller:
    # For each kind of event, a format string over its fields and those that `fields` adds.
    sentences: ClassVar[Mapping[str, str]] = {}

    def __init__(self, session: Session) -> None:
        self.session = session

    def heading(self) -> list[str]:
        rows = [
            (f"{side.upper()}:", self.force(side), policy)
            for side, policy in self.session.policies.items()
        ]
        return [f"{self.title()}, seed {self.session.seed}", *table(rows, "<<<")]

    def title(self) -> str:
        return self.session.scenario

    def force(self, side: str) -> str:
        rosters = getattr(self.session.game, "rosters", None)
        return str(rosters[side].name) if rosters else ""

    def story(self, events: list[Document]) -> list[str]:
        return ["", *(f"  {self.sentence(event)}" for event in events)]

    def position(self) -> list[str]:
        return []

    def fields(self, event: Document) -> Document:
        return event

    def sentence(self, event: Document) -> str:
        """Users emit events too, of any kind and with any fields, and those are just listed."""
        try:
            return self.sentences[event["kind"]].format_map(self.fields(event))
        except (AttributeError, LookupError, TypeError, ValueError):
            others = (f"{k}={v}" for k, v in event.items() if k not in ("kind", "step"))
            return f"{event['kind']}: {', '.join(others)}".rstrip(": ")

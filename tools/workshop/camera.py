"""What a ruleset's camera is: it turns a running match into frames for the page to draw."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar

import msgspec

from highground.game.inputs import Document
from highground.game.runner import STEP, Runner
from highground.game.state import SIDES
from highground.tools.text.teller import Teller

K = TypeVar("K")
EVERYONE = "".join(SIDES)


class Frame(NamedTuple):
    """`picture` goes to the page, and holds only what has changed since the frame before."""

    picture: Document
    passes: int
    events: int  # How many the log has.
    memo: Any  # The camera's notes on what has been shown so far.


class Camera(ABC):
    # The steps from one frame to the next.
    period = 1
    # The fields by which the page animates each kind of event. Other kinds are only listed.
    acted: ClassVar[Mapping[str, type[msgspec.Struct]]]
    # Kinds that are too frequent to list.
    quiet: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, game: Any, teller: Teller) -> None:
        self.game, self._teller = game, teller

    @abstractmethod
    def stage(self) -> Document:
        """All that never changes."""

    @abstractmethod
    def shoot(self, runner: Runner, events: list[Document], memo: Any) -> tuple[Document, Any]:
        """The picture and the next memo. Its `stop` has the sides for which it is news."""

    @abstractmethod
    def reenact(self, runner: Runner, events: list[Document]) -> Iterator[None]:
        """Change the world as the events tell, running no rule, and stop for each frame."""

    def audience(self, event: Document) -> str:
        """The sides that know of an event."""
        return EVERYONE

    def frame(self, runner: Runner, before: Frame | None) -> Frame:
        logged = runner.log.since(before.events if before else 0)
        events = [self._told(event) for event in logged]
        picture, memo = self.shoot(runner, events, before.memo if before else None)
        picture |= {
            "step": runner.words[STEP],
            "score": runner.state["tally"]["score"].tolist(),
            "events": [event for event in events if event["text"] or event.get("acted")],
        }
        return Frame(picture, runner.passes, runner.log.count(), memo)

    def checked(self, event: Document) -> Any:
        """An event's fields, if they are what its kind calls for. Users emit events too."""
        try:
            return msgspec.convert(event, self.acted[event["kind"]])
        except (KeyError, msgspec.ValidationError):
            return None

    def _told(self, event: Document) -> Document:
        text = "" if event["kind"] in self.quiet else self._teller.sentence(event)
        told = {"kind": event["kind"], "step": event["step"], "text": text}
        told["known_to"] = self.audience(event)
        fields = self.checked(event)
        return told | {"acted": True, **msgspec.to_builtins(fields)} if fields else told


def changes(before: Mapping[K, Any], after: Mapping[K, Any]) -> list[K]:
    """The keys that have come, gone or been given another value."""
    return [key for key in {**before, **after} if before.get(key) != after.get(key)]


def stride_for(length: int, most: int) -> int:
    return max(math.ceil(length / most), 1)

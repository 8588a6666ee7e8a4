"""What a Python policy, or a program that answers for a human, is shown at a decision."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError
from highground.game.rng import roll, uniform
from highground.game.state import SIDES

if TYPE_CHECKING:
    from highground.game.world import World

T = TypeVar("T")


class Dice:
    """One of the match's random streams. It is saved with the match."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def integers(self, low: int, high: int | None = None) -> int:
        """A whole number from `low` up to but not `high`; with one argument, from 0 up to it."""
        low, high = (0, low) if high is None else (low, high)
        if not 0 < high - low <= 2**32:
            raise InputError(
                f"cannot draw from {low} up to {high}: there must be 1 to 2**32 values"
            )
        return int(low) + roll(self._stream, int(high - low))

    def random(self) -> float:
        """A number from 0 up to but not 1."""
        return uniform(self._stream)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integers(len(items))]


class View:
    """A read-only copy of a decision. Each ruleset's subclass adds what the side may know."""

    def __init__(self, world: "World", raw: memoryview, side: int, count: int) -> None:
        self._world, self._game, self._state, self._side = world, world.game, world._state, side
        start, dtype = world.game.layout.options
        self.side: str = SIDES[side]
        self.options: NDArray[np.void] = np.frombuffer(
            raw[start : start + count * dtype.itemsize].tobytes(), dtype
        )

    @property
    def offers_places(self) -> bool:
        """Whether the options are destinations, which the position scorer can rank."""
        return False

    @property
    def rng(self) -> Dice:
        """The side's own stream. Drawing from it changes none of the rules' dice."""
        return Dice(self._live()["seats"][self._side]["rng"])

    def get_component(self, kind: type[T]) -> list[tuple[int, T]]:
        """Copies of the user's own components of a class, each with its entity."""
        self._live()
        return self._world._copies_of(kind)

    def describe(self, index: int) -> str:
        """An option in words."""
        return str(self.options[index])

    def _unchanged(self) -> Any:
        """The live state, for a kernel to read, if nothing unchecked has been written to it."""
        if self._world._touched:
            self._state = None
        return self._live()

    def _live(self) -> Any:
        if self._state is None:
            raise InputError("this decision has been answered or changed; ask the session again")
        return self._state

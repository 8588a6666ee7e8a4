"""The names that users know units and squads by."""

from highground.game.jit import helper
from highground.game.records import Component, bounded
from highground.game.state import SIDES

MAX_CALLSIGN = 999_999


class Callsign(Component):
    """Side 0 with number 2 is A2."""

    side: int = bounded(0, 1)
    number: int = bounded(1, MAX_CALLSIGN)


@helper
def tag(callsign: Callsign) -> int:
    """A callsign as one integer, never 0."""
    return 2 * callsign.number + callsign.side


def tag_name(number: int) -> str:
    """
    >>> tag_name(2 * 3 + 1)
    'B3'
    """
    return f"{SIDES[number & 1].upper()}{number >> 1}"

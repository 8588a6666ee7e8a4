"""What the tiles and terrain names of another program's map stand for: `5=forest,*=open`."""

import re
import warnings
from collections.abc import Mapping
from typing import NamedTuple

from highground.game.errors import InputError, unknown
from highground.maps.board import MAX_LEVEL, SYMBOLS, TERRAIN_NAMES, Ground

ANY = "*"
_MOST_LISTED = 30


class Meaning(NamedTuple):
    """None is no opinion."""

    ground: Ground | None = None
    level: int | None = None

    def over(self, other: "Meaning") -> "Meaning":
        """This, with its gaps filled from another."""
        return Meaning(
            other.ground if self.ground is None else self.ground,
            other.level if self.level is None else self.level,
        )


def ground_named(name: str) -> Ground | None:
    """
    >>> ground_named("Low wall").name, ground_named("~").name, ground_named("lava")
    ('LOW_WALL', 'WATER', None)
    """
    word = re.sub(r"[\s-]+", "_", name.strip().lower())
    for names in (TERRAIN_NAMES, tuple(SYMBOLS)):
        if word in names:
            return Ground(names.index(word))
    return None


def parse_level(value: object) -> int:
    found = re.fullmatch(r"([+-]?[0-9]{1,2})(\.0*)?", str(value).strip())
    if not found:
        raise InputError(
            f"a level is a whole number from -{MAX_LEVEL} to {MAX_LEVEL}, not {value!r:.40}"
        )
    return int(found[1])


class Legend:
    """Keys are tile numbers, ranges of them, names and `*`. Values are `terrain`, `terrain:level`
    or a level alone.

    >>> Legend("5-7=forest:2, *=open").of_number(6)
    Meaning(ground=<Ground.FOREST: 2>, level=2)
    """

    def __init__(self, given: object = None) -> None:
        self.ranges: list[tuple[int, int, Meaning]] = []
        self._names: dict[str, Meaning] = {}
        self._asked = {ANY}
        seen = set()
        for key, value in _entries(given):
            if key in seen:
                raise InputError(f"{key} is given twice")
            seen.add(key)
            if numbers := re.fullmatch(r"([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?", key):
                first, last = sorted(map(int, (numbers[1], numbers[2] or numbers[1])))
                self.ranges.append((first, last, _meaning(key, value)))
            else:
                self._names[key] = _meaning(key, value)
        self.ranges.sort(key=lambda entry: entry[1] - entry[0])
        self.default = self._names.get(ANY, Meaning())

    def of_number(self, tile: int) -> Meaning:
        """The narrowest range decides."""
        found = (meaning for first, last, meaning in self.ranges if first <= tile <= last)
        return next(found, Meaning())

    def of_name(self, name: str) -> Meaning:
        key = name.strip().lower()
        self._asked.add(key)
        return self._names.get(key, Meaning())

    def report_unused(self, source: str) -> None:
        """Say which names the map never brought up, since they may be typos."""
        for name in sorted(self._names.keys() - self._asked):
            hint = unknown("name", name, self._asked - {ANY, ""})
            warnings.warn(f"{source}: the legend has the {hint}", stacklevel=2)


def tally(counts: Mapping[str, int]) -> str:
    """The commonest first.

    >>> tally({"ice": 1, "mud": 4})
    'mud (4 hexes), ice (1 hex)'
    """
    ordered = sorted(counts.items(), key=lambda item: -item[1])
    words = [f"{name} ({count} hex{'es' * (count != 1)})" for name, count in ordered]
    more = len(words) - _MOST_LISTED
    return ", ".join(words[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _entries(given: object) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        return [(str(key).strip().lower(), str(value)) for key, value in given.items()]
    if not isinstance(given, str | None):
        raise InputError(f'expected text such as "5=forest,*=open", not {given!r:.40}')
    entries = []
    for entry in filter(str.strip, (given or "").split(",")):
        key, equals, value = entry.partition("=")
        if not (equals and key.strip()):
            raise InputError(f"write {entry.strip()!r:.40} as TILE=TERRAIN, such as 5=forest")
        entries.append((key.strip().lower(), value))
    return entries


def _meaning(key: str, value: str) -> Meaning:
    name, colon, level = (part.strip() for part in value.partition(":"))
    if not colon and re.match(r"[+-]?[0-9]", name):
        return Meaning(None, parse_level(name))
    ground = ground_named(name)
    if ground is None:
        raise InputError(f"{key}: {unknown('terrain', name, TERRAIN_NAMES)}")
    return Meaning(ground, parse_level(level) if colon else None)

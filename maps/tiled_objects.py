"""Zones and spawns from the objects of a Tiled map."""

import math
import re
import warnings
from collections.abc import Callable

from highground.game.errors import InputError, unknown
from highground.game.inputs import located
from highground.game.state import SIDES
from highground.maps.board import Board
from highground.maps.hexes import Hex
from highground.maps.tiled_file import Layer, Map, Neighbours, Shape, Template

_SIDE_WORDS = {"a": "a", "b": "b", "player": "a", "enemy": "b"}
_ZONE_WORDS = {"zone", "zones", "objective", "objectives"}
_SPAWN_WORDS = {"spawn", "spawns"}


def with_objects(
    board: Board,
    source: str,
    neighbours: Neighbours,
    file: Map,
    layers: list[Layer],
    origin: Hex,
    tile_of: Callable[[int], tuple[str, str]],
) -> Board:
    """`tile_of` gives a tile's class, and the corner by which it is hung as an object."""
    places: dict[str, list[Hex]] = {key: [] for key in ("zone", *SIDES)}
    ignored = []
    for layer in layers:
        for shape in layer.objects:
            label = repr(shape.name[:40]) if shape.name else f"number {shape.id}"
            with located(f"object {label}"):
                template = neighbours.get(shape.template, Template)
                base = template.object if template else Shape()
                tile_class, alignment = tile_of(shape.gid) if shape.gid else ("", "topleft")
                if base.gid and not shape.gid:
                    alignment = "bottomleft"
                names = [shape.class_ or shape.type or base.class_ or base.type or tile_class]
                names += [shape.name or base.name, layer.name]
                role = _role(names, shape.get("side") or base.get("side") or layer.get("side"))
                if role is None:
                    ignored.append(label)
                    continue
                x, y = _middle(shape, base, alignment)
                column, row = _hex_at(file, x + layer.offsetx, y + layer.offsety)
                place = column - origin[0], row - origin[1]
                if role == "zone":
                    board.cell(place, "the zone")
                else:
                    board.check_standing(place, "the spawn")
                places[role].append(place)
    if ignored:
        more = f" and {len(ignored) - 10} more" if len(ignored) > 10 else ""
        warnings.warn(
            f"{source}: these objects are neither a zone nor a spawn with a side, and are "
            f"ignored: {', '.join(ignored[:10])}{more}",
            stacklevel=2,
        )
    return board.replace(zones=places.pop("zone"), spawns=places)


def _role(names: list[str], side: object) -> str | None:
    """A side for a spawn, or "zone", or None, by the first name that says what it is.

    >>> _role(["", "SpawnB2", ""], None), _role(["Zone", "A", "Spawns"], None)
    ('b', 'zone')
    """
    words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name) for name in names]
    lowered = [[word.lower() for word in name] for name in words]
    for name in lowered:
        if _SPAWN_WORDS.intersection(name):
            if side is None:
                sides = (_SIDE_WORDS[w] for each in lowered for w in each if w in _SIDE_WORDS)
                return next(sides, None)
            if (word := str(side).strip().lower()) not in _SIDE_WORDS:
                raise unknown("side", side, SIDES)
            return _SIDE_WORDS[word]
        if _ZONE_WORDS.intersection(name):
            return "zone"
    return None


def _middle(shape: Shape, base: Shape, alignment: str) -> tuple[float, float]:
    """In pixels. An object turns clockwise about its own x and y."""
    if points := shape.polygon or shape.polyline or base.polygon or base.polyline:
        x = math.fsum(point.x for point in points) / len(points)
        y = math.fsum(point.y for point in points) / len(points)
    else:
        x = (("left" in alignment) - ("right" in alignment)) * (shape.width or base.width) / 2
        y = (("top" in alignment) - ("bottom" in alignment)) * (shape.height or base.height) / 2
    angle = math.radians(shape.rotation or base.rotation)
    cos, sin = math.cos(angle), math.sin(angle)
    return shape.x + x * cos - y * sin, shape.y + x * sin + y * cos


def _hex_at(file: Map, x: float, y: float) -> Hex:
    """The hex whose centre is nearest. A line is a staggered row or column."""
    along, across, length, depth = x, y, file.tilewidth, file.tileheight
    if file.staggeraxis == "x":
        along, across, length, depth = y, x, depth, length
    half, tip = length // 2, (depth - file.hexsidelength) // 2
    pitch = tip + file.hexsidelength
    if min(half, pitch) <= 0:
        raise InputError("the map needs a tilewidth and a tileheight to place it")
    nearest = []
    for line in range(int(across // pitch) - 1, int(across // pitch) + 2):
        shove = half * (line % 2 == (file.staggerindex == "odd"))
        index = int((along - shove) // (2 * half))
        gaps = along - (2 * index + 1) * half - shove, across - line * pitch - (pitch + tip) / 2
        nearest.append((gaps[0] * gaps[0] + gaps[1] * gaps[1], index, line))
    _, index, line = min(nearest)
    return (line, index) if file.staggeraxis == "x" else (index, line)

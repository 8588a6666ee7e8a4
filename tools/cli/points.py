"""Points on a terrain, as users type them."""

import re
from typing import TYPE_CHECKING

from highground.game.errors import InputError, unknown

if TYPE_CHECKING:
    from highground.maps import Terrain
    from highground.maps.terrain_geo import Point

FORMS = "COLUMN,ROW, a landmark, map:X,Y or lonlat:LON,LAT"


def parse_point(terrain: "Terrain", text: str) -> "Point":
    """The (column, row) of any of the `FORMS`. It may lie off the terrain."""
    word = text.strip()
    if cell := terrain.landmarks.get(word) or terrain.landmarks.get(word.lower()):
        return cell
    if re.fullmatch(r"[^\W\d]\w*", word):
        if terrain.landmarks:
            raise unknown("landmark", word, terrain.landmarks)
        raise InputError("this terrain has no landmarks; write a point as COLUMN,ROW")
    system, _, numbers = word.lower().rpartition(":")
    try:
        x, y = map(float, numbers.split(","))
    except ValueError:
        raise InputError(f"write a point as {FORMS}") from None
    if not system:
        return x, y
    converters = {"map": terrain.from_map, "lonlat": terrain.from_lonlat}
    if system not in converters:
        raise unknown("kind of coordinates", system, converters)
    return converters[system](x, y)

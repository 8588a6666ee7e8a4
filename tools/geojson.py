"""A route as GeoJSON."""

import itertools
import math
import warnings

from highground.game.inputs import Document
from highground.maps import Terrain
from highground.systems.patrol import Route
from highground.systems.patrol.route import Point


def route_geojson(terrain: Terrain, route: Route) -> Document:
    """One feature, with the route's measures. It has no geometry if the goal is not reached.

    It follows RFC 7946 where the terrain has a coordinate system. Elsewhere no longitude is made
    up: the property `coordinates_in` and a warning say what the numbers are.
    """
    grid = terrain.georeference
    if grid and grid.grid_crs:
        system = "WGS 84"
        places = (terrain.to_lonlat(*point) for point in route.waypoints)
        lines = _cut_at_antimeridian([(round(lon, 8), round(lat, 8)) for lon, lat in places])
    else:
        system = "map coordinates" if grid else "columns and rows"
        lines = [[grid.to_map(*point) if grid else point for point in route.waypoints]]
        warnings.warn(
            f"{terrain.name} has no coordinate system, so the GeoJSON is in its {system}, not in "
            f"longitude and latitude{'; if it has one, give it with --crs' if grid else ''}",
            stacklevel=2,
        )
    geometry: Document = {"type": "LineString", "coordinates": lines[0]}
    if len(lines) > 1:
        geometry = {"type": "MultiLineString", "coordinates": lines}
    properties = route.to_dict() | {"terrain": terrain.name, "coordinates_in": system}
    del properties["waypoints"]
    feature = {
        "type": "Feature",
        "geometry": geometry if route.reached else None,
        "properties": properties,
    }
    return {"type": "FeatureCollection", "features": [feature]}


def _cut_at_antimeridian(places: list[Point]) -> list[list[Point]]:
    """
    >>> _cut_at_antimeridian([(179.0, 0.0), (-179.0, 2.0)])
    [[(179.0, 0.0), (180.0, 1.0)], [(-180.0, 1.0), (-179.0, 2.0)]]
    """
    lines = [places[:1]]
    for (lon0, lat0), (lon1, lat1) in itertools.pairwise(places):
        if abs(lon1 - lon0) > 180:
            edge = math.copysign(180, lon0)
            lat = lat0 + (lat1 - lat0) * (edge - lon0) / (lon1 + 2 * edge - lon0 or 1)
            lines[-1].append((edge, lat))
            lines.append([(-edge, lat)])
        lines[-1].append((lon1, lat1))
    return lines

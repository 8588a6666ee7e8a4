"""Making a `Theatre`: first its land and rules, then the zones and posts that are found on it."""

from collections.abc import Iterable, Sequence
from typing import Any

from highground.game.records import allocate
from highground.maps import Cover, Terrain
from highground.systems.patrol.components import Order
from highground.systems.patrol.land import MAX_STRIDE, MIN_STRIDE
from highground.systems.patrol.laws import Law
from highground.systems.patrol.placement import Finder, Spot
from highground.systems.patrol.prepare import fill_land
from highground.systems.patrol.rules import ByCover, Rules
from highground.systems.patrol.theatre import FIELD_ROWS, FIELD_SIDE, Theatre


def bare_theatre(terrain: Terrain, rules: Rules) -> Any:
    theatre: Any = allocate(Theatre)[0]
    stride = -(-max(terrain.width, terrain.height) // FIELD_SIDE)
    fill_land(theatre.land, terrain, Law(rules.law), min(max(stride, MIN_STRIDE), MAX_STRIDE))
    theatre.rules, theatre.shelf.rows = rules._locate(), FIELD_ROWS
    for name in ByCover.fields:
        cover = Cover[name.upper()]
        theatre.visible[cover] = 1 - getattr(rules.concealment, name) / 100
        theatre.vulnerable[cover] = 1 - getattr(rules.protection, name) / 100
    return theatre


def furnished(
    theatre: Any,
    terrain: Terrain,
    spawns: Sequence[Sequence[Spot]],
    zones: Iterable[tuple[Spot, float]],
) -> Any:
    """`spawns` are by side, and each zone is a centre and a radius in metres."""
    finder, starts = Finder(terrain, theatre), [place for places in spawns for place in places]
    centres: list[Spot] = []
    insides: list[Spot] = []
    posts: dict[Spot, bool] = {}
    for zone, (centre, radius_m) in enumerate(zones):
        centres.append(centre)
        theatre.radii[zone] = radius_m / terrain.cell_m
        for inside in finder.inside(centre, radius_m / terrain.cell_m, starts):
            insides += inside
            posts |= finder.posts(inside, theatre.vulnerable)
    theatre.post_orders[: len(posts)] = [
        Order.OBSERVE if is_op else Order.MARCH for is_op in posts.values()
    ]
    for spots, points in (
        (theatre.centres, centres),
        (theatre.insides, insides),
        (theatre.posts, list(posts)),
        (theatre.homes, [places[0] for places in spawns]),
    ):
        spots.count = len(points)
        spots.columns[: len(points)] = [x for x, _ in points]
        spots.rows[: len(points)] = [y for _, y in points]
    return theatre

"""Which squad is due to be asked, and the places that it is offered. All of them have a route."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY
from highground.systems.patrol.components import Order, Point
from highground.systems.patrol.fire import vulnerability
from highground.systems.patrol.land import ACROSS, DIAGONAL, DOWN
from highground.systems.patrol.paths import has_route
from highground.systems.patrol.squads import leader_of, size_of, zones_at
from highground.systems.patrol.state import Match, Place, muster
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import height_at

_RINGS = 4


@helper
def _add(match: Match, theatre: Theatre, order: int, place: int, x: float, y: float) -> None:
    for index in range(match.decision.count):
        if match.options[index].column == x and match.options[index].row == y:
            return
    option, zones = match.options[match.decision.count], zones_at(theatre, x, y)
    option.order, option.place, option.column, option.row = order, place, x, y
    option.zone = NOBODY
    for zone in range(theatre.centres.count - 1, -1, -1):
        option.zone = zone if (zones >> zone) & 1 else option.zone
    match.decision.count += 1


@helper
def _ring_point(theatre: Theatre, at: Point, ring: int, way: int) -> tuple[float, float]:
    """The centre of a cell on one of the rings that reach out to a bound's length."""
    reach = max(theatre.rules.bound_m / theatre.land.cell_m, 1.0) * ring / _RINGS
    reach /= DIAGONAL if way & 1 else 1.0
    return float(round(at.column + ACROSS[way] * reach)), float(round(at.row + DOWN[way] * reach))


@helper
def _offer_nearby(match: Match, theatre: Theatre, at: Point) -> None:
    """The best cover and the highest point, if they better its own, and a ring of bounds."""
    cover = vantage = (at.column, at.row)
    least_hit = vulnerability(theatre, at.column, at.row)
    highest_m = height_at(theatre.land, at.column, at.row)
    for ring in range(1, _RINGS + 1):
        for way in range(8):
            x, y = _ring_point(theatre, at, ring, way)
            if has_route(theatre, at, x, y):
                if vulnerability(theatre, x, y) < least_hit:
                    cover, least_hit = (x, y), vulnerability(theatre, x, y)
                if height_at(theatre.land, x, y) > highest_m:
                    vantage, highest_m = (x, y), height_at(theatre.land, x, y)
    _add(match, theatre, Order.MARCH, Place.COVER, cover[0], cover[1])
    _add(match, theatre, Order.OBSERVE, Place.VANTAGE, vantage[0], vantage[1])
    for way in range(8):
        x, y = _ring_point(theatre, at, _RINGS, way)
        if has_route(theatre, at, x, y):
            _add(match, theatre, Order.MARCH, Place.BOUND, x, y)


@helper
def _offer_places(match: Match, theatre: Theatre, row: int) -> None:
    squad, at = match.squads.rows[row], leader_of(match, row).position
    orders, side, posts = squad.orders, squad.callsign.side, theatre.posts
    match.asked, match.decision.side = squad.id, side
    if orders.moving:
        _add(match, theatre, orders.order, Place.OBJECTIVE, orders.column, orders.row)
    _add(match, theatre, Order.HOLD, Place.HERE, at.column, at.row)
    x, y = theatre.homes.columns[side], theatre.homes.rows[side]
    if has_route(theatre, at, x, y):
        _add(match, theatre, Order.WITHDRAW, Place.HOME, x, y)
    for post in range(posts.count):
        x, y = posts.columns[post], posts.rows[post]
        if has_route(theatre, at, x, y):
            _add(match, theatre, theatre.post_orders[post], Place.ZONE, x, y)
    _offer_nearby(match, theatre, at)


@kernel
def offer(match: Match, theatre: Theatre) -> None:
    """Option 0 is always to go on as it is. With no squad due, there are no options."""
    muster(match)
    match.decision.count = 0
    for row in range(match.squads.count):
        if match.squads.rows[row].orders.ask_at <= match.clock.step and size_of(match, row) > 0:
            _offer_places(match, theatre, row)
            return

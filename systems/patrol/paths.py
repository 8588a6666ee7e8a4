"""A soldier's own route. Its waypoints are a pure function of his `Path`, planned on demand."""

from highground.game.jit import helper
from highground.systems.patrol.components import FAR, Point, Soldier
from highground.systems.patrol.planner import plan
from highground.systems.patrol.state import ROUTE_SLOTS, WINDOW, Match, Window
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import region_at


@helper
def has_route(theatre: Theatre, start: Point, x: float, y: float) -> bool:
    region = region_at(theatre.land, start.column, start.row)
    return region != 0 and region == region_at(theatre.land, x, y)


@helper
def drop_path(soldier: Soldier) -> None:
    soldier.path.active = False
    soldier.stride.left_s = 0.0
    soldier.watch.nearest, soldier.watch.idle = FAR, 0


@helper
def set_path(match: Match, soldier: Soldier, x: float, y: float, deliberate: bool) -> None:
    drop_path(soldier)
    path = soldier.path
    path.active, path.deliberate, path.leg = True, deliberate, 1
    path.from_column, path.from_row = soldier.position.column, soldier.position.row
    path.column, path.row = x, y
    match.tally.plans[soldier.member.side] += 1


@helper
def window_for(match: Match, theatre: Theatre, soldier: Soldier) -> Window:
    """Waypoints of his route from `first` on, which take in his leg if it has that many."""
    path, window = soldier.path, match.windows[soldier.id % ROUTE_SLOTS]
    ends = (path.from_column, path.from_row, path.column, path.row)
    if not (
        window.filled
        and window.deliberate == path.deliberate
        and (window.ends[0], window.ends[1], window.ends[2], window.ends[3]) == ends
        and window.first <= path.leg < window.first + WINDOW
    ):
        search, planner = theatre.search, theatre.rules.planner
        total = plan(
            theatre.land, search, ends[0], ends[1], ends[2], ends[3], planner, path.deliberate
        )
        window.filled, window.deliberate = True, path.deliberate
        window.ends[0], window.ends[1], window.ends[2], window.ends[3] = ends
        window.total, window.first = total, path.leg
        for index in range(min(WINDOW, total - path.leg)):
            window.columns[index] = search.xs[path.leg + index]
            window.rows[index] = search.ys[path.leg + index]
    return window

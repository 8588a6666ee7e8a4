"""Goal fields: the cheapest cost from a set of cells to every other, on a directed graph."""

from typing import Any

from highground.game.jit import helper
from highground.game.records import Array

NO_ROUTE = 2**30
# Written into a field before a flood, it keeps the flood out of that cell.
BLOCKED = -1


@helper
def flood(links: Any, field: Array[int], work: Any, sources: int, limit: int) -> int:
    """Dijkstra's search for small whole costs. Returns how many cells lie within `limit`.

    `links[cell]` has arrays `to` and `cost`; a closed link leads back to its own cell. `field`
    must hold NO_ROUTE, and `work.frontier` must begin with `sources` distinct cells. Afterwards
    `work.settled` lists the cells reached, cheapest first, and only they are changed in `field`.

    The frontier advances one unit of cost at a time, and a cell waits on it until its cost comes
    up. That needs no heap, and the innermost loop has no branch to mispredict.
    """
    frontier, settled = work.frontier, work.settled
    half = len(frontier) >> 1
    for index in range(sources):
        field[frontier[index]] = 0
    start, end, reached, now = 0, sources, 0, 0
    while start < end and now < limit:
        following = half if start == 0 else 0
        size = following
        for index in range(start, end):
            cell = frontier[index]
            if field[cell] > now:
                frontier[size] = cell
                size += 1
                continue
            settled[reached] = cell
            reached += 1
            link = links[cell]
            for way in range(len(link.to)):
                beyond = link.to[way]
                known = field[beyond]
                field[beyond] = min(known, now + int(link.cost[way]))
                frontier[size] = beyond
                size += known == NO_ROUTE
        start, end = following, size
        now += 1
    for index in range(start, end):
        cell = frontier[index]
        within = field[cell] <= limit
        settled[reached] = cell
        reached += within
        field[cell] = field[cell] if within else NO_ROUTE
    return reached

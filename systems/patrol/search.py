"""The scratch space of a search, and its queue. Nothing left in it changes a later result."""

from highground.game.jit import helper
from highground.game.records import Array, Record, array, stored_as
from highground.systems.patrol.land import MAX_BLOCKS, MAX_CELLS

MAX_QUEUE = 1 << 23
MAX_WAYPOINTS = 1 << 22

# `Search.costs` holds UNSEEN, a node's cost while it waits, and its negative once it is settled.
UNSEEN = 0.0
START_COST = 1.0

# A queue entry is a priority above a node, so ties break by the node.
_NODE_BITS = 27
_TICKS_PER_CELL = 256.0
_LAST_TICK = float(1 << 35)
_NEVER = (1 << 63) - 1


class Search(Record):
    """One thread's scratch space, which also holds the last route. Costs are in flat cells."""

    count: int  # How many waypoints the route has.
    planner: int  # The `Planner` that made it.
    queued: int
    first_touched: int  # `costs` is UNSEEN outside this range.
    last_touched: int
    corridor_mark: int = stored_as("<i8")
    tune: Array[float] = array(16)
    xs: Array[float] = array(MAX_WAYPOINTS)
    ys: Array[float] = array(MAX_WAYPOINTS)
    queue: Array[int] = array(MAX_QUEUE, "<i8")
    corridor: Array[int] = array(MAX_BLOCKS, "<i8")  # `corridor_mark` in the corridor's blocks.
    costs: Array[float] = array(MAX_CELLS, "<f4")
    parents: Array[int] = array(MAX_CELLS)


@helper
def push(search: Search, node: int, priority: float) -> None:
    queue, place = search.queue, int(search.queued) + 1
    if place + 1 >= MAX_QUEUE:
        raise MemoryError("the search's frontier outgrew its queue")
    search.queued = place
    entry = int(min(priority * _TICKS_PER_CELL, _LAST_TICK)) << _NODE_BITS | node
    while queue[place >> 1] > entry:
        queue[place] = queue[place >> 1]
        place >>= 1
    queue[place] = entry


@helper
def _pop(search: Search) -> int:
    """The hole sinks to the bottom before the last entry rises, which spares a branch a level."""
    queue, size = search.queue, int(search.queued)
    first, last = int(queue[1]), queue[size]
    queue[size] = _NEVER
    search.queued = size - 1
    place = 1
    while 2 * place < size:
        child = 2 * place + int(queue[2 * place + 1] < queue[2 * place])
        queue[place] = queue[child]
        place = child
    while queue[place >> 1] > last:
        queue[place] = queue[place >> 1]
        place >>= 1
    queue[place] = last
    return first & (1 << _NODE_BITS) - 1


@helper
def begin(search: Search, start: int) -> None:
    for node in range(search.first_touched, search.last_touched + 1):
        search.costs[node] = UNSEEN
    search.first_touched = search.last_touched = start
    search.queued, search.queue[0] = 0, 0
    search.costs[start], search.parents[start] = START_COST, start
    push(search, start, 0.0)


@helper
def next_node(search: Search, pitch: int) -> int:
    """The most promising node that is not settled, or 0 if there is none."""
    while search.queued:
        node = _pop(search)
        if search.costs[node] > 0:
            search.first_touched = min(int(search.first_touched), node - pitch - 1)
            search.last_touched = max(int(search.last_touched), node + pitch + 1)
            return node
    return 0


@helper
def trace(search: Search, goal: int, pitch: int) -> None:
    """Write the turns on the way to a cell as waypoints, with a free one at each end."""
    xs, ys, count, cell, last_step = search.xs, search.ys, 1, goal, -MAX_CELLS
    while last_step != 0:
        step = int(search.parents[cell]) - cell
        if step != last_step:
            if count + 2 >= MAX_WAYPOINTS:
                raise MemoryError("the route has too many turns")
            xs[count], ys[count] = cell % pitch - 1, cell // pitch - 1
            count += 1
        cell, last_step = cell + step, step
    for low in range(1, (count + 1) >> 1):
        high = count - low
        xs[low], ys[low], xs[high], ys[high] = xs[high], ys[high], xs[low], ys[low]
    search.count = count + 1

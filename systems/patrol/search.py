"""The scratch space of a search, and its queue. Nothing left in it changes a later result."""

from highground.game.jit import helper
from highground.game.records import Array, Record, array
from highground.systems.patrol.land import MAX_BLOCKS, MAX_CELLS, NO_NODE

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


class Spot(Record):
    """A point, as a column and row that count the rim, and its height."""

    x: float
    y: float
    height_m: float


class Search(Record):
    """One thread's scratch space, which also holds the last route.

    Costs are *efforts*: the cells of flat, open ground that would take as long to walk.
    """

    count: int  # How many waypoints the route has.
    planner: int  # The `Planner` that made it.
    queued: int
    first_touched: int  # `costs` is UNSEEN outside this range.
    last_touched: int
    first_guide: int  # `guide` is zero outside this range.
    last_guide: int
    horizon: float  # A route through a block with no guide costs at least this.
    start: Spot
    goal: Spot
    ways: Array[int] = array(17)  # The steps from one node that are still worth a look.
    offers: Array[float] = array(17)
    xs: Array[float] = array(MAX_WAYPOINTS)
    ys: Array[float] = array(MAX_WAYPOINTS)
    queue: Array[int] = array(MAX_QUEUE, "<i8")
    guide: Array[float] = array(MAX_BLOCKS, "<f4")  # What a search of blocks tells one of cells.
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
def begin(search: Search, origin: int) -> None:
    costs = search.costs[search.first_touched : search.last_touched + 1]
    for node in range(len(costs)):
        costs[node] = UNSEEN
    search.first_touched = search.last_touched = origin
    search.queued, search.queue[0], search.queue[1] = 1, 0, origin
    search.costs[origin], search.parents[origin] = START_COST, origin


@helper
def next_node(search: Search, pitch: int) -> int:
    """The most promising node that is not settled, or NO_NODE. Its steps may span two rows."""
    queue = search.queue
    while search.queued:
        size = int(search.queued)
        node, last = int(queue[1]) & (1 << _NODE_BITS) - 1, queue[size]
        search.queued, queue[size], place = size - 1, _NEVER, 1
        # The hole sinks to the bottom before the last entry rises, which spares a branch a level.
        while 2 * place < size:
            child = 2 * place + int(queue[2 * place + 1] < queue[2 * place])
            queue[place], place = queue[child], child
        while queue[place >> 1] > last:
            queue[place], place = queue[place >> 1], place >> 1
        queue[place] = last
        if search.costs[node] > 0:
            search.first_touched = min(int(search.first_touched), max(node - 2 * pitch - 2, 0))
            search.last_touched = max(int(search.last_touched), node + 2 * pitch + 2)
            return node
    return NO_NODE


@helper
def top_priority(search: Search) -> float:
    """Of the next entry in a queue that is not empty."""
    return (int(search.queue[1]) >> _NODE_BITS) / _TICKS_PER_CELL


@helper
def clear_guide(search: Search) -> None:
    """Make room for a guide to the blocks that the last search touched."""
    guide = search.guide[search.first_guide : search.last_guide + 1]
    for block in range(len(guide)):
        guide[block] = 0.0
    search.first_guide, search.last_guide = search.first_touched, search.last_touched


@helper
def locate(node: int, pitch: int) -> tuple[int, int]:
    """A node's column and row, counting the rim. This is quicker than dividing integers."""
    row = int((node + 0.5) * (1.0 / pitch))
    return node - row * pitch, row


@helper
def trace(search: Search, start: int, pitch: int) -> None:
    """Write the turns from a cell back to the search's origin, with a free waypoint at each end."""
    count, cell, last_step = 1, start, MAX_CELLS
    while last_step != 0:
        step = int(search.parents[cell]) - cell
        if step != last_step:
            if count + 2 >= MAX_WAYPOINTS:
                raise MemoryError("the route has too many turns")
            x, y = locate(cell, pitch)
            search.xs[count], search.ys[count] = x - 1, y - 1
            count += 1
        cell, last_step = cell + step, step
    search.count = count + 1

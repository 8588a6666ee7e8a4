"""The scratch space of a search, and its queue. Nothing left in it changes a later result."""

from highground.game.jit import helper
from highground.game.records import Array, Record, array, stored_as
from highground.systems.patrol.land import MAX_BLOCKS, MAX_CELLS, NO_NODE

MAX_QUEUE = 1 << 23
MAX_WAYPOINTS = 1 << 22

# `Search.costs` holds UNSEEN, a node's cost while it waits, and its negative once it is settled.
UNSEEN = 0.0
START_COST = 1.0

# The queue is a calendar: a ring of stacks, one for each tick of priority. An entry is its tick
# above its node, and one that belongs to a later lap of the ring is passed over.
TICKS_PER_CELL = 16.0
_RING = 1 << 13
_NODE_BITS = 27
_NODE_MASK = (1 << _NODE_BITS) - 1
_LAST_TICK = float(1 << 35)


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
    tick: int = stored_as("<i8")  # No entry in the queue is earlier.
    queued: int
    used: int  # Entries from here on have never been in the queue.
    spare: int  # The top of the stack of entries that have left it.
    first_touched: int  # `costs` is UNSEEN outside this range.
    last_touched: int
    first_guide: int  # `guide` is zero outside this range.
    last_guide: int
    horizon: float  # A climb through a block with no guide costs at least this.
    start: Spot
    goal: Spot
    ways: Array[int] = array(17)  # The steps from one node that are still worth a look.
    offers: Array[float] = array(17)
    xs: Array[float] = array(MAX_WAYPOINTS)
    ys: Array[float] = array(MAX_WAYPOINTS)
    queue: Array[int] = array(_RING + MAX_QUEUE, "<i8")
    below: Array[int] = array(_RING + MAX_QUEUE)  # Each stack's top, then what each entry lies on.
    guide: Array[float] = array(MAX_BLOCKS, "<f4")  # What a search of blocks tells one of cells.
    costs: Array[float] = array(MAX_CELLS, "<f4")
    parents: Array[int] = array(MAX_CELLS)


@helper
def push(search: Search, node: int, priority: float) -> None:
    below, entry = search.below, int(search.spare)
    if entry:
        search.spare = below[entry]
    else:
        entry = int(search.used)
        if entry == _RING + MAX_QUEUE:
            raise MemoryError("the search's frontier outgrew its queue")
        search.used = entry + 1
    tick = int(min(priority * TICKS_PER_CELL, _LAST_TICK))
    search.queue[entry] = tick << _NODE_BITS | node
    below[entry], below[tick & _RING - 1] = below[tick & _RING - 1], entry
    search.tick, search.queued = min(int(search.tick), tick), search.queued + 1


@helper
def begin(search: Search, origin: int) -> None:
    costs = search.costs[search.first_touched : search.last_touched + 1]
    for node in range(len(costs)):
        costs[node] = UNSEEN
    for stack in range(_RING):
        search.below[stack] = 0
    search.first_touched = search.last_touched = origin
    search.tick, search.queued, search.used, search.spare = 0, 0, _RING, 0
    search.costs[origin], search.parents[origin] = START_COST, origin
    push(search, origin, 0.0)


@helper
def next_node(search: Search, pitch: int) -> int:
    """The most promising node that is not settled, or NO_NODE. Of equals, the last one pushed.

    The caller may then write to the costs within two rows of it.
    """
    below, tick = search.below, int(search.tick)
    above, lap_end, soonest = tick & _RING - 1, tick + _RING, 1 << 62
    while search.queued:
        entry = int(below[above])
        if not entry:
            tick += 1
            if tick == lap_end:
                tick, lap_end, soonest = soonest, soonest + _RING, 1 << 62
            above = tick & _RING - 1
            continue
        due, node = int(search.queue[entry]) >> _NODE_BITS, int(search.queue[entry]) & _NODE_MASK
        if due != tick:
            above, soonest = entry, min(soonest, due)
            continue
        below[above], below[entry], search.spare = below[entry], search.spare, entry
        search.tick, search.queued = tick, search.queued - 1
        if search.costs[node] > 0:
            search.first_touched = min(int(search.first_touched), max(node - 2 * pitch - 2, 0))
            search.last_touched = max(int(search.last_touched), node + 2 * pitch + 2)
            return node
    return NO_NODE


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

"""One stride at a time, by the planner's own `walkable` and `speed`."""

from highground.game.jit import helper
from highground.systems.patrol.components import TICKS_PER_S, Soldier
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance, leg_time, walkable

TICK_S = 1 / TICKS_PER_S
_STRIDE_CELLS, _STRIDE_M = 0.5, 2.5
_GAIN_CELLS = 1e-6
# The cosine and sine of each turn that he tries, in order, to slide round what is in his way.
_SLIDES = (
    *((1.0, 0.0), (0.8660254037844386, 0.5), (0.8660254037844386, -0.5)),
    *((0.5, 0.8660254037844386), (0.5, -0.8660254037844386), (0.0, 1.0), (0.0, -1.0)),
)


@helper
def is_striding(soldier: Soldier) -> bool:
    stride, at = soldier.stride, soldier.position
    return (stride.left_s > 0) & (at.column == stride.last_column) & (at.row == stride.last_row)


@helper
def begin_stride(theatre: Theatre, soldier: Soldier, x: float, y: float, credit: float) -> int:
    """Step toward a point, which is not his own. Returns 0 if straight, more if he slides, else -1.

    His progress is the distance left to the point, less `credit`: how far along his way it lies.
    """
    land, stride, x0, y0 = (
        theatre.land,
        soldier.stride,
        soldier.position.column,
        soldier.position.row,
    )
    left, longest = distance(x0, y0, x, y), min(_STRIDE_CELLS, _STRIDE_M / land.cell_m)
    share = min(1.0, longest / left)
    across, down = (x - x0) * share, (y - y0) * share
    for turn in range(len(_SLIDES)):
        cosine, sine = _SLIDES[turn]
        x1, y1 = x0 + (across * cosine - down * sine), y0 + (across * sine + down * cosine)
        if turn == 0 and share == 1.0:
            x1, y1 = x, y
        if walkable(land, x0, y0, x1, y1):
            stride.column, stride.row, stride.last_column, stride.last_row = x1, y1, x0, y0
            stride.left_s = max(leg_time(land, x0, y0, x1, y1), 1e-3)
            stride.column_per_tick = (x1 - x0) * (TICK_S / stride.left_s)
            stride.row_per_tick = (y1 - y0) * (TICK_S / stride.left_s)
            left = distance(x1, y1, x, y) - credit
            stride.gaining = left < soldier.watch.nearest - _GAIN_CELLS
            soldier.watch.nearest = min(soldier.watch.nearest, left)
            return turn
    stride.left_s, stride.gaining = 0.0, False
    return -1


@helper
def walk(soldier: Soldier, seconds: float) -> float:
    """Go on with his stride for a while. Returns the seconds left over if it ends."""
    stride, at = soldier.stride, soldier.position
    spare_s = seconds - stride.left_s
    if spare_s < 0:
        at.column += stride.column_per_tick * (seconds * TICKS_PER_S)
        at.row += stride.row_per_tick * (seconds * TICKS_PER_S)
    else:
        at.column, at.row = stride.column, stride.row
    stride.left_s, stride.last_column, stride.last_row = max(-spare_s, 0.0), at.column, at.row
    return max(spare_s, 0.0)

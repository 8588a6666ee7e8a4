"""Room for the rows of a cache, which are filled as they are needed."""

from highground.game.jit import helper
from highground.game.records import Array, Record, array

MAX_ROWS = 16384
MAX_KEYS = 4 * (2**16 + 2)


class Shelf(Record):
    """Which rows of a cache hold which keys. When it is full, the oldest row is reused."""

    rows: int
    oldest: int
    holder: Array[int] = array(MAX_ROWS)  # Each row's key + 1.
    row: Array[int] = array(MAX_KEYS)  # Each key's row + 1.


@helper
def claim(shelf: Shelf, key: int) -> int:
    """Give `key` the oldest row. Use one row at a time: the next claim may take it."""
    row = shelf.oldest
    shelf.oldest = row + 1 if row + 1 < shelf.rows else 0
    if shelf.holder[row] > 0:
        shelf.row[shelf.holder[row] - 1] = 0
    shelf.holder[row] = key + 1
    shelf.row[key] = row + 1
    return row

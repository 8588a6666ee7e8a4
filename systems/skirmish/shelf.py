"""Room for the rows of the route and sight caches, which are filled as they are needed."""

from highground.game.jit import helper
from highground.systems.skirmish.arena import Shelf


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

"""A minefield in Python: a component, a system, and a score term that steers round the mines.

Mines lie in every zone. A unit that ends a move on one takes it in the Legs.
minefield_compiled.py is the same game at the speed of the batch loop.
"""

from dataclasses import dataclass

import numpy as np

from highground.game import Session, Setup, System
from highground.policies import SafeApproach


@dataclass
class Mine:
    column: int
    row: int
    live: bool = True


def minefield(world):
    if not world.get_component(Mine):
        for centre in world.board.zones:
            for column, row in world.board.flower(centre)[::2]:
                world.create_entity(Mine(column, row))
    if any(event["kind"] in ("move", "boost") for event in world.new_events):
        units = {(u.position.column, u.position.row): u for u in world.units().values()}
        for _, mine in world.get_component(Mine):
            if mine.live and (mine.column, mine.row) in units:
                mine.live = False
                unit = units[mine.column, mine.row]
                taken = world.hurt(unit.id, world.dice.integers(2, 6), "legs")
                world.tally.damage[1 - unit.callsign.side] += taken


def avoid_mines(view):
    """Points for each option."""
    live = {(mine.column, mine.row) for _, mine in view.get_component(Mine) if mine.live}
    return np.array([-5.0 * ((option.column, option.row) in live) for option in view.options])


class Wary(SafeApproach):
    terms = {"mines": avoid_mines}


def mined(**keys):
    return Setup(systems=[System(minefield, after="movement")], **keys)


if __name__ == "__main__":
    session = Session(mined(a=Wary()))
    session.run(steps=50)
    loaded = Session.from_bytes(session.to_bytes(), plugins=[Mine, minefield, Wary])
    assert loaded.run() == session.run()
    print("Mines set off:", sum(not mine.live for _, mine in loaded.world.get_component(Mine)))

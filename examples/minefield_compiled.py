"""The game of minefield.py, with its component, system and score term compiled for `run_batch`."""

from highground.game import Component, Session, Setup, Store, System, bounded, kernel, run_batch
from highground.game.rng import roll
from highground.policies import SafeApproach
from highground.systems.skirmish.damage import wound
from highground.systems.skirmish.events import Location
from highground.systems.skirmish.units import cell_of


class Mine(Component):
    cell: int = bounded(0, 65535)  # A save with any other value is refused.
    live: bool


mines = Store(Mine)


@kernel
def lay(match, cell):
    mine = mines.create(match)
    mine.cell, mine.live = cell, True


@kernel
def minefield(match, arena):
    if mines.count(match) == 0:
        for zone in range(arena.zone_count):
            centre = arena.centres.cells[zone]
            lay(match, centre)
            for cell in arena.neighbours[centre].cells[1::2]:
                if cell >= 0:
                    lay(match, cell)
    if match.turn.work.move:
        for index in range(mines.count(match)):
            mine = mines.get(match, index)
            for unit in match.units.rows[: match.units.count]:
                if mine.live and mine.cell == cell_of(arena, unit):
                    mine.live = False
                    taken = wound(match, arena, unit, Location.LEGS.value, 2 + roll(match.dice, 4))
                    match.tally.damage[1 - unit.callsign.side] += taken


@kernel
def avoid_mines(match, arena, index):
    """Points for one option. Mines lie only in zones, so most options need no search."""
    cell = match.options[index].cell
    for number in range(mines.count(match) if arena.sites[cell].zones else 0):
        mine = mines.get(match, number)
        if mine.live and mine.cell == cell:
            return -5.0
    return 0.0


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
    for policy in (SafeApproach(), Wary()):
        peaceful = mined(a=policy, b=policy, rules={"rounds": 2})  # Before any shot is fired.
        damage = run_batch(peaceful, range(2000))["damage"].sum(axis=1).mean()
        print(f"{type(policy).__name__} takes {damage:.1f} damage from mines in two rounds")

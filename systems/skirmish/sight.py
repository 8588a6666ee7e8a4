"""Line of sight, in integers and the same from both ends, and the shot that it allows.

A *shot* is one byte that holds all that a chance to hit depends on: the range, which end is
higher, and whether the target has cover. `Weapon.hit_percent` is indexed by it.
"""

from highground.game.jit import helper, kernel
from highground.maps.board import Ground
from highground.maps.hexes import DIRECTIONS, OFF_BOARD
from highground.systems.shelf import claim
from highground.systems.skirmish.arena import MAX_RANGE, Arena, Sight
from highground.systems.skirmish.units import hex_distance

UNKNOWN = 0
NO_SHOT = 1
EYE_LEVELS = 1

# What a line passes, as bits.
_CLEAR, _WALL_AT_START, _WALL_AT_END = 1, 2, 4


@helper
def encode_shot(distance: int, height_edge: int, covered: int) -> int:
    """`height_edge` is 1 from above, -1 from below, and 0 on the level."""
    return distance * 6 + (height_edge + 1) * 2 + covered


@helper
def _follow_line(arena: Arena, start: int, end: int, lean: int) -> int:
    """Walk the hexes between two cells. On an edge between two, `lean` (0 or 1) picks one."""
    here, there = arena.sites[start], arena.sites[end]
    q, r = int(there.q) - int(here.q), int(there.r) - int(here.r)
    # Any line is `straight` steps in one direction mixed with `turned` steps in the next.
    way, straight, turned = 0, 0, 0
    for way in range(6):
        q0, r0 = DIRECTIONS[way]
        q1, r1 = DIRECTIONS[(way + 1) % 6]
        straight, turned = q * r1 - r * q1, q0 * r - r0 * q
        if straight > 0 and turned >= 0:
            break
    steps = straight + turned
    found, forests, cell, drift = _CLEAR, 0, start, steps - lean
    for step in range(1, steps):
        drift += 2 * turned
        turns = drift >= 2 * steps
        drift -= 2 * steps * turns
        cell = int(arena.neighbours[cell].cells[(way + turns) % 6])
        if cell == OFF_BOARD:
            return 0
        site = arena.sites[cell]
        # How far the line is above this hex's ground, in levels times `steps`.
        above = int(here.level) * (steps - step) + int(there.level) * step
        above += (EYE_LEVELS - int(site.level)) * steps
        if above <= (arena.rules.wall_height * steps if site.ground == Ground.WALL else 0):
            return 0
        if site.ground == Ground.FOREST and above <= arena.rules.forest_height * steps:
            forests += 1
            if forests >= arena.rules.forests_to_block:
                return 0
        if site.ground == Ground.LOW_WALL:
            if step == 1 and site.level >= here.level:
                found |= _WALL_AT_START
            if step == steps - 1 and site.level >= there.level:
                found |= _WALL_AT_END
    return found


@helper
def trace(arena: Arena, start: int, end: int, sight: Sight) -> None:
    """Work out the shots between two cells. Of two grazing lines, the better one counts."""
    sight.inbound = sight.outbound = NO_SHOT
    distance = hex_distance(arena, start, end)
    if distance == 0 or distance > MAX_RANGE:
        return
    left, right = _follow_line(arena, start, end, 0), _follow_line(arena, start, end, 1)
    found = left & right if left and right else left | right
    if found:
        here, there = arena.sites[start], arena.sites[end]
        edge = int(here.level > there.level) - int(here.level < there.level)
        cover_here = here.ground == Ground.FOREST or (found & _WALL_AT_START) != 0
        cover_there = there.ground == Ground.FOREST or (found & _WALL_AT_END) != 0
        sight.outbound = encode_shot(distance, edge, int(cover_there))
        sight.inbound = encode_shot(distance, -edge, int(cover_here))


@helper
def sights_start(arena: Arena, cell: int) -> int:
    """Where in `arena.sights` a cell's row begins. `trace` fills in entries still UNKNOWN."""
    row = arena.sight_shelf.row[cell] - 1
    if row < 0:
        row = claim(arena.sight_shelf, cell)
        for index in range(row * arena.cells, (row + 1) * arena.cells):
            arena.sights[index].inbound = arena.sights[index].outbound = UNKNOWN
    return row * arena.cells


@kernel
def shot_between(arena: Arena, shooter: int, target: int) -> int:
    sight = arena.sights[sights_start(arena, target) + shooter]
    if sight.inbound == UNKNOWN:
        trace(arena, target, shooter, sight)
    return int(sight.inbound)

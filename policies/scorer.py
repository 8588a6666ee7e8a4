"""The one position scorer:

    score = offense - threat + zone occupancy + approach - 0.05 * movement cost
    approach = -w * distance to the nearest enemy - 0.2 * distance to the nearest zone

It weighs a ruleset's `Prospects`, and knows nothing else of the ruleset. Scores are whole
millionths of a point, so that a tie is a tie on every machine.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper
from highground.game.state import Seat
from highground.systems.fields import NO_ROUTE
from highground.systems.prospects import CONTESTED, HELD, Prospects

POINT = 1_000_000
TERMS = ("offense", "threat", "occupancy", "enemy_approach", "zone_approach", "movement")

# Places in `Seat.settings`.
AGGRESSION, OUTWARD, WHOLE_ZONES, CAREFUL = range(4)

MOST_ADDED = 1e7
_IN_HELD_ZONE = POINT
_IN_CONTESTED_ZONE = 4 * POINT


class Weights(NamedTuple):
    offense: int  # For each hundredth of a point of damage.
    threat: int
    enemy_approach: int  # For each unit of distance.
    zone_approach: int
    movement: int
    careful: bool  # "No route" costs the penalty, where the others take the straight distance.
    ground_shot: int  # The best offense from any place with a route to a zone.


@helper
def weigh(prospects: Prospects, seat: Seat) -> Weights:
    aggression, careful = seat.settings[AGGRESSION], seat.settings[CAREFUL] != 0
    offense = int(aggression * (POINT // 100) + 0.5)
    prospects.has_added, ground_shot = False, 0
    if careful and prospects.can_shoot and prospects.has_zones:
        for index in range(prospects.count):
            has_way_down = prospects.zone_route[index] != NO_ROUTE
            ground_shot = max(ground_shot, int(prospects.offense[index]) * has_way_down)
    point = POINT / prospects.scale
    enemy = int((0.1 + 0.4 * aggression) * point + 0.5)
    zone, movement = int(0.2 * point + 0.5), int(0.05 * point + 0.5)
    return Weights(offense, POINT // 100 - offense, enemy, zone, movement, careful, ground_shot)


@helper
def _distances(prospects: Prospects, weights: Weights, index: int) -> tuple[int, int]:
    """To the nearest enemy and the nearest zone. With no goals of a kind, that term is absent."""
    enemy = int(prospects.enemy_route[index]) * prospects.has_enemies
    zone = int(prospects.zone_route[index]) * prospects.has_zones
    if max(enemy, zone) == NO_ROUTE:
        # A shot excuses a perch with no way down only if no ground offers one as good.
        to_beat = weights.ground_shot if zone == NO_ROUTE else 0
        excused = not weights.careful or (
            prospects.can_shoot and prospects.offense[index] > to_beat
        )
        if enemy == NO_ROUTE:
            enemy = int(prospects.enemy_straight[index] if excused else prospects.penalty)
        if zone == NO_ROUTE:
            zone = int(prospects.zone_straight[index] if excused else prospects.penalty)
    return enemy, zone


@helper
def terms(
    prospects: Prospects, weights: Weights, index: int
) -> tuple[int, int, int, int, int, int]:
    """A place's score, as the addends named in TERMS."""
    enemy, zone = _distances(prospects, weights, index)
    occupancy = prospects.occupancy[index]
    return (
        weights.offense * int(prospects.offense[index]),
        -weights.threat * int(prospects.threat[index]),
        _IN_HELD_ZONE * (occupancy == HELD) + _IN_CONTESTED_ZONE * (occupancy == CONTESTED),
        -weights.enemy_approach * enemy,
        -weights.zone_approach * zone,
        -weights.movement * int(prospects.cost[index]),
    )


@helper
def is_barred(prospects: Prospects, weights: Weights, index: int) -> bool:
    """A careful unit with a blade never gives up its route to a zone. Place 0 is where it is."""
    is_bound = weights.careful & prospects.has_blade & (prospects.zone_route[0] != NO_ROUTE)
    return is_bound & (prospects.zone_route[index] == NO_ROUTE)


@helper
def add_term(prospects: Prospects, index: int, points: float) -> None:
    """Set what a user's terms add to a place's score. Call it for every place, after `weigh`."""
    if points != points:
        raise ValueError("a score term is NaN")
    prospects.has_added = True
    prospects.added[index] = round(min(max(points, -MOST_ADDED), MOST_ADDED) * POINT)


@helper
def best_place(prospects: Prospects, weights: Weights) -> int:
    best, best_rank = 0, -(2**62)
    flip = 0 if prospects.mirrored else 2**16 - 1
    for index in range(prospects.count):
        offense, threat, occupancy, enemy, zone, movement = terms(prospects, weights, index)
        score = offense + threat + occupancy + enemy + zone + movement
        score += int(prospects.added[index]) if prospects.has_added else 0
        rank = score * 2**16 + (int(prospects.place[index]) ^ flip)
        rank = best_rank if is_barred(prospects, weights, index) else rank
        best = index if rank > best_rank else best
        best_rank = max(rank, best_rank)
    return best


@helper
def write_terms(prospects: Prospects, weights: Weights, table: NDArray[np.float64]) -> None:
    """Fill the row of each place that `best_place` considers with its terms, in points."""
    for index in range(prospects.count):
        if not is_barred(prospects, weights, index):
            for column, term in enumerate(terms(prospects, weights, index)):
                table[index, column] = term / POINT

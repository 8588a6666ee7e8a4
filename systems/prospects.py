"""What a ruleset tells the position scorer about the places that a unit could go."""

from highground.game.records import Array, Record, array

MAX_PROSPECTS = 2800


class Prospects(Record):
    """Facts, not opinions: one entry in each array for each of the first `count` options."""

    count: int
    has_enemies: bool
    has_zones: bool
    has_blade: bool  # The unit fights hand to hand, so it must stay able to walk to the fight.
    can_shoot: bool  # Its offense is ranged fire.
    mirrored: bool  # Ties go to the highest place, so that mirrored sides play alike.
    scale: int  # How many units of cost or distance the scorer takes as one.
    penalty: int  # A distance above that of any real route on this map.
    place: Array[int] = array(MAX_PROSPECTS, "<u2")  # A number for the place, to break ties.
    cost: Array[int] = array(MAX_PROSPECTS)
    offense: Array[int] = array(MAX_PROSPECTS)  # Damage expected of its best attack, times 100.
    threat: Array[int] = array(MAX_PROSPECTS)  # Damage expected from all enemies, times 100.
    occupancy: Array[int] = array(MAX_PROSPECTS)  # OUTSIDE, HELD or CONTESTED.
    # By route, or NO_ROUTE. The straight distance is filled in only where the scorer can need it.
    enemy_route: Array[int] = array(MAX_PROSPECTS)
    enemy_straight: Array[int] = array(MAX_PROSPECTS)
    zone_route: Array[int] = array(MAX_PROSPECTS)
    zone_straight: Array[int] = array(MAX_PROSPECTS)
    # The scorer's own space: what a user's terms add, in millionths of a point.
    has_added: bool
    added: Array[int] = array(MAX_PROSPECTS, "<i8")


OUTSIDE = 0
HELD = 1  # In a zone that its friends would hold without it.
CONTESTED = 2  # In a zone that they would not.

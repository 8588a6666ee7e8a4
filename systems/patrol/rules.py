"""The rule values that a scenario can change. data/rules.toml gives and explains the defaults."""

from highground.game.records import Record, bounded
from highground.systems.patrol.components import MAX_RANGE_M, MAX_SQUADS


class ByCover(Record):
    """A percentage for each land cover that a soldier can stand on."""

    open: float = bounded(0, 100)
    trail: float = bounded(0, 100)
    field: float = bounded(0, 100)
    scrub: float = bounded(0, 100)
    forest: float = bounded(0, 100)
    scree: float = bounded(0, 100)
    ford: float = bounded(0, 100)
    built: float = bounded(0, 100)


class Rules(Record):
    minutes: int = bounded(1, 1440)
    zone_points: int = bounded(0, 1000)
    ask_s: int = bounded(1, 60)
    planner: int = bounded(0, 2)
    law: int = bounded(0, 1)
    spacing_m: float = bounded(0, 50)
    bound_m: float = bounded(1, 2000)
    stall_s: int = bounded(1, 600)
    retries: int = bounded(0, 98)
    retry_s: int = bounded(0, 600)
    looks: int = bounded(1, MAX_SQUADS)
    sight_m: float = bounded(1, MAX_RANGE_M)
    spot_percent: float = bounded(0, 100)
    spot_half_range_m: float = bounded(1, MAX_RANGE_M)
    forest_depth_m: float = bounded(1, MAX_RANGE_M)
    track_s: int = bounded(1, 600)
    memory_s: int = bounded(1, 3600)
    fire_s: int = bounded(1, 600)
    halted_percent: float = bounded(0, 100)
    dug_in_percent: float = bounded(0, 100)
    pinned_percent: float = bounded(0, 100)
    unsteady_percent: float = bounded(0, 100)
    pinned_s: int = bounded(0, 600)
    max_suppression_s: int = bounded(0, 600)
    kia_percent: float = bounded(0, 100)
    concealment: ByCover
    protection: ByCover

"""The rule values that a scenario can change. data/rules.toml gives and explains the defaults."""

from highground.game.records import Record, bounded
from highground.systems.skirmish.state import MAX_ROUNDS

MAX_STEP_COST = 15


class Costs(Record):
    open: int = bounded(1, MAX_STEP_COST)
    rough: int = bounded(1, MAX_STEP_COST)
    forest: int = bounded(1, MAX_STEP_COST)
    water: int = bounded(1, MAX_STEP_COST)


class Rules(Record):
    rounds: int = bounded(1, MAX_ROUNDS)
    zone_points: int = bounded(0, 1000)
    cost: Costs
    climb_levels: int = bounded(0, 9)
    climb_cost: int = bounded(0, MAX_STEP_COST)
    jump_levels: int = bounded(0, 99)
    safe_drop: int = bounded(0, 99)
    fall_damage: int = bounded(0, 10)
    wall_height: int = bounded(0, 999)
    forest_height: int = bounded(0, 999)
    forests_to_block: int = bounded(1, 99)
    cover_percent: int = bounded(0, 100)
    height_percent: int = bounded(0, 100)
    min_hit_percent: int = bounded(0, 100)
    max_hit_percent: int = bounded(0, 100)
    legs_percent: int = bounded(0, 50)
    arm_percent: int = bounded(0, 25)
    trooper_health: int = bounded(1, 99)
    parry_percent: int = bounded(0, 100)
    ripostes: int = bounded(0, 99)
    counter_strikes: int = bounded(0, 20)
    free_strikes: int = bounded(0, 20)

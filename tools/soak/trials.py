"""The soak's set-ups, each made from its number alone, and the playing of them."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from highground.game import HighgroundError, Setup, System, run_batch
from highground.game.inputs import read_toml
from highground.maps import Board, generate_valley
from highground.maps.hexes import LAYOUTS
from highground.systems.skirmish.scenario import DATA
from highground.tools.arenas import generate_board
from highground.tools.soak.patrol import patrol_referee
from highground.tools.soak.skirmish import skirmish_referee

MATCHES_PER_BOARD = 500
_PATROL_POLICIES = ("random", "random", "safeapproach", "baseline", "zonegoals", "goalpath")
_COUNTED = ("steps", "kills", "falls", "stalls", "stranded")


class Trial(NamedTuple):
    name: str
    setup: Setup
    seeds: range


def play(trials: Iterable[Trial], threads: int | None = None) -> Counter[str]:
    """How much happened. The batch also runs the ruleset's audit after each referee."""
    seen: Counter[str] = Counter(matches=0)
    for name, setup, seeds in trials:
        try:
            rows = run_batch(setup, seeds, threads)
        except HighgroundError as error:
            raise HighgroundError(f"{name}, {error}") from error
        seen["matches"] += len(rows)
        seen["wipes"] += int((rows["reason"] == "wipe").sum())
        seen.update(
            {key: int(rows[key].sum()) for key in rows.dtype.names or () if key in _COUNTED}
        )
    return seen


def skirmishes(matches: int, first: int = 0, per_board: int = MATCHES_PER_BOARD) -> Iterator[Trial]:
    chassis = sorted(read_toml(DATA / "catalog.toml")["chassis"])
    for number, start in enumerate(range(0, matches, per_board), first):
        dice = random.Random(number)
        board = _board(number, dice)
        sizes = [dice.randint(1, len(board.spawns[side])) for side in "ab"]
        setup = Setup(
            map=board,
            a="random",
            b="random",
            roster_a=dice.choices(chassis, k=sizes[0]),
            roster_b=dice.choices(chassis, k=sizes[1]),
            first=dice.choice("ab"),
            rules={
                "rounds": dice.choice([1, 4, 7, 7, 7, 20]),
                "zone_points": dice.randint(1, 3),
                "fall_damage": dice.choice([2, 2, 7]),
                "trooper_health": dice.randint(1, 3),
                "ripostes": dice.randint(0, 2),
            },
            systems=[System(skirmish_referee)],
        )
        yield Trial(f"board {number}", setup, range(min(per_board, matches - start)))


def _board(number: int, dice: random.Random) -> Board:
    """Mostly small and crowded, so that there is a fight; and half have cliffs and traps."""
    widest, most = (64, 32) if number % 50 == 49 else (dice.choice([12, 16, 32]), 6)
    width, height = dice.randint(10, widest), dice.randint(10, widest)
    units = dice.randint(2, min(most, width * height // 15))
    board = generate_board(number, width, height, LAYOUTS[number % len(LAYOUTS)], units)
    if dice.random() < 0.5:
        return board
    levels = board.levels.copy()
    for cell in dice.sample(range(levels.size), levels.size // 5):
        levels.flat[cell] += dice.choice([-2, 1, 2])
    return board.replace(levels=levels)


def patrols(count: int, first: int = 0) -> Iterator[Trial]:
    for number in range(first, first + count):
        dice = random.Random(number)
        setup = Setup(
            "valley",
            map=generate_valley(number, dice.choice([128, 192, 256, 512])),
            a="random",
            b=dice.choice(_PATROL_POLICIES),
            roster_a=dice.choice(["platoon", "militia", "recon", ["scout"]]),
            roster_b=dice.choice(["platoon", "militia", "recon", ["cell"]]),
            rules={
                "law": dice.choice(["linear", "tobler"]),
                "planner": dice.choice(["auto", "valley", "climb"]),
                "zone_points": dice.randint(1, 3),
            },
            weapons={"rifle": {"hit_percent": dice.choice([2, 2, 20])}},
            systems=[System(patrol_referee)],
        )
        yield Trial(f"valley {number}", setup, range(number, number + 1))

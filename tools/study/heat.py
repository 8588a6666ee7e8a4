"""Where units die and stall, from a sample of a study's matches played again."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from highground.game import Game, Setup
from highground.game.inputs import Document
from highground.game.policy import HUMAN
from highground.maps import Board, Terrain
from highground.systems.patrol.game import Patrol
from highground.systems.skirmish import Skirmish
from highground.tools.study.blocks import Crew
from highground.tools.study.matches import Matches
from highground.tools.study.plan import Code, Leg
from highground.tools.study.stage import Mark, stored_setup

Ground = Board | Terrain
MAX_MAPS = 8
# A map's sample is of about this many steps, and between these numbers of matches.
_STEPS, _FEWEST, _MOST = 40_000, 8, 300


class Heat(NamedTuple):
    game: Game
    caption: str
    marks: list[Mark]


def ground_of(game: Game) -> Ground | None:
    """None in a ruleset that there is no drawing for."""
    if isinstance(game, Skirmish):
        return game.board
    return game.terrain if isinstance(game, Patrol) else None


def _fingerprint(ground: Ground) -> bytes:
    if isinstance(ground, Board):
        return ground.levels.tobytes() + ground.terrain.tobytes() + repr(ground.zones).encode()
    return hashlib.sha256(ground.heights.tobytes()).digest()


def _bare(matches: Matches, leg: Leg) -> Setup:
    """A leg's set-up with none of the users' code."""
    unplayed = msgspec.structs.replace(leg, policies=(Code(HUMAN), Code(HUMAN)))
    return stored_setup(matches.job(leg)._replace(leg=unplayed, systems=()))


def heat_maps(matches: Matches) -> Iterator[Heat]:
    """One for each map. Where each seed makes its own, it is of the seed with the most stalls."""
    plan = matches.store.plan
    keys: dict[str, bytes | None] = {}  # By resolved set-up.
    groups: dict[bytes, list[int]] = defaultdict(list)
    for number, matchup in enumerate(plan.matchups):
        leg = matchup.leg(0, 0)
        if leg.setup not in keys:
            ground = ground_of(_bare(matches, leg).game.for_seed(plan.seed))
            keys[leg.setup] = _fingerprint(ground) if ground else None
        if key := keys[leg.setup]:
            groups[key].append(number)
    with contextlib.closing(Crew(matches.timeout)) as crew:
        for numbers in list(groups.values())[:MAX_MAPS]:
            setup = _bare(matches, plan.matchups[numbers[0]].leg(0, 0))
            is_seeded = setup.game.for_seed(plan.seed) is not setup.game
            if not (rows := _sample(matches, numbers, is_seeded)):
                continue
            marks = []
            for row in sorted(rows, key=lambda row: (row["matchup"], row["swapped"], row["first"])):
                marks += crew.loaded(matches.job(matches.leg(row))).trace(row["seed"])
            game = setup.game.for_seed(rows[0]["seed"])
            ground = ground_of(game)
            assert ground is not None
            name = matches.matchup(rows[0]).conditions.get("map", ground.name)
            if is_seeded:
                name = f"The terrain of seed {rows[0]['seed']}"
            yield Heat(game, f"{name}: {len(rows)} matches", marks)


def _sample(matches: Matches, matchups: list[int], one_seed: bool) -> list[Document]:
    """The first pairs of the matchups, thinned at random so that no one kind is picked."""
    select = matches.store.select
    among = f"WHERE error IS NULL AND matchup IN ({', '.join(map(str, matchups))})"
    if one_seed:
        order = "stalls_a + stalls_b DESC, " * ("stalls_a" in matches.store.plan.tally)
        worst = select(f'{among} ORDER BY {order}"match" LIMIT 1')
        rows = worst and select(f"{among} AND seed = ?", worst[0]["seed"])
    else:
        rows = select(f"{among} AND pair < ?", max(2, _MOST // (2 * len(matchups)) + 1))
    if not rows:
        return []
    steps = sum(row["steps"] for row in rows) / len(rows)
    size = int(np.clip(_STEPS / max(steps, 1), _FEWEST, _MOST))
    return [rows[index] for index in np.random.default_rng(0).permutation(len(rows))[:size]]

"""That the soak catches a broken rule. test_signature.py runs a short one with bounds checked."""

import pytest

from highground.game import HighgroundError, Setup, System, kernel
from highground.game.state import Reason, destroy
from highground.maps import generate_valley
from highground.tools.soak.patrol import patrol_referee
from highground.tools.soak.skirmish import skirmish_referee
from highground.tools.soak.trials import Trial, play


@kernel
def cheat(match, arena):
    """The points for a zone say how."""
    how, unit = arena.rules.zone_points, match.units.rows[0]
    if how == 1 and unit.core.health < unit.core.max_health and match.turn.work.move:
        unit.core.health += 1
    if match.clock.step == 40:
        if how == 2:
            unit.position.column, unit.position.row = 16, 0
        elif how == 3:
            match.tally.score[0] -= 1
        elif how == 4:
            match.tally.kills[1] += 1
        elif how == 5:
            destroy(match, match.units, 0)
        elif how == 6:
            match.tally.damage[0] += 1
        elif how == 7:
            match.clock.reason, match.clock.winner = Reason.POINTS, 0
    if how == 8 and match.clock.reason == Reason.POINTS:
        match.clock.winner = 1 - match.clock.winner


@kernel
def cheat_on_patrol(match, theatre):
    how, soldier = theatre.rules.zone_points, match.soldiers.rows[0]
    if match.clock.step == 40:
        if how == 1:
            soldier.position.column += 0.1
        elif how == 2:
            match.tally.score[1] += 1
        elif how == 3:
            destroy(match, match.soldiers, 3)
        elif how == 4:
            match.clock.reason, match.clock.winner = Reason.WIPE, 0


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        (1, "health rose"),
        (2, "farther than its legs allow"),
        (3, "a score moved"),
        (4, "credited exactly once"),
        (5, "credited exactly once"),
        (6, "damage credited"),
        (7, "ending does not follow"),
        (8, "ending does not follow"),
    ],
)
def test_a_broken_rule_of_the_skirmish_is_caught_with_its_seed_and_step(how, fault):
    setup = Setup(rules={"zone_points": how}, systems=[System(cheat), System(skirmish_referee)])
    with pytest.raises(HighgroundError, match=rf"foundry, with seed \d, at step \d+, .*{fault}"):
        play([Trial("foundry", setup, range(5))], threads=1)


@pytest.mark.parametrize(
    ("how", "fault"),
    [(1, "faster than the law"), (2, "a score moved"), (3, "exactly once"), (4, "does not follow")],
)
def test_a_broken_rule_of_the_patrol_is_caught(how, fault):
    systems = [System(cheat_on_patrol), System(patrol_referee)]
    setup = Setup(
        "valley", map=generate_valley(1, 128), rules={"zone_points": how}, systems=systems
    )
    with pytest.raises(HighgroundError, match=f"at step 41, .*{fault}"):
        play([Trial("valley", setup, range(1))], threads=1)

"""The roof trap, and Quarry's blocked centres."""

import numpy as np
import pytest

from highground.game import Session, Setup
from highground.maps import Ground, load_board
from highground.policies import GoalPath, SafeApproach, ZoneGoals
from highground.systems.skirmish import Act
from support import (
    board,
    destinations,
    duel,
    events,
    hexes,
    place_of,
    play,
    search,
    step_cost,
    touching,
)

FOUNDRY = load_board("foundry")
ROOF = set(search(FOUNDRY, (24, 6), jump=True))
FLAWED = ("baseline", "goalpath", "zonegoals")
AGGRESSIONS = (0.5, 0.75, 1)


def to_round_two(policy, aggression):
    both = f"{policy},aggression={aggression}"
    session = Session(Setup("foundry", a=both, b=both, seed=300000))
    while session.decision.round == 1:
        session.step()
    return session, [session.world.unit(name) for name in ("B1", "B2", "B3")]


def test_the_roof_is_fourteen_hexes_that_jump_gets_on_to_and_only_a_fall_gets_off():
    named = {(24, 6), (25, 6), (24, 7), (25, 8), (25, 9), (26, 10), (27, 10), (26, 11), (27, 11)}
    assert len(ROOF) == 14
    assert named | {(28, 13)} <= ROOF
    assert {FOUNDRY.levels[row, column] for column, row in ROOF} == {2}
    assert FOUNDRY.levels[10, 28] == FOUNDRY.levels[6, 23] == 0
    assert (FOUNDRY.spawns["b"][0], len(FOUNDRY.zones)) == ((29, 10), 4)
    assert step_cost(FOUNDRY, (28, 10), (27, 10), jump=True) == 1
    flowers = [place for centre in FOUNDRY.zones for place in FOUNDRY.flower(centre)]
    field = Setup().game.goal_field(flowers, "jump")
    cut_off = {p for p in hexes(FOUNDRY) if FOUNDRY.passable[p[::-1]] and np.isinf(field[p[::-1]])}
    assert cut_off == ROOF | {(31 - column, 19 - row) for column, row in ROOF}


def test_the_roof_at_minus_9_20_outranks_a_way_round_at_minus_11_20():
    """B1's first move: the roof has no route, so it counts 19 and 7 straight hexes."""
    session = Session(Setup(a="human", b="human", first="b"))
    position = session.world.unit("A1").position
    position.column, position.row = 7, 7
    play(session, "activate B1")
    view = session.pending
    roof = GoalPath(0.75).scores(view)[GoalPath(0.75).choose(view)]
    assert view.describe(GoalPath(0.75).choose(view)) == "move to (25, 9) at cost 4"
    assert roof.tolist() == pytest.approx((0, 0, 0, -0.4 * 19, -0.2 * 7, -0.05 * 4, -9.20))
    assert view.describe(SafeApproach(0.75).choose(view)) == "move to (27, 6) at cost 4"

    lane = duel(board(". " * 25, zones=[(19, 0)]), "duelist").pending  # Routes of 20 and 15.
    ground = GoalPath(0.75).scores(lane)[4]
    assert ground.tolist() == pytest.approx((0, 0, 0, -0.4 * 20, -0.2 * 15, -0.05 * 4, -11.20))


@pytest.mark.parametrize("aggression", AGGRESSIONS)
@pytest.mark.parametrize("policy", FLAWED)
def test_the_flawed_policies_walk_on_to_the_roof_and_stay(policy, aggression):
    session, units = to_round_two(policy, aggression)
    assert all(place_of(unit) in ROOF for unit in units)
    assert [(unit.legs.health, unit.legs.max_health) for unit in units] == [(7, 7)] * 3
    result = session.run()
    moves = [event for event in events(session, "move", "boost") if event["unit"][0] == "B"]
    assert all(tuple(event["path"][-1]) in ROOF for event in moves)
    for kind in ("stranded", "stall"):
        assert {event["unit"] for event in events(session, kind)} == {"B1", "B2", "B3"}
    assert (result.score["b"], result.stranded["b"], result.falls["b"]) == (0, 3, 0)


@pytest.mark.parametrize("policy", ["baseline", "goalpath"])
def test_b1s_first_move_is_straight_on_to_the_roof(policy):
    session, _ = to_round_two(policy, 0.75)
    first = events(session, "move", unit="B1")[0]
    assert first["path"] == [[29, 10], [28, 10], [27, 10], [26, 10], [25, 9]]


@pytest.mark.parametrize("aggression", AGGRESSIONS)
def test_safeapproach_goes_round_and_scores(aggression):
    session, units = to_round_two("safeapproach", aggression)
    moves = [event for event in events(session, "move", "boost") if event["unit"][0] == "B"]
    assert not {tuple(place) for event in moves for place in event["path"]} & ROOF
    for unit in units:
        assert set(FOUNDRY.zones) <= search(FOUNDRY, place_of(unit), jump=True).keys()
    result = session.run()
    assert result.score["b"] > 0
    assert result.exchanges["b"] > 0 or aggression == 0.5


def test_a_unit_on_the_roof_can_open_an_exchange_with_one_on_the_ground():
    spawns = {"a": [[23, 6], [0, 0], [0, 1]], "b": [[24, 6], [31, 0], [31, 1]]}
    session = Session(Setup(a="human", b="human", first="b", spawns=spawns))
    play(session, "activate B1", "stay", "attack A1 (blade)", "parry")
    assert session.result.exchanges["b"] == 1


def test_quarrys_centres_are_blocked_but_its_flowers_reach_616_hexes():
    game = Setup("quarry").game
    assert game.board.zones[:2] == ((15, 7), (16, 12))
    for column, row in game.board.zones[:2]:
        assert game.board.terrain[row, column] == Ground.LOW_WALL
        for legs in ("ordinary", "jump"):
            for outward in (False, True):
                assert np.isinf(game.goal_field([(column, row)], legs, outward=outward)).all()
            assert np.isfinite(game.goal_field(game.board.flower((column, row)), legs)).sum() == 616


def test_only_flower_goals_see_a_zone_with_a_blocked_centre():
    spawns = {"a": [[13, 6], [0, 0], [0, 1]]}
    session = Session(Setup("quarry", a="human", spawns=spawns))
    play(session, "activate A1")
    assert (14, 7) in destinations(session)
    assert (14, 7) in touching(session.game.board, (15, 7))
    options = session.pending.options
    petal = (options["act"] == Act.MOVE) & (options["column"] == 14) & (options["row"] == 7)
    assert ZoneGoals().scores(session.pending)["zone_approach"][petal] == 0
    assert GoalPath().scores(session.pending)["zone_approach"][petal] < -1.5

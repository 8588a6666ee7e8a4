from itertools import pairwise

import pytest

from highground.game import Session, Setup
from highground.systems.skirmish import Act, JumpJets
from support import (
    board,
    destinations,
    duel,
    events,
    place_of,
    play,
    random_board,
    search,
    step_cost,
    touching,
)


def test_terrain_has_its_costs_and_walls_are_impassable():
    assert destinations(duel(board(". . r f ~ . ."), "courier")) == {
        (0, 0): 0,
        (1, 0): 1,
        (2, 0): 3,
        (3, 0): 5,
    }
    ground = board(". w . ~ # . .", a=[(2, 0)])
    assert destinations(duel(ground, "courier")) == {(2, 0): 0, (3, 0): 3}


def test_ordinary_legs_climb_one_level_for_one_more():
    assert destinations(duel(board(levels="0 1 3 3 3"))) == {(0, 0): 0, (1, 0): 2}


def test_jump_climbs_two_levels_for_nothing_but_not_three():
    session = duel(board(levels="0 2 3 6 6"), "duelist")
    assert destinations(session) == {(0, 0): 0, (1, 0): 1, (2, 0): 2}


def test_a_unit_that_loses_its_jump_jets_stops_climbing_two_levels():
    session = duel(board(levels="0 0 2 2 2"), "duelist")
    assert (2, 0) in destinations(session)
    session.world.remove_component(1, JumpJets)
    assert destinations(session) == {(0, 0): 0, (1, 0): 1}
    session.world.add_component(1, JumpJets())
    assert (2, 0) in destinations(session)


@pytest.mark.parametrize("chassis", ["bulwark", "duelist"])
def test_two_levels_down_is_a_fall_that_costs_the_ordinary_step_and_hurts_the_legs(chassis):
    session = duel(board(levels="3 2 0 0 0 0"), chassis)
    assert destinations(session) == {(0, 0): 0, (1, 0): 1}
    assert destinations(session, Act.FALL) == {(2, 0): 2, (3, 0): 3, (4, 0): 4}
    assert session.pending.options["fall_damage"].tolist() == [0, 0, 2, 2, 2]
    play(session, (3, 0))
    [fall] = events(session, "fall")
    assert (fall["from"], fall["to"], fall["levels"]) == ([1, 0], [2, 0], 2)
    assert session.world.unit("A1").legs.health == 5
    assert session.result.falls == {"a": 1, "b": 0}


def test_a_fall_that_breaks_the_legs_ends_the_move_there():
    session = duel(board(levels="5 0 0 0 0 0"))
    play(session, (3, 0))
    assert place_of(session.world.unit("A1")) == (1, 0)
    assert events(session, "move")[0]["path"] == [[0, 0], [1, 0]]
    assert len(events(session, "immobilised", unit="A1")) == 1


def test_a_squad_loses_troopers_to_a_fall():
    session = duel(board(levels="3 0 0 0"), "rifle_squad")
    play(session, (1, 0))
    assert session.world.unit("A1").troopers.count == 4


def test_units_pass_through_friends_but_not_enemies_and_share_no_hex():
    ground = board(". . . . . .", a=[(0, 0), (1, 0)], b=[(3, 0)])
    session = duel(ground, "courier courier")
    play(session, "activate A1")
    assert destinations(session) == {(0, 0): 0, (2, 0): 2}


def test_a_boost_buys_distance_in_place_of_an_attack_and_opens_no_closed_step():
    session = duel(board(levels="0 0 0 0 0 0 2 2"))
    play(session, (4, 0), "boost")
    assert destinations(session) == {(4, 0): 0, (5, 0): 1, (3, 0): 1, (2, 0): 2}
    play(session, (5, 0))
    assert events(session, "boost")[0]["path"] == [[4, 0], [5, 0]]
    assert session.pending.side == "b"


def test_damaged_legs_halve_the_move_and_lost_legs_end_it():
    session = duel(board(". . . . . . . ."), "courier")
    legs = session.world.unit("A1").legs
    legs.health = 4
    assert max(destinations(session).values()) == 5
    legs.health = 3
    assert max(destinations(session).values()) == 3
    legs.health = 0
    assert session.pending.side == "b"  # With no move, no Boost and no target, A1 has no choice.


@pytest.mark.parametrize("seed", range(12))
def test_options_and_paths_agree_with_a_plain_search_in_random_play(seed):
    ground = random_board(seed)
    setup = Setup(map=ground, roster_a="combined", roster_b="ranged", a="random", b="random")
    session, checked = Session(setup.with_seed(seed)), 0
    jumps = {name: unit.jump_jets.present for name, unit in session.world.units().items()}
    while view := session.decision:
        if view.kind in ("move", "boost"):
            unit = view.unit
            limit = unit.chassis.move if view.kind == "move" else unit.chassis.boost
            limit = (limit + 1) // 2 if unit.legs.present and unit.legs.health <= 3 else limit
            enemies = {view.hex(other) for other in view.enemies}
            friends = {view.hex(other) for other in view.friends} - {view.hex(unit)}
            safe, any_way = (
                {
                    place: cost
                    for place, cost in search(
                        ground, view.hex(unit), unit.jump_jets.present, falls, enemies
                    ).items()
                    if cost <= limit and place not in friends
                }
                for falls in (False, True)
            )
            assert destinations(session) == safe
            assert destinations(session, Act.FALL) == {p: any_way[p] for p in any_way.keys() - safe}
            checked += 1
        session.step()
    assert checked > 10
    for event in events(session, "move", "boost"):
        steps = list(pairwise(map(tuple, event["path"])))
        assert all(end in touching(ground, start) for start, end in steps)
        unsafe = [s for s in steps if step_cost(ground, *s, jumps[event["unit"]]) is None]
        falls = events(
            session, "fall", step=event["step"], unit=event["unit"], round=event["round"]
        )
        assert {(tuple(f["from"]), tuple(f["to"])) for f in falls} >= set(unsafe)
        assert all(step_cost(ground, *s, jumps[event["unit"]], falls=True) for s in steps)

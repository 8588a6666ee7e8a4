import contextlib
import copy
import re

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highground.game import (
    HighgroundError,
    InputError,
    PluginError,
    Policy,
    Session,
    Setup,
    replay,
    run_batch,
)
from highground.game.savefile import seal
from highground.maps import Cover, Terrain, generate_valley
from highground.policies import Baseline, GoalPath, SafeApproach, ZoneGoals
from highground.systems.patrol import plan_route
from highground.tools.conformance import check_ruleset
from highground.tools.text.account import account
from ranges import exercise, flat
from support import events, numbers, oddities, places


def close_fight(**keys):
    """Two sides that meet within a minute on a small valley."""
    defaults = {"map": generate_valley(1, 128), "spawns": {"a": "ford_1", "b": "village_1"}}
    defaults |= {
        "roster_a": ["scout", "cell"],
        "roster_b": ["rifle"],
        "weapons.rifle.hit_percent": 20,
    }
    return Setup("valley", **defaults | {"rules.minutes": 4} | keys)


def test_the_valley_is_fifty_minutes_of_marching_and_fighting_that_ends_in_a_score():
    rows = run_batch(Setup("valley"), range(2000, 2012))
    assert len(set(rows["hash"])) == 12
    assert (rows["steps"] == 30_000).all()
    assert (rows["agent_steps"] <= 64 * 30_000).all()
    assert (rows["busy_steps"] > 0.75 * rows["agent_steps"]).all()
    assert (rows["casualties"] >= 3).all()
    assert (rows["score"] > 0).all()
    assert rows["stranded"].sum() == 0


def test_a_valley_saved_in_mid_march_or_mid_fight_resumes_to_the_batchs_hash():
    setup, session = Setup("valley", seed=5), Session(Setup("valley", seed=5))
    session.run(3333)
    marching = session.to_bytes()
    while not events(session, "wia", "kia"):
        session.run(501)
    expected = f"{run_batch(setup, [4, 5])['hash'][1]:016x}"
    assert Session.from_bytes(marching).run().hash == expected
    fighting = Session.from_bytes(session.to_bytes())
    assert fighting.run().hash == expected
    assert replay(fighting.to_bytes()).verified


@pytest.mark.parametrize("b", ["random", "baseline"])
def test_a_patrol_can_be_cloned_saved_and_loaded_all_through_a_fight(b):
    setup = close_fight(b=b, seed=1)
    assert check_ruleset(setup, every=37) > 600
    assert run_batch(setup, [1])["casualties"][0] > 0


def crowd(**keys):
    """More squads than a soldier can attend to, some out of his sight and some out of range."""
    spawns = {"a": ["ford_1", "gate", "village_2"], "b": ["village_1", "village_3"]}
    rosters = {"roster_a": ["scout", "cell", "rifle"] * 7, "roster_b": ["rifle", "cell"] * 9}
    return close_fight(spawns=spawns, **rosters, **{"rules.sight_m": 250} | keys)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, 0x6E0173562C586FF6),
        ({"a": "baseline,aggression=0.2", "rules.looks": 3}, 0x7EA6B332AB125051),
    ],
)
def test_a_crowded_fight_plays_as_it_did_when_every_pair_was_worked_out(keys, expected):
    (row,) = run_batch(crowd(**keys), [1])
    assert (row["casualties"] > 10, row["hash"]) == (True, expected)


@pytest.mark.parametrize("aggression", [0.1, 0.75, 1])
def test_a_choice_that_leaves_threats_unweighed_is_the_best_by_the_full_scores(aggression):
    session, policy, threatened = Session(crowd(a="human")), SafeApproach(aggression), 0
    while session.run().steps < 1500 and session.pending:
        scores, pick = policy.scores(session.pending), policy.choose(session.pending)
        assert scores["score"][pick] == pytest.approx(scores["score"].max(), abs=1e-7)
        threatened += scores["threat"].min() < 0 or aggression == 1
        session.submit(pick)
    assert threatened > 20


def test_a_view_that_is_read_later_still_shows_the_match_as_it_stood():
    session = Session(crowd(a="human"))
    while session.run().steps < 600:
        session.submit(0)
    late, prompt = session.pending, session.clone().pending
    tables = {name: getattr(prompt, name) for name in ("squads", "friends", "enemies", "contacts")}
    session.set_policy("a", "random")
    session.run()
    for name, table in tables.items():
        assert getattr(late, name).tolist() == table.tolist() != []


def test_the_seed_makes_the_terrain_unless_the_scenario_pins_one():
    def ground(**keys):
        return Session(Setup("valley", **keys)).world.terrain.heights

    assert (ground(seed=3) == generate_valley(3).heights).all()
    assert (ground(seed=4, map="valley:3", rules={"planner": "valley"}) == ground(seed=3)).all()


def test_places_are_found_fairly_on_bare_ground():
    heights = np.add.outer(np.abs(np.arange(200) - 100) * 2.0, np.zeros(300))
    game = Setup("valley", map=flat(300, 200, heights=heights)).game
    (a,), (b,) = game.spawns
    assert np.hypot(a[0] - b[0], a[1] - b[1]) > 200
    for name in ("middle", "op_1", "op_2"):
        (x, y), _ = game.objectives[name]
        assert np.hypot(x - a[0], y - a[1]) == pytest.approx(np.hypot(x - b[0], y - b[1]), rel=0.25)
    assert min(heights[int(game.objectives[op][0][1]), 0] for op in ("op_1", "op_2")) > 100


def test_the_sides_start_apart_in_a_maze_and_on_huge_cells():
    walls = [np.s_[(n % 2) * 2 : (n % 2) * 2 + 198, 3 * n + 2] for n in range(60)]
    for terrain in (flat(200, 200, walls), Terrain.from_heights(np.zeros((50, 50)), 900)):
        (a,), (b,) = Setup("valley", map=terrain).game.spawns
        assert plan_route(terrain, a, b).time_s > 1200


def test_a_zone_offers_each_side_the_part_that_it_can_reach_however_small():
    gorge = flat(cover=[(np.s_[:, 40], Cover.RIVER)])
    coarse = Terrain.from_heights(np.zeros((40, 40)), 90)
    for terrain, centre in ((gorge, (50, 20)), (coarse, (10.5, 10.5))):
        view = first_view(terrain, (5, 20), centre, radius_m=60)
        assert view.options[SafeApproach().choose(view)].zone == 0


def test_a_policy_that_raises_leaves_the_match_at_that_squads_decision():
    class Fails(Policy):
        def choose(self, view):
            return 1 // (view.name != "A2")

    session = Session(close_fight(a=Fails()))
    with pytest.raises(PluginError):
        session.run()
    assert session.decision.name == "A2"


def first_view(terrain, start, objective, radius_m=40):
    zone = {"goal": {"at": objective, "radius_m": radius_m}}
    session = exercise(terrain, a=start, b=start, objectives=zone)
    session.set_policy("a", "human")
    session.world.squad("A1").orders.ask_at = 0
    return session.pending


def minutes_to_zone(kind, view):
    return kind().scores(view)["zone_approach"][0] / -0.2 * 4


def test_uphill_is_not_downhill_to_a_policy_that_measures_the_right_way():
    view = first_view(
        flat(heights=np.add.outer(np.zeros(40), np.arange(80) * 3.0)), (5, 20), (65, 20)
    )
    assert minutes_to_zone(Baseline, view) == pytest.approx(300 / 1.4 / 60, rel=0.1)
    assert minutes_to_zone(GoalPath, view) == pytest.approx(
        300 / 1.4 / (1 - 0.62 * 0.6) / 60, rel=0.1
    )


def test_only_a_zones_whole_ground_gives_a_route_when_its_centre_is_blocked():
    view = first_view(flat(walls=[np.s_[20, 65], np.s_[:38, 35]]), (30, 2), (65, 20))
    assert minutes_to_zone(GoalPath, view) == pytest.approx(
        np.hypot(35, 18) * 5 / 1.4 / 60, rel=0.02
    )
    assert minutes_to_zone(ZoneGoals, view) > 1.4 * minutes_to_zone(GoalPath, view)


def test_a_zone_across_a_gorge_is_near_to_three_policies_and_has_no_route_for_safeapproach():
    view = first_view(flat(cover=[(np.s_[:, 35], Cover.RIVER)]), (10, 20), (50, 20))
    assert view.options["column"].max() < 35
    assert minutes_to_zone(ZoneGoals, view) < 3
    assert minutes_to_zone(SafeApproach, view) > 1e5
    assert view.describe(ZoneGoals().choose(view)) == "march to (30, 20): bound"
    assert view.describe(SafeApproach().choose(view)) == "hold"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"first": "b"}, "unknown scenario key 'first'"),
        ({"rules": {"planner": "clim"}}, "did you mean 'climb'"),
        ({"rules": {"minute": 3}}, "did you mean 'minutes'"),
        ({"rules": {"ask_s": 61}}, "rules.ask_s must be from 1 to 60"),
        ({"roster_a": "plaaton"}, "did you mean 'platoon'"),
        ({"roster_a": ["rifel"]}, "roster_a: unknown squad 'rifel'"),
        ({"roster_a": []}, "at least one squad"),
        ({"roster_a": ["rifle"] * 247}, "2008 soldiers"),
        ({"squads.rifle": ["riffle"]}, "squads.rifle: unknown weapon 'riffle'"),
        ({"weapons.rifle.range_m": 0}, "weapons.rifle: weapon.range_m must be from 1"),
        ({"objectives.middel.radius_m": 9}, "or did you mean objectives.middle?"),
        ({"spawns.a": [900, 3]}, "spawns.a: the spawn 900,3 is off the map"),
        ({"spawns.b": "gait"}, "did you mean 'gate'"),
        ({"objectives.hill.at": [9, 900]}, "objectives.hill: 9,900 is off the 512x512 map"),
        ({"objectives.middle.radius": 5}, "did you mean 'radius_m'"),
        ({"map": "foundry"}, "unknown terrain 'foundry'"),
        ({"cell_m": 3}, "does not apply to a generated valley"),
        ({"map": flat(walls=[np.s_[:, :]])}, "no ground is passable"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_place_and_cause(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Setup("valley", **keys)


@pytest.fixture(scope="module")
def document():
    session = Session(close_fight())
    session.run(900)
    return {
        key: part for key, part in msgpack.unpackb(session.to_bytes()).items() if key != "sha256"
    }


@settings(max_examples=300)
@given(st.data())
def test_a_resealed_save_with_any_values_is_refused_clearly_or_plays_safely(document, data):
    changed, chance = copy.deepcopy(document), data.draw(st.randoms(use_true_random=True))
    node, key = chance.choice(list(places(changed)))
    plausible = {int: numbers, float: numbers.map(float) | st.floats(-2, 130)}
    node[key] = data.draw(
        plausible.get(type(node[key]), oddities) if chance.random() < 0.8 else oddities
    )
    with contextlib.suppress(HighgroundError):
        session = Session.from_bytes(seal(changed))
        session.run(150)
        assert account(session, 0)

import re

import pytest

from highground.game import InputError, Session, Setup, run_batch
from highground.systems.skirmish import Skirmish
from highground.tools.bench.skirmish import largest_setup
from support import BOARDS, events

YARD = '''terrain = """
. . . . f . . . . . . . .
 . . . . . . . . r . . . .
. . . . . . . . . . . . .
 . . . w . . . . . . . . .
. . . . . . . . # . . . .
 . . . . . . . . . . . . ."""
zones = [[6, 3]]
spawns.a = [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4]]
spawns.b = [[12, 0], [12, 1], [12, 2], [12, 3]]
'''
SCENARIO = """
map = "yard.toml"
roster_a = ["imp", "imp", "imp", "imp", "mob"]
roster_b = "ogres.toml"
first = "B"
seed = 4
b = "zonegoals,aggression=1"
rules.rounds = 9

[weapons.spark]
shots = 3
damage = 2
bands = [[5, 60]]

[chassis]
imp = { move = 6, core = 5, arms = 2, weapons = ["spark"] }
mob = { move = 3, troopers = 9, weapons = ["spark", "blade"] }
"""
OGRES = """
units = ["ogre", "ogre", "ogre", "ogre"]
chassis.ogre = { move = 3, boost = 1, core = 20, legs = 9, arms = 8, weapons = ["club"] }
weapons.club = { strikes = 1, hit_percent = 80, damage = 9 }
"""


@pytest.fixture
def home_made(tmp_path):
    for name, text in (("yard", YARD), ("brawl", SCENARIO), ("ogres", OGRES)):
        (tmp_path / f"{name}.toml").write_text(text)
    return tmp_path / "brawl.toml"


def test_five_home_made_units_play_four_on_a_home_made_board_with_no_recompiling(home_made):
    Session(Setup()).run()
    kernels = [Skirmish.offer, *(kernel for _, kernel in Skirmish.schedule)]
    session = Session(Setup(home_made))
    assert list(session.world.units()) == [*(f"A{n}" for n in range(1, 6)), "B1", "B2", "B3", "B4"]
    assert session.world.unit("B1").legs.health == 9
    assert (session.decision.side, session.seed) == ("b", 4)
    assert session.policies["b"] == "zonegoals,aggression=1.0"
    result = session.run()
    assert {event["weapon"] for event in events(session, "fire", "exchange")} >= {"spark", "club"}
    assert run_batch(Setup(home_made), [4])["hash"][0] == int(result.hash, 16)
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)


def test_a_save_needs_none_of_the_files_that_it_came_from(home_made):
    session = Session(Setup(home_made))
    session.run(30)
    data = session.to_bytes()
    for path in home_made.parent.iterdir():
        path.unlink()
    assert Session.from_bytes(data).run() == session.run()


def test_keywords_override_the_scenario_and_leave_the_rest(home_made):
    game = Setup(home_made, rules={"cost.forest": 5}, **{"chassis.ogre.core": 33}).game
    assert (game.rules.rounds, game.rules.cost.forest, game.rules.cost.water) == (9, 5, 3)
    assert (game.catalog.chassis["ogre"].core, game.catalog.chassis["ogre"].legs) == (33, 9)


def test_two_roster_files_may_define_one_name_differently(tmp_path):
    (tmp_path / "old.toml").write_text('units = ["bulwark"]')
    (tmp_path / "new.toml").write_text(
        'units = ["bulwark"]\nchassis.bulwark.core = 30\nweapons.autocannon.shots = 5'
    )
    for a, b in (("old", "new"), ("new", "old")):
        world = Session(
            Setup(roster_a=tmp_path / f"{a}.toml", roster_b=tmp_path / f"{b}.toml")
        ).world
        catalog = world.game.catalog
        guns = [catalog.weapon_names[unit.left_arm.weapon] for unit in world.units().values()]
        found = [
            (unit.core.health, catalog.weapons[gun].shots)
            for unit, gun in zip(world.units().values(), guns, strict=True)
        ]
        assert dict(zip((a, b), found, strict=True)) == {"old": (15, 2), "new": (30, 5)}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rulez": {}}, "unknown scenario key 'rulez'; did you mean 'rules'?"),
        ({"rules": {"round": 3}}, "rules: unknown key 'round'; did you mean 'rounds'?"),
        ({"rules": {"rounds": 0}}, "rules.rounds must be from 1 to 1000, not 0"),
        ({"rules": {"rounds": 2.5}}, "rules.rounds must be a whole number"),
        ({"rules": {"rounds": True}}, "rules.rounds must be a whole number"),
        ({"rules": {"rounds": 10**30}}, "rules.rounds must be from 1 to 1000"),
        ({"rules": {"cost": {"open": 0}}}, "rules.cost.open must be from 1"),
        ({"rules": {"cost": 3}}, "rules.cost must be a table"),
        ({"rules": {"min_hit_percent": 99}}, "above rules.max_hit_percent"),
        ({"rules": 3}, "rules: expected `table`"),
        ({"map": "quary"}, "unknown map 'quary'; did you mean 'quarry'?"),
        ({"map": "nowhere.toml"}, "nowhere.toml: No such file"),
        ({"map": 7}, "map must be a name or a file"),
        ({"roster_a": "armoured"}, "did you mean 'armored'?"),
        ({"roster_a": ["bulwork"]}, "roster_a: unknown chassis 'bulwork'; did you mean 'bulwark'?"),
        ({"roster_a": []}, "a side has 1 to 64 units, not 0"),
        ({"roster_a": ["lancer"] * 65}, "not 65"),
        ({"roster_b": ["lancer"] * 4}, "4 units, but the board Foundry has 3 spawns for side b"),
        ({"spawns.a": [[3, 2], [0, 0], [0, 1]]}, "spawn 1 of side a at (3, 2) is in a wall"),
        ({"first": "c"}, "first: unknown side 'c'"),
        ({"chassis.bulwark.mov": 3}, "chassis.bulwark: unknown key 'mov'; did you mean 'move'?"),
        ({"chassis.bulwark.move": 31}, "chassis.bulwark: move: expected `int` <= 30"),
        ({"chassis.bulwark.weapons": ["lazer"]}, "chassis.bulwark: unknown weapon 'lazer'"),
        ({"chassis.bulwark.troopers": 3}, "troopers in place of core"),
        ({"chassis.bulwork.core": 3}, "chassis.bulwork: object missing required field `move`"),
        ({"weapons.pistol.bands": [[4, 50], [2, 50]]}, "rising range"),
        ({"weapons.pistol.bands": [[41, 50]]}, "<= 40"),
        ({"weapons.blade.shots": 2}, "a melee weapon has no shots"),
        ({"weapons.blaed.damage": 5}, "or did you mean weapons.blade?"),
        ({"seed": -1}, "a seed must be from 0"),
        ({"seed": 1.5}, "a seed must be a whole number"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_place_and_cause(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Setup(**keys)


def test_an_error_in_a_scenario_file_names_the_file(home_made):
    home_made.write_text(SCENARIO.replace("rules.rounds", "rules.ruonds"))
    with pytest.raises(InputError, match=r"brawl\.toml: rules: unknown key 'ruonds'"):
        Setup(home_made)


def test_the_largest_match_plays_saves_and_resumes():
    setup = largest_setup()
    session = Session(setup)
    session.run(1000)
    result = Session.from_bytes(session.to_bytes()).run()
    assert (result.fielded, result.finished) == ({"a": 64, "b": 64}, True)
    assert min(result.kills.values()) > 0
    assert run_batch(setup, [0])["hash"][0] == int(result.hash, 16)


@pytest.mark.parametrize("board", BOARDS)
def test_neither_end_of_a_bundled_board_has_any_edge(board):
    ours = run_batch(Setup(board, roster_a="combined", roster_b="melee", first="a"), range(50))
    theirs = run_batch(Setup(board, roster_a="melee", roster_b="combined", first="b"), range(50))
    for count in ("score", "damage", "kills"):
        assert (ours[count] == theirs[count][:, ::-1]).all()

import re
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import numpy as np
import pytest

from highground.game import Policy, Session, Setup
from highground.game.history import PolicySet
from highground.game.savefile import pack, read_save
from highground.maps import Terrain
from highground.policies import GoalPath
from highground.tools.debug.explain import explain
from highground.tools.debug.tracks import tracks_of
from highground.tools.pictures.board import centres, hexagons
from support import LAYOUTS, board, duel, events, play, random_board


def saved(name, steps=None, scenario="foundry", seed=300000, **keys):
    session = Session(Setup(scenario, seed=seed, **keys))
    session.run(steps)
    session.save(name)
    return session


def patrol(name, steps=None, **keys):
    """A slope, a mesa that nothing can climb, and two squads a side that soon meet."""
    heights = np.tile(np.arange(60.0), (40, 1))
    heights[5:12, 25:32] += 80
    keys = {
        "map": Terrain.from_heights(heights),
        "spawns": {"a": [[4, 30]], "b": [[55, 30]]},
        "objectives": {"mesa": {"at": [28, 8], "radius_m": 40}},
        "rules": {"minutes": 3},
    } | keys
    return saved(name, steps, "valley", 1, **keys)


def texts(path):
    """matplotlib draws each text as outlines, with the words in a comment."""
    ElementTree.parse(path)
    return re.findall(r"<!-- (.*?) -->", Path(path).read_text("utf-8"))


def test_the_roof_wins_under_goalpath_and_loses_under_safeapproach(cli):
    first_move = events(saved("trap.hgs", b="goalpath"), "move", unit="B1")[0]
    before = Path("trap.hgs").read_bytes()
    found = cli.json(f"explain trap.hgs --step {first_move['step']} --as safeapproach")
    assert found == cli.json("explain trap.hgs --unit b1 --as safeapproach")
    roof, (careful,) = found["options"][0], found["as"]
    assert (found["unit"], roof["at"], roof["taken"], roof["trap"]) == ("B1", [25, 9], True, True)
    assert roof["routes"] == {"enemy": "no route", "zone": "no route"}
    # The formula of the manual, at the straight distances that stand in.
    enemy, zone = roof["stand_ins"]["enemy"], roof["stand_ins"]["zone"]
    assert zone == Setup().game.board.distance((25, 9), (19, 7))
    assert roof["score"] == pytest.approx(-0.4 * enemy - 0.2 * zone - 0.05 * 4)
    barred = next(option for option in careful["options"] if option["taken"])
    assert (barred["score"], barred["excluded"]) == (None, "barred")
    safe_move = events(saved("safe.hgs"), "move", unit="B1")[0]
    assert careful["options"][0]["at"] == safe_move["path"][-1]

    told = cli("explain trap.hgs --unit B1 --as safeapproach --plot why.svg").out
    assert re.search(r"1  move to \(25, 9\).* -10.80 .*no route \(7\)  taken, TRAP", told)
    assert "it is barred, having no route to a zone" in told
    assert {"no route", "its pick", "B1"} <= set(texts("why.svg"))
    assert Path("trap.hgs").read_bytes() == before


@pytest.mark.parametrize("seed", range(4))
def test_the_terms_add_up_and_the_best_is_what_the_policy_really_took(cli, seed):
    names = ["baseline", "goalpath,aggression=0.3", "zonegoals", "safeapproach"]
    keys = {"map": random_board(seed), "roster_a": "ranged", "a": names[seed], "b": names[3 - seed]}
    session = saved("m.hgs", 40, **keys)
    scored = 0
    for step in range(1, session.steps + 1):
        found = explain("m.hgs", step)
        assert (found.step, found.played.pick) == (step, found.taken)
        assert found.played.options[0].taken
        for option in found.played.options:
            if option.score is not None:
                assert sum(option.terms.values()) == pytest.approx(option.score, abs=1e-6)
                scored += 1
    assert scored > 100


def test_a_decision_is_explained_by_the_policy_that_played_it_then(cli):
    session = saved("m.hgs", 10, b="goalpath,aggression=0.5")
    session.set_policy("b", "random")
    session.run()
    session.save("m.hgs")
    assert cli.json("explain m.hgs --unit B1")["policy"] == "goalpath,aggression=0.5"
    later = events(session, "move", unit="B1")[-1]["step"]
    found = cli.json(f"explain m.hgs --step {later}")
    assert (found["policy"], found["options"][0]["score"]) == ("random", None)
    assert "--as safeapproach" in cli(f"explain m.hgs --step {later}").out


def test_the_decision_that_a_save_stops_at_is_explained_as_unanswered(cli):
    saved("m.hgs", 5)
    found = cli.json("explain m.hgs")
    assert (found["step"], found["unit"], found["taken"]) == (6, "B1", None)


class Mine(Policy):
    def choose(self, view):
        return GoalPath().choose(view)

    def scores(self, view):
        return np.rec.fromarrays([-view.options["cost"]] * 2, names="effort,score")


def test_a_users_policy_is_explained_by_its_own_terms_if_it_is_handed_in(cli):
    saved("m.hgs", 20, b=Mine())
    assert explain("m.hgs", unit="B1", plugins=[Mine]).played.options[-1].terms == {"effort": -4}
    assert not explain("m.hgs", unit="B1").played.is_scored


def test_a_term_of_a_users_own_gets_a_column(cli):
    class Climber(GoalPath):
        def __init__(self):
            self.terms = {"height": lambda view: view.board.levels.flat[view.options["cell"]]}

    saved("m.hgs", 20)
    best = explain("m.hgs", unit="B1", others=[Climber()]).others[0].options[0]
    assert (best.terms["height"], best.routes["zone"]) == (2, "no route")
    assert sum(best.terms.values()) == pytest.approx(best.score)


def test_explaining_never_runs_a_file_that_the_save_names(cli):
    saved("m.hgs", 20)
    Path("trick.py").write_text("open('ran', 'w')")
    changes = [PolicySet(0, 0, "b", "trick.py:Bot"), PolicySet(99, 20, "b", "safeapproach")]
    Path("m.hgs").write_bytes(pack(msgspec.structs.replace(read_save("m.hgs"), changes=changes)))
    assert cli.json("explain m.hgs --unit B1")["policy"] == "trick.py:Bot"
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("explain m.hgs --step 99", "m.hgs: there is no step 99; the last is 21"),
        ("explain m.hgs --unit B11", "did you mean 'b1'"),
        ("explain m.hgs --as goalpth", "did you mean 'goalpath'"),
        ("explain m.hgs --as random", "ranks nothing"),
        ("explain m.hgs --step 1 --plot x.png", "no scores to draw"),
        ("explain gone.hgs", "gone.hgs"),
        ("plot m.hgs --out x.jpg", ".png or .svg"),
        ("plot m.hgs --out x.png --unit C1", "unknown unit"),
        ("plot m.png --out m.png", "overwrite"),
        ("diff m.hgs gone.hgs", "gone.hgs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, line, said):
    saved("m.hgs", 20).save("m.png")
    assert said in cli(line, 2).err
    assert Path("m.png").read_bytes() == Path("m.hgs").read_bytes()


def test_two_policies_part_where_their_states_first_differ(cli):
    one, other = (Session(Setup(b=name, seed=300000)) for name in ("goalpath", "safeapproach"))
    while one.state_hash() == other.state_hash():
        one.step(), other.step()
    saved("1.hgs", b="goalpath"), saved("2.hgs")
    found = cli.json("diff 1.hgs 2.hgs", 1)
    assert (found["step"], found["entity"], found["field"]) == (one.steps, "B1", "position.column")
    assert found["values"] == [side.world.units()["B1"].position.column for side in (one, other)]
    assert "b.policy: 'goalpath' against 'safeapproach'" in cli("diff 1.hgs 2.hgs", 1).out
    assert cli.json("diff 1.hgs 1.hgs")["same"]


def test_two_seeds_part_where_the_dice_first_matter(cli):
    one, other = saved("1.hgs", seed=1), saved("2.hgs", seed=2)
    step = next(a["step"] for a, b in zip(one.events(), other.events(), strict=False) if a != b)
    assert cli.json("diff 1.hgs 2.hgs", 1)["step"] == step > 10


def test_an_edit_and_an_early_stop_are_partings(cli):
    saved("whole.hgs")
    session = saved("short.hgs", 12)
    assert cli.json("diff whole.hgs short.hgs", 1)["step"] == 13
    session.world.units()["A2"].legs.health = 3
    session.run()
    session.save("edited.hgs")
    found = cli.json("diff whole.hgs edited.hgs", 1)
    assert [found[key] for key in ("step", "entity", "field", "values")] == [
        12,
        "A2",
        "legs.health",
        [7, 3],
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hexes_are_drawn_so_that_each_side_is_shared_with_that_neighbour(layout):
    ground = board(". . . .\n" * 4, layout=layout)
    for place in ((1, 1), (2, 2)):
        (corners,) = hexagons(ground, [place])
        middles = (corners + np.roll(corners, -1, axis=0)) / 2
        halfway = (centres(ground, [place]) + centres(ground, ground.neighbours(place))) / 2
        assert middles == pytest.approx(halfway)


def test_a_plot_follows_the_events_and_tells_their_kinds_apart(cli):
    runs = saved("trap.hgs", b="goalpath"), saved("safe.hgs")
    fall = duel(board(levels="2 0 0 0 0 0"))
    play(fall, (1, 0))
    fall.save("$fall$<&.hgs")
    found = cli.json("plot trap.hgs safe.hgs $fall$<&.hgs --out t.svg")
    for session, drawn in zip(runs, found["saves"], strict=False):
        for name, track in drawn["tracks"].items():
            walked = [(e["kind"], e["path"]) for e in events(session, "move", "boost", unit=name)]
            assert [(leg["kind"], leg["path"]) for leg in track["legs"]] == walked
            deaths = [mark["at"] for mark in track["marks"] if mark["kind"] == "kill"]
            assert deaths == [event["at"] for event in events(session, "destroyed", unit=name)]
    words = texts("t.svg")
    assert {"move", "Boost", "fall", "stall", "stranded", "killed here"} <= set(words)
    assert any(word.startswith("$fall$&lt;&amp;.hgs") for word in words)
    (only,) = cli.json("plot safe.hgs --out t.png --unit b1 --until 6")["saves"]
    assert [(name, len(track["legs"])) for name, track in only["tracks"].items()] == [("B1", 1)]
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")


def test_a_squads_order_is_explained_at_its_tick_or_at_any_later_one(cli):
    order = events(patrol("p.hgs", 300, b="goalpath"), "order", unit="B2")[0]
    found = cli.json(f"explain p.hgs --step {order['step']} --unit B2 --as zonegoals --plot p.svg")
    best = found["options"][0]
    assert (found["step"], best["taken"], best["at"]) == (order["step"], True, order["at"])
    assert sum(best["terms"].values()) == pytest.approx(best["score"])
    assert best["routes"]["zone"] == "no route" != found["as"][0]["options"][0]["routes"]["zone"]
    assert {"its pick", "no route", "objective"} <= set(texts("p.svg"))
    between, decided = cli("explain p.hgs --step 299 --unit B2"), []
    session = patrol("again.hgs", 0, b="human")
    while session.steps < 299:
        if (view := session.pending) is None:
            session.step()
        else:
            decided += [session.steps] * (view.name == "B2")
            session.submit(GoalPath().choose(view))
    assert f"has no decision by B2, so this is step {decided[-1]}." in between.err
    assert "pick one with --unit" in cli("explain p.hgs --step 0").err


def test_a_squads_track_passes_where_its_leader_walked(cli):
    session, walked = patrol("p.hgs", 0), []
    while session.steps < 500:
        session.run(25)
        leader = session.world.soldiers("A1")[0].position
        walked.append((leader.column, leader.row))
    track = tracks_of(session)["A1"]
    points = np.array([point for leg in track.legs for point in leg.path])
    line = np.linspace(points[:-1], points[1:], 400).reshape(-1, 2)
    assert (track.start, track.end) == ((4, 30), walked[-1])
    assert max(np.hypot(*(line - place).T).min() for place in walked) < 0.1
    session.save("p.hgs")
    cli("plot p.hgs --out p.svg")
    assert {"move", "objective", "impassable"} <= set(texts("p.svg"))


def test_two_patrols_part_at_the_tick_of_an_edit_and_never_compare_with_a_skirmish(cli):
    patrol("1.hgs", 60)
    session = patrol("2.hgs", 37)
    session.world.soldiers("B1")[2].weapon.range_m = 10
    session.run(23)
    session.save("2.hgs")
    found = cli.json("diff 1.hgs 2.hgs", 1)
    assert (found["step"], found["entity"], found["field"]) == (
        37,
        "B1 soldier 3",
        "weapon.range_m",
    )
    saved("3.hgs", 1)
    assert "nothing to compare" in cli("diff 1.hgs 3.hgs", 2).err


class Tiring(GoalPath):
    """Each place that it has chosen makes the next step dearer."""

    def __init__(self):
        self.moves = []

    def choose(self, view):
        pick = super().choose(view)
        self.moves += [pick] * view.offers_places
        return pick

    def scores(self, view):
        return np.rec.fromarrays([[len(self.moves)] * len(view.options)] * 2, names="tired,score")


@pytest.mark.parametrize("replaced", [False, True])
def test_a_policy_is_explained_with_the_memory_that_it_had_at_the_step(cli, replaced):
    session, remembered = Session(Setup(b=Tiring())), {}
    while session.steps < 40:
        if session.decision.side == "b" and session.decision.offers_places:
            remembered[session.steps + 1] = len(session.policy("b").moves)
        session.step()
    if replaced:
        session.set_policy("b", "random")
        session.run(10)
    session.save("m.hgs")
    assert len(set(remembered.values())) > 3
    for step, moves in remembered.items():
        played = explain("m.hgs", step, plugins=[Tiring]).played
        assert played.options[0].terms == {"tired": moves}
        assert "Made anew" not in played.caveat


def test_a_memory_that_playing_again_does_not_give_is_owned_up_to(cli):
    policy = Tiring()
    policy.moves = [0] * 100
    saved("m.hgs", 40, b=policy)
    assert "Made anew" in explain("m.hgs", unit="B1", plugins=[Tiring]).played.caveat

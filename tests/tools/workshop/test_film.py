import base64
import gzip
import json
import random
import re
from pathlib import Path

import msgspec
import numpy as np
import pytest

from highground.game import Session, Setup
from highground.game.plugins import Plugins
from highground.game.savefile import pack, unpack
from highground.tools.workshop.film import film_of
from ranges import at, exercise, flat
from support import place_of, random_board


def filmed(session, **changes):
    save = msgspec.structs.replace(unpack(session.to_bytes()), **changes)
    return film_of(save, Session.from_save(save, Plugins(), partial=True), Plugins())[0]


def casts(film):
    """Who stands where, and how hurt, by step."""
    found, units = {}, {}
    for frame in film.frames:
        units = {name: unit for name, unit in (units | frame.picture["units"]).items() if unit}
        shown = {name: (unit["at"], unit["parts"]) for name, unit in units.items()}
        found[frame.picture["step"]] = shown, frame.picture["score"]
    return found


def brawl(seed):
    rosters = {"roster_a": "combined", "roster_b": "melee"}
    return Setup(map=random_board(seed), a="random", b="safeapproach", seed=seed, **rosters)


def film_in(page):
    packed = re.search(r'id="film">([^<]*)<', page)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def men_of(frame, per_cell=64):
    return np.frombuffer(frame.picture["men"], "<i4").reshape(-1, 4)[:, 2:] / per_cell


@pytest.mark.parametrize("seed", range(4))
def test_each_frame_of_a_skirmish_is_the_world_at_that_step(seed):
    ended = Session(brawl(seed))
    ended.run()
    film, session = filmed(ended), Session(brawl(seed))
    for step, (units, score) in casts(film).items():
        session.run(step - session.steps)
        world = session.world.units()
        assert {name: at for name, (at, _) in units.items()} == {
            name: place_of(unit) for name, unit in world.items()
        }
        for name, (_, parts) in units.items():
            for part, (left, _) in parts.items():
                component = getattr(world[name], part)
                assert left == (component.count if part == "troopers" else component.health)
        assert score == list(session.result.score.values())
    assert session.finished
    assert sum(bool(frame.picture["stop"]) for frame in film.frames) == ended.result.activations + 1
    listed = [event["kind"] for frame in film.frames for event in frame.picture["events"]]
    assert listed == [event["kind"] for event in ended.events()]


@pytest.mark.parametrize("seed", range(4))
def test_under_other_rules_the_events_alone_give_the_same_skirmish(seed):
    session = Session(brawl(seed))
    session.run()
    rerun, told = filmed(session), filmed(session, rules_version=0)
    assert rerun.flaw is None
    assert "version 0" in told.flaw
    assert len(casts(told)) > 10
    assert all(shown == casts(rerun)[step] for step, shown in casts(told).items())


def test_a_patrol_shows_each_soldier_each_second_and_the_route_that_he_then_walks():
    session = exercise(flat(walls=[np.s_[5:35, 30]]))
    session.world.order("A1", "march", to=(60, 20))
    session.run(1005)
    film = filmed(session)
    assert [frame.picture["step"] for frame in film.frames] == [*range(0, 1001, 10), 1005]
    truth = [at(soldier) for name in ("A1", "B1") for soldier in session.world.soldiers(name)]
    assert men_of(film.frames[-1]) == pytest.approx(np.array(truth), abs=1 / 64)
    route = film.frames[0].picture["routes"]["A1"]
    session.run(3000)
    walked = [event["at"] for event in session.events() if event["kind"] == "waypoint"]
    assert len(route["points"]) > 2
    assert np.array(route["points"][1:]) == pytest.approx(np.array(walked), abs=0.01)


def test_each_shot_of_a_patrol_is_traced_and_each_hit_ends_where_a_soldier_fell():
    session = exercise(flat(), b=(30, 20), squad="rifle", armed=True, **{"rules.minutes": 4})
    result = session.run()
    shots = [shot for frame in filmed(session).frames for shot in frame.picture["shots"]]
    assert len(shots) == sum(result.shots.values()) > 256
    fallen = [(e["step"], *e["at"]) for e in session.events() if e["kind"] in ("wia", "kia")]
    hits = [(step, column, row) for step, _, is_hit, _, _, column, row in shots if is_hit]
    assert np.array(sorted(hits)) == pytest.approx(np.array(sorted(fallen)), abs=0.06)
    assert all(abs(start - end) > 10 for *_, start, _, end, _ in shots)


def test_under_other_rules_a_patrol_follows_its_leaders_waypoints():
    session = exercise(flat(walls=[np.s_[5:35, 30]]))
    session.world.order("A1", "march", to=(60, 20))
    session.run(3000)
    rerun, told = filmed(session), filmed(session, rules_version=0)
    exact = {frame.picture["step"]: men_of(frame)[0] for frame in rerun.frames}
    assert len(told.frames) > 100
    for frame in told.frames:
        assert men_of(frame)[0] == pytest.approx(exact[frame.picture["step"]], abs=0.5)


def test_a_users_event_under_a_built_in_name_is_listed_and_not_acted_out():
    session = Session(Setup())
    session.world.emit("move", unit=7, path="north")
    session.run(3)
    for film in (filmed(session), filmed(session, rules_version=0)):
        event = next(event for frame in film.frames for event in frame.picture["events"])
        assert event == {
            "kind": "move",
            "step": 0,
            "text": "move: unit=7, path=north",
            "known_to": "ab",
        }


@pytest.mark.parametrize("ruleset", ["skirmish", "patrol"])
def test_events_with_any_values_still_give_a_film_that_ends_in_the_saved_state(ruleset):
    fight = {"b": (30, 20), "squad": "rifle", "armed": True, "rules.minutes": 2}
    session = Session(brawl(1)) if ruleset == "skirmish" else exercise(flat(), **fight)
    session.run()
    odd = (None, -1, 2**63, 1e300, "B9", "", [], [[999, -4]], [1e300, 5], [2**63, 0], {"a": 1})
    dice, ending = random.Random(0), filmed(session).frames[-1].picture
    for _ in range(40):
        events = session.events()
        for event in dice.sample(events, len(events) // 2):
            key = dice.choice(sorted(event.keys() - {"kind"}))
            event[key] = dice.choice((-1, 2**63, 7) if key == "step" else odd)
        film = filmed(session, events=events)
        assert film.flaw
        assert film.frames[-1].picture["score"] == ending["score"]
        assert msgspec.json.encode([frame.picture for frame in film.frames])


@pytest.mark.parametrize("scenario", ["foundry", "valley"])
def test_replay_writes_one_file_that_refers_to_no_other(cli, scenario):
    cli(f"match {scenario} --save kept.hgs")
    verdict = cli.json("replay kept.hgs --html kept.html")
    page = Path("kept.html").read_text("utf-8")
    assert verdict == cli.json("replay kept.hgs")
    assert film_in(page)["hash"] == verdict["hash"]
    assert len(page) < 5_000_000
    assert "connect-src 'none'" in page
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))


def test_a_save_that_cannot_be_verified_still_gets_its_viewer(cli):
    session = Session(Setup())
    session.run()
    older = msgspec.structs.replace(unpack(session.to_bytes()), rules_version=0)
    Path("old.hgs").write_bytes(pack(older))
    said = cli("replay old.hgs --html old.html", status=2).err
    assert "Wrote old.html, from the events alone" in said
    assert "cannot verify" in said
    assert film_in(Path("old.html").read_text("utf-8"))["frames"][-1]["step"] == session.steps


def test_a_viewer_is_never_written_over_the_save_or_another_kind_of_file(cli):
    cli("match --save match.html")
    saved = Path("match.html").read_bytes()
    for name, words in (("match.html", "overwrite the save"), ("policy.py", "ends in .html")):
        assert words in cli(f"replay match.html --html {name}", status=2).err
    assert Path("match.html").read_bytes() == saved

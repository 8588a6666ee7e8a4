import random
from pathlib import Path

import numpy as np
import pytest

from highground.game import InputError, Policy, Session, Setup, replay
from highground.tools.workshop.desk import Desk
from highground.tools.workshop.menu import Menu
from ranges import exercise, flat
from support import board, duel

HUMAN, SAFE = {"name": "human"}, {"name": "safeapproach"}
ROOF = board(levels="0 2 2 0 0 0\n0 0 0 0 0 0", b=[(5, 1)], zones=[(5, 0)])


def start(client, scenario="foundry", a=HUMAN, b=SAFE, **more):
    return client.attempt("start", match={"scenario": scenario, "a": a, "b": b, **more})


def play_on(client, activations=1000):
    for _ in range(activations):
        if not client.news["finished"]:
            client.act("auto" if client.news["prompt"] else "advance")


def patrol(**keys):
    session = exercise(flat(walls=[np.s_[5:35, 30], np.s_[:3, 70], np.s_[3, 70:]]), **keys)
    session.set_policy("a", "human")
    session.set_policy("b", "human")
    return session


def test_a_match_by_auto_is_the_policys_own_match_and_verifies(client):
    start(client, seed="300000")
    play_on(client)
    assert client.news["hash"] == Session(Setup(seed=300000)).run().hash
    assert client.news["policies"]["a"] == "human"
    assert replay(client.session.to_bytes()).verified
    assert client.frames == client.desk.state()["frames"]


def test_auto_finishes_just_the_activation_that_was_begun(client):
    start(client, b=HUMAN)
    client.pick("activate A2")
    prompt = client.act("auto")["prompt"]
    assert (prompt["side"], prompt["kind"]) == ("b", "unit")
    assert {event["unit"] for event in client.session.events()} == {"A2"}


def test_undo_brings_back_the_dice_and_the_opponents_own_stream(client):
    start(client, b={"name": "random"})
    opening, frames = client.session.to_bytes(), client.frames.copy()
    play_on(client, 12)
    first = client.news["hash"]
    while client.news["can_undo"]:
        client.act("undo")
    assert (client.session.to_bytes(), client.frames) == (opening, frames)
    assert client.attempt("undo")["error"] == "there is nothing to undo"
    play_on(client, 12)
    assert client.news["hash"] == first


def test_undo_after_a_run_of_play_goes_to_its_start_and_redo_brings_it_back(client):
    client.open(patrol())
    client.act("order", squad="A1", order="march", to=[20, 20])
    client.act("advance", ticks=100, marked=True)
    client.act("advance", ticks=100, marked=True)
    ended, frames = client.act("advance", ticks=100)["hash"], client.frames.copy()
    assert client.act("undo")["can_redo"]
    assert client.session.steps == 100
    assert (client.act("redo")["hash"], client.frames) == (ended, frames)
    assert client.attempt("redo")["error"] == "there is nothing to redo"


def test_a_patrol_runs_to_the_next_news_that_a_side_may_know(client):
    client.open(patrol())
    client.act("order", squad="A1", order="march", to=[40, 38])
    client.act("order", squad="B1", order="march", to=[78, 1])
    for eyes, unit in (("", "B1"), ("a", "A1")):
        client.act("advance", news_for=eyes, marked=True)
        assert [(e["kind"], e["unit"]) for e in client.frames[-1]["events"]] == [("arrive", unit)]
        client.act("undo")


class Counter(Policy):
    calls = 0

    def choose(self, view):
        self.calls += 1
        return self.calls % len(view.options)


def test_a_python_policy_that_is_rewound_has_the_memory_that_it_had_then(client):
    client.desk = Desk(Menu([], [Counter]))
    client.hear(client.desk.state())
    session = Session(Setup(a=Counter()))
    session.run()
    client.open(session).act("takeover", frame=40)
    play_on(client)
    assert client.news["hash"] == session.state_hash()


def test_a_scenarios_own_seed_and_players_are_offered_and_played(client, tmp_path):
    (tmp_path / "own.toml").write_text('seed = 42\nb = "baseline,aggression=0.5"')
    client.desk = Desk(Menu([tmp_path / "own.toml"]))
    own = client.hear(client.desk.state())["menu"]["scenarios"][0]
    assert (own["seed"], own["players"]) == ("42", {"b": "baseline,aggression=0.5"})
    assert start(client, "own", b=None)["policies"]["b"] == "baseline,aggression=0.5"


def test_a_new_match_and_an_import_can_be_undone(client):
    start(client)
    play_on(client, 3)
    before, frames = client.news["hash"], client.frames.copy()
    start(client, "quarry")
    client.open(Setup("citadel"))
    client.act("undo")
    assert (client.act("undo")["hash"], client.frames) == (before, frames)


def test_from_any_frame_the_same_policies_play_on_to_the_same_end(client):
    session = Session(Setup(b="baseline", seed=5))
    session.run(30)
    session.set_policy("b", "zonegoals,aggression=0.5")
    session.world.hurt(session.world.unit("A1").id, 3)
    session.run()
    client.open(session)
    assert client.act("takeover", frame=29)["policies"]["b"] == "baseline,aggression=0.75"
    for frame in range(30, session.steps, 7):
        client.act("undo")
        assert not client.act("takeover", frame=frame)["finished"]
        assert client.session.steps == frame
        play_on(client)
        assert client.news["hash"] == session.state_hash()
        assert replay(client.session.to_bytes()).verified


def test_a_patrol_that_is_taken_over_keeps_its_earlier_orders_and_verifies(client):
    client.open(patrol())
    client.act("order", squad="A1", order="march", to=[20, 20])
    client.act("advance", ticks=300)
    client.act("order", squad="A1", order="withdraw")
    client.act("advance", ticks=300)
    frame = next(index for index, frame in enumerate(client.frames) if frame["step"] == 100)
    client.act("takeover", frame=frame, seats={"a": HUMAN})
    alert = client.act("advance", ticks=6000, alerts=True)["alert"]
    assert (alert["kind"], alert["at"]) == ("arrive", (20, 20))
    assert client.session.steps - alert["step"] < 10
    assert replay(client.session.to_bytes()).verified


def test_falls_and_traps_are_marked_and_the_path_shown_is_the_path_taken(client):
    client.open(duel(ROOF, a="duelist"))
    marks = {o["at"]: (o["act"], o["trap"]) for o in client.news["prompt"]["options"]}
    assert (marks[1, 0], marks[1, 1]) == (("move", True), ("move", False))
    shown = client.ask("path", index=client.option("(2, 0)")["index"])
    client.pick("(2, 0)", "boost")
    assert shown == {"path": client.session.events()[0]["path"], "strikers": []}
    assert (client.option("(3, 0)")["act"], client.option("(3, 0)")["fall_damage"]) == ("fall", 2)


def test_the_odds_are_those_of_the_rules_and_a_free_strike_is_foretold(client):
    client.open(duel(board(". . . . .", a=[(2, 0)], b=[(3, 0)]), a="duelist", b="lancer"))
    assert client.ask("path", index=client.option("(0, 0)")["index"])["strikers"] == ["B1"]
    client.pick("stay")
    blade = {"rolls": 3, "percent": 70, "damage": 3, "mean": 6.3}
    assert client.option("blade")["odds"] == blade
    assert client.option("pistol")["odds"] == {"rolls": 2, "percent": 65, "damage": 1, "mean": 1.3}
    client.pick("blade")
    assert client.news["prompt"]["incoming"] == blade
    assert client.option("parry")["odds"] == {"rolls": 1, "percent": 45, "damage": 0, "mean": 0}
    assert client.option("counter")["odds"] == {
        "rolls": 1,
        "percent": 55,
        "damage": 1,
        "mean": 0.55,
    }


def test_a_march_is_previewed_without_being_ordered_and_then_goes_that_way(client):
    before = client.open(patrol()).news["hash"]
    shown = client.ask("route", squad="A1", to=[30, 20])
    assert shown["to"] == (29, 20)
    assert client.ask("route", squad="A1", to=[75, 1])["route"] is None
    shown = client.ask("route", squad="A1", to=[60, 20])
    assert client.session.state_hash() == before
    client.act("order", squad="A1", order="march", to=shown["to"])
    assert client.frames[-1]["routes"] == {"A1": shown["route"]}
    arrival = client.act("advance", ticks=6000, alerts=True)["alert"]
    assert arrival["step"] / 10 == pytest.approx(shown["route"]["time_s"], rel=0.05)
    assert client.ask("route", squad="A1", to=[60, 20])["route"]["length_m"] == 0


def test_scores_are_the_policys_at_that_frame_and_asking_changes_nothing(client):
    session = Session(Setup(b="baseline", seed=300000))
    session.run()
    saved = client.open(session).session.to_bytes()
    frame = next(index for index, frame in enumerate(client.frames) if frame["active"] == "B1")
    played = client.ask("scores", frame=frame)
    best = played["options"][0]
    assert (played["unit"], best["at"], best["trap"]) == ("B1", (25, 9), True)
    assert best["score"] == pytest.approx(sum(best["terms"].values()))
    assert "trap" not in client.ask("scores", frame=frame, policy=SAFE)["options"][0]
    assert client.session.to_bytes() == saved


def test_any_squad_can_be_asked_for_its_scores_between_its_decisions(client):
    client.open(patrol(objectives={"hill": {"at": [15, 20], "radius_m": 20}}))
    client.act("advance", ticks=100)
    assert "zone hill" in client.ask("scores", frame=5, squad="A1")["options"][0]["option"]


def test_sight_stops_at_a_wall_in_both_rulesets(client):
    client.open(duel(board(". . # . .")))
    assert client.ask("sight", at=[0, 0])["cells"] == [(0, 0), (1, 0), (2, 0)]
    veil = client.open(patrol()).ask("sight", at=[20, 20])["veil"]
    row = np.frombuffer(veil["values"], "u1").reshape(-1, veil["columns"])[20 // veil["stride"]]
    assert (row[: 28 // veil["stride"]] > 250).all()
    assert not row[32 // veil["stride"] :].any()


def test_lint_shows_the_roofs_and_a_terrains_pockets(client):
    assert [len(area["cells"]) for area in client.open(Setup()).ask("lint")["areas"]] == [14, 14]
    veil = client.open(patrol(b=(79, 39))).ask("lint")["veil"]
    assert np.count_nonzero(np.frombuffer(veil["values"], "u1")) == 3 * 9


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"do": "pick", "index": 99}, "the pick 99 is illegal: the options are 0 to 2"),
        ({"do": "pick", "index": "0"}, "malformed"),
        ({"do": "order", "squad": "A1", "order": "hold"}, "in a patrol"),
        ({"do": "takeover", "frame": 50}, "there is no frame 50"),
        ({"do": "takeover", "seats": {"b": {"name": "baselin"}}}, "did you mean 'baseline'"),
        ({"do": "takeover", "seats": {"b": SAFE | {"parameters": {"aggression": 7}}}}, "0 to 1"),
        ({"do": "auto", "policy": HUMAN}, "Auto needs a policy"),
        ({"do": "explode"}, "malformed"),
    ],
)
def test_a_bad_request_gets_a_message_and_the_match_goes_on(client, request_, words):
    start(client)
    saved = client.session.to_bytes()
    news = client.attempt(**request_)
    assert words in news["error"]
    assert (client.session.to_bytes(), news["can_undo"]) == (saved, False)
    client.pick("activate A1")


def test_a_bad_upload_gets_a_message_and_the_match_goes_on(client):
    start(client)
    saved = client.session.to_bytes()
    for data, words in ((b"", "empty"), (b"GIF89a", "not a Highground"), (saved[:-9], "truncated")):
        assert words in client.upload(data)["error"]
    assert client.session.to_bytes() == saved


def test_the_page_can_name_no_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text("open('ran', 'w')")
    Path("own.toml").write_text("seed = 1")
    Path("units.toml").write_text('units = ["courier"]')
    for keys, words in (
        ({"scenario": "own.toml"}, "unknown scenario"),
        ({"roster_a": "units.toml"}, "unknown roster"),
        ({"a": {"name": "bot.py:Bot"}}, "unknown policy"),
        ({"a": SAFE | {"parameters": {"aggression": "bot.py"}}}, "malformed"),
        ({"map": "own.toml"}, "malformed"),
    ):
        assert words in start(client, **keys)["error"]
    assert not Path("ran").exists()


class Fumbler(Policy):
    def choose(self, view):
        raise KeyError("dropped")


def test_own_scenarios_and_policies_are_offered_and_one_that_fails_can_be_replaced(
    client, tmp_path
):
    (tmp_path / "foundry.toml").write_text('map = "quarry"')
    client.desk = Desk(Menu([tmp_path / "foundry.toml"], [Fumbler]))
    offered = client.hear(client.desk.state())["menu"]["scenarios"]
    assert [scenario["name"] for scenario in offered[:2]] == ["foundry*", "foundry"]
    assert start(client, "foundry*", a={"name": "Fumbler"})["stage"]["name"] == "Quarry"
    assert "raised KeyError" in client.attempt("advance")["error"]
    client.act("takeover", seats={"a": SAFE})
    assert client.act("advance")["frames"]


def test_a_save_whose_policy_is_missing_opens_and_can_be_taken_over(client):
    session = Session(Setup(b=Fumbler()))
    session.run(2)
    assert client.open(session).news["needs"] == ["Fumbler"]
    assert client.act("takeover", frame=1)["needs"] == ["Fumbler"]
    assert client.act("takeover", frame=0, seats={"b": HUMAN})["needs"] == []


def test_a_page_that_is_behind_is_told_so_and_not_obeyed(client):
    stale = start(client)["revision"]
    client.pick("activate A1")
    news = client.desk.act(stale, b'{"do": "pick", "index": 1}')
    assert "the match has changed" in news["error"]
    assert (news["frames"], client.session.steps) == (client.frames, 1)


@pytest.mark.parametrize("ruleset", ["skirmish", "patrol"])
def test_no_run_of_requests_raises_or_leaves_a_match_that_does_not_verify(client, ruleset):
    dice = random.Random(ruleset)
    client.open(patrol(armed=True) if ruleset == "patrol" else Setup(a="human"))

    def any_of(*values):
        return lambda: dice.choice(values)

    number = any_of(0, 0, 1, 1, 2, 5, 30, -1, 2**70)
    point = any_of([3, 4], [30, 20], [75, 1], [-50, 1e6], [12.5, 9.25])
    squad, side = any_of("A1", "a1", "B1", "A9", "", "\0"), any_of("a", "b")
    policy = any_of(HUMAN, HUMAN, SAFE, {"name": "random"}, {"name": ""})
    actions = {
        "pick": {"index": number},
        "auto": {},
        "redo": {},
        "order": {"squad": squad, "order": any_of("march", "hold", "x"), "to": point},
        "advance": {"ticks": any_of(-1, 1, 30), "marked": any_of(True, False)},
        "undo": {},
        "takeover": {"frame": number, "seats": lambda: {side(): policy()}},
    }
    questions = {
        "path": {"index": number},
        "route": {"squad": squad, "to": point},
        "scores": {"frame": number, "squad": squad, "policy": policy},
        "sight": {"at": point},
    }
    done = set()
    for _ in range(500):
        do = dice.choice([*actions, *questions])
        fields = {key: value() for key, value in (actions | questions)[do].items()}
        try:
            answer = (client.attempt if do in actions else client.ask)(do, **fields)
        except InputError:
            continue
        done |= set() if "error" in answer else {do}
    assert len(done) >= 8
    assert replay(client.session.to_bytes()).verified
    assert client.frames == client.desk.state()["frames"]

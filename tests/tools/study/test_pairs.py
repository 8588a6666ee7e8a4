import json
import re
from pathlib import Path

import numpy as np
import pytest

from highground.game import Session, Setup, run_batch
from highground.policies import Baseline, SafeApproach
from highground.tools.study import Study, run_study

GRID = """
title = "Small"
pairs = 4
policies = ["baseline", "safeapproach", "safeapproach,aggression=0"]
maps = ["foundry", "quarry"]
rosters = ["melee", ["ranged", "pack.toml"]]
set.rules.zone_points = 2

[parameters]
aggression = [0.5, 1]

[vary]
rules.rounds = [2, 3]
"""


def test_a_pair_is_a_seed_played_both_ways_with_going_first_in_turn(study):
    figures = study("quarry --a goalpath --b baseline --pairs 60 --seed 7")
    wins, kills = np.zeros(60), 0
    for start, first in enumerate("ab"):
        for side, (a, b) in enumerate([("goalpath", "baseline"), ("baseline", "goalpath")]):
            rows = run_batch(Setup("quarry", a=a, b=b, first=first), range(7 + start, 67, 2))
            wins[start::2] += (rows["winner"] == "ab"[side]) + (rows["winner"] == "") / 2
            kills += rows["kills"][:, side].sum()
    assert figures["pentanomial"] == [int((wins == n / 2).sum()) for n in range(5)]
    assert (figures["pairs"], figures["errors"], figures["compare"]) == (60, 0, "policy")
    assert figures["score"] == pytest.approx(wins.mean() / 2)
    assert 1 / (1 + 10 ** (-figures["elo"] / 400)) == pytest.approx(figures["score"])
    assert figures["per_match"]["contestants"]["goalpath"]["kills"] == kills / 120


def test_the_same_policy_on_both_sides_compares_the_rosters(study):
    figures = study("--b safeapproach,aggression=0.75 --roster-b ranged --pairs 40")
    assert (figures["compare"], figures["contestants"]) == ("roster", ["armored", "ranged"])
    mirrored = study("--roster-a ranged --roster-b armored --pairs 40")
    assert mirrored["pentanomial"] == figures["pentanomial"][::-1] != figures["pentanomial"]


def test_when_rosters_swap_the_policies_keep_their_sides():
    result = run_study(Study(a="random", b="baseline", compare="roster", pairs=1))
    swapped = Setup(a="random", b="baseline", roster_a="melee", roster_b="armored")
    assert list(result.rows())[1]["hash"] == Session(swapped).run().hash


@pytest.mark.parametrize(
    ("line", "pentanomial"),
    [
        ("--compare policy", [0, 0, 10, 0, 0]),
        ("--b random --set rules.rounds=12", [0, 0, 0, 0, 10]),
        ("--a random --set rules.rounds=12", [10, 0, 0, 0, 0]),
    ],
)
def test_no_variance_gives_an_open_interval_and_no_nan(study, shell, line, pentanomial):
    figures = study(f"{line} --pairs 10 --sprt 0,20")
    low, high = figures["interval"]
    assert figures["pentanomial"] == pentanomial
    assert low <= figures["score"] <= high
    assert 0.1 < high - low < 0.5
    assert not re.search(r"\b(nan|inf)\b", shell(f"study {line} --pairs 10").out, re.IGNORECASE)


def test_a_sequential_test_stops_at_the_same_pair_however_it_is_run(study):
    line = "--a safeapproach --b baseline --sprt 0,10"
    one = study(f"{line} --workers 1")
    assert one["sprt"]["accepted"] == "elo1"
    assert one["sprt"]["llr"] >= 2.944 > study(f"{line} --pairs {one['pairs'] - 10}")["sprt"]["llr"]
    assert one == study(f"{line} --workers 3 --out r.db") == study(f"{line} --out r.db")
    assert study("--compare policy --sprt 0,10")["sprt"]["accepted"] == "elo0"


def test_a_study_file_crosses_its_lists_with_paths_from_its_folder(study):
    Path("mine").mkdir()
    Path("mine/grid.toml").write_text(GRID)
    Path("mine/pack.toml").write_text('units = ["duelist", "duelist"]')
    result = run_study(Study.load("mine/grid.toml"))
    rows = list(result.rows())
    assert len(rows) == 3 * 2 * 2 * 2 * 2 * 4 * 2
    for row in rows[::29]:
        a, b = (
            name if "," in name else f"{name},aggression={row['aggression']}"
            for name in (row["a"], row["b"])
        )
        rosters = ("melee",) * 2 if row["rosters"] == "melee" else ("ranged", "mine/pack.toml")
        setup = Setup(
            a=a,
            b=b,
            map=row["map"],
            roster_a=rosters[0],
            roster_b=rosters[1],
            first=row["first"],
            seed=row["seed"],
            rules={"rounds": int(row["rules.rounds"]), "zone_points": 2},
        )
        assert Session(setup).run().hash == row["hash"]
    cell = [r for r in rows if {r["a"], r["b"]} == {"baseline", "safeapproach"}]
    won = [0.5 if r["winner"] == "draw" else r[r["winner"]] == "baseline" for r in cell]
    assert result.matrix[0]["score"] == pytest.approx(np.mean(won))
    assert list(result.sweeps) == ["map", "rules.rounds", "rosters", "aggression"]
    assert json.loads(json.dumps(dict(result)))["ratings"] == result.ratings

    narrowed = study("mine/grid.toml --map citadel --set rules.rounds=1 --pairs 1")
    assert list(narrowed["sweeps"]) == ["rosters", "aggression"]
    assert narrowed["matchups"][0]["conditions"]["map"] == "citadel"


def test_built_in_policies_as_objects_and_classes_are_those_of_the_text(study):
    stated = Study(a=SafeApproach(0.5), b=Baseline, parameters={"aggression": [1]}, pairs=5)
    line = "--a safeapproach,aggression=0.5 --b baseline,aggression=1 --pairs 5"
    assert run_study(stated).digest == study(line)["digest"]


def test_a_side_that_is_told_to_go_first_always_does():
    result = run_study(Study(set={"first": "b"}, pairs=2))
    assert {row["first"] for row in result.rows()} == {"b"}
    assert result.first_advantage is None


def test_patrols_are_studied_across_planners():
    stated = Study(
        "valley", b="baseline", planners=["valley", "auto"], set={"rules.minutes": 4}, pairs=1
    )
    result = run_study(stated, workers=1)
    last = list(result.rows())[-1]
    alone = Session(Setup("valley", a="baseline", rules={"planner": "auto", "minutes": 4})).run()
    assert (last["hash"], last["agent_steps"]) == (alone.hash, alone.agent_steps)
    assert result.first_advantage is None
    assert result.session(4).result == alone
    result.report("patrol.html")
    assert "seed 0: 4 matches" in Path("patrol.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('polices = ["random"]', "unknown key 'polices'; did you mean 'policies'?"),
        ('policies = ["baselin", "random"]', "did you mean 'baseline'?"),
        ('maps = ["foundry", "quary"]', "did you mean 'quarry'?"),
        ("parameters.agression = [0, 1]", "did you mean 'aggression'?"),
        ("parameters.aggression = [0, 2]", "aggression"),
        ("parameters.aggression = 1", "parameters.aggression must be a list"),
        ("vary.rules.round = [1, 2]", "did you mean 'rounds'?"),
        ("vary.rules.rounds = [1, 1]", "lists a value twice"),
        ('vary.map = ["quarry"]', "use the key maps"),
        ('compare = "policy"\npolicies = ["random"]', "two policies or more"),
        ('policies = ["human", "random"]', "cannot wait for a human"),
        ('a = "random"\npolicies = ["baseline"]', "give a or policies"),
        ("", "the file is empty"),
        ("maps = []", "maps is empty"),
        ("pairs = 0", "pairs: expected `int` >= 1"),
        ("sprt = [5, 0]", "first Elo must be below"),
        (f"pairs = 2\nseed = {2**63 - 1}", "the last pair"),
    ],
)
def test_a_bad_study_file_is_named_with_its_cause_before_anything_is_written(
    shell, text, complaint
):
    Path("bad.toml").write_text(text)
    printed = shell("study bad.toml --out r.db", status=2)
    assert printed.err.startswith("error: bad.toml: ")
    assert complaint in printed.err
    assert not Path("r.db").exists()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--sprt 5", "ELO0,ELO1"),
        ("--sprt nan,1", "sprt"),
        ("--compare polcy", "did you mean 'policy'?"),
        ("--workers 0", "workers must be"),
        ("--export rows.xls", ".csv or .parquet"),
        ("--report nowhere/r.html", "no such folder"),
        ("--report r.db", "would overwrite --out"),
        ("--match 1", "go together"),
    ],
)
def test_a_bad_option_is_refused_before_any_match(shell, line, complaint):
    assert complaint in shell(f"study --out r.db {line}", status=2).err
    assert not Path("r.db").exists()

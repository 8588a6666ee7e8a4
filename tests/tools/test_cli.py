import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from highground.game import Session, Setup
from support import BOARDS

HEAT = str(Path(__file__).parents[2] / "examples" / "heat.py")
COMMANDS = ["match", "new", "resume", "inspect", "replay", "list", "bench", "map show"]
COMMANDS += ["route", "probe", "map generate"]


def test_the_default_match_is_foundry_and_its_json_is_the_result(cli):
    printed = cli.json("match --seed 300000 --b baseline")
    assert printed.items() >= dict(Session(Setup(b="baseline", seed=300000)).run()).items()
    assert (printed["stranded"], printed["winner"]) == ({"a": 0, "b": 3}, "a")


def test_a_match_is_told_round_by_round_with_its_board(cli):
    told = cli("match --seed 300000 --b baseline").out
    assert "Round 1\n  A1 moves (2,9) to" in told
    assert "B1 is STRANDED at" in told
    assert "  9  .  .  .  .  2  2  #  ." in told
    assert "A wins on points" in told
    assert "\x1b" not in told


def test_every_flag_reaches_the_set_up(cli):
    flags = "--map citadel --roster-a ranged --roster-b combined --first b --seed 3 --a random"
    printed = cli.json(f"match quarry {flags} --set rules.rounds=4 --set weapons.blade.damage=9")
    keys = {"map": "citadel", "roster_a": "ranged", "roster_b": "combined", "first": "b", "seed": 3}
    setup = Setup(a="random", rules={"rounds": 4}, weapons={"blade": {"damage": 9}}, **keys)
    assert printed["hash"] == Session(setup).run().hash


def test_a_match_stops_saves_resumes_and_replays(cli):
    whole = cli.json("match --events whole.jsonl")
    assert not cli.json("match --stop-after 31 --save part.hgs")["finished"]
    assert cli.json("resume part.hgs --stop-after 9 --save part.hgs")["steps"] == 40
    assert cli.json("resume part.hgs --save end.hgs --events resumed.jsonl") == whole
    assert Path("resumed.jsonl").read_text() == Path("whole.jsonl").read_text()
    assert cli.json("resume part.hgs --a random")["hash"] != whole["hash"]
    assert cli.json("replay end.hgs").items() >= {"verified": True, "hash": whole["hash"]}.items()
    inspected = cli.json("inspect end.hgs")
    assert inspected["events"] == list(
        map(json.loads, Path("whole.jsonl").read_text().splitlines())
    )
    assert inspected["setup"]["board"]["name"] == "Foundry"


def test_a_replay_that_differs_exits_with_1(cli):
    session = Session(Setup())
    session.run()
    session._runner.picks[1] = 0
    session.save("doctored.hgs")
    assert cli("replay doctored.hgs", status=1).out.startswith("Not verified: at step 2")


def test_users_code_comes_in_by_flag_and_its_prints_stay_out_of_the_json(cli):
    Path("bot.py").write_text(
        "from highground.game import Policy\n"
        "class Chatty(Policy):\n"
        "    def choose(self, view):\n"
        "        print('hmm')\n"
        "        return view.rng.integers(len(view.options))\n"
    )
    start = f"match crossing --a bot.py:Chatty --system {HEAT}:Overheating,after=fire"
    whole = cli.json(start)
    cli(f"{start} --stop-after 125 --save part.hgs")
    assert re.search("it needs your own Chatty, .*Overheating", cli("inspect part.hgs").out)
    assert "--plugin FILE.py" in cli("resume part.hgs", status=2).err
    assert cli.json(f"replay part.hgs --plugin {HEAT}")["verified"]
    assert cli.json(f"resume part.hgs --plugin {HEAT} --plugin bot.py") == whole


@pytest.mark.parametrize("name", BOARDS)
def test_a_new_folder_plays_the_match_that_it_came_from(cli, name):
    cli(f"new mine --from {name}")
    assert cli.json("match mine/scenario.toml")["hash"] == cli.json(f"match {name}")["hash"]
    assert cli.json("match mine --a mine/policy.py:Hunter,keep_off=2")["damage"]["a"] > 0
    Path("mine/board.toml").write_text("my work")
    assert "already exists" in cli("new mine", status=2).err
    assert Path("mine/board.toml").read_text() == "my work"


def test_a_patrol_plays_saves_resumes_and_replays_and_has_a_folder_too(cli):
    short = "--seed 2 --set rules.minutes=18"
    whole = cli.json(f"match valley {short}")
    told = cli(f"match valley {short} --stop-after 9000 --save part.hgs").out
    assert re.search(
        r"0:00  A1 marches to near_a .* A holds near_a.* is in contact with", told, re.DOTALL
    )
    assert cli.json("resume part.hgs --save end.hgs") == whole
    assert cli.json("replay end.hgs")["verified"]
    assert cli.json("inspect end.hgs")["setup"]["terrain"]["width"] == 512
    cli("new mine --from valley")
    assert cli.json(f"match mine {short}")["hash"] == whole["hash"]
    assert cli.json(f"match mine {short} --a mine/policy.py:Hunter")["hash"] != whole["hash"]


def test_list_names_what_is_installed(cli):
    listed = cli.json("list")
    assert listed["policies"]["safeapproach"]["parameters"] == {"aggression": 0.75}
    assert set(listed["scenarios"]) >= {*BOARDS, "valley"} <= set(listed["maps"])
    assert set(listed["rosters"]) == {"armored", "melee", "ranged", "combined"}
    assert "goalpath,aggression=0.75" in cli("list").out


def test_map_show_gives_the_board(cli):
    shown = cli.json("map show Quarry")
    assert (shown["width"], shown["height"], shown["layout"]) == (32, 20, "odd-r")
    assert (shown["terrain"][7][15], shown["levels"][7][15]) == ("low_wall", 0)
    assert (shown["zones"][0], shown["spawns"]["a"][0]) == ([15, 7], [2, 9])


def test_a_board_is_drawn_as_its_hexes_lie_and_its_name_stays_text(cli):
    Path("b.toml").write_text(
        'name = "[red]\\u001b[2J"\nlayout = "odd-q"\nterrain = "f r ~\\n# w ."'
    )
    assert cli("map show b.toml").out.splitlines()[:6] == [
        r"[red]\x1b[2J: 3x2 odd-q, levels 0 to 0",
        "    0 1 2",
        "  0 f   ~",
        "      r",
        "  1 #   .",
        "      w",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match foundy", "did you mean 'foundry'"),
        ("match --a basline", "did you mean 'baseline'"),
        ("match --a baseline,agression=1", "did you mean 'aggression'"),
        ("match --set rules.ronds=3", "did you mean 'rounds'"),
        ("match --set rounds", "write it as KEY=VALUE"),
        ("match --set seed=1 --seed 2", "disagree"),
        ("match --map alps.tif", "play it in the scenario `valley`"),
        ("match valley --cell-m 3", "does not apply to a generated valley"),
        ("match --seed -1", "a seed must be"),
        ("match --stop-after -1", "--stop-after"),
        ("match --map ragged.toml", "ragged.toml: terrain is ragged"),
        ("match --a cheat.py:Cheat --save kept.hgs", "pick 99999 is illegal"),
        ("match --save no/such/folder.hgs", "there is no such folder"),
        ("match --save .", "not a file"),
        ("resume kept.hgs --events kept.hgs", "would overwrite the save"),
        ("resume kept.hgs --b nobody --save kept.hgs", "unknown policy"),
        ("resume cut.hgs", "cut.hgs: the save is truncated"),
        ("inspect ragged.toml", "not a Highground save"),
        ("replay nothing.hgs", "nothing.hgs: No such file"),
        ("map show kept.hgs", "kept.hgs: this is not UTF-8"),
        ("bench bach", "did you mean 'batch'"),
    ],
)
def test_bad_input_exits_with_2_and_a_message_and_spoils_no_save(cli, line, message):
    Session(Setup()).save("kept.hgs")
    kept = Path("kept.hgs").read_bytes()
    Path("cut.hgs").write_bytes(kept[:-100])
    Path("ragged.toml").write_text('terrain = ". .\\n."')
    Path("cheat.py").write_text(
        "import highground.game\nclass Cheat(highground.game.Policy):\n choose = lambda *_: 99999"
    )
    printed = cli(line, status=2)
    assert (printed.out, Path("kept.hgs").read_bytes()) == ("", kept)
    assert message in printed.err


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example_and_json(cli, command):
    text = " ".join(cli(f"{command} --help").out.split())
    assert f"Example: highground {command}" in text
    assert "--json" in text


def test_the_installed_command_shows_no_traceback(tmp_path):
    command = Path(sys.executable).with_name("highground")
    done = subprocess.run([command, "match", "nope"], capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)

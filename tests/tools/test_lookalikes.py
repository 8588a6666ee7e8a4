"""Plugins that differ but look alike are kept apart, and nothing is said of one that is not so."""

import json
from pathlib import Path

import numpy as np
import pytest

from highground.game import InputError, Session
from highground.policies import SafeApproach
from highground.tools.study import Study, run_study
from highground.tools.study.fingerprint import fingerprint

BOT = """
import json, pathlib
from highground.game import Policy
from highground.policies import SafeApproach

class Bot(Policy):
    def choose(self, view):
        return SafeApproach().choose(view) if {awake} else 0
"""
READS = 'json.loads(pathlib.Path(__file__).with_name("weights.json").read_text())'
MIRROR = "--roster-b armored --pairs 2 --workers 1"


def write(**files):
    for name, text in files.items():
        path = Path(name.replace("__", "/").replace("_", "."))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def drawn_north(weight):
    class Drawn(SafeApproach):
        terms = {"north": lambda view: weight * view.options["row"]}

    return Drawn()


def test_two_versions_of_one_class_each_resume_with_their_own_code(cli):
    write(v1__bot_py=BOT.format(awake=False), v2__bot_py=BOT.format(awake=True))
    start = "match --a v1/bot.py:Bot --b v2/bot.py:Bot"
    whole = cli.json(start)["hash"]
    cli(f"{start} --stop-after 10 --save h.hgs")
    for order in ("v1/bot.py --plugin v2/bot.py", "v2/bot.py --plugin v1/bot.py"):
        assert cli.json(f"resume h.hgs --plugin {order}")["hash"] == whole
    write(v1__bot_py=BOT.format(awake=0))
    assert "both called 'Bot'" in cli(f"resume h.hgs --plugin {order}", status=2).err


def test_two_helpers_of_one_name_are_refused(cli):
    bot = "import rivalhelper" + BOT.format(awake="rivalhelper.AWAKE")
    write(
        v1__bot_py=bot,
        v2__bot_py=bot,
        v1__rivalhelper_py="AWAKE = 0",
        v2__rivalhelper_py="AWAKE = 1",
    )
    assert (
        "cannot both be imported" in cli("match --a v1/bot.py:Bot --b v2/bot.py:Bot", status=2).err
    )


def test_a_study_tells_policies_apart_by_their_data_and_refuses_to_mix_them(cli):
    bot = BOT.format(awake=READS)
    write(v1__bot_py=bot, v2__bot_py=bot, v1__weights_json="false", v2__weights_json="true")
    command = f"study --a v2/bot.py:Bot --b v1/bot.py:Bot {MIRROR} --out r.db"
    assert cli.json(command)["score"] == 1
    write(v2__weights_json="0")
    assert "r.db" in cli(command, status=2).err
    write(v2__weights_json="false")
    assert "cannot be told apart" in cli(command, status=2).err


def test_a_study_tells_objects_apart_by_what_their_code_closes_over():
    study = Study(a=drawn_north(0), b=drawn_north(-100), roster_b="armored", pairs=2)
    with run_study(study, workers=1) as result:
        assert result["score"] == 1


def test_a_fingerprint_follows_closures_globals_and_arrays_and_nothing_else():
    assert fingerprint(drawn_north(1)) == fingerprint(drawn_north(1)) != fingerprint(drawn_north(2))
    assert fingerprint(drawn_north(np.zeros(9999))) != fingerprint(drawn_north(np.ones(9999)))
    spaces = [{"__name__": "mine"} for _ in range(2)]
    for number, space in enumerate(spaces):
        exec(f"def inner(): return {number}\ndef outer(): return inner()", space)
    assert fingerprint(spaces[0]["outer"]) != fingerprint(spaces[1]["outer"])


@pytest.mark.parametrize(
    "line",
    [
        "study --pairs 2 --report {}",
        "study r.db --match 1 --save {}",
        "match --save {}",
        "match --events {}",
    ],
)
def test_no_output_replaces_code_or_results(cli, line):
    cli("study --pairs 2 --out r.db")
    write(bot_py="# mine")
    Path("kept.db").write_bytes(Path("r.db").read_bytes())
    for name in ("bot.py", "kept.db"):
        before = Path(name).read_bytes()
        cli(line.format(name), status=2)
        assert Path(name).read_bytes() == before


ODD = """
import numpy as np
from highground.policies import SafeApproach

class Timid(SafeApproach):
    def choose(self, view):
        return 0

class Noisy(SafeApproach):
    terms = {"luck": lambda view: [9 * view.rng.random() for _ in view.options]}

class Must(SafeApproach):
    terms = {"must": lambda view: np.where(np.arange(len(view.options)) == 1, np.inf, 0)}

class Slim(SafeApproach):
    def scores(self, view):
        count = len(view.options)
        return np.rec.fromarrays([np.arange(count), ["x"] * count], names="score,note")
"""


@pytest.mark.parametrize(
    ("name", "pick", "said"),
    [
        ("Timid", None, "`choose` of its own"),
        ("Noisy", None, "random numbers"),
        ("Must", 1, "Its pick"),
    ],
)
def test_explain_claims_no_pick_that_the_policy_would_not_make(cli, name, pick, said):
    write(odd_py=ODD)
    cli(f"match --b odd.py:{name} --stop-after 9 --save s.hgs")
    command = "explain s.hgs --unit B1 --plugin odd.py"
    assert cli.json(command)["pick"] == pick
    assert said in cli(command).out


def test_explain_takes_any_table_of_scores(cli):
    write(odd_py=ODD)
    cli("match --b odd.py:Slim --stop-after 9 --save s.hgs")
    options = json.loads(cli("explain s.hgs --unit B1 --plugin odd.py --json").out)["options"]
    assert options[0]["score"] == len(options) - 1


def test_a_human_cannot_be_checked_and_a_session_needs_a_set_up(cli):
    assert "not a policy" in cli("check-policy human", status=2).err
    with pytest.raises(InputError, match="made from a Setup"):
        Session("foundry")


@pytest.mark.parametrize("command", ["match", "study"])
def test_two_helpers_of_one_name_are_refused_though_imported_through_another(cli, command):
    bot = f"import front{command}" + BOT.format(awake=True)
    front = f"import deep{command}"
    for folder in ("v1", "v2"):
        files = {"bot": bot, f"front{command}": front, f"deep{command}": f"NAME = {folder!r}"}
        write(**{f"{folder}__{name}_py": text for name, text in files.items()})
    said = cli(f"{command} --a v1/bot.py:Bot --b v2/bot.py:Bot", status=2).err
    assert f"each have their own deep{command}.py" in said

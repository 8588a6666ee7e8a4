import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

from highground.game import run_batch

ROOT = Path(__file__).parents[2]
PARTS = ("game", "maps", "systems", "policies", "tools")


def run_example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")


def test_the_game_loop_plays_a_match(capsys):
    run_example("game_loop")
    assert re.search(r"A1 walks 2,9 .*Winner: ", capsys.readouterr().out, re.DOTALL)


def test_the_heat_system_burns_and_leaves_wrecks(capsys):
    run_example("heat")
    assert re.search(r"Overheated: \['\w\d'.*Wreck\(at=", capsys.readouterr().out, re.DOTALL)


def test_the_compiled_rusher_beats_random(capsys):
    run_example("rusher")
    assert int(re.search(r"wins (\d+)% against random", capsys.readouterr().out)[1]) > 90


def test_the_two_minefields_are_one_game_and_the_wary_policy_steps_on_fewer_mines(capsys):
    slow, fast = run_example("minefield"), run_example("minefield_compiled")
    printed = capsys.readouterr().out
    assert len(set(re.findall(r"set off: (\d+)", printed))) == 1
    careless, wary = map(float, re.findall(r"takes ([\d.]+) damage", printed))
    assert wary < careless
    rows = [run_batch(game["mined"](a=game["Wary"]()), range(3), 1) for game in (slow, fast)]
    assert all((rows[0][name] == rows[1][name]).all() for name in ("steps", "score", "damage"))


def test_no_roster_wins_over_75_percent_against_all_others():
    example = runpy.run_path(str(ROOT / "examples" / "matchups.py"))
    shares = example["matchups"](range(100))
    for roster in example["ROSTERS"]:
        against = [share for (ours, _), share in shares.items() if ours == roster]
        assert min(against) < 0.75
        assert 0.35 < sum(against) / 3 < 0.65


@pytest.mark.parametrize(
    "page", ["README.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
)
def test_the_python_on_each_page_runs_and_its_links_lead_somewhere(page, tmp_path, monkeypatch):
    text = (ROOT / page).read_text("utf-8")
    for link in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (ROOT / page).parent.joinpath(link).exists(), link
    monkeypatch.chdir(tmp_path)
    Path("page.py").write_text(
        "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), "utf-8"
    )
    runpy.run_path("page.py", run_name="__main__")


def test_the_examples_in_docstrings_hold():
    attempted = 0
    for part in PARTS:
        for found in pkgutil.walk_packages([str(ROOT / part)], f"highground.{part}."):
            if not found.name.endswith("__main__"):
                outcome = doctest.testmod(importlib.import_module(found.name))
                assert outcome.failed == 0, found.name
                attempted += outcome.attempted
    assert attempted > 5

from pathlib import Path

import psutil
import pytest

from highground.game import InputError, PluginError, Policy, Session, Setup, System, run_batch
from highground.tools.study import Study, StudyResult, run_study

SHORT = {"rules.rounds": 2}


def children():
    return set(psutil.Process().children())


def unlucky_seeds(count):
    """Those on which `Faulty` goes wrong from side a."""
    found = []
    for seed in range(count):
        try:
            Session(Setup(a="bots.py:Faulty", seed=seed)).run()
        except PluginError:
            found.append(seed)
    assert 0 < len(found) < count
    return found


def test_a_policy_that_raises_hangs_dies_or_cheats_loses_only_that_match(study):
    messages = {
        "raise": ("error", "raised ValueError (bots.py, line"),
        "illegal": ("error", "is illegal"),
        "exit": ("error", "raised SystemExit"),
        "kill": ("crash", "its process died: Killed"),
        "hang": ("hang", "it hung (bots.py, line"),
    }
    Path("faults.toml").write_text(f"a = 'bots.py:Faulty'\nparameters.how = {list(messages)}")
    before = children()
    figures = study("faults.toml --pairs 2 --timeout 1.5 --workers 2 --out r.db")
    seeds = unlucky_seeds(2)
    assert children() <= before
    assert (figures["errors"], figures["pairs"]) == (5 * len(seeds), 5 * (2 - len(seeds)))
    assert sum(figures["pentanomial"]) == figures["pairs"]
    for number, (reason, words) in enumerate(messages.values()):
        failures = [item for item in figures["failures"] if item["matchup"] == number]
        assert [(item["seed"], item["swapped"]) for item in failures] == [(n, 0) for n in seeds]
        assert all(item["reason"] == reason and words in item["message"] for item in failures)

    result = StudyResult.load("r.db", plugins=["bots.py"])
    assert dict(result) == figures
    hashes = [[r["hash"] for r in result.rows() if r["matchup"] == number] for number in range(5)]
    assert hashes == hashes[:1] * 5
    assert sum(map(bool, hashes[0])) == 4 - len(seeds)
    assert sum(row["winner"] == "error" for row in result.rows()) == figures["errors"]
    assert not any(result.session(item["match"]).finished for item in figures["failures"])
    result.report("r.html")
    assert "&lt;script&gt;" in Path("r.html").read_text("utf-8")


def test_compiled_code_that_hangs_loses_only_that_match():
    result = run_study(Study(a="bots.py:Spinner", pairs=2, timeout=1, set=SHORT), workers=1)
    assert [row["reason"] == "hang" for row in result.rows()] == [True, False, False, False]


def test_a_matchup_that_only_hangs_is_given_up_and_has_no_score(study, shell, monkeypatch):
    monkeypatch.setattr("highground.tools.study.ledger.CHECK_EVERY", 1)
    figures = study("--a bots.py:Stuck --pairs 100000 --timeout 0.2 --workers 1 --out r.db")
    assert (figures["errors"], figures["score"], figures["abandoned"]) == (2, None, True)
    assert "There is no result" in shell("study r.db --report r.html").out


def test_an_interruption_ends_a_worker_that_is_hanging():
    def interrupt(_):
        if children() - before:
            raise KeyboardInterrupt

    before = children()
    with pytest.raises(KeyboardInterrupt):
        run_study(Study(a="bots.py:Stuck", timeout=10**6), "r.db", progress=interrupt)
    assert children() <= before
    assert StudyResult.load("r.db")["matches"] == 0


def test_a_policy_edited_in_mid_study_plays_on_as_it_was_and_cannot_resume(shell):
    def edit(now):
        Path("manners.py").write_text("def quiet_pick(view, step):\n    return 0\n")

    expected = run_batch(Setup(a="bots.py:Quiet,step=1"), [0])["hash"][0]
    stated = Study(a="bots.py:Quiet,step=1", pairs=1)
    result = run_study(stated, "r.db", progress=edit)
    assert int(next(result.rows())["hash"], 16) == expected
    with pytest.raises(InputError, match="another policy, parameter or policy file"):
        run_study(stated, "r.db")
    assert "--plugin" in shell("study r.db --match 1 --save x.hgs", status=2).err


def test_two_versions_of_a_policy_may_share_a_name_but_not_a_module():
    for version in ("1", "2"):
        Path(version).mkdir()
        Path(version, "bot.py").write_text(
            "from highground.game import Policy\nclass Bot(Policy):\n"
            f"    def choose(self, view):\n        import tuning\n        return {version} - 1\n"
        )
        Path(version, "tuning.py").write_text("")
    stated = Study(a="1/bot.py:Bot", b="2/bot.py:Bot", pairs=1)
    result = run_study(stated)
    assert result.contestants == [stated.a, stated.b]
    assert next(result.rows())["hash"] == Session(Setup(a=stated.a, b=stated.b)).run().hash
    Path("2/tuning.py").write_text("depth = 2")
    with pytest.raises(InputError, match=r"each have their own tuning\.py"):
        run_study(stated)


def test_objects_and_systems_from_python_play_in_workers():
    class Last(Policy):
        def __init__(self, back):
            self.back = back

        def choose(self, view):
            return -self.back % len(view.options)

    def bonus(world):
        world.tally.score[0] = 9

    keys = {"a": Last(1), "systems": [System(bonus, after="scoring")]}
    result = run_study(Study(pairs=1, set=SHORT, **keys), "r.db")
    alone = Session(Setup(**SHORT, **keys)).run()
    assert (next(result.rows())["hash"], alone.score["a"]) == (alone.hash, 9)
    assert StudyResult.load("r.db", [Last(1), *keys["systems"]]).session(1).result == alone
    with pytest.raises(InputError, match="another policy"):
        run_study(Study(pairs=1, set=SHORT, **keys | {"a": Last(2)}), "r.db")

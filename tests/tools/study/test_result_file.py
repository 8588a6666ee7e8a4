import contextlib
import csv
import html
import re
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

from highground.game import InputError, Session, replay
from highground.tools.study import Study, StudyResult, run_study
from highground.tools.study.heat import heat_maps

LINE = "--a safeapproach --b baseline"
HOSTILE = ['=HYPERLINK("x")', "<script>$x^$'); DROP TABLE matches;--</script>"]


def sql(path, query):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()


def stored(path):
    try:
        return sql(f"{path}", "SELECT count(*) FROM matches")[0][0] if Path(path).exists() else 0
    except sqlite3.OperationalError:
        return 0


def test_one_worker_two_and_a_run_interrupted_then_killed_give_the_same_digest(study, until):
    endless = f"study {LINE} --pairs 1000000 --workers 1 --out r.db".split()
    for sent, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        had = stored("r.db")
        with subprocess.Popen(
            [sys.executable, "-m", "highground.tools.cli", *endless],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                until(lambda had=had: stored("r.db") > had)
                process.send_signal(sent)
                assert process.wait() == status
            finally:
                process.kill()
            assert b"Traceback" not in process.stderr.read()
    assert not study("r.db")["finished"]

    # The study is cut short, so that no race decides whether the kill came before its end.
    pairs = stored("r.db") // 2 + 501
    sql("r.db", f"UPDATE study SET plan = json_set(plan, '$.pairs', {pairs})")
    line = f"{LINE} --pairs {pairs}"
    resumed = study(f"{line} --out r.db")
    assert resumed == study(f"{line} --workers 1") == study(f"{line} --workers 2")
    assert (resumed["pairs"], stored("r.db")) == (pairs, 2 * pairs)


def test_a_longer_study_plays_only_what_the_file_lacks():
    def stated(pairs):
        return Study(b="baseline", maps=["foundry", "quarry"], pairs=pairs)

    run_study(stated(15), "r.db").close()
    seen = []
    longer = run_study(stated(40), "r.db", progress=seen.append)
    assert (seen[0][:2], seen[-1][:2]) == ((60, 160), (160, 160))
    assert dict(longer) == dict(run_study(stated(40))) == dict(StudyResult.load("r.db"))
    assert longer.digest != run_study(stated(41)).digest


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("--seed 1", "another seed"),
        ("--b goalpath", "another policy"),
        ("--set rules.rounds=3", "another map, roster or rule"),
        ("--compare roster", "another thing compared"),
        ("--sprt 0,5", "another sequential test"),
        ("--pairs 2", "not shorter"),
    ],
)
def test_a_file_that_holds_another_study_is_refused_and_left_alone(shell, change, complaint):
    line = f"study {LINE} --pairs 3 --out r.db"
    shell(line)
    before = Path("r.db").read_bytes()
    assert complaint in shell(f"{line} {change}", status=2).err
    assert Path("r.db").read_bytes() == before


def test_files_that_are_not_sound_results_are_refused_and_left_alone(shell):
    Path("notes.txt").write_text("mine")
    sql("other.db", "CREATE TABLE mine (x)")
    for name in ("cut.db", "gap.db", "build.db"):
        shell(f"study --pairs 50 --out {name}")
    Path("cut.db").write_bytes(Path("cut.db").read_bytes()[:9000])
    sql("gap.db", 'DELETE FROM matches WHERE "match" = 8')
    sql("build.db", "UPDATE study SET plan = json_set(plan, '$.engine', 'older')")
    for name, complaint in {
        "notes.txt": "not a study's result file",
        "other.db": "not a study's result file",
        "cut.db": "cannot be used",
        "gap.db": "rows have been deleted",
        "build.db": "another build",
    }.items():
        before = Path(name).read_bytes()
        assert re.search(f"{name}: .*{complaint}", shell(f"study --pairs 50 --out {name}", 2).err)
        assert Path(name).read_bytes() == before


def test_two_runs_cannot_mix_their_rows_in_one_file():
    stated = Study(pairs=20)

    def rival(now):
        if not stored("r.db"):
            run_study(stated, "r.db").close()

    with pytest.raises(InputError, match="another run"):
        run_study(stated, "r.db", progress=rival)
    assert StudyResult.load("r.db").digest == run_study(stated).digest


def test_a_row_becomes_a_save_after_its_map_and_roster_files_have_gone(shell):
    shell("new mine --from quarry")
    shell("study mine --a random --pairs 3 --out r.db")
    Path("mine").rename("gone")
    shell("study r.db --match 4 --save four.hgs")
    verdict = replay("four.hgs")
    assert verdict.verified
    assert [(verdict.result.hash,)] == sql("r.db", 'SELECT hash FROM matches WHERE "match" = 4')
    assert Session.load("four.hgs").policies["b"] == "random"
    assert "from 1 to 6" in shell("study r.db --match 7 --save x.hgs", status=2).err


@pytest.mark.parametrize("field", ["name", "arguments", "file"])
def test_a_result_file_cannot_make_its_reader_run_a_file(shell, field):
    Path("trap.py").write_text("open('sprung', 'w')")
    shell("study --pairs 1 --out r.db")
    place = "$.matchups[0].openings[0][0].policies[0]"
    edit = f"json_set(plan, '{place}.{field}', 'trap.py:X', '{place}.digest', 'ab')"
    sql("r.db", f"UPDATE study SET plan = {edit}")
    shell("study r.db --match 1 --save x.hgs", status=2)
    assert not Path("sprung").exists()


def test_exports_hold_every_row_and_labels_stay_text():
    labels = dict(zip(HOSTILE, ["baseline", "random"], strict=True))
    result = run_study(Study(policies=labels, title=HOSTILE[1], pairs=3), "r.db")
    result.export("rows.csv")
    result.export("rows.parquet")
    assert pyarrow.parquet.read_table("rows.parquet").to_pylist() == list(result.rows())
    with Path("rows.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    joined = sql(
        "r.db",
        "SELECT hash, kills_b, one, other FROM matches JOIN matchups USING (matchup) "
        'ORDER BY "match"',
    )
    assert [(row["hash"], int(row["kills_b"]), *HOSTILE) for row in rows] == joined
    assert [row["a"] for row in rows[:2]] == ["'" + HOSTILE[0], HOSTILE[1]]

    result.report("r.html")
    page = Path("r.html").read_text("utf-8")
    assert "<script" not in page
    assert f"<h1>{html.escape(HOSTILE[1], quote=False)}</h1>" in page
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:"}
    with pytest.raises(InputError, match="overwrite the results"):
        result.report("r.db")


def test_a_missing_extra_names_its_install_command(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "pip install '.[parquet]'" in shell("study --export r.parquet", status=2).err


@pytest.mark.parametrize("out", ["", "--out 'my; $(results).db'"])
def test_each_command_in_a_report_replays_its_match(shell, out):
    shell(f"study {LINE} --pairs 4 --set rules.rounds=5 --report r.html --export r.csv {out}")
    commands = re.findall("<code>highground (.*?)</code>", Path("r.html").read_text("utf-8"))
    with Path("r.csv").open(newline="") as file:
        rows = {row["match"]: row for row in csv.DictReader(file)}
    stranded = []
    for command in commands:
        shell(html.unescape(command))
        result = Session.load(save := command.split()[-1]).result
        assert result.hash == rows[re.search(r"\d+", save)[0]]["hash"]
        stranded.append(result.stranded["b"])
    assert stranded[0] == 3


def test_the_heat_map_has_every_death_and_stall_of_a_small_study():
    result = run_study(Study(b="baseline", maps=["foundry", "quarry"], pairs=4))
    foundry, quarry = heat_maps(result._matches)
    events = [event for number in range(1, 9) for event in result.session(number).events()]
    expected = [(e["kind"], *e["at"]) for e in events if e["kind"] in ("destroyed", "stall")]
    assert sorted(foundry.marks) == sorted(expected) != sorted(quarry.marks)
    assert {kind for kind, _, _ in expected} == {"destroyed", "stall"}


def test_other_commands_import_nothing_of_studies():
    code = "import sys, highground.tools.cli.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "highground.tools.cli.study" in modules.split()
    assert not {"highground.tools.study", "matplotlib", "distributed"} & set(modules.split())


def test_a_file_with_the_largest_seeds_opens_again(cli):
    played = cli.json(f"study --b baseline --seed {2**63 - 8} --pairs 6 --out big.db")
    assert cli.json("study big.db")["digest"] == played["digest"]

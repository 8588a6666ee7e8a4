"""A limit on the size of files stands in for a full disk: a write fails part of the way in."""

import contextlib
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")


@contextlib.contextmanager
def room_for(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "match --save a.hgs",
        "match --events a.jsonl",
        "map generate board --size 12 --out a.toml",
        "map convert quarry --out a.toml",
        "map generate valley --size 128 --json --out a.tif",
        "map show quarry --plot a.svg",
        "route valley --from gate --to base --geojson a.geojson",
        "study --pairs 2 --workers 1 --export a.csv",
        "study --pairs 2 --workers 1 --export a.parquet",
        "study --pairs 2 --workers 1 --report a.html",
        "study --pairs 2 --workers 1 --match 1 --save a.hgs",
    ],
)
def test_a_full_disk_keeps_the_old_file_and_leaves_nothing_else(cli, line):
    cli(line)
    before = files()
    with room_for(100):
        printed = cli(line, status=2)
    assert f"{line.split()[-1]}: File too large" in printed.err
    assert files() == before


def test_a_study_that_fills_the_disk_keeps_its_rows_and_resumes(cli):
    line = "study --a random --workers 1 --pairs"
    short = cli.json(f"{line} 5 --out a.db")
    with room_for(Path("a.db").stat().st_size):
        assert "a.db: the result file cannot be used" in cli(f"{line} 300 --out a.db", 2).err
    assert cli.json("study a.db")["matches"] >= short["matches"]
    assert cli.json(f"{line} 300 --out a.db")["digest"] == cli.json(f"{line} 300")["digest"]
    assert list(files()) == [Path("a.db")]


def test_new_can_be_run_again_after_a_full_disk(cli):
    with room_for(2000):
        assert "mine: File too large" in cli("new mine", status=2).err
    assert not files()
    cli("new mine")

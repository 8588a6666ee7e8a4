import contextlib
import csv
import shutil
import sqlite3
from pathlib import Path

import pytest

from highground.game import InputError
from highground.tools.study import Study, StudyResult, run_study


def test_a_result_file_of_format_1_opens_whole(tmp_path):
    path = shutil.copy(Path(__file__).parent / "kept" / "format-1.db", tmp_path)
    with StudyResult.load(path) as result:
        assert (result["digest"], result["pentanomial"]) == ("0c3f5f51783b16bd", [0, 0, 1, 2, 5])
        result.export(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as rows:
        assert len(list(csv.DictReader(rows))) == 16


def test_its_matches_play_again_and_it_resumes_as_the_build_that_began_it(tmp_path, monkeypatch):
    path = shutil.copy(Path(__file__).parent / "kept" / "format-1.db", tmp_path)
    with StudyResult.load(path) as result:
        assert all(result.session(row["match"]).finished for row in list(result.rows()))
    longer = Study(b="baseline", pairs=20)
    with pytest.raises(InputError, match="begun by another build"):
        run_study(longer, path)
    monkeypatch.setattr("highground.tools.study.plan.BUILD", "ff9d4fcb96524ebf")
    with run_study(longer, path) as resumed, run_study(longer) as fresh:
        assert (resumed["pairs"], resumed["digest"]) == (20, fresh["digest"])


@pytest.mark.parametrize(
    "change",
    [
        'UPDATE matches SET "match" = 9e17 WHERE "match" = 16',
        'UPDATE matches SET "match" = 99 WHERE "match" = 2',
        "UPDATE matches SET pair = 0.5 WHERE pair = 0",
        "UPDATE matches SET steps = 1e300",
        "UPDATE setups SET resolved = x'8b'",
        "UPDATE study SET plan = NULL",
    ],
)
def test_a_changed_copy_of_it_is_refused(tmp_path, change):
    path = shutil.copy(Path(__file__).parent / "kept" / "format-1.db", tmp_path)
    with contextlib.closing(sqlite3.connect(path)) as base, base:
        base.execute(change)
    with pytest.raises(InputError, match=r"changed|cannot be used"), StudyResult.load(path) as kept:
        kept.session(2)

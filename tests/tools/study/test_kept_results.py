import csv
import shutil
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

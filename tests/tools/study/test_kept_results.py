import csv
import shutil
from pathlib import Path

from highground.tools.study import StudyResult


def test_a_result_file_of_format_1_opens_whole(tmp_path):
    path = shutil.copy(Path(__file__).parent / "kept" / "format-1.db", tmp_path)
    with StudyResult.load(path) as result:
        assert (result["digest"], result["pentanomial"]) == ("0c3f5f51783b16bd", [0, 0, 1, 2, 5])
        result.export(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as rows:
        assert len(list(csv.DictReader(rows))) == 16

"""Studies: paired matches over a grid, with a result file, statistics and a report."""

from highground.tools.study.dispatch import Progress
from highground.tools.study.question import Study
from highground.tools.study.result import StudyResult
from highground.tools.study.running import run_study

__all__ = ["Progress", "Study", "StudyResult", "run_study"]

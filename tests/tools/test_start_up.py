import subprocess
import sys

import pytest

from highground import game


def test_every_name_that_the_engine_exports_is_there():
    assert [getattr(game, name).__name__ for name in game.__all__] == game.__all__
    assert set(game.__all__) <= set(dir(game))
    with pytest.raises(AttributeError, match="Sesion"):
        game.Sesion  # noqa: B018


def test_a_warm_match_imports_nothing_that_only_compiling_needs():
    command = [sys.executable, "-X", "importtime", "-m", "highground.tools.cli", "match"]
    subprocess.run(command, capture_output=True, check=True)
    said = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    assert "numba.core.dispatcher" in said
    for word in ("Compiling", "numba.np.arraymath", "scipy.linalg", "matplotlib"):
        assert word not in said


def test_a_first_run_says_that_it_is_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    command = [sys.executable, "-m", "highground.tools.cli", "match"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Compiling what this command needs.")
        process.kill()

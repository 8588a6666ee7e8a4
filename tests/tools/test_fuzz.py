"""Damaged input ends in a result or a message: never in a traceback, a crash or a hang."""

import contextlib
import faulthandler
import os
import random
import sys
import warnings
from pathlib import Path

import pytest

import mutations
from highground.tools.cli import run

pytest.importorskip("rasterio", reason="needs the geo extra")
import specimens

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

TRIES = int(os.environ.get("HIGHGROUND_FUZZ", "12"))
HUNG_S = 300


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("specimens")):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            specimens.write_all()
        yield


def status_of(arguments):
    faulthandler.dump_traceback_later(HUNG_S, exit=True, file=sys.__stderr__)
    try:
        with pytest.raises(SystemExit) as stop:
            run(arguments)
    finally:
        faulthandler.cancel_dump_traceback_later()
    return stop.value.code


@pytest.mark.parametrize("name", specimens.FILES)
def test_a_damaged_file_is_read_or_refused(folder, capsys, name):
    damage, *lines = specimens.FILES[name]
    sound = Path(name).read_bytes()
    for line in lines:
        assert status_of(line.split()) in (0, 1), capsys.readouterr().err
    try:
        for seed in range(TRIES):
            Path(name).write_bytes(damaged := damage(random.Random(seed), sound))
            capsys.readouterr()
            print(f"Seed {seed} gives {damaged[:2000]}")
            for line in lines:
                assert status_of(line.split()) in (0, 1, 2)
    finally:
        Path(name).write_bytes(sound)


@pytest.mark.parametrize("line", specimens.OPTIONS)
def test_a_damaged_option_is_taken_or_refused(folder, capsys, line):
    for seed in range(TRIES):
        chance = random.Random(seed)
        value = mutations.of_argument(chance, chance.choice(specimens.OPTIONS[line]))
        capsys.readouterr()
        print(f"Seed {seed} gives {value!r}")
        assert status_of([*line.split(), value]) in (0, 1, 2)

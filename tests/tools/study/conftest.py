import json
import shlex
import time
from pathlib import Path

import pytest

from highground.tools.cli import run

BOTS = '''
import os
import signal
import sys

from highground.game import CompiledPolicy, Policy, kernel

from manners import quiet_pick


class Quiet(Policy):
    def __init__(self, step: int = 0):
        self.step = step

    def choose(self, view):
        return quiet_pick(view, self.step)


class Faulty(Policy):
    """On side a it goes wrong in about half of its matches, by the first number that it draws."""

    def __init__(self, how: str = "raise"):
        self.how, self.drawn = how, False

    def choose(self, view):
        unlucky, self.drawn = not self.drawn and view.rng.integers(2) == 0, True
        if not unlucky or view.side != "a":
            return 0
        print("about to go wrong")
        while self.how == "hang":
            pass
        if self.how == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.how == "exit":
            sys.exit(3)
        if self.how == "illegal":
            return len(view.options)
        raise ValueError("=1+1 <script>alert('x')</script>")


class Stuck(Policy):
    def choose(self, view):
        while True:
            pass


@kernel
def spin(match, arena, seat):
    while match.turn.round == 1 and match.turn.side == 0 and match.tally.activations == 0:
        seat.memory[0] += 1
    return 0


class Spinner(CompiledPolicy):
    """It hangs, holding no GIL, when it opens the match from side a."""

    def kernel_for(self, ruleset):
        return spin
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with some policies in `bots.py`."""
    monkeypatch.chdir(tmp_path)
    Path("bots.py").write_text(BOTS)
    Path("manners.py").write_text(
        "def quiet_pick(view, step):\n    return step % len(view.options)\n"
    )
    return tmp_path


@pytest.fixture
def shell(capfd):
    def command(line, status=0):
        with pytest.raises(SystemExit) as stop:
            run(shlex.split(line))
        printed = capfd.readouterr()
        assert stop.value.code == status, printed.err
        return printed

    return command


@pytest.fixture
def study(shell):
    return lambda line: json.loads(shell(f"study {line} --json").out, parse_constant=pytest.fail)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 240
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait

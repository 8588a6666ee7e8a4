"""The process in which users' code runs. It reads pickled requests, and answers in JSON lines.

It ends itself when a request overruns, by a timer that needs no GIL. So even compiled code that
hangs leaves nothing running, whatever has become of the study.
"""

import faulthandler
import json
import os
import pickle
import sys
import time
from typing import Any, TextIO

from numba.core import event

from highground.game import HighgroundError
from highground.game.plugins import failure
from highground.tools.study.rows import tally_columns
from highground.tools.study.stage import Stage

START_UP_SECONDS = 600.0  # For importing and compiling, which are no part of a match.


class _Timer(event.Listener):  # type: ignore[misc]
    """Writes the stack and exits at a deadline. It stands still while numba compiles."""

    def __init__(self, report: TextIO) -> None:
        self._report, self._depth, self._left, self._since = report, 0, 0.0, 0.0

    def start(self, seconds: float) -> None:
        self._left, self._since = seconds, time.monotonic()
        faulthandler.dump_traceback_later(max(seconds, 1e-3), file=self._report, exit=True)

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._left -= time.monotonic() - self._since
            faulthandler.dump_traceback_later(START_UP_SECONDS, file=self._report, exit=True)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.start(self._left)


def _answer(stage: Stage, verb: str, argument: Any) -> Any:
    if verb == "load":
        return stage.load(argument), tally_columns(stage.setup.game)
    if verb == "trace":
        return stage.trace(argument)
    rows, errors = stage.play(argument)
    return rows.tobytes().hex(), list(errors.items())


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    # Users' code reads nothing, and what it prints is a note.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(replies)
    stage, timer = Stage(), _Timer(replies)
    event.register("numba:compiler_lock", timer)
    try:
        while True:
            verb, argument, seconds = pickle.load(requests)
            timer.start(seconds)
            try:
                reply = {"value": _answer(stage, verb, argument)}
            except HighgroundError as error:
                reply = {"failure": str(error)}
            except BaseException as error:
                reply = {"failure": str(failure("a policy or system", error))}
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(reply), file=replies, flush=True)
    finally:
        os._exit(0)  # The study has gone. A thread of the user's must not keep this alive.

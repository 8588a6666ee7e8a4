"""The `highground` command."""

import gc
import os
import sys
from collections.abc import Sequence


def main() -> None:
    # numba makes a million objects as it loads and compiles, and none is garbage.
    gc.set_threshold(200_000, 50, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on a core.
    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # Or the interpreter would sweep all those objects again on its way out.


def run(arguments: Sequence[str]) -> None:
    """Carry out a command line, and raise SystemExit with its status."""
    from highground.tools.cli.app import app
    from highground.tools.cli.output import (
        errors_as_notes,
        garbled_logs_dropped,
        log_as_notes,
        warnings_as_notes,
    )

    with errors_as_notes(), log_as_notes(), warnings_as_notes(), garbled_logs_dropped():
        app(arguments, prog_name="highground")

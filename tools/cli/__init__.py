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
    from highground.game import HighgroundError
    from highground.tools.cli.app import app
    from highground.tools.cli.output import log_as_notes, note, warnings_as_notes

    try:
        with log_as_notes(), warnings_as_notes():
            app(arguments, prog_name="highground")
    except HighgroundError as error:
        note(f"error: {error}")
        sys.exit(2)
    except OSError as error:  # Such as a full disk under standard output.
        note(f"error: {f'{error.filename}: ' * bool(error.filename)}{error.strerror or error}")
        sys.exit(2)
    except MemoryError:
        note("error: there is not enough memory for this")
        sys.exit(2)

"""Results go to standard output and notes to standard error. Users' text is printed as text."""

import contextlib
import json
import logging
import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import typer

from highground.game.errors import HighgroundError, not_text
from highground.tools.text.layout import Styled

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def _safe(text: str, stream: Any) -> str:
    """A name in a file cannot send control codes, nor a character that the stream lacks."""
    if not isinstance(text, Styled):
        text = _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(*lines: str) -> None:
    typer.echo("\n".join(_safe(line, sys.stdout) for line in lines))


def note(text: str) -> None:
    typer.echo(_safe(text, sys.stderr), err=True)


def say_json(document: object) -> None:
    typer.echo(json.dumps(document))


def users_code() -> contextlib.AbstractContextManager[object]:
    """What a plugin prints is a note, and never part of the result."""
    return contextlib.redirect_stdout(sys.stderr)


@contextlib.contextmanager
def warnings_as_notes() -> Iterator[None]:
    """A UserWarning is about the user's input, so it is shown without our file and line."""
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, UserWarning):
            note(f"note: {' '.join(str(message).split())}")
        else:
            show_others(message, category, *place, **more)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


@contextlib.contextmanager
def garbled_logs_dropped() -> Iterator[None]:
    """rasterio's logger prints a traceback, by both hooks, where GDAL quotes a damaged tag."""
    show, show_ignored = sys.excepthook, sys.unraisablehook
    sys.excepthook = lambda kind, *rest: kind is UnicodeDecodeError or show(kind, *rest)
    sys.unraisablehook = lambda seen: seen.exc_type is UnicodeDecodeError or show_ignored(seen)
    try:
        yield
    finally:
        sys.excepthook, sys.unraisablehook = show, show_ignored


@contextlib.contextmanager
def errors_as_notes() -> Iterator[None]:
    """What the user can mend ends the command with a message and status 2."""
    try:
        yield
        return
    except HighgroundError as error:
        cause = str(error)
    except OSError as error:  # Such as a full disk under standard output.
        cause = f"{error.filename}: " * bool(error.filename) + str(error.strerror or error)
    except UnicodeEncodeError as error:
        cause = str(not_text(error))
    except MemoryError:
        cause = "there is not enough memory for this"
    note(f"error: {cause}")
    sys.exit(2)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextlib.contextmanager
def log_as_notes() -> Iterator[None]:
    """What the engine logs, such as that it is compiling."""
    log, handler = logging.getLogger("highground"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)

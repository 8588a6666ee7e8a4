"""Libraries that only some of the tools need."""

from collections.abc import Iterator
from contextlib import contextmanager

from highground.game import InputError


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise InputError(
            f"{what} needs the {extra} extra: run pip install '.[{extra}]' in a clone of Highground"
        ) from None

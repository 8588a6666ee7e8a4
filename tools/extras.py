"""Libraries that only some of the tools need."""

from collections.abc import Iterator
from contextlib import contextmanager

from highground.game.errors import missing_extra


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise missing_extra(extra, what) from None

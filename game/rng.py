"""Counter-based random numbers: a stream is a key and a count, so it saves as two integers.

Draw n of a stream is the SplitMix64 finaliser applied to key + n * gamma.
"""

from typing import Any

import numpy as np

from highground.game.jit import helper, kernel
from highground.game.records import Record, stored_as

GAMMA = np.uint64(0x9E3779B97F4A7C15)


class Stream(Record):
    key: int = stored_as("<u8")
    draws: int = stored_as("<u8")


@helper
def mix(bits: Any) -> Any:
    """Scramble a uint64, one to one."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def start_stream(stream: Any, seed: int, number: int) -> None:
    """Make this the stream `number` of a match's seed."""
    stream.key = mix(mix(np.uint64(seed) + GAMMA) + np.uint64(number) * GAMMA)
    stream.draws = 0


@helper
def draw(stream: Any) -> Any:
    """The stream's next 64 bits."""
    stream.draws += np.uint64(1)
    return mix(stream.key + stream.draws * GAMMA)


@helper
def skip(stream: Any, draws: int) -> None:
    """As if that many had been drawn."""
    stream.draws += np.uint64(draws)


@kernel
def roll(stream: Stream, sides: int) -> int:
    """A whole number from 0 to `sides` - 1, for `sides` up to 2**32."""
    return int(np.int64(((draw(stream) >> np.uint64(32)) * np.uint64(sides)) >> np.uint64(32)))


@kernel
def uniform(stream: Stream) -> float:
    """A number from 0 up to, but never, 1."""
    return float(draw(stream) >> np.uint64(11)) / 2.0**53

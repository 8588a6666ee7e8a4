"""Seeded chance and smooth noise that are the same, bit for bit, on every machine."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, threaded_kernel

Grid = NDArray[np.float64]


class Dice:
    """Each draw depends on the seed and its own label alone, so adding one disturbs no other."""

    def __init__(self, seed: str) -> None:
        self._seed = seed

    def _bytes(self, label: str, count: int) -> bytes:
        return hashlib.shake_128(f"{label}:{self._seed}".encode(errors="replace")).digest(count)

    def between(self, label: str, low: float, high: float) -> float:
        return low + (high - low) * int.from_bytes(self._bytes(label, 4)) / (1 << 32)

    def sign(self, label: str) -> int:
        return 1 if self._bytes(label, 1)[0] & 1 else -1

    def scatter(self, label: str, *shape: int) -> Grid:
        """Unrelated values from -1 to 1."""
        draws = np.frombuffer(self._bytes(label, int(np.prod(shape))), np.int8)
        return (draws / 128.0).reshape(shape)

    def curve(self, label: str, length: int, wavelength: int) -> Grid:
        """A line of values that swing from one side of 0 to the other, never past 1."""
        knots = self.scatter(label, length // wavelength + 4) * 0.35 + 0.65
        knots[::2] *= -1.0
        shift = int(self.between(f"{label} phase", 0, 2 * wavelength))
        knot, step = np.divmod(np.arange(length) + shift, wavelength)
        start: Grid = knots[knot]
        end: Grid = knots[knot + 1]
        return start + (end - start) * ease(step / wavelength)

    def noise(self, label: str, side: int, *octaves: float) -> Grid:
        """A square of smooth noise. The last octave's features are one cell across, the one
        before it two, and so on; each is the amplitude at that size."""
        sides = [side]
        for _ in octaves[1:]:
            sides.append(sides[-1] // 2 + 2)
        grid = np.zeros((0, 0))
        for amplitude, length in zip(octaves, reversed(sides), strict=True):
            grid = doubled(grid, length) if grid.size else np.zeros((length, length))
            if amplitude:
                grid += amplitude * self.scatter(f"{label} {length}", length, length)
        return grid


def ease(share: Grid) -> Grid:
    """0 up to 0, 1 from 1, and an S between."""
    share = np.clip(share, 0.0, 1.0)
    return share * share * (3.0 - 2.0 * share)


def doubled(coarse: Grid, side: int) -> Grid:
    """The first `side` rows and columns of a square at twice the resolution, smoothly."""
    fine = np.empty((side, side))
    _double(coarse, np.empty(len(coarse)), fine)
    return fine


@helper
def _halfway(before: float, start: float, end: float, after: float) -> float:
    return 0.5625 * (start + end) - 0.0625 * (before + after)


@threaded_kernel
def _double(coarse: Grid, line: Grid, fine: Grid) -> None:
    last, side = len(coarse) - 1, len(fine)
    for row in range(side):
        start, end = row // 2, (row + 1) // 2
        before, after = max(end - 1 - row % 2, 0), min(end + 1, last)
        for column in range(last + 1):
            line[column] = coarse[start, column]
            if row % 2:
                line[column] = _halfway(
                    coarse[before, column], line[column], coarse[end, column], coarse[after, column]
                )
        for at in range((side + 1) // 2):
            fine[row, 2 * at] = line[at]
        for at in range(side // 2):
            fine[row, 2 * at + 1] = _halfway(
                line[max(at - 1, 0)], line[at], line[at + 1], line[min(at + 2, last)]
            )

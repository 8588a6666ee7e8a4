import os
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from highground.maps import Cover, Terrain


@pytest.fixture(scope="session")
def samples():
    folder = os.environ.get("HIGHGROUND_SAMPLES")
    if not folder:
        pytest.skip("HIGHGROUND_SAMPLES does not name a folder of real maps")
    return Path(folder)


@pytest.fixture(scope="session")
def drawn():
    """Level ground from a picture: # is a wall, ~ a river, f forest, = a ford."""
    covers = {".": Cover.OPEN, "#": Cover.WALL, "~": Cover.RIVER, "f": Cover.FOREST}
    covers["="] = Cover.FORD

    def make(picture):
        cover = np.array([[covers[mark] for mark in row] for row in picture.split()])
        return Terrain.from_heights(np.zeros(cover.shape), cover=cover)

    return make


@pytest.fixture(scope="session")
def rough():
    """Seeded hills with cliffs, patches of every cover, scattered walls and holes in the data."""

    def make(seed, width=61, height=47, walls=0.04):
        rng = np.random.default_rng(seed)
        hills, patches = ndimage.gaussian_filter(rng.normal(size=(2, height, width)), (0, 4, 4))
        heights = hills / hills.std() * 16
        heights[rng.random(hills.shape) < 0.002] = np.nan
        cover = np.digitize(patches / patches.std(), np.linspace(-1.5, 1.5, Cover.BUILT))
        cover[rng.random(hills.shape) < walls] = Cover.WALL
        return Terrain.from_heights(heights, cover=cover)

    return make

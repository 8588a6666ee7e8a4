"""Small grounds for patrols, and sessions in which squads do only what a test tells them."""

import numpy as np

from highground.game import Policy, Session, Setup
from highground.maps import Cover, Terrain


class AsOrdered(Policy):
    def __init__(self):
        self.asked = []

    def choose(self, view):
        self.asked.append((view.name, view.time_s))
        return 0


def flat(width=80, height=40, walls=(), cover=(), heights=None):
    """`walls` are slices of [row, column], and `cover` pairs of a slice and a Cover."""
    kinds = np.zeros((height, width), np.uint8)
    for where, kind in (*cover, *((wall, Cover.WALL) for wall in walls)):
        kinds[where] = kind
    return Terrain.from_heights(np.zeros((height, width)) if heights is None else heights, 5, kinds)


def exercise(terrain, a=(5, 20), b=None, squad="scout", armed=False, **keys):
    """One squad a side. Unless `armed`, they never see each other."""
    defaults = {
        "a": AsOrdered(),
        "b": AsOrdered(),
        "spawns": {"a": a, "b": b or (terrain.width - 1, 0)},
        "objectives": {},
        "roster_a": [squad],
        "roster_b": [squad],
        "rules.spot_percent": 60 if armed else 0,
    }
    return Session(Setup("valley", map=terrain, **defaults | keys))


def at(soldier):
    return soldier.position.column, soldier.position.row


def put(soldier, place):
    soldier.position.column, soldier.position.row = place

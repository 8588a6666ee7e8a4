"""Small boards and hand-played matches, and oracles that share no code with the engine."""

import heapq
import textwrap
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from highground.game import Session, Setup
from highground.maps import Board, parse_board
from highground.systems.skirmish import Act

BOARDS = ("foundry", "quarry", "crossing", "citadel")
LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")
# Every shot and strike hits, and hits the core, and no parry works.
SURE = {
    "rules": {"min_hit_percent": 100, "max_hit_percent": 100, "legs_percent": 0, "arm_percent": 0}
    | {"parry_percent": 0},
    "weapons": {"blade": {"hit_percent": 100}, "unarmed": {"hit_percent": 100}},
}


def board(terrain=None, levels=None, a=((0, 0),), b=None, zones=(), layout="odd-r"):
    """Side b's spawn is by default the last hex."""
    rows = [line.split() for line in textwrap.dedent(terrain or levels).strip().splitlines()]
    document = {
        "terrain": terrain or "\n".join(" ".join("." * len(row)) for row in rows),
        "layout": layout,
        "zones": list(zones),
        "spawns": {"a": list(a), "b": list(b or [(len(rows[0]) - 1, len(rows) - 1)])},
    }
    return parse_board(document | ({"levels": levels} if levels else {}))


def duel(ground, a="bulwark", b="bulwark", players=("human", "human"), **keys):
    """`a` and `b` are chassis, separated by spaces."""
    one, other = players
    return Session(
        Setup(map=ground, roster_a=a.split(), roster_b=b.split(), a=one, b=other, **keys)
    )


def destinations(session, act=Act.MOVE):
    options = session.decision.options
    return {(int(o.column), int(o.row)): int(o.cost) for o in options if o.act == act}


def play(session, *picks):
    """Each pick is a destination, or the start of an option's description."""
    for pick in picks:
        view = session.pending
        words = [view.describe(index) for index in range(len(view.options))]
        found = [
            index
            for index, text in enumerate(words)
            if (text.startswith(pick) if isinstance(pick, str) else f" {pick}" in text)
        ]
        assert found, f"{pick!r} is not among {words}"
        session.submit(found[0])


def events(session, *kinds, **fields):
    return [
        event
        for event in session.events()
        if event["kind"] in kinds and all(event.get(k) == v for k, v in fields.items())
    ]


def place_of(unit):
    return unit.position.column, unit.position.row


def random_board(seed, width=12, height=10, units=3):
    """Rough country with mesas and pits that cannot be left, in any layout."""
    random = np.random.default_rng(seed)
    levels = (random.random((height, width)) < 0.2).astype(int)
    for _ in range(width * height // 20):
        row, column = random.integers(height), random.integers(width)
        levels[row : row + 2, column : column + 3] = random.choice([-2, 2, 2, 3])
    terrain = random.choice(6, (height, width), p=[0.62, 0.1, 0.12, 0.05, 0.05, 0.06])
    cells = random.permutation(width * height)
    places = [(int(cell % width), int(cell // width)) for cell in cells[: 2 * units + 2]]
    for column, row in places[2:]:
        terrain[row, column], levels[row, column] = 0, 0
    spawns = {"a": places[2 : 2 + units], "b": places[2 + units :]}
    return Board(levels, terrain, layout=LAYOUTS[seed % 4], zones=places[:2], spawns=spawns)


def centre(ground, place):
    """A hex's centre on paper, in units where a neighbour is (2, 0) or (1, 1) away."""
    along, across = place if ground.layout.endswith("r") else place[::-1]
    shoved = across % 2 if ground.layout.startswith("odd") else -(across % 2)
    return 2 * along + shoved, across


def squared_gap(one, other):
    return (one[0] - other[0]) ** 2 + 3 * (one[1] - other[1]) ** 2


def hexes(ground):
    return [(column, row) for row in range(ground.height) for column in range(ground.width)]


def touching(ground, place):
    near = ((place[0] + dc, place[1] + dr) for dc in (-1, 0, 1) for dr in (-1, 0, 1))
    return [
        other
        for other in near
        if 0 <= other[0] < ground.width
        and 0 <= other[1] < ground.height
        and squared_gap(centre(ground, place), centre(ground, other)) == 4
    ]


def step_cost(ground, start, end, jump, falls=False):
    """The default rules as their page states them. None if there is no such step."""
    costs = [1, 2, 2, 3, None, None]
    cost = costs[ground.terrain[end[1], end[0]]]
    rise = int(ground.levels[end[1], end[0]] - ground.levels[start[1], start[0]])
    if cost is None or costs[ground.terrain[start[1], start[0]]] is None:
        return None
    if rise > (2 if jump else 1) or (rise < -1 and not falls):
        return None
    return cost + (rise == 1 and not jump)


def search(ground, start, jump, falls=False, blocked=()):
    """The cheapest cost of each hex that can be reached from `start`."""
    best, heap = {}, [(0, start)]
    while heap:
        cost, place = heapq.heappop(heap)
        if place not in best:
            best[place] = cost
            for other in touching(ground, place):
                step = step_cost(ground, place, other, jump, falls)
                if step is not None and other not in blocked:
                    heapq.heappush(heap, (cost + step, other))
    return best


def sees(ground, start, end):
    """Line of sight by exact fractions: the nearest hexes to points along a nudged line."""
    (x0, y0), (x1, y1) = centre(ground, start), centre(ground, end)
    steps = abs(y1 - y0) + max(0, (abs(x1 - x0) - abs(y1 - y0)) // 2)
    eye0, eye1 = (int(ground.levels[row, column]) + 1 for column, row in (start, end))
    around = [(c, r) for c in range(-1, ground.width + 1) for r in range(-1, ground.height + 1)]
    centres = {place: centre(ground, place) for place in around}

    def is_clear(nudge):
        forests = 0
        for step in range(1, steps):
            t = step / steps
            point = x0 + t * (x1 - x0) + nudge, y0 + t * (y1 - y0) + nudge / 7
            column, row = min(around, key=lambda place: squared_gap(centres[place], point))
            if not (0 <= column < ground.width and 0 <= row < ground.height):
                return False
            above = eye0 + Fraction(step, steps) * (eye1 - eye0) - int(ground.levels[row, column])
            forests += ground.terrain[row, column] == 2 and above <= 2
            if above <= (3 if ground.terrain[row, column] == 5 else 0) or forests == 2:
                return False
        return True

    return is_clear(1e-6) or is_clear(-1e-6)


numbers = st.sampled_from([-1, 0, 1, 2, 3, 5, 7, 31, 64, 255, 639, 640, 2**16, 2**30, 2**31, 2**63])
oddities = st.recursive(
    numbers | st.none() | st.booleans() | st.floats() | st.text(max_size=5) | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def places(node):
    """Every container in a document, with each of its keys. Long lists give only their ends."""
    keys = (
        list(node)
        if isinstance(node, dict)
        else sorted({*range(len(node))[:5], len(node) - 1} - {-1})
    )
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])

"""MegaMek's `.board`: `size W H`, then `hex LABEL LEVEL "name:value[:exits];..." "theme"`."""

import functools
import io
import re
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from highground.game.errors import InputError
from highground.game.inputs import located, read_bytes
from highground.maps.board import TERRAIN_NAMES, Board, Ground, check_size
from highground.maps.legend import Legend, Meaning, parse_level, tally

MAX_BYTES = 16 << 20

_HEX = re.compile(r'(\S+)\s+(?:"([^"]*)"|([^"\s]+))(?:\s.*)?')
_FEATURE = re.compile(r"(\w+)\s*:\s*(-?[0-9]{1,9})(?:\s*:\s*-?[0-9]+)?")
_SAME = {
    "woods": Ground.FOREST,
    "water": Ground.WATER,
    "rough": Ground.ROUGH,
    "impassable": Ground.WALL,
}
# Terrain with no rule of its own here, and what is most like it. Any other leaves the hex as it is.
_ALIKE = {
    "jungle": Ground.FOREST,
    **dict.fromkeys(("rubble", "swamp", "mud", "heavy_industrial"), Ground.ROUGH),
}
# What is stood on top of, and the feature that holds its height.
_RAISED = {"building": "bldg_elev", "fuel_tank": "fuel_tank_elev", "bridge": "bridge_elev"}


def read_megamek(path: Path, legend: Legend) -> Board:
    """Hexes fill the board row by row. Their labels collide past 99, and are ignored."""
    if legend.ranges:
        raise InputError("a legend for a MegaMek board names terrain, such as swamp=water")
    text = read_bytes(path, MAX_BYTES).decode("utf-8-sig", "replace")
    width, height, hexes = _parse(text)
    uses = Counter(features for _, _, features in hexes)
    unmodelled: Counter[str] = Counter()
    meanings: dict[str, tuple[int, int]] = {}
    for line, _, features in hexes:
        if features not in meanings:
            with located(f"line {line}"):
                ground, rise, lost = _interpret(_features(features), legend)
            meanings[features] = int(ground), rise
            unmodelled.update(dict.fromkeys(lost, uses[features]))
    terrain = np.array([meanings[features][0] for _, _, features in hexes])
    levels = np.array([level + meanings[features][1] for _, level, features in hexes])
    board = Board(
        levels.reshape(height, width),
        terrain.reshape(height, width),
        name=path.stem,
        layout="odd-q",
        imported=True,
    )
    if unmodelled:
        warnings.warn(
            f"{path.name}: not modelled: {tally(unmodelled)}. "
            "A legend gives any of these a terrain: --legend NAME=rough",
            stacklevel=2,
        )
    legend.report_unused(path.name)
    return board


def _parse(text: str) -> tuple[int, int, list[tuple[int, int, str]]]:
    """The size, and each hex's line number, level and features."""
    width = height = 0
    hexes: list[tuple[int, int, str]] = []
    number, parse_hex = 0, functools.cache(_hex)
    try:
        for number, line in enumerate(io.StringIO(text.lower(), newline=None), 1):
            words = line.split(None, 2)
            if words[:1] == ["hex"]:
                if len(hexes) == width * height:
                    raise InputError(
                        f"there are more hexes than the {width}x{height} of the size"
                        if width
                        else "a hex comes before `size WIDTH HEIGHT`"
                    )
                hexes.append((number, *parse_hex("".join(words[2:]))))
            elif words[:1] == ["size"]:
                if width:
                    raise InputError("the size is given twice")
                width, height = _size(" ".join(words[1:]).strip())
            elif words[:1] == ["end"]:
                break
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None
    if not width:
        raise InputError("there is no line `size WIDTH HEIGHT`: is this a MegaMek board, in UTF-8?")
    if len(hexes) < width * height:
        raise InputError(
            f"a {width}x{height} board has {width * height} hexes, but the file lists {len(hexes)}"
        )
    return width, height, hexes


def _hex(text: str) -> tuple[int, str]:
    """The level and the features, from what follows the label."""
    if not (found := _HEX.fullmatch(text.strip())):
        raise InputError('expected: hex LABEL LEVEL "name:value;..." "theme"')
    return parse_level(found[1]), found[2] or found[3] or ""


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,12})\s+([0-9]{1,12})\s*(#.*)?", text)):
        raise InputError("expected: size WIDTH HEIGHT")
    width, height = int(found[1]), int(found[2])
    if not width * height:
        raise InputError(f"the board is empty (size {width} {height}): it has no hexes to play on")
    check_size(width, height)
    return width, height


def _features(text: str) -> dict[str, int]:
    features = {}
    for item in filter(None, map(str.strip, text.split(";"))):
        if not (found := _FEATURE.fullmatch(item)):
            raise InputError(f"expected name:value or name:value:exits, not {item!r:.40}")
        features[found[1]] = int(found[2])
    return features


def _interpret(features: dict[str, int], legend: Legend) -> tuple[Ground, int, list[str]]:
    """A hex's terrain, how far above its level one stands, and what is lost on the way."""
    chosen = Meaning()
    grounds, rises, lost = [Ground.OPEN], [], []
    for name, value in features.items():
        if (meaning := legend.of_name(name)) != Meaning():
            chosen = chosen.over(meaning)
            if meaning.ground is not None:
                continue
        if name in _RAISED:
            rises.append(features.get(_RAISED[name], int(name != "bridge")))
            lost += ["the ground under a bridge"] * (name == "bridge")
        elif name in _SAME:
            grounds.append(_SAME[name])
            lost += ["the depth of water"] * (name == "water" and value > 1)
            lost += ["the density of woods"] * (name == "woods" and value > 1)
        elif name in _ALIKE:
            grounds.append(_ALIKE[name])
            lost.append(f"{name}, read as {TERRAIN_NAMES[_ALIKE[name]]}")
        elif name not in _RAISED.values():
            lost.append(name)
    ground = max(grounds)
    if rises and ground != Ground.WALL:
        ground = Ground.OPEN
    elif ground == Ground.OPEN and legend.default.ground is not None:
        ground = legend.default.ground
    found = chosen.over(Meaning(ground, max(rises, default=0)))
    return found.ground or Ground.OPEN, found.level or 0, lost

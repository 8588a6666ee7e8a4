"""A side's observation of a match, as one flat array, and the mask of its legal actions.

The array holds the features of the match, of each slot for a unit (friends first), of each zone,
of each hex in the window, and of each action. Whatever is absent or illegal is zero.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel, threaded_kernel
from highground.game.matches import NO_PICK
from highground.game.state import NOBODY, Reason, find
from highground.maps.board import MAX_ZONES
from highground.maps.hexes import OFF_BOARD
from highground.systems.skirmish.actions import Lens, action_of, facing, slot_of, window_hex
from highground.systems.skirmish.arena import Arena, Site, Way
from highground.systems.skirmish.combat import expected_damage
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.features import (
    DAMAGE,
    FEATURES,
    body_features,
    fall_features,
    hex_features,
    match_features,
    place_features,
    squash,
    standing_features,
    zone_features,
)
from highground.systems.skirmish.routes import FLOWERS
from highground.systems.skirmish.state import Act, Match, Phase
from highground.systems.skirmish.survey import survey
from highground.systems.skirmish.units import cell_of

Floats = NDArray[np.float32]
Mask = NDArray[np.int8]
Picks = NDArray[np.int16]  # For each action, the index of its option, or NO_PICK.

_MATCH, _UNIT, _ZONE, _HEX, _ACTION = map(len, FEATURES.values())
_OCCUPANT, _DAMAGE = FEATURES["hexes"].index("occupant"), FEATURES["actions"].index("damage")


@helper
def _put(part: Floats, start: int, features: Any) -> None:
    for index in range(len(features)):
        part[start + index] = features[index]


@helper
def _focus(match: Match, side: int, deciding: bool) -> int:
    """The row of the unit that the window is round. A side with none left looks from an enemy."""
    turn = match.turn
    if deciding and turn.phase != Phase.UNIT:
        reacting = turn.phase == Phase.FREE_STRIKE or turn.phase == Phase.DEFENCE
        return find(match.units, turn.other if reacting else turn.active)
    best, best_rank = NOBODY, -1
    for row in range(match.units.count):
        unit = match.units.rows[row]
        rank = (unit.callsign.side == side) * (2 - unit.status.activated)
        if rank > best_rank:
            best, best_rank = row, rank
    return best


@helper
def _show_window(
    match: Match, arena: Arena, lens: Lens, side: int, middle: Site, part: Floats
) -> None:
    start, sign = lens.origin + int(middle.r) * lens.stride + int(middle.q), facing(side)
    for number in range(lens.hexes):
        cell = lens.grid[start + sign * lens.steps[number]]
        if cell != OFF_BOARD:
            _put(part, number * _HEX, hex_features(arena.sites[cell], middle))
    for row in range(match.units.count):
        unit = match.units.rows[row]
        number = window_hex(lens, side, middle, arena.sites[cell_of(arena, unit)])
        if number >= 0:
            part[number * _HEX + _OCCUPANT] = facing(unit.callsign.side ^ side)


@helper
def _show_options(
    match: Match, arena: Arena, lens: Lens, unit: Unit, part: Floats, picks: Picks
) -> None:
    middle = arena.sites[cell_of(arena, unit)]
    if match.turn.phase == Phase.MOVE or match.turn.phase == Phase.BOOST:
        survey(match, arena, Way.IN, FLOWERS, True)
    for index in range(match.decision.count):
        option = match.options[index]
        action = action_of(match, arena, lens, middle, option)
        picks[action] = index
        if option.act == Act.MOVE:
            _put(part, action * _ACTION, place_features(arena.prospects, option, index))
        elif option.act == Act.FALL:
            _put(part, action * _ACTION, fall_features(arena, unit, option))
        else:
            damage = expected_damage(match, arena, index)
            part[action * _ACTION + _DAMAGE] = squash(damage, 100 * DAMAGE)


@kernel
def observe(
    match: Match, arena: Arena, lens: Lens, side: int, out: Floats, mask: Mask, picks: Picks
) -> None:
    """A side that is not deciding has no legal action. At the end it has one, which is to hold."""
    for index in range(len(out)):
        out[index] = 0
    for action in range(len(picks)):
        picks[action] = NO_PICK
    finished = match.clock.reason != Reason.UNFINISHED
    deciding = match.decision.side == side and not finished
    _put(out, 0, match_features(match, arena, side, deciding))
    focus = _focus(match, side, deciding)
    if focus != NOBODY:
        middle = arena.sites[cell_of(arena, match.units.rows[focus])]
        units = out[_MATCH:]
        for row in range(match.units.count):
            unit = match.units.rows[row]
            slot = slot_of(lens, unit) + lens.units * (unit.callsign.side != side)
            standing = standing_features(match, arena, lens, side, middle, unit)
            _put(units, slot * _UNIT, standing)
            _put(units, slot * _UNIT + len(standing), body_features(arena, unit))
        zones = units[2 * lens.units * _UNIT :]
        for rank in range(arena.zone_count):
            zone = lens.zones[side * MAX_ZONES + rank]
            _put(zones, rank * _ZONE, zone_features(match, arena, side, middle, zone))
        hexes = zones[arena.zone_count * _ZONE :]
        _show_window(match, arena, lens, side, middle, hexes)
        if deciding:
            actions = hexes[lens.hexes * _HEX :]
            _show_options(match, arena, lens, match.units.rows[focus], actions, picks)
    if finished:
        picks[0] = 0
    for action in range(len(picks)):
        mask[action] = picks[action] != NO_PICK


@threaded_kernel
def observe_many(
    matches: NDArray[Any],
    arena: Arena,
    lens: Lens,
    side: int,
    chosen: NDArray[np.bool_],
    out: Floats,
    masks: Mask,
    picks: Picks,
) -> None:
    for index in range(len(matches)):
        if chosen[index]:
            observe(matches[index], arena, lens, side, out[index], masks[index], picks[index])

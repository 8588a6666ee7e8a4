"""The check on any state that a file, a user or a plugin has had a hand in."""

from highground.game.errors import InputError
from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, Reason
from highground.maps.board import Ground
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import MAX_MOVE, MAX_PER_SIDE, Unit
from highground.systems.skirmish.state import Match, Mount, Phase
from highground.systems.skirmish.units import cell_of


@helper
def _audit_body(arena: Arena, unit: Unit) -> None:
    if not (unit.callsign.present and unit.position.present and unit.chassis.present):
        raise InputError("needs a Callsign, a Position and a Chassis")
    if not (unit.status.present and unit.progress.present):
        raise InputError("needs a Status and a Progress")
    has_limbs = unit.legs.present or unit.left_arm.present or unit.right_arm.present
    if unit.core.present == unit.troopers.present or (has_limbs and not unit.core.present):
        raise InputError("must be a mech, with a Core and any limbs, or a squad, with Troopers")
    if not (
        0 <= unit.core.health <= unit.core.max_health
        and 0 <= unit.legs.health <= unit.legs.max_health
        and 0 <= unit.left_arm.health <= unit.left_arm.max_health
        and 0 <= unit.right_arm.health <= unit.right_arm.max_health
        and 0 <= unit.troopers.count <= unit.troopers.max_count
        and unit.troopers.max_count >= unit.troopers.present
    ):
        raise InputError("has health or troopers below 0 or above their maximum")
    for weapon in (
        unit.left_arm.weapon,
        unit.right_arm.weapon,
        unit.troopers.weapon,
        unit.troopers.support,
    ):
        if not 0 <= weapon < arena.weapon_count:
            raise InputError("has a weapon that is not in the catalog")
    if not 0 <= unit.chassis.model < arena.chassis_count:
        raise InputError("has a chassis that is not in the catalog")
    if not (0 <= unit.chassis.move <= MAX_MOVE and 0 <= unit.chassis.boost <= MAX_MOVE):
        raise InputError("has a move or a boost that is out of range")


@helper
def _audit_place(match: Match, arena: Arena, row: int) -> None:
    unit = match.units.rows[row]
    cell = cell_of(arena, unit)
    if not (0 <= unit.position.column < arena.width and 0 <= cell < arena.cells):
        raise InputError("is off the board")
    if arena.sites[cell].ground >= Ground.LOW_WALL:
        raise InputError("is in an impassable hex")
    if not (
        0 <= unit.progress.last_cell < arena.cells and 0 <= unit.progress.earlier_cell < arena.cells
    ):
        raise InputError("remembers a hex that is off the board")
    for earlier in range(row):
        other = match.units.rows[earlier]
        if cell_of(arena, other) == cell:
            raise InputError("shares a hex with another unit")
        if (other.callsign.side, other.callsign.number) == (
            unit.callsign.side,
            unit.callsign.number,
        ):
            raise InputError("has the callsign of another unit")


@kernel
def audit(match: Match, arena: Arena) -> None:
    on_side_b = 0
    for row in range(match.units.count):
        unit = match.units.rows[row]
        match.culprit = unit.id
        _audit_body(arena, unit)
        _audit_place(match, arena, row)
        if not 0 <= unit.callsign.side <= 1:
            raise InputError("is on neither side")
        on_side_b += unit.callsign.side
    match.culprit, turn = 0, match.turn
    if max(on_side_b, match.units.count - on_side_b) > MAX_PER_SIDE:
        raise InputError("a side has more than 64 units")
    if not (
        1 <= turn.round <= arena.rules.rounds
        and 0 <= turn.side <= 1
        and 0 <= turn.phase <= Phase.DEFENCE
        and 0 <= turn.mount <= Mount.BARE
        and 0 <= turn.destination < arena.cells
        and 0 <= turn.allowance <= MAX_MOVE
    ):
        raise InputError("the turn's round, side, phase, mount or move is out of range")
    if match.clock.reason == Reason.UNFINISHED and match.clock.winner != NOBODY:
        raise InputError("a match that goes on cannot have a winner")

"""How the matches of one game are shown to a learner: the sizes, the parts and their names."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from highground.game import Game, InputError
from highground.game.jit import entry_point
from highground.game.records import Field, allocate
from highground.maps.board import MAX_ZONES
from highground.maps.hexes import OFF_BOARD
from highground.systems.skirmish import Skirmish
from highground.systems.skirmish.actions import FIRST_FRIEND, MOUNTS, PLAIN, Lens
from highground.systems.skirmish.components import MAX_MOVE, MAX_PER_SIDE
from highground.systems.skirmish.features import FEATURES
from highground.systems.skirmish.observations import Floats, Mask, Picks, observe
from highground.systems.skirmish.state import Mount

Observation = dict[str, NDArray[Any]]


def whole_number(name: str, value: object, low: int, high: int) -> int:
    field = Field(low, high)
    field.bind(name, int)
    return int(field.checked(value, name))


class Encoding:
    """`units` slots for each side and a window of `radius`: by default, what the rosters need."""

    features: ClassVar[Mapping[str, tuple[str, ...]]] = FEATURES

    def __init__(self, game: Game, units: int | None = None, radius: int | None = None) -> None:
        if not isinstance(game, Skirmish):
            raise InputError(f"only a skirmish can be learnt here, not a {game.ruleset.name}")
        self.game = game
        rosters = [roster.units for roster in game.rosters.values()]
        chassis = [game.catalog.chassis[name] for roster in rosters for name in roster]
        most, furthest = max(map(len, rosters)), max(max(c.move, c.boost) for c in chassis)
        self.units = most if units is None else whole_number("units", units, most, MAX_PER_SIDE)
        self.radius = whole_number(
            "radius", furthest if radius is None else radius, furthest, MAX_MOVE
        )
        span = range(-self.radius, self.radius + 1)
        # The axial step (q, r) from the middle of the window to each of its hexes.
        self.window = np.array([(q, r) for r in span for q in span if abs(q + r) <= self.radius])
        self.first_attack = FIRST_FRIEND + self.units
        self.first_place = self.first_attack + self.units * MOUNTS
        self.actions = self.first_place + len(self.window)
        rows = [(), (2, self.units), (len(game.board.zones),), (len(self.window),), (self.actions,)]
        self.shapes = {
            part: (*shape, len(names))
            for (part, names), shape in zip(self.features.items(), rows, strict=True)
        }
        self.size = sum(map(math.prod, self.shapes.values()))
        self.lens = self._grind_lens()
        state = allocate(game.state_type)[0]
        self._observe = entry_point(observe, state, game.context, self.lens, 0, *self.blank())

    def _grind_lens(self) -> Any:
        lens: Any = allocate(Lens)[0]
        board, radius = self.game.board, self.radius
        lens.units, lens.radius, lens.hexes = self.units, radius, len(self.window)
        lens.first_attack, lens.first_place = self.first_attack, self.first_place

        sites = self.game.context.sites[: board.width * board.height]
        axial = np.stack([sites["q"], sites["r"]], axis=1).astype(np.int64)
        ground = axial[board.passable.ravel()]
        lens.middle_q, lens.middle_r = ground.min(axis=0) + ground.max(axis=0)
        lens.extent = np.ptp(ground, axis=0).max()

        centres = axial[[board.cell(centre) for centre in board.zones]]
        order = np.lexsort(centres.T)
        lens.zones.reshape(2, MAX_ZONES)[:, : len(order)] = order, order[::-1]

        box = (self.window + radius) @ (1, 2 * radius + 1)
        lens.window[box] = np.arange(len(box))
        lens.stride = np.ptp(axial[:, 0]) + 2 * radius + 1
        along = 1, int(lens.stride)
        lens.origin = (radius - axial.min(axis=0)) @ along
        lens.steps[: len(box)] = self.window @ along
        lens.grid[:] = OFF_BOARD
        lens.grid[lens.origin + axial @ along] = np.arange(len(axial))
        return lens

    def blank(self, *batch: int) -> tuple[Floats, Mask, Picks]:
        """Room for observations, masks, and the option that each action stands for."""
        return (
            np.empty((*batch, self.size), np.float32),
            np.empty((*batch, self.actions), np.int8),
            np.empty((*batch, self.actions), np.int16),
        )

    def observe(self, state: Any, side: int) -> tuple[Observation, Picks]:
        out, mask, picks = self.blank()
        self._observe(state, self.game.context, self.lens, side, out, mask, picks)
        return {"observation": out, "action_mask": mask}, picks

    def split(self, observation: Floats) -> dict[str, Floats]:
        """Views of the parts of a flat observation, or of a batch of them. See `features`."""
        if observation.shape[-1:] != (self.size,):
            raise InputError(f"an observation has {self.size} numbers, not {observation.shape}")
        parts, start = {}, 0
        for name, shape in self.shapes.items():
            end = start + math.prod(shape)
            parts[name] = observation[..., start:end].reshape(*observation.shape[:-1], *shape)
            start = end
        return parts

    def describe(self, action: int) -> str:
        """An action in words."""
        action = whole_number("an action", action, 0, self.actions - 1)
        if action < FIRST_FRIEND:
            return PLAIN[action].name.lower().replace("_", " ")
        if action < self.first_attack:
            return f"activate friend {action - FIRST_FRIEND + 1}"
        if action < self.first_place:
            slot, mount = divmod(action - self.first_attack, MOUNTS)
            return f"attack enemy {slot + 1} ({Mount(mount).name.lower()})"
        q, r = self.window[action - self.first_place].tolist()
        return f"move by ({q}, {r})" if q or r else "stay"

    def refusal(self, action: object, picks: Picks) -> str:
        """Why an action cannot be taken, and what can."""
        try:
            shown = f"{action} ({self.describe(action)})"  # type: ignore[arg-type]
        except InputError:
            shown = f"{action!r:.40}"
        legal = np.flatnonzero(picks >= 0).tolist()
        listed = ", ".join(map(str, legal[:12])) + (" and more" if legal[12:] else "")
        return f"the action {shown} is illegal: the action_mask allows {listed}"

"""A skirmish as the page sees it: the board, and a frame for each decision."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec import Struct

from highground.game import InputError
from highground.game.inputs import Document
from highground.game.runner import REASON, SIDE, STEP, Runner
from highground.game.state import SIDES
from highground.maps import Hex
from highground.maps.board import TERRAIN_NAMES
from highground.systems.callsigns import tag, tag_name
from highground.systems.skirmish import Skirmish
from highground.systems.skirmish.state import Phase
from highground.tools.workshop.camera import EVERYONE, Camera, changes

_PARTS = ("core", "legs", "left_arm", "right_arm")


class _Walk(Struct):
    unit: str
    path: list[Hex]


class _Attack(Struct):
    unit: str
    target: str
    weapon: str
    rolls: int
    hits: int
    parried: int = 0


class _Damage(Struct):
    unit: str
    part: str
    amount: int
    left: int


class _Mishap(Struct):
    unit: str
    at: Hex


class _Fall(Struct):
    unit: str
    to: Hex


class _Score(Struct):
    side: str
    zone: int
    points: int


class _Memo(NamedTuple):
    units: Mapping[int, bytes]  # By callsign.
    done: int  # Whole activations.


class SkirmishCamera(Camera):
    game: Skirmish
    acted: ClassVar[Mapping[str, type[Struct]]] = {
        **dict.fromkeys(("move", "boost"), _Walk),
        **dict.fromkeys(("fire", "exchange", "counter", "free_strike"), _Attack),
        **dict.fromkeys(("destroyed", "immobilised", "stall", "stranded"), _Mishap),
        "damage": _Damage,
        "fall": _Fall,
        "score": _Score,
    }

    def stage(self) -> Document:
        board = self.game.board
        return {
            "name": board.name,
            "width": board.width,
            "height": board.height,
            "layout": board.layout,
            "levels": board.levels.ravel().tolist(),
            "terrain": board.terrain.ravel().tolist(),
            "terrain_names": TERRAIN_NAMES,
            "zones": [board.flower(centre) for centre in board.zones],
            "rounds": self.game.rules.rounds,
            "weapons": {
                name: {"reach": spec.bands[-1][0] if spec.bands else 0, "damage": spec.damage}
                for name, spec in self.game.catalog.weapons.items()
            },
        }

    def shoot(self, runner: Runner, events: list[Document], memo: Any) -> tuple[Document, Any]:
        state, memo = runner.state, memo or _Memo({}, -1)
        table, turn, is_over = state["units"], state["turn"], bool(runner.words[REASON])
        rows = table["rows"][: table["count"]]
        tags: Any = tag(rows["callsign"].view(np.recarray))
        numbers = tags.tolist()
        now = dict(zip(numbers, rows.view((np.void, rows.itemsize)).tolist(), strict=True))
        is_between = is_over or turn["phase"] == Phase.UNIT
        done = int(state["tally"]["activations"]) - (not is_between)
        active = map(tag_name, tags[rows["id"] == turn["active"]].tolist())
        picture = {
            "round": int(turn["round"]),
            "side": None if is_over else SIDES[runner.words[SIDE]],
            "active": None if is_between else next(active, None),
            "stop": EVERYONE if is_over or done != memo.done else "",
            "units": {
                tag_name(number): self._card(rows[numbers.index(number)]) if number in now else None
                for number in changes(memo.units, now)
            },
        }
        return picture, _Memo(now, done)

    def _card(self, unit: Any) -> Document:
        catalog, squad = self.game.catalog, unit.troopers
        parts = {
            name: (int(part.health), int(part.max_health))
            for name in _PARTS
            if (part := unit[name]).present
        }
        weapons = [unit.left_arm.weapon, unit.right_arm.weapon]
        if squad.present:
            parts["troopers"] = int(squad["count"]), int(squad.max_count)
            weapons = [squad.weapon, squad.support]
        return {
            "side": SIDES[unit.callsign.side],
            "chassis": catalog.chassis_names[unit.chassis.model],
            "at": (int(unit.position.column), int(unit.position.row)),
            "parts": parts,
            "weapons": [catalog.weapon_names[number] if number else None for number in weapons],
            "move": int(unit.chassis.move),
            "boost": int(unit.chassis.boost),
            "armour": int(unit.chassis.armour),
            "jump": bool(unit.jump_jets.present),
            "activated": bool(unit.status.activated),
            "immobilised": bool(unit.status.immobilised),
            "stranded": bool(unit.progress.stranded),
        }

    def reenact(self, runner: Runner, events: list[Document]) -> Iterator[None]:
        world: Any = runner.world
        for step, group in itertools.groupby(events, lambda event: event["step"]):
            runner.words[STEP] = min(max(step, 0), 2**31 - 1)
            for event in group:
                runner.log.extend([event])
                with contextlib.suppress(InputError):
                    world.turn.round = event.get("round", world.turn.round)
                    self._enact(world, event["kind"], self.checked(event))
            runner.state["tally"]["activations"] += 1
            yield

    def _enact(self, world: Any, kind: str, event: Any) -> None:
        match event:
            case _Walk(unit=name, path=[*_, end]):
                self.game.board.cell(end)
                position = world.unit(name).position
                position.column, position.row = end
            case _Damage(unit=name, part="troopers", left=left):
                world.unit(name).troopers.count = left
            case _Damage(unit=name, part=part, left=left) if part in _PARTS:
                getattr(world.unit(name), part).health = left
            case _Mishap(unit=name) if kind == "destroyed":
                world.delete_entity(world.unit(name).id)
            case _Score(side=side, points=points) if side in SIDES:
                world.tally.score[SIDES.index(side)] += points

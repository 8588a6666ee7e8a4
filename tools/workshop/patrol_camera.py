"""A patrol as the page sees it: the ground, and a frame for about each second."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec import Struct

from highground.game import InputError
from highground.game.inputs import Document
from highground.game.runner import REASON, STEP, Runner
from highground.game.state import SIDES
from highground.maps import Cover
from highground.systems.callsigns import tag, tag_name
from highground.systems.patrol.components import TICKS_PER_S, Order
from highground.systems.patrol.game import Patrol
from highground.systems.patrol.planner import plan
from highground.systems.patrol.route import Point, measure_route
from highground.systems.patrol.scoring import TICKS_PER_MINUTE
from highground.systems.patrol.squads import is_pinned
from highground.tools.lint.terrain import navigator_of
from highground.tools.overview import Window, overview
from highground.tools.text.teller import Teller
from highground.tools.workshop.camera import EVERYONE, Camera, changes, stride_for

MOST_PIXELS = 1024  # Along a side of the ground.
MOST_SAMPLES = 1_000_000  # Soldiers times frames: a larger patrol has its frames further apart.
_PER_CELL = 64
_TOP = 2**16 - 1
_NEWS = {"order", "arrive", "contact", "wia", "kia", "stall", "stranded"}
_ORDERS = [order.name.lower() for order in Order]


class _Happening(Struct):
    unit: str
    at: Point
    soldier: int = 0


class _Score(Struct):
    side: str
    zone: str
    points: int


class _Memo(NamedTuple):
    step: int
    squads: Mapping[str, tuple[Any, ...]]
    paths: Mapping[str, tuple[Any, ...]]


def planned_route(game: Patrol, path: Any) -> Document:
    """The route that a soldier's `Path` stands for, with its measures."""
    land, search = game.context.land, game.context.search
    ends = float(path.from_column), float(path.from_row), float(path.column), float(path.row)
    count = plan(land, search, *ends, int(game.rules.planner), bool(path.deliberate))
    points = np.column_stack([search.xs[:count], search.ys[:count]]).round(2)
    measures = measure_route(land, search)[:3] if count else (0, 0, 0)
    names = "length_m", "time_s", "climb_m"
    return {"points": points.tolist(), **dict(zip(names, map(round, measures), strict=True))}


class PatrolCamera(Camera):
    game: Patrol
    acted: ClassVar[Mapping[str, type[Struct]]] = {
        **dict.fromkeys(_NEWS, _Happening),
        "score": _Score,
    }
    quiet = frozenset({"waypoint", "score"})

    def __init__(self, game: Patrol, teller: Teller) -> None:
        super().__init__(game, teller)
        kinds = (kind for roster in game.rosters.values() for kind in roster.squads)
        samples = sum(len(game.weapons_of(kind)) for kind in kinds) * game.rules.minutes * 60
        self.period = TICKS_PER_S * stride_for(samples, MOST_SAMPLES)

    def stage(self) -> Document:
        game, terrain = self.game, self.game.terrain
        stride = stride_for(max(terrain.width, terrain.height), MOST_PIXELS)
        whole = Window(0, 0, terrain.width, terrain.height)
        ground = overview(terrain, navigator_of(game).passable, whole, stride, stride)
        step_m = max(terrain.max_m - terrain.min_m, 1) / (_TOP - 1)
        heights = np.nan_to_num((ground.heights - terrain.min_m) / step_m, nan=_TOP)
        return {
            "name": terrain.name,
            "width": terrain.width,
            "height": terrain.height,
            "cell_m": terrain.cell_m,
            "ground": {
                "stride": stride,
                "columns": heights.shape[1],
                "min_m": terrain.min_m,
                "step_m": step_m,
                "heights": heights.round().astype("<u2").tobytes(),  # The highest is no data.
                "cover": np.where(
                    ground.river > 0.25, np.uint8(Cover.RIVER), ground.cover
                ).tobytes(),
                "impassable": (ground.impassable * 255).astype("u1").tobytes(),
            },
            "cover_names": [cover.name.lower() for cover in Cover],
            "landmarks": dict(terrain.landmarks),
            "zones": [
                {"name": name, "at": centre, "radius": radius_m / terrain.cell_m}
                for name, (centre, radius_m) in game.objectives.items()
            ],
            "minutes": game.rules.minutes,
            "ticks_per_s": TICKS_PER_S,
            "per_cell": _PER_CELL,
        }

    def audience(self, event: Document) -> str:
        side = str(event.get("unit"))[:1].lower()
        return side if side in SIDES and event["kind"] not in ("wia", "kia") else EVERYONE

    def shoot(self, runner: Runner, events: list[Document], memo: Any) -> tuple[Document, Any]:
        state, now, memo = runner.state, runner.words[STEP], memo or _Memo(0, {}, {})
        squads, soldiers = (
            state[name]["rows"][: state[name]["count"]] for name in ("squads", "soldiers")
        )
        tags: Any = tag(squads["callsign"].view(np.recarray))
        names = list(map(tag_name, tags.tolist()))
        cards = dict(zip(names, _facts(squads, now), strict=True))
        firsts = np.flatnonzero(np.diff(soldiers["member"]["squad"], prepend=0))
        name_of = dict(zip(squads["id"].tolist(), names, strict=True))
        led = soldiers["member"]["squad"][firsts].tolist()
        leaders = dict(zip(map(name_of.__getitem__, led), soldiers["path"][firsts], strict=True))
        paths = {
            name: path[["from_column", "from_row", "column", "row", "deliberate"]].item()
            for name, path in leaders.items()
            if path["active"]
        }
        news = "".join(event["known_to"] for event in events if event["kind"] in _NEWS)
        picture = {
            "stop": "".join(side for side in SIDES if side in news or runner.words[REASON]),
            "men": self._men(state, soldiers, now),
            "squads": {
                name: _card(name, cards[name]) if name in cards else None
                for name in changes(memo.squads, cards)
            },
            "routes": {
                name: planned_route(self.game, leaders[name]) if name in paths else None
                for name in changes(memo.paths, paths)
            },
            "shots": _shots(state["tracers"], memo.step, now),
        }
        return picture, _Memo(now, cards, paths)

    def _men(self, state: Any, soldiers: Any, now: int) -> bytes:
        """Four integers for each: his squad's id, his number and flags, his column and his row."""
        member, condition = soldiers["member"], soldiers["condition"]
        men = np.empty((len(soldiers), 4), "<i4")
        men[:, 0] = member["squad"]
        men[:, 1] = (
            member["number"] << 3
            | (condition["seen_until"] > now)
            | (condition["calm_at"] > now) << 1
            | is_pinned(state, self.game.context, soldiers.view(np.recarray)) << 2
        )
        men[:, 2] = soldiers["position"]["column"] * _PER_CELL
        men[:, 3] = soldiers["position"]["row"] * _PER_CELL
        return men.tobytes()

    def reenact(self, runner: Runner, events: list[Document]) -> Iterator[None]:
        """Events know only where each leader turned, so each squad is shown at one point."""
        world: Any = runner.world
        tracks = defaultdict(list)
        for event in events:
            if event["kind"] == "waypoint":
                with contextlib.suppress(KeyError, TypeError, ValueError):
                    column, row = map(float, event["at"])
                    tracks[event["unit"]].append((event["step"], column, row))
        starts = {name: world.soldiers(name)[0].position for name in world.squads()}
        courses = {
            world.squad(name).id: np.array([(0, start.column, start.row), *tracks[name]]).T
            for name, start in starts.items()
        }
        last = min(max((event["step"] for event in events), default=0), self._last_tick)
        for now in range(self.period, last, self.period):
            runner.words[STEP] = now
            while (index := runner.log.count()) < len(events) and events[index]["step"] <= now:
                runner.log.extend(events[index : index + 1])
                with contextlib.suppress(InputError):
                    _enact(world, events[index]["kind"], self.checked(events[index]))
            table = runner.state["soldiers"]
            soldiers = table["rows"][: table["count"]]
            for squad, (steps, *places) in courses.items():
                file = soldiers["member"]["squad"] == squad
                for axis, values in zip(("column", "row"), places, strict=True):
                    soldiers["position"][axis][file] = np.interp(now, steps, values)
            yield

    @property
    def _last_tick(self) -> int:
        return self.game.rules.minutes * TICKS_PER_MINUTE


def _enact(world: Any, kind: str, event: Any) -> None:
    match event:
        case _Happening(unit=name, soldier=number) if kind in ("wia", "kia"):
            for soldier in world.soldiers(name):
                if soldier.member.number == number:
                    world.delete_entity(soldier.id)
                    break
        case _Score(side=side, points=points) if side in SIDES:
            world.tally.score[SIDES.index(side)] += points


def _facts(squads: Any, now: int) -> Iterator[tuple[Any, ...]]:
    orders, sighting = squads["orders"], squads["sighting"]
    is_known = sighting["until"] > now
    columns = (
        *(squads["id"], squads["strength"]["full"], squads["strength"]["engaged_until"] > now),
        *(orders["order"], orders["moving"], orders["stranded"]),
        *(is_known, sighting["column"].round() * is_known, sighting["row"].round() * is_known),
    )
    return zip(*(column.tolist() for column in columns), strict=True)


def _card(name: str, facts: tuple[Any, ...]) -> Document:
    entity, full, engaged, order, moving, stranded, is_known, *seen_at = facts
    return {
        "id": entity,
        "side": name[0].lower(),
        "full": full,
        "engaged": engaged,
        "order": _ORDERS[order],
        "moving": moving,
        "stranded": stranded,
        "seen_at": seen_at if is_known else None,  # By the other side.
    }


def _shots(tracers: Any, since: int, now: int) -> list[tuple[Any, ...]]:
    fresh = tracers[(tracers["step"] > since) & (tracers["step"] <= now)].tolist()
    return [(*shot[:3], *(round(end, 1) for end in shot[3:])) for shot in fresh]

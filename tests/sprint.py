"""A tiny real-time ruleset, written as an outside package would write one.

Runners advance along a line each tick. Every fifth tick each side picks a pace, and a runner who
tires out drops from the race. It is here to show that the engine assumes nothing of the skirmish.
"""

from highground.game import Game, InputError, Ruleset, View, World, kernel
from highground.game.records import Array, Component, Entity, Record, allocate, array, bounded
from highground.game.rng import roll
from highground.game.state import (
    Reason,
    Resource,
    State,
    Table,
    add_to_event,
    begin_event,
    destroy,
    finish,
)


class Stride(Component):
    side: int = bounded(0, 1)
    distance: float
    wind: int


class Runner(Entity):
    stride: Stride


class Runners(Table):
    rows: Array[Runner] = array(5)


class Tally(Resource):
    pace: Array[int] = array(2, low=0, high=3)
    asked: int = bounded(0, 2)


class Pace(Record):
    speed: int


class Race(State):
    tally: Tally
    runners: Runners
    options: Array[Pace] = array(3)


class Track(Record):
    length: float


@kernel
def offer(race, track):
    due = race.clock.step % 5 == 0 and race.tally.asked < 2
    race.decision.side, race.decision.count = race.tally.asked % 2, 3 * due
    for index in range(3):
        race.options[index].speed = index + 1


@kernel
def run(race, track):
    if race.decision.count > 0:
        race.tally.pace[race.tally.asked] = race.options[race.decision.pick].speed
        race.tally.asked += 1
        return
    race.clock.step += 1
    race.tally.asked = 0
    for row in range(race.runners.count - 1, -1, -1):
        stride = race.runners.rows[row].stride
        stride.distance += race.tally.pace[stride.side] / 3
        stride.wind -= roll(race.dice, 2 * race.tally.pace[stride.side])
        if stride.distance >= track.length:
            finish(race, stride.side, Reason.POINTS)
        elif stride.wind < 0:
            if race.log.enabled:
                begin_event(race, 0)
                add_to_event(race, race.runners.rows[row].id)
            destroy(race, race.runners, row)
    if race.runners.count == 0:
        finish(race, -1, Reason.DRAW)


@kernel
def audit(race, track):
    if race.tally.asked > 2:
        raise InputError("too many sides have been asked")


class Sprint(Game):
    state_type, view_type, world_type = Race, View, World
    schedule = (("run", run),)
    offer, audit = offer, audit

    def populate(self, world):
        for side, wind in ((0, 20), (1, 25), (0, 60), (1, 60)):
            world.create_entity(Stride(side=side, wind=wind))

    def make_context(self):
        track = allocate(Track)[0]
        track.length = self.resolved["length"]
        return track

    def decode_event(self, kind, values):
        return {"kind": "dropped", "runner": values[0]}


class SprintRules(Ruleset):
    name, summary, version, game_type = "sprint", "A race", 1, Sprint
    default_policy, keys = "random", ("length",)

    def scenarios(self):
        return {}

    def resolve(self, scenario, folder, overrides):
        return scenario | overrides

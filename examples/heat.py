"""A component and a processor of your own, which take part in a match and survive its save.

Mechs heat up as they fire. One that overheats burns its core, and leaves a wreck if it dies.
From the command line: highground match --system examples/heat.py:Overheating,after=fire
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import esper

from highground.game import Session, Setup, replay


@dataclass
class Heat:
    level: int = 0


@dataclass
class Wreck:
    at: tuple[int, int]


class Overheating(esper.Processor):
    def __init__(self, limit=3):
        self.limit = limit
        self.burns = 0  # A processor's attributes are saved too.

    def process(self, world):
        for event in world.new_events:
            if event["kind"] == "fire" and event["unit"] in world.units():
                self.warm(world, event["unit"])
            elif event["kind"] == "destroyed":
                world.create_entity(Wreck(tuple(event["at"])))

    def warm(self, world, callsign):
        entity = world.unit(callsign).id
        if not world.has_component(entity, Heat):
            world.add_component(entity, Heat())
        heat = world.component_for_entity(entity, Heat)
        heat.level += 1
        if heat.level == self.limit:
            heat.level = 0
            self.burns += 1
            world.emit("overheat", unit=callsign)
            world.hurt(entity, 2, "core")


def main():
    session = Session(Setup("crossing", seed=3))
    session.add_system(Overheating(), after="fire")
    session.run(steps=60)
    session.world.spawn("courier", "b", at=(31, 0))  # A reinforcement.

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "heat.hgs")
        session.save(path)
        loaded = Session.load(path, plugins=[Heat, Wreck, Overheating])

    assert loaded.run() == session.run()
    assert replay(loaded.to_bytes(), plugins=[Heat, Wreck, Overheating]).verified
    print(
        "Overheated:", [event["unit"] for event in loaded.events() if event["kind"] == "overheat"]
    )
    print("Wrecks:", loaded.world.get_component(Wreck))


if __name__ == "__main__":
    main()

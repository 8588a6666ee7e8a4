"""Mechs and squads on a hex board."""

from highground.systems.callsigns import Callsign
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import (
    Chassis,
    Core,
    JumpJets,
    LeftArm,
    Legs,
    Position,
    Progress,
    RightArm,
    Status,
    Troopers,
    Unit,
)
from highground.systems.skirmish.game import SKIRMISH, Skirmish
from highground.systems.skirmish.state import Act, Match, Phase, Tally, Turn
from highground.systems.skirmish.view import SkirmishView
from highground.systems.skirmish.world import SkirmishWorld

__all__ = [
    "SKIRMISH",
    "Act",
    "Arena",
    "Callsign",
    "Chassis",
    "Core",
    "JumpJets",
    "LeftArm",
    "Legs",
    "Match",
    "Phase",
    "Position",
    "Progress",
    "RightArm",
    "Skirmish",
    "SkirmishView",
    "SkirmishWorld",
    "Status",
    "Tally",
    "Troopers",
    "Turn",
    "Unit",
]

"""Measurements of the patrol over many generated valleys, each with what it must show."""

from collections.abc import Callable
from typing import NamedTuple

from highground.tools.probes.findings import Check, Findings, Trial
from highground.tools.probes.routes import op_route, route_quality
from highground.tools.probes.squads import balance, reachability

__all__ = ["FIRST_SEED", "PROBES", "Check", "Findings", "Probe", "Trial"]

# Tune on seeds below this, so that the default ones stay a fair test.
FIRST_SEED = 1000


class Probe(NamedTuple):
    measure: Callable[[Trial], Findings]
    seeds: int  # How many by default.


PROBES = {
    "op-route": Probe(op_route, 60),
    "route-quality": Probe(route_quality, 60),
    "reachability": Probe(reachability, 60),
    "balance": Probe(balance, 12),
}

"""`op-route` and `route-quality`: a planner's routes beside those of `valley`, the control."""

import itertools
import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import TYPE_CHECKING

from highground.game.inputs import Document
from highground.maps import generate_valley
from highground.systems.patrol import Navigator, Route
from highground.systems.patrol.planner import is_climb
from highground.tools.probes.findings import Check, Findings, Trial
from highground.tools.probes.geometry import count_loops, observation_post

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONTROL = "valley"
MOST_SLOWER = 1.01
MOST_DETOUR, MOST_REVERSALS = 1.6, 2


def op_route(trial: Trial) -> Findings:
    """From the gate to the observation post of each valley."""
    rows = [_op_row(trial, seed) for seed in trial.seeds]
    reached = [row for row in rows if row["reached"]]
    straight = [row for row in reached if row["straight"]]
    slowest = max(_column(reached, "time_ratio"), default=math.inf)
    checks = [
        _all_reached(rows),
        Check(
            f"{trial.planner} is never more than {MOST_SLOWER - 1:.0%} slower than {CONTROL}",
            slowest <= MOST_SLOWER,
            f"at worst {slowest:.3f} of its time",
        ),
        *(
            _median_check(trial, straight, key, most)
            for key, most in (("detour", MOST_DETOUR), ("reversals", MOST_REVERSALS))
        ),
    ]
    columns = {"seed": "", "crow_m": ".0f", "rise_m": ".0f", "straight": ""}
    for prefix in (f"{CONTROL}_", ""):
        columns |= {f"{prefix}time_s": ".0f", f"{prefix}detour": ".2f", f"{prefix}reversals": ""}
    columns |= {"time_ratio": ".3f"}
    summary = _medians(reached, [key for key in columns if key not in ("seed", "straight")])
    # The median gain, so that the picture is typical and not the best.
    typical = sorted(rows, key=lambda row: row["time_ratio"] or math.inf)[len(rows) // 2]
    return Findings(rows, columns, summary, checks, lambda: _draw(trial, typical, ("gate", "OP")))


def _op_row(trial: Trial, seed: int | str) -> Document:
    navigator = _navigator(trial, seed)
    terrain = navigator.terrain
    gate = terrain.landmarks["gate"]
    post = observation_post(navigator, gate)
    control, route = (navigator.route(gate, post, name) for name in (CONTROL, trial.planner))
    reached = control.reached and route.reached
    return {
        "seed": seed,
        "start": gate,
        "goal": post,
        "crow_m": math.dist(gate, post) * terrain.cell_m,
        "rise_m": float(terrain.heights[post[::-1]] - terrain.heights[gate[::-1]]),
        "straight": navigator.walkable(gate, post),
        "reached": reached,
        **_measures(control, f"{CONTROL}_"),
        **_measures(route),
        "time_ratio": route.time_s / control.time_s if reached else None,
    }


def _median_check(trial: Trial, straight: list[Document], key: str, most: float) -> Check:
    claim = f"median {key} at most {most:g} where the straight line is walkable"
    if trial.law != "linear":
        return Check(claim, None, "only under the linear law")
    if not (values := _column(straight, key)):
        return Check(claim, None, "it is walkable on none of these seeds")
    measured = f"{median(values):.3g} over {len(values)} seeds, at most {max(values):.3g}"
    return Check(claim, median(values) <= most, measured)


def route_quality(trial: Trial) -> Findings:
    """From each village to each other."""
    rows = [row for seed in trial.seeds for row in _village_rows(trial, seed)]
    reached = [row for row in rows if row["reached"]]
    loops = sum(_column(rows, "loops"))
    shut = [row for row in rows if not row["gate_open"]]
    same = sum(_column(shut, "identical"))
    checks = [
        _all_reached(rows),
        Check("no route has a loop", not loops, f"{loops} in {len(rows)} routes"),
        Check(
            f"identical to {CONTROL}'s route wherever auto's gate is shut",
            same == len(shut) if shut and trial.planner == "auto" else None,
            f"{same} of {len(shut)}"
            + ("" if trial.planner == "auto" else "; only auto has a gate"),
        ),
    ]
    columns = {"seed": "", "from": "", "to": "", "time_s": ".0f", "detour": ".2f"}
    columns |= dict.fromkeys(("reversals", "loops", "gate_open", "identical"), "")
    longest = max(rows, key=lambda row: row["detour"] or math.inf)
    summary = _medians(reached, ["time_s", "detour"]) | {"greatest_detour": longest["detour"]}
    ends = longest["from"], longest["to"]
    return Findings(rows, columns, summary, checks, lambda: _draw(trial, longest, ends))


def _village_rows(trial: Trial, seed: int | str) -> Iterable[Document]:
    navigator = _navigator(trial, seed)
    villages = [item for item in navigator.terrain.landmarks.items() if "village" in item[0]]
    for (origin, start), (destination, goal) in itertools.permutations(villages, 2):
        control, route = (navigator.route(start, goal, name) for name in (CONTROL, trial.planner))
        yield {
            "seed": seed,
            "from": origin,
            "to": destination,
            "start": start,
            "goal": goal,
            "reached": route.reached,
            **_measures(route),
            "loops": count_loops(route.waypoints),
            "gate_open": bool(is_climb(navigator.land, *map(float, (*start, *goal)))),
            "identical": route.waypoints == control.waypoints,
        }


def _navigator(trial: Trial, seed: int | str) -> Navigator:
    return Navigator(generate_valley(seed), trial.law)


def _measures(route: Route, prefix: str = "") -> Document:
    keys = ("planner", "time_s", "length_m", "detour", "reversals")
    return {prefix + key: getattr(route, key) if route.reached else None for key in keys}


def _column(rows: list[Document], key: str) -> list[float]:
    return [row[key] for row in rows]


def _medians(rows: list[Document], keys: Sequence[str]) -> Document:
    return {f"median_{key}": median(_column(rows, key)) if rows else None for key in keys}


def _all_reached(rows: list[Document]) -> Check:
    reached = sum(_column(rows, "reached"))
    return Check("every goal is reached", reached == len(rows), f"{reached} of {len(rows)}")


def _draw(trial: Trial, row: Document, ends: tuple[str, str]) -> "Figure":
    from highground.tools.trajectory import trajectory_figure

    navigator, start, goal = _navigator(trial, row["seed"]), row["start"], row["goal"]
    routes = {name: navigator.route(start, goal, name) for name in (CONTROL, trial.planner)}
    title = f"{navigator.terrain.name}: {ends[0]} to {ends[1]}, {trial.law} law"
    return trajectory_figure(navigator, start, goal, routes, title, ends)

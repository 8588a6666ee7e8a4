"""`reachability` and `balance`: probes that play real matches."""

import math
import random
import zlib
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from highground.game import Policy, Session, Setup, View, run_batch
from highground.game.inputs import Document
from highground.maps import generate_valley
from highground.systems.patrol import Navigator
from highground.tools.probes.findings import Check, Findings, Trial
from highground.tools.probes.geometry import observation_post

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ERROR = 0.05
_COUNTS = ("kia", "wia", "stalls", "stranded")


class _AsOrdered(Policy):
    def choose(self, view: View) -> int:
        return 0


def _setup(trial: Trial, seed: int | str, planner: str, **keys: Any) -> Setup:
    """A seed that is a word names the valley, and its checksum rolls the dice."""
    number = seed if isinstance(seed, int) else zlib.crc32(seed.encode())
    rules: Document = {"rules.planner": planner, "rules.law": trial.law}
    return Setup("valley", map=f"valley:{seed}", seed=number, **rules, **keys)


def reachability(trial: Trial) -> Findings:
    """Three squads leave each gate: for its OP, the last village, and any passable cell."""
    rows = [row for seed in trial.seeds for row in _marches(trial, seed)]
    routed = [row for row in rows if row["route"]]
    arrived = [row for row in routed if row["arrived"]]
    unwalkable = sum(row["unwalkable"] for row in routed)
    worst = max((abs(row["error"]) for row in arrived), default=math.inf)
    checks = [
        Check(
            "every squad with a route arrives",
            len(arrived) == len(routed),
            f"{len(arrived)} of {len(routed)}",
        ),
        Check("no leg is unwalkable", unwalkable == 0, f"{unwalkable} are"),
        Check(
            f"the leader's time is within {MOST_ERROR:.0%} of the plan's, halts aside",
            worst <= MOST_ERROR,
            f"at worst {worst:.2%} off",
        ),
    ]
    columns = dict.fromkeys(("seed", "to", "route", "arrived", "stalls"), "")
    columns |= {"planned_s": ".0f", "walked_s": ".0f", "elapsed_s": ".0f", "error": "+.2%"}
    summary = {"squads": len(rows), "with_route": len(routed), "stalls": _total(rows, "stalls")}
    return Findings(rows, columns, summary, checks, lambda: _draw_times(arrived))


def _marches(trial: Trial, seed: int | str) -> list[Document]:
    terrain = generate_valley(seed)
    navigator, gate = Navigator(terrain, trial.law), terrain.landmarks["gate"]
    passable = np.argwhere(navigator.passable)
    row, column = passable[int(random.Random(str(seed)).random() * len(passable))].tolist()
    villages = [cell for name, cell in terrain.landmarks.items() if name.startswith("village")]
    goals = {"op": observation_post(navigator, gate), "village": villages[-1], "any": (column, row)}
    keys: Document = {"spawns.a": "gate", "rules.spot_percent": 0, "rules.minutes": 1440}
    keys |= {"roster_a": ["rifle"] * len(goals), "roster_b": ["scout"], "objectives": {}}
    session = Session(_setup(trial, seed, trial.planner, a=_AsOrdered(), b=_AsOrdered(), **keys))
    squads = dict(zip(goals, session.world.squads().items(), strict=False))
    for name, (callsign, _) in squads.items():
        session.world.order(callsign, "march", goals[name])
    while any(squad.orders.moving for _, squad in squads.values()) and not session.finished:
        session.run(600)

    rows = []
    for name, (callsign, _) in squads.items():
        route = navigator.route(gate, goals[name], trial.planner)
        events = [event for event in session.events() if event.get("unit") == callsign]
        track = [gate, *(event["at"] for event in events if event["kind"] == "waypoint")]
        arrival = next((event for event in events if event["kind"] == "arrive"), None)
        # Events give places to five decimals. A turn that is the plan's is judged exactly.
        exact = {tuple(np.round(point, 5)): point for point in route.waypoints}
        legs = pairwise(exact.get(tuple(point), point) for point in track)
        rows.append(
            {
                "seed": seed,
                "to": name,
                "route": route.reached,
                "arrived": arrival is not None,
                "stalls": sum(event["kind"] == "stall" for event in events),
                "unwalkable": sum(not navigator.walkable(*leg) for leg in legs),
                "planned_s": route.time_s if route.reached else None,
                "walked_s": arrival and arrival["walked_s"],
                "elapsed_s": arrival and arrival["step"] / 10,
                "error": arrival and arrival["walked_s"] / max(route.time_s, 0.1) - 1,
            }
        )
    return rows


def balance(trial: Trial) -> Findings:
    """Whole matches under the planner, and under `valley`, which never climbs."""
    rows = []
    for seed in trial.seeds:
        row: Document = {"seed": seed}
        for prefix, planner in (("valley_", "valley"), ("", trial.planner)):
            setup = _setup(trial, seed, planner)
            played = run_batch(setup, [setup.seed], threads=1)[0]
            row |= {prefix + count: int(played[count].sum()) for count in _COUNTS}
        rows.append(row)
    columns = dict.fromkeys(rows[0], "")
    summary: Document = {}
    for key in list(columns)[1:]:
        summary[f"{key}_mean"], summary[f"{key}_95%_margin"] = _mean_and_margin(rows, key)
    stranded = _total(rows, "stranded") + _total(rows, "valley_stranded")
    checks = [Check("no squad is stranded", stranded == 0, f"{stranded} are")]
    return Findings(rows, columns, summary, checks, lambda: _draw_counts(trial, summary))


def _total(rows: list[Document], key: str) -> int:
    return sum(row[key] for row in rows)


def _mean_and_margin(rows: list[Document], key: str) -> tuple[float, float | None]:
    """Student's interval, with the seed as the sample."""
    from scipy.stats import sem, t

    values = [row[key] for row in rows]
    margin = float(t.ppf(0.975, len(rows) - 1) * sem(values)) if len(rows) > 1 else None
    return float(np.mean(values)), margin


def _draw_times(rows: list[Document]) -> "Figure":
    from highground.tools.figures import new_figure

    figure = new_figure(6.5, 6, "Planned and walked times")
    axes = figure.subplots()
    planned = [row["planned_s"] / 60 for row in rows]
    axes.axline((0, 0), slope=1, color="grey", linewidth=1)
    for key, label in (("elapsed_s", "with halts for the file"), ("walked_s", "halts aside")):
        axes.plot(planned, [row[key] / 60 for row in rows], ".", label=label)
    axes.set(xlabel="planned, minutes", ylabel="the leader's, minutes")
    axes.legend()
    return figure


def _draw_counts(trial: Trial, summary: Document) -> "Figure":
    from highground.tools.figures import new_figure

    figure = new_figure(7, 4.5, "In a match, with 95% intervals")
    axes = figure.subplots()
    for shift, prefix, label in ((-0.2, "valley_", "valley"), (0.2, "", trial.planner)):
        means = [summary[f"{prefix}{count}_mean"] for count in _COUNTS]
        margins = [summary[f"{prefix}{count}_95%_margin"] or 0 for count in _COUNTS]
        axes.bar(np.arange(len(_COUNTS)) + shift, means, 0.4, yerr=margins, capsize=3, label=label)
    axes.set_xticks(range(len(_COUNTS)), ["KIA", "WIA", "stalls", "stranded"])
    axes.legend(title="planner")
    return figure

"""A board's findings in words."""

from collections.abc import Iterable, Sequence

from highground.maps import Board
from highground.tools.lint.board import BoardReport, Fairness, Trap
from highground.tools.lint.cure import Change

LEGS = {"ordinary": "ordinary legs", "jump": "Jump"}
_MOST_TRAPS = 20


def at(place: Sequence[float]) -> str:
    return f"({place[0]:.0f},{place[1]:.0f})"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "trap"), counted(14, "hex")
    ('1 trap', '14 hexes')
    """
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def some(words: Iterable[str], most: int) -> str:
    listed = list(words)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def verdict(name: str, findings: int) -> str:
    return f"{name}: {counted(findings, 'finding') if findings else 'clean'}"


def board_lines(board: Board, report: BoardReport) -> list[str]:
    lines = []
    for number, trap in enumerate(report.traps[:_MOST_TRAPS], 1):
        lines += _trap_lines(number, trap)
    if (rest := len(report.traps) - _MOST_TRAPS) > 0:
        lines.append(f"And {counted(rest, 'more trap')}, which --json lists.")
    lines += [
        f"Blocked centre: zone {board.zones.index(centre) + 1} at {at(centre)} is impassable, so "
        "a policy that aims at centres finds no route to it"
        for centre in report.blocked_centres
    ]
    lines += [
        f"Unreachable zone: side {item.side} cannot reach zone {item.zone} at {at(item.centre)} "
        f"with {LEGS[item.legs]}"
        for item in report.unreachable_zones
    ]
    lines += [
        f"Cut-off spawn: side {item.side}'s at {at(item.at)} reaches no "
        f"{'zone' if board.zones else 'enemy spawn'} with {LEGS[item.legs]}"
        for item in report.cut_off_spawns
    ]
    if not board.zones:
        return [*lines, "It has no zones, so nothing counts as a trap."]
    return [*lines, "Movement cost to each zone:", *map(_fairness_line, report.fairness)]


def _trap_lines(number: int, trap: Trap) -> list[str]:
    costs = (
        f"side {side} at cost {cost}" for side, cost in trap.cost_in.items() if cost is not None
    )
    ways = some((f"{at(start)} to {at(end)}" for start, end in trap.ways_in), 3)
    cure = "none found"
    if trap.cure:
        cure = "; ".join(map(_change, trap.cure.changes))
        cure += f" (frees {trap.cure.frees} of its hexes)" * (trap.cure.frees < len(trap.cells))
    return [
        f"Trap {number}, for {LEGS[trap.legs]}: {counted(len(trap.cells), 'hex')} "
        "with no safe route to a zone",
        f"  hexes:    {some(map(at, trap.cells), 8)}",
        f"  ways in:  {ways or 'none; a spawn lies in it'}",
        f"  reached:  by {', '.join(costs)}",
        f"  way out:  {cure}",
    ]


def _change(change: Change) -> str:
    place, parts = at(change.at), []
    if change.terrain != change.old_terrain:
        parts.append(f"clear the {change.old_terrain.replace('_', ' ')} at {place}")
        place = "it"
    if change.level != change.old_level:
        verb = "raise" if change.level > change.old_level else "lower"
        parts.append(f"{verb} {place} from level {change.old_level} to {change.level}")
    return " and ".join(parts)


def _fairness_line(item: Fairness) -> str:
    sides = (
        f"{side} {', '.join('no route' if cost is None else str(cost) for cost in costs)}"
        for side, costs in item.costs.items()
    )
    verdict = "even"
    if item.gap:
        verdict = f"side {'b' if item.gap > 0 else 'a'} is nearer by {abs(item.gap):g} on average"
    elif any(None in costs for costs in item.costs.values()):
        verdict = "no gap where both have a route"
    return f"  {LEGS[item.legs]}: {'; '.join(sides)}: {verdict}{', past --max-gap' * item.too_wide}"

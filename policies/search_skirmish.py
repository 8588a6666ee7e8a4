"""How `search` decides: successive halving over a shortlist, by roll-outs with shared dice."""

from highground.game.forward import apply_pick, copy_match, playout_pick, roll_out
from highground.game.jit import helper, kernel
from highground.game.pointers import maker
from highground.game.records import Array, Record, array
from highground.game.state import NOBODY, Reason, Seat
from highground.policies.scorer import POINT, terms
from highground.policies.search import MAX_WIDTH
from highground.policies.skirmish import look_round, offers_places
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Act, Match, Phase
from highground.systems.skirmish.turns import zone_lead
from highground.systems.skirmish.units import hex_distance

# Places in `Seat.settings`.
SIMULATIONS, WIDTH, HORIZON, AGG, WIN, HEALTH, MINOR, CAP, SPREAD, BIAS = range(10)

_FIRST = 2**62


class Shortlist(Record):
    """Options in order of merit, the best first. Of two that tie, the earlier keeps its place."""

    count: int
    picks: Array[int] = array(MAX_WIDTH, "<i8")
    merits: Array[int] = array(MAX_WIDTH, "<i8")


_new_shortlist = maker(Shortlist)


@helper
def _promote(shortlist: Shortlist, place: int, pick: int, merit: int) -> None:
    """Write an option at `place`, or as far above it as its merit takes it."""
    while place > 0 and shortlist.merits[place - 1] < merit:
        shortlist.picks[place] = shortlist.picks[place - 1]
        shortlist.merits[place] = shortlist.merits[place - 1]
        place -= 1
    shortlist.picks[place], shortlist.merits[place] = pick, merit


@helper
def _consider(shortlist: Shortlist, width: int, pick: int, merit: int) -> None:
    if shortlist.count < width:
        shortlist.count += 1
    elif merit <= shortlist.merits[width - 1]:
        return
    _promote(shortlist, shortlist.count - 1, pick, merit)


@helper
def _list_places(shortlist: Shortlist, width: int, copy: Match, arena: Arena, spread: float) -> None:
    """Rank destinations by the scorer, falls among them at a point for each of damage."""
    count, usual, dearest = copy.decision.count, shortlist.picks[0], 0
    for index in range(count):
        copy.options[index].act = Act.MOVE
        dearest = max(dearest, copy.options[index].cost)
    copy.options[count - 1].cost = dearest  # The survey takes the last to be the farthest.
    weights = look_round(copy, arena, copy.seats[copy.decision.side])
    for index in range(count):
        if index != usual:
            score = -POINT * int(copy.options[index].fall_damage)
            for term in terms(arena.prospects, weights, index):
                score += term
            if spread > 0:
                score += int(spread * POINT) * min(3, hex_distance(arena, copy.options[index].cell, copy.options[usual].cell))
            _consider(shortlist, width, index, score)


@helper
def _list_options(shortlist: Shortlist, width: int, match: Match, arena: Arena, spread: float) -> None:
    """The playout policy's own pick leads, so it stands unless another does better."""
    copy = copy_match(match, arena, 0, 0)
    usual = playout_pick(copy, arena)
    _consider(shortlist, width, usual, _FIRST)
    if offers_places(match):
        _list_places(shortlist, width, copy, arena, spread)
    else:
        for index in range(match.decision.count):
            if index != usual:
                _consider(shortlist, width, index, 0)


@helper
def _play_out(copy: Match, arena: Arena, stop_round: int) -> None:
    """Each unit's activation in each round has a stretch of the dice to itself.

    So one more shot early in a roll-out changes nobody's later luck, and options compare closely.
    """
    activations = NOBODY
    while copy.clock.reason == Reason.UNFINISHED and copy.turn.round < stop_round:
        if copy.tally.activations != activations:
            activations = copy.tally.activations
            copy.dice.draws = (copy.turn.round << 48) + (copy.turn.active << 16)
        roll_out(copy, arena, 1)


@helper
def _vigour(unit: Unit) -> int:
    """What is left of a unit, in thousandths. Half of that is for standing at all."""
    left = unit.core.health + unit.troopers.count
    left += unit.legs.health + unit.left_arm.health + unit.right_arm.health
    full = unit.core.max_health + unit.troopers.max_count
    full += unit.legs.max_health + unit.left_arm.max_health + unit.right_arm.max_health
    return 500 + 500 * left // full


@helper
def _worth(copy: Match, arena: Arena, side: int, seat: Seat) -> int:
    """How a roll-out has ended for a side. The margins tell options apart sooner than wins do."""
    lead = 1000 * (copy.tally.score[0] - copy.tally.score[1]) // max(1, arena.rules.zone_points)
    if copy.clock.reason == Reason.UNFINISHED:
        for zone in range(arena.zone_count):
            lead += int(1000 * seat.settings[CAP]) * max(-1, min(1, zone_lead(copy, arena, zone)))
    for row in range(copy.units.count):
        unit = copy.units.rows[row]
        lead += int(seat.settings[HEALTH] * _vigour(unit)) * (1 - 2 * unit.callsign.side)
    if copy.clock.winner != NOBODY:
        lead += int(1000 * seat.settings[WIN]) * (1 - 2 * copy.clock.winner)
    return lead * (1 - 2 * side)


@helper
def _halvings(count: int) -> int:
    """How many times that many options are halved, rounding up, before one is left."""
    halvings = 0
    while count > 1 << halvings:
        halvings += 1
    return halvings


@kernel
def choose(match: Match, arena: Arena, seat: Seat) -> int:
    budget, horizon = int(seat.settings[SIMULATIONS]), int(seat.settings[HORIZON])
    if match.turn.phase != Phase.MOVE:
        budget = int(budget * seat.settings[MINOR])
    shortlist = _new_shortlist()
    _list_options(shortlist, int(seat.settings[WIDTH]), match, arena, seat.settings[SPREAD])
    while shortlist.count * _halvings(shortlist.count) > budget:
        shortlist.count -= 1
    for place in range(shortlist.count):
        shortlist.merits[place] = 0
    shortlist.merits[0] = int(1000 * seat.settings[BIAS])
    first_sample = 0
    while shortlist.count > 1:
        samples = budget // (shortlist.count * _halvings(shortlist.count))
        for place in range(shortlist.count):
            pick, merit = shortlist.picks[place], shortlist.merits[place]
            for sample in range(first_sample, first_sample + samples):
                copy = copy_match(match, arena, 0, sample)
                apply_pick(copy, arena, pick)
                _play_out(copy, arena, match.turn.round + horizon)
                merit += _worth(copy, arena, match.decision.side, seat)
            _promote(shortlist, place, pick, merit)
        budget -= samples * shortlist.count
        first_sample += samples
        shortlist.count = (shortlist.count + 1) >> 1
    return shortlist.picks[0]

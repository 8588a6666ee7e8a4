"""How `search` decides: successive halving over a shortlist, by roll-outs with shared dice."""

from highground.game.forward import apply_pick, copy_match, playout_pick, roll_out
from highground.game.jit import helper, kernel
from highground.game.pointers import maker
from highground.game.records import Array, Record, array
from highground.game.state import NOBODY, Reason, Seat
from highground.policies.scorer import POINT, terms
from highground.policies.search import MAX_WIDTH, ROUNDS, SIMULATIONS, WIDTH
from highground.policies.skirmish import look_round, offers_places
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Act, Match, Phase
from highground.systems.skirmish.turns import zone_lead

# What a roll-out's end is worth, in thousandths of a zone held for a round.
_ZONE = 1000
_WHOLE_UNIT = 3000
_WIN = 4000
# The usual pick's start, in the sum over its roll-outs: a few lucky ones do not unseat it.
_HEAD_START = 10_000
_ABOVE_ALL = 2**62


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
def _list_places(shortlist: Shortlist, width: int, copy: Match, arena: Arena) -> None:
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
            _consider(shortlist, width, index, score)


@helper
def _list_options(shortlist: Shortlist, width: int, match: Match, arena: Arena) -> None:
    """The playout policy's own pick leads, so it stands unless another does better."""
    copy = copy_match(match, arena, 0, 0)
    usual = playout_pick(copy, arena)
    _consider(shortlist, width, usual, _ABOVE_ALL)
    if offers_places(match):
        _list_places(shortlist, width, copy, arena)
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
            copy.dice.draws = (int(copy.turn.round) << 48) + (int(copy.turn.active) << 16)
        roll_out(copy, arena, 1)


@helper
def _vigour(unit: Unit) -> int:
    """What is left of a unit. Half of its worth is for standing at all."""
    left = unit.core.health + unit.troopers.count
    left += unit.legs.health + unit.left_arm.health + unit.right_arm.health
    full = unit.core.max_health + unit.troopers.max_count
    full += unit.legs.max_health + unit.left_arm.max_health + unit.right_arm.max_health
    return _WHOLE_UNIT * (full + left) // (2 * full)


@helper
def _lead(copy: Match, arena: Arena, stop_round: int) -> int:
    """How far side a is ahead after a roll-out. Margins tell options apart sooner than wins do."""
    zone = _ZONE * (arena.rules.zone_points > 0)
    lead = zone * (copy.tally.score[0] - copy.tally.score[1]) // max(1, arena.rules.zone_points)
    for row in range(copy.units.count):
        unit = copy.units.rows[row]
        lead += _vigour(unit) * (1 - 2 * unit.callsign.side)
    if copy.clock.reason == Reason.UNFINISHED:
        for number in range(arena.zone_count):
            lead += zone * max(-1, min(1, zone_lead(copy, arena, number)))
    elif copy.clock.winner != NOBODY:
        # An early win takes all that was left to score, or sparing the last enemy would pay.
        unplayed = (stop_round - copy.turn.round + 1) * (copy.clock.reason != Reason.POINTS)
        lead += (_WIN + zone * arena.zone_count * unplayed) * (1 - 2 * copy.clock.winner)
    return lead


@helper
def _halvings(count: int) -> int:
    """How many times that many options are halved, rounding up, before one is left."""
    halvings = 0
    while count > 1 << halvings:
        halvings += 1
    return halvings


@helper
def _try_out(match: Match, arena: Arena, pick: int, rounds: int, sample: int) -> int:
    """The deciding side's lead after one simulation of a pick."""
    copy, stop_round = copy_match(match, arena, 0, sample), match.turn.round + rounds
    apply_pick(copy, arena, pick)
    _play_out(copy, arena, stop_round)
    return _lead(copy, arena, stop_round) * (1 - 2 * match.decision.side)


@kernel
def choose(match: Match, arena: Arena, seat: Seat) -> int:
    budget, rounds = int(seat.settings[SIMULATIONS]), int(seat.settings[ROUNDS])
    if match.turn.phase != Phase.MOVE:
        budget >>= 1
    shortlist = _new_shortlist()
    _list_options(shortlist, int(seat.settings[WIDTH]), match, arena)
    while shortlist.count * _halvings(shortlist.count) > budget:
        shortlist.count -= 1
    for place in range(shortlist.count):
        shortlist.merits[place] = _HEAD_START * (place == 0)
    first_sample = 0
    while shortlist.count > 1:
        samples = budget // (shortlist.count * _halvings(shortlist.count))
        for place in range(shortlist.count):
            pick, merit = shortlist.picks[place], shortlist.merits[place]
            for sample in range(first_sample, first_sample + samples):
                merit += _try_out(match, arena, pick, rounds, sample)
            _promote(shortlist, place, pick, merit)
        budget -= samples * shortlist.count
        first_sample += samples
        shortlist.count = (shortlist.count + 1) >> 1
    return shortlist.picks[0]

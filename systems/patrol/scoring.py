"""Points for zones, the running counts, and the end of the match."""

from highground.game.jit import helper, kernel
from highground.game.state import finish_if_wiped, finish_on_points
from highground.systems.patrol.components import TICKS_PER_S
from highground.systems.patrol.events import report_score
from highground.systems.patrol.squads import is_engaged, size_of, zones_at
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.theatre import Theatre

TICKS_PER_MINUTE = 60 * TICKS_PER_S


@helper
def _score_zones(match: Match, theatre: Theatre) -> None:
    by_a = by_b = 0
    for index in range(match.soldiers.count):
        soldier = match.soldiers.rows[index]
        zones = zones_at(theatre, soldier.position.column, soldier.position.row)
        by_a |= zones * (soldier.member.side == 0)
        by_b |= zones * (soldier.member.side == 1)
    for zone in range(theatre.centres.count):
        if ((by_a ^ by_b) >> zone) & 1:
            side = (by_b >> zone) & 1
            match.tally.score[side] += theatre.rules.zone_points
            report_score(match, side, zone, theatre.rules.zone_points)


@kernel
def scoring(match: Match, theatre: Theatre) -> None:
    if is_tick(match) and match.clock.step % TICKS_PER_MINUTE == 0:
        _score_zones(match, theatre)


@kernel
def victory(match: Match, theatre: Theatre) -> None:
    if not is_tick(match):
        return
    muster(match)
    tally, standing = match.tally, 0
    tally.agent_steps += match.soldiers.count
    for row in range(match.squads.count):
        squad, size = match.squads.rows[row], size_of(match, row)
        standing |= int(size > 0) << squad.callsign.side
        tally.busy_steps += size * (squad.orders.moving | is_engaged(match, squad))
    is_time = match.clock.step >= theatre.rules.minutes * TICKS_PER_MINUTE
    if not finish_if_wiped(match, standing) and is_time:
        finish_on_points(match, tally.score[0], tally.score[1])

"""A soldier who has tried to move for two seconds, and got no nearer, plans again or gives up."""

from highground.game.jit import kernel
from highground.systems.patrol.components import TICKS_PER_S
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.orders import rejoin, set_off, strand
from highground.systems.patrol.squads import leader_of
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.theatre import Theatre


@kernel
def watchdog(match: Match, theatre: Theatre) -> None:
    if not is_tick(match):
        return
    muster(match)
    rules = theatre.rules
    for index in range(match.soldiers.count):
        soldier = match.soldiers.rows[index]
        if soldier.watch.idle < rules.stall_s * TICKS_PER_S:
            continue
        row = match.squad_rows[index]
        squad, leader = match.squads.rows[row], leader_of(match, row)
        match.tally.stalls[soldier.member.side] += 1
        report(match, Event.STALL, squad, soldier.position, soldier.member.number, 0)
        if soldier.watch.retries >= rules.retries:
            strand(match, squad, soldier)
            continue
        soldier.watch.retries += 1
        if soldier.id == leader.id:
            set_off(match, theatre, squad, leader)
        else:
            rejoin(match, theatre, squad, leader, soldier)
        soldier.watch.idle = -rules.retry_s * TICKS_PER_S if soldier.path.active else 0

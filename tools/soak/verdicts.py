"""What the referees of both rulesets check alike."""

from typing import Any

from highground.game import HighgroundError, kernel
from highground.game.state import NOBODY, Reason


@kernel
def check_ending(match: Any, left_a: int, left_b: int, is_time: bool) -> None:
    """A wipe wins whatever the score. Otherwise points decide when time is up, and not before."""
    lead = match.tally.score[0] - match.tally.score[1]
    reason = Reason.POINTS.value if is_time else Reason.UNFINISHED.value
    if left_a == 0 or left_b == 0:
        lead, reason = left_a - left_b, Reason.WIPE.value
    winner = NOBODY if reason == Reason.UNFINISHED or lead == 0 else int(lead < 0)
    if reason != Reason.UNFINISHED and lead == 0:
        reason = Reason.DRAW.value
    if (match.clock.reason, match.clock.winner) != (reason, winner):
        raise HighgroundError("the ending does not follow from the score or a wipe")

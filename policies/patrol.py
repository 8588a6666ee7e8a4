"""How the four scored policies choose a squad's position."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel
from highground.game.state import Seat
from highground.policies.scorer import OUTWARD, WHOLE_ZONES, Weights, best_place, weigh, write_terms
from highground.systems.patrol.state import Match
from highground.systems.patrol.survey import survey
from highground.systems.patrol.theatre import Theatre


@helper
def offers_places(match: Match) -> bool:
    return True


@helper
def look_round(match: Match, theatre: Theatre, seat: Seat) -> Weights:
    survey(match, theatre, seat.settings[OUTWARD] != 0, seat.settings[WHOLE_ZONES] != 0)
    return weigh(theatre.prospects, seat)


@kernel
def choose(match: Match, theatre: Theatre, seat: Seat) -> int:
    return best_place(theatre.prospects, look_round(match, theatre, seat))


@kernel
def explain(match: Match, theatre: Theatre, seat: Seat, table: NDArray[np.float64]) -> None:
    write_terms(theatre.prospects, look_round(match, theatre, seat), table)

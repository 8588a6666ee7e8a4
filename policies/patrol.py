"""How the four scored policies choose a squad's position."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel
from highground.game.state import Seat
from highground.policies.scorer import OUTWARD, WHOLE_ZONES, Weights, best_place, weigh, write_terms
from highground.systems.patrol.danger import add_threats
from highground.systems.patrol.state import Match
from highground.systems.patrol.survey import survey
from highground.systems.patrol.theatre import Theatre

_CONTACTS_AT_ONCE = 4


@helper
def offers_places(match: Match) -> bool:
    return True


@helper
def _survey_without_threats(match: Match, theatre: Theatre, seat: Seat) -> Weights:
    survey(match, theatre, seat.settings[OUTWARD] != 0, seat.settings[WHOLE_ZONES] != 0)
    return weigh(theatre.prospects, seat)


@helper
def look_round(match: Match, theatre: Theatre, seat: Seat) -> Weights:
    weights = _survey_without_threats(match, theatre, seat)
    for index in range(theatre.prospects.count):
        add_threats(match, theatre, index, theatre.contacts.count)
    return weights


@kernel
def choose(match: Match, theatre: Theatre, seat: Seat) -> int:
    """Threats are slow to work out, and only lower a score. So just the best place's are added
    to, until one is still the best with all of its own."""
    weights = _survey_without_threats(match, theatre, seat)
    while True:
        best = best_place(theatre.prospects, weights)
        if not add_threats(match, theatre, best, _CONTACTS_AT_ONCE):
            return best


@kernel
def explain(match: Match, theatre: Theatre, seat: Seat, table: NDArray[np.float64]) -> None:
    write_terms(theatre.prospects, look_round(match, theatre, seat), table)

"""The casualties that a squad expects to cause and to suffer at a place, in three minutes.

They are in hundredths, against the squads that its side knows of, which it takes to be armed alike.
"""

import math

from highground.game.jit import helper
from highground.systems.patrol.components import Sighting
from highground.systems.patrol.fire import hit_chance, vulnerability
from highground.systems.patrol.laws import FLAT_PACE_M_S
from highground.systems.patrol.sight import cover_at, known_exposure
from highground.systems.patrol.squads import size_of
from highground.systems.patrol.state import Match, Option
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance

_HORIZON_S = 180


@helper
def crow_s(theatre: Theatre, option: Option, x: float, y: float) -> float:
    return distance(option.column, option.row, x, y) * theatre.land.cell_m / FLAT_PACE_M_S


@helper
def list_contacts(match: Match, theatre: Theatre, row: int) -> None:
    """Make `theatre.contacts` those of a squad."""
    contacts, side = theatre.contacts, match.squads.rows[row].callsign.side
    contacts.own, contacts.count = row, 0
    for other in range(match.squads.count):
        enemy = match.squads.rows[other]
        if enemy.callsign.side != side and enemy.sighting.until > match.clock.step:
            contacts.rows[contacts.count] = other
            contacts.count += 1


@helper
def sighting_of(match: Match, theatre: Theatre, contact: int) -> Sighting:
    return match.squads.rows[theatre.contacts.rows[contact]].sighting


@helper
def _volley(
    match: Match, theatre: Theatre, distance_m: float, cover: float, firers: int, size: int
) -> float:
    """The hits of one shot from each of `firers`, who carry the weapons of the squad's `size`."""
    row, hits = theatre.contacts.own, 0.0
    for index in range(match.firsts[row], match.firsts[row + 1]):
        weapon = match.soldiers.rows[index].weapon
        if weapon.present and distance_m <= weapon.range_m:
            hits += hit_chance(weapon, distance_m) * cover * firers / size
    return hits


@helper
def _volleys(theatre: Theatre) -> float:
    """In hundredths, and as at men who are halted."""
    return _HORIZON_S / theatre.rules.fire_s * theatre.rules.halted_percent


@helper
def best_offense(match: Match, theatre: Theatre, option: Option) -> int:
    """Against whichever contact would suffer most. No more can fall than there are."""
    volleys, best, too_far_m = _volleys(theatre), 0, theatre.contacts.too_far_m
    for cover in range(len(too_far_m)):
        too_far_m[cover] = math.inf
    for contact in range(theatre.contacts.count):
        seen = sighting_of(match, theatre, contact)
        x, y = seen.column, seen.row
        distance_m, cover = crow_s(theatre, option, x, y) * FLAT_PACE_M_S, cover_at(theatre, x, y)
        if distance_m < too_far_m[cover] and best < 100 * seen.soldiers:
            hits = _volley(match, theatre, distance_m, theatre.vulnerable[cover], 1, 1)
            if hits * volleys < best + 1:
                too_far_m[cover] = distance_m
            else:
                hits *= volleys * known_exposure(theatre, option.column, option.row, x, y)
                best = max(best, int(min(hits, 100 * seen.soldiers)))
    return best


@helper
def _threat(match: Match, theatre: Theatre, option: Option, seen: Sighting) -> int:
    """A loss weighs more on a squad that has had some."""
    x, y, size = option.column, option.row, size_of(match, theatre.contacts.own)
    distance_m = crow_s(theatre, option, seen.column, seen.row) * FLAT_PACE_M_S
    hits = _volley(match, theatre, distance_m, vulnerability(theatre, x, y), seen.soldiers, size)
    if hits > 0:
        hits *= _volleys(theatre) * known_exposure(theatre, seen.column, seen.row, x, y)
    weight = match.squads.rows[theatre.contacts.own].strength.full / size
    return int(min(hits, 100 * size) * weight * weight)


@helper
def add_threats(match: Match, theatre: Theatre, index: int, most: int) -> bool:
    """Add to a place's threat that of up to `most` more contacts. False if none was left."""
    contacts, first = theatre.contacts, theatre.contacts.weighed[index]
    contacts.weighed[index] = min(first + most, contacts.count)
    for contact in range(first, contacts.weighed[index]):
        seen = sighting_of(match, theatre, contact)
        theatre.prospects.threat[index] += _threat(match, theatre, match.options[index], seen)
    return first < contacts.count

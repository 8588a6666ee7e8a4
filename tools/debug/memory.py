"""A policy's memory at an earlier decision. A save holds only its last, so it is played again."""

import contextlib
import copy
import math

from highground.game import Policy
from highground.game.history import PolicySet
from highground.game.player import Player
from highground.game.policy import make_policy
from highground.game.runner import COUNT, SIDE
from highground.game.state import SIDES
from highground.game.verify import Rerun
from highground.tools.debug.decisions import view_of


def as_it_was(policy: Policy, rerun: Rerun, side: str, passes: int) -> Policy | None:
    """The policy as it came to the decision after that many passes, from a new one of its kind.

    None unless that makes each pick that was made, and ends with the memory that was saved.
    """
    with contextlib.suppress(Exception):  # The user's code is off the path that it took.
        fresh = make_policy(type(policy), copy.deepcopy(policy.parameters()))
        return _played_again(Player(fresh, rerun.save.ruleset), rerun, side, passes)
    return None


def _played_again(player: Player, rerun: Rerun, side: str, passes: int) -> Policy | None:
    runner, save, number = rerun.runner, rerun.save, SIDES.index(side)
    sets = [
        item.passes for item in save.changes if isinstance(item, PolicySet) and item.side == side
    ]
    start = max((when for when in sets if when <= passes), default=0)
    end = min((when for when in sets if when > passes), default=math.inf)
    assert player.policy is not None
    then = None
    for pick in rerun.strides(after=passes):
        if runner.passes >= end:
            return then
        if runner.passes == passes:
            then = player.copy().policy
        is_asked = runner.words[COUNT] > 1 and runner.words[SIDE] == number
        is_its_turn = is_asked and pick is not None and runner.passes >= start
        if is_its_turn and player.policy.choose(view_of(runner)) != pick:
            return None
    return then if player.save().memory == save.players[number].memory else None

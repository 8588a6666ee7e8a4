"""A session as it stood earlier, made by playing its commands again."""

from highground.game import InputError, Session
from highground.game.player import Player, SavedPlayer
from highground.game.plugins import Plugins, split_spec
from highground.game.policy import HUMAN, make_policy
from highground.game.restore import capture
from highground.game.savefile import Save
from highground.game.state import SIDES
from highground.game.verify import Rerun
from highground.tools.debug.decisions import policy_at


def session_at(save: Save, plugins: Plugins, passes: int) -> Session:
    """Each side has the policy that it had then, with a fresh memory: a save has only the last."""
    rerun = Rerun(save, plugins)
    runner = rerun.runner
    for _ in rerun.passes():
        if runner.passes >= passes:
            break
    if runner.passes != passes:
        raise InputError("the commands do not lead there")
    runner.changes = [change for change in save.changes if change.passes <= passes]
    players = [_player_at(save, plugins, side, passes) for side in SIDES]
    earlier = capture(runner, players, save.scenario, save.seed, save.rules_version)
    return Session.from_save(earlier, plugins)


def _player_at(save: Save, plugins: Plugins, side: str, passes: int) -> Player:
    text, policy = policy_at(save, plugins, side, passes)
    if policy is not None:
        return Player(make_policy(type(policy), policy.parameters()), save.ruleset)
    stand_in = SavedPlayer(split_spec(text)[0], text == HUMAN, {}, None)
    return Player.load(stand_in, save.ruleset, plugins)

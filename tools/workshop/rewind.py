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
from highground.tools.debug.memory import as_it_was


def session_at(save: Save, plugins: Plugins, passes: int) -> Session:
    """Each side has the policy that it had then, with its memory if that can be rebuilt."""
    rerun = Rerun(save, plugins)
    runner = rerun.runner
    for _ in rerun.strides(after=passes):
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
        fresh = Player(make_policy(type(policy), policy.parameters()), save.ruleset)
        then = None if fresh.kernel else as_it_was(policy, Rerun(save, plugins), side, passes)
        return fresh if then is None else Player(then, save.ruleset)
    stand_in = SavedPlayer(split_spec(text)[0], text == HUMAN, {}, None)
    return Player.load(stand_in, save.ruleset, plugins)

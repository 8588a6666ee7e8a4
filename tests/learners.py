"""Ways of playing the learning environments, and an oracle for their actions."""

import numpy as np

from highground.tools.rl import ObservingPolicy
from support import random_board

SHAPING = {"score": 0.25, "damage": 0.125}
SHORT = {"rules": {"rounds": 2}}
CLOSE = {"map": random_board(1, 8, 7), "roster_b": "combined", "rules": {"rounds": 3}}


def draw(masks, chance):
    return (masks * (1 + chance.random(masks.shape))).argmax(axis=-1)


def decisions(game, seed):
    """Play at random, and give each agent and observation before its action is taken."""
    chance = np.random.default_rng(seed)
    game.reset(seed=seed)
    while not game.terminations["a"]:
        seen = game.observe(game.agent_selection)
        yield game.agent_selection, seen
        game.step(draw(seen["action_mask"], chance))


def named(encoding, seen, part):
    columns = np.moveaxis(encoding.split(seen["observation"])[part], -1, 0)
    return dict(zip(encoding.features[part], columns, strict=True))


def numbers(encoding):
    return {encoding.describe(action): action for action in range(encoding.actions)}


def row_of(seen, index):
    return {key: batch[index] for key, batch in seen.items()}


def run(envs, steps, seed=0):
    chance = np.random.default_rng(seed)
    seen, _ = envs.reset(seed=seed)
    for _ in range(steps):
        seen, *rest = envs.step(draw(seen["action_mask"], chance))
        yield seen, *rest


class Digest(ObservingPolicy):
    """Its action depends on the whole observation, and on nothing else."""

    def act(self, observation, encoding):
        legal = np.flatnonzero(observation["action_mask"])
        return legal[int(observation["observation"].view(np.uint32).sum()) % 65521 % len(legal)]


def axial(ground, place):
    along, across = place if ground.layout.endswith("r") else place[::-1]
    pair = along - (across + ground.layout.startswith("even")) // 2, across
    return np.array(pair if ground.layout.endswith("r") else pair[::-1])


def expected_words(view, index, ground):
    option, text = view.options[index], view.describe(index)
    if view.offers_places:
        step = axial(ground, (option.column, option.row)) - axial(ground, view.hex(view.unit))
        q, r = step if view.side == "a" else -step
        return f"move by ({q}, {r})" if q or r else "stay"
    if text.startswith(("activate", "fire", "attack")):
        number = view.unit_by_id(option.unit).callsign.number
        attack = f"attack enemy {number} ({('first', 'second', 'bare')[option.mount]})"
        return f"activate friend {number}" if view.kind == "unit" else attack
    return "free strike" if text.startswith("free") else text.split()[0]

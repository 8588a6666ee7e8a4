"""Train a small skirmish policy with an actor-critic in numpy, and play it as a plugin.

    python examples/train.py --out trained.npz
    highground study foundry --a examples/train.py:Trained,weights=trained.npz --b random

One network scores each legal action from that action's own features, so the weights fit any
board and any rosters.
"""

import argparse
from pathlib import Path

import numpy as np

from highground.game import Setup, run_batch
from highground.tools.rl import Encoding, ObservingPolicy, vector_env

HIDDEN, ROLLOUT, ENVS_A_SIDE = 32, 16, 64
DISCOUNT, TRACE, ENTROPY, RATE = 0.99, 0.9, 0.01, 0.01
SHAPING = {"score": 0.1, "damage": 0.02}
UNIT = Encoding.features["units"]
FOCUS = UNIT.index("focus")
OWN = [UNIT.index(name) for name in ("health", "blade", "jump", "zone", "zone_route")]
KINDS = np.eye(8, dtype=np.float32)


def actor_inputs(seen, encoding):
    """A row for each legal action in a batch, with the match and the action of each row."""
    matches, actions = np.nonzero(seen["action_mask"])
    parts = encoding.split(seen["observation"])
    friends = parts["units"][:, 0]
    focus = friends[np.arange(len(friends)), friends[..., FOCUS].argmax(axis=1)]
    starts = [1, 2, 3, 4, 5, encoding.first_attack, encoding.first_place]
    hexes = actions - encoding.first_place
    columns = (
        KINDS[np.searchsorted(starts, actions, side="right")],
        parts["actions"][matches, actions],
        parts["hexes"][matches, hexes.clip(0)] * (hexes >= 0)[:, None],
        np.hstack([parts["match"], focus[:, OWN]])[matches],
    )
    return np.hstack(columns), matches, actions


def critic_inputs(seen, encoding):
    parts = encoding.split(seen["observation"])
    forces = parts["units"].mean(axis=2)
    return np.hstack([parts["match"], forces[:, 0], forces[:, 1]])


def forward(weights, inputs):
    first, bias, last = weights
    hidden = np.maximum(inputs @ first + bias, 0)
    return hidden @ last, hidden


class Network:
    """One hidden layer and one output, trained by Adam."""

    def __init__(self, inputs, chance):
        first, last = chance.normal(0, inputs**-0.5, (inputs, HIDDEN)), np.zeros(HIDDEN)
        self.weights = [part.astype(np.float32) for part in (first, last + 0.1, last)]
        self.moments = [np.zeros((2, *part.shape)) for part in self.weights]
        self.updates = 0

    def climb(self, inputs, hidden, slopes, rate):
        """`slopes` is how much the objective gains from each row's output."""
        slopes = slopes.astype(np.float32)
        back = slopes[:, None] * self.weights[2] * (hidden > 0)
        gradients = inputs.T @ back, back.sum(axis=0), slopes @ hidden
        self.updates += 1
        rate *= (1 - 0.99**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for part, (mean, square), gradient in zip(
            self.weights, self.moments, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part += rate * mean / (np.sqrt(square) + 1e-8)


def sample(scores, matches, chance):
    """Draw a row for each match by softmax. Also gives the slopes of log-chance and entropy."""
    starts = np.flatnonzero(np.diff(matches, prepend=-1))
    logs = scores - np.maximum.reduceat(scores, starts)[matches]
    logs -= np.log(np.add.reduceat(np.exp(logs), starts))[matches]
    chances, noisy = np.exp(logs), logs + chance.gumbel(size=len(logs))
    best = np.flatnonzero(noisy == np.maximum.reduceat(noisy, starts)[matches])
    drawn = best[np.searchsorted(best, starts)]
    towards = -chances
    towards[drawn] += 1
    entropy = -np.add.reduceat(chances * logs, starts)
    return drawn, towards, -chances * (logs + entropy[matches])


def roll_out(envs, seen, actor, critic, chance):
    """Play a few steps. Returns the last observation, what each network learns, and outcomes."""
    steps, outcomes = [], []
    for _ in range(ROLLOUT):
        rows, matches, actions = actor_inputs(seen, envs.encoding)
        scores, hidden = forward(actor.weights, rows)
        drawn, towards, spread = sample(scores, matches, chance)
        situation = critic_inputs(seen, envs.encoding)
        seen, rewards, ended, _, info = envs.step(actions[drawn])
        steps.append((rows, hidden, matches, towards, spread, situation, rewards, ended))
        if ended.any():
            outcomes += info["final_info"]["outcome"][ended].tolist()

    for_actor, for_critic = [], []
    later, advantage = forward(critic.weights, critic_inputs(seen, envs.encoding))[0], 0
    for rows, hidden, matches, towards, spread, situation, rewards, ended in reversed(steps):
        value, inner = forward(critic.weights, situation)
        advantage = rewards - value + DISCOUNT * ~ended * (later + TRACE * advantage)
        for_actor.append((rows, hidden, advantage[matches] * towards + ENTROPY * spread))
        for_critic.append((situation, inner, advantage))
        later = value
    return seen, for_actor, for_critic, outcomes


def train(scenario, opponent, updates, seed):
    """The actor's weights, after it has played both sides."""
    chance = np.random.default_rng(seed)
    options = {"opponent": opponent, "shaping": SHAPING, "autoreset_mode": "SameStep"}
    sides = [vector_env(scenario, ENVS_A_SIDE, side=side, **options) for side in "ab"]
    seen = [envs.reset(seed=int(chance.integers(2**62)))[0] for envs in sides]
    actor = Network(actor_inputs(seen[0], sides[0].encoding)[0].shape[1], chance)
    critic = Network(critic_inputs(seen[0], sides[0].encoding).shape[1], chance)
    recent = []
    for update in range(1, updates + 1):
        played = [roll_out(*pair, actor, critic, chance) for pair in zip(sides, seen, strict=True)]
        seen, for_actor, for_critic, outcomes = zip(*played, strict=True)
        for network, (ours, theirs) in (actor, for_actor), (critic, for_critic):
            batch = map(np.concatenate, zip(*ours, *theirs, strict=True))
            network.climb(*batch, RATE * (1.05 - update / updates))
        recent += outcomes[0] + outcomes[1]
        if update % 100 == 0 and recent:
            print(f"Update {update}: {(np.mean(recent) + 1) / 2:.0%} of the points, exploring")
            recent = []
    return actor.weights


class Trained(ObservingPolicy):
    """Takes the action that the trained network scores highest."""

    def __init__(self, weights: str = "trained.npz"):
        with np.load(weights) as file:
            self.network = [file[name] for name in file.files]

    def act(self, observation, encoding):
        batch = {key: array[None] for key, array in observation.items()}
        rows, _, actions = actor_inputs(batch, encoding)
        return actions[forward(self.network, rows)[0].argmax()]

    def remember(self):
        return {}  # A save holds the name of the file, and not the weights.

    def recall(self, memory):
        pass


def score(policy, opponent, scenario, pairs):
    """The policy's share of the points, from both sides, and the half-width of a 95% interval."""
    shares = 0
    for ours, theirs in "ab", "ba":
        setup = Setup(scenario, **{ours: policy, theirs: opponent})
        winners = run_batch(setup, range(pairs), threads=1)["winner"]
        shares += (winners == ours) / 2 + (winners == "") / 4
    return shares.mean(), 1.96 * shares.std() / pairs**0.5


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scenario", default="foundry")
    parser.add_argument("--opponent", default="safeapproach", help="the policy to train against")
    parser.add_argument("--updates", type=int, default=1500, help="each is 2,048 steps")
    parser.add_argument("--pairs", type=int, default=200, help="of matches, to test it with")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="trained.npz")
    given = parser.parse_args(arguments)
    weights = train(given.scenario, given.opponent, given.updates, given.seed)
    with Path(given.out).open("wb") as file:
        np.savez(file, *weights)
    for opponent in dict.fromkeys(["random", given.opponent]):
        mean, margin = score(Trained(given.out), opponent, given.scenario, given.pairs)
        print(f"It scores {mean:.1%} +/- {margin:.1%} against {opponent}.")


if __name__ == "__main__":
    main()

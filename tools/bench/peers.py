"""Times one peer. It runs in the peers' environment, and imports nothing of Highground's.

For each line on standard input it works for a moment, then prints its counts per CPU-second.
"""

import importlib
import json
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[[], dict[str, int]]
load: Any = importlib.import_module


def smax() -> Work:
    """JaxMARL's SMAX 3m, heuristic against heuristic. 16 at a time is its best rate on a CPU."""
    jax, package = load("jax"), load("jaxmarl.environments.smax")
    bots = load("jaxmarl.environments.smax.heuristic_enemy")
    env = package.HeuristicEnemySMAX(scenario=package.map_name_to_scenario("3m"))
    decide = jax.vmap(bots.create_heuristic_policy(env._env, 0))
    allies, worlds, length = len(env.agents), 16, 50
    forgetful = jax.vmap(lambda _: bots.get_heuristic_policy_initial_state())(
        jax.numpy.arange(allies)
    )

    def begin(key: Any) -> Any:
        return (*env.reset(key), forgetful)

    def advance(world: Any, key: Any) -> Any:
        observations, state, memories = world
        keys = jax.random.split(key, allies + 1)
        stacked = jax.numpy.stack([observations[name] for name in env.agents])
        orders, memories = decide(keys[1:], memories, stacked)
        living = state.state.unit_alive.sum()
        by_name = dict(zip(env.agents, orders, strict=True))
        observations, state, _, done, _ = env.step(keys[0], state, by_name)
        memories = jax.lax.cond(done["__all__"], lambda: forgetful, lambda: memories)
        return (observations, state, memories), living

    def stretch(batch: Any, number: Any) -> Any:
        keys = jax.random.split(jax.random.key(number), (length, worlds))
        batch, living = jax.lax.scan(jax.vmap(advance), batch, keys)
        return batch, living.sum()

    compiled = jax.jit(stretch)
    batch, stretches = jax.vmap(begin)(jax.random.split(jax.random.key(0), worlds)), 0

    def work() -> dict[str, int]:
        nonlocal batch, stretches
        stretches += 1
        batch, living = compiled(batch, stretches)
        return {"decisions": int(living), "steps": worlds * length}

    return work


def connect_four() -> Work:
    """PettingZoo's, with no wrappers, playing at random."""
    env = load("pettingzoo.classic.connect_four_v3").raw_env()

    def work() -> dict[str, int]:
        env.reset()
        moves = 0
        while env.agents:
            observation, _, terminated, truncated, _ = env.last()
            playing = not (terminated or truncated)
            env.step(random.choice(observation["action_mask"].nonzero()[0]) if playing else None)
            moves += playing
        return {"steps": moves}

    return work


def magent() -> Work:
    """MAgent2's battle: 162 agents, acting at random."""
    env = load("magent2.environments.battle_v4").parallel_env(map_size=45, max_cycles=200)
    chance = load("numpy").random.default_rng(0)

    def work() -> dict[str, int]:
        env.reset()
        acted = 0
        while agents := env.agents:
            actions = chance.integers(env.action_space(agents[0]).n, size=len(agents)).tolist()
            acted += len(actions)
            env.step(dict(zip(agents, actions, strict=True)))
        return {"agent_steps": acted}

    return work


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    sys.stdin.readline()
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The peers print as they load.
    work = {"smax": smax, "connect_four": connect_four, "magent": magent}[sys.argv[1]]()
    work()  # JAX compiles again on the second call, which is not timed either.
    while True:
        totals, start = work(), time.process_time()
        totals = dict.fromkeys(totals, 0)
        while time.process_time() - start < 0.5:
            totals = {name: totals[name] + count for name, count in work().items()}
        spent = time.process_time() - start
        rates = {name: total / spent for name, total in totals.items()}
        print(json.dumps(rates), file=answers, flush=True)
        if not sys.stdin.readline():
            return


if __name__ == "__main__":
    main()

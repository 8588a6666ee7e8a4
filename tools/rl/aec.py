"""The skirmish as a PettingZoo environment, in which both sides are agents."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from highground.game import InputError, Session
from highground.game.inputs import StrPath
from highground.game.matches import NO_PICK, RESTART
from highground.game.policy import HUMAN
from highground.game.setup import checked_seed
from highground.game.state import SIDES, side_number
from highground.tools.rl.encoding import Observation
from highground.tools.rl.episodes import RENDER_MODES, Episodes, next_seed, pick_for
from highground.tools.rl.spaces import observation_space


class SkirmishEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """The agents are "a" and "b". One may be selected several times in a row."""

    metadata = {  # noqa: RUF012
        "name": "highground_skirmish_v0",
        "render_modes": list(RENDER_MODES),
        "render_fps": 4,
        "is_parallelizable": False,
    }

    def __init__(self, scenario: StrPath, **options: Any) -> None:
        super().__init__()
        EzPickle.__init__(self, scenario, **options)
        episodes = self._episodes = Episodes(scenario, 1, dict.fromkeys(SIDES, HUMAN), **options)
        self.encoding, self.render_mode = episodes.encoding, episodes.render_mode
        self.possible_agents = list(SIDES)
        self.agents: list[str] = []
        self.observation_spaces = {side: observation_space(self.encoding) for side in SIDES}
        self.action_spaces = {side: spaces.Discrete(self.encoding.actions) for side in SIDES}
        self._state = episodes.matches.record(0)
        self._deciders = episodes.matches.states["decision"]["side"]
        self._pick, self._seed = np.zeros(1, np.int64), np.zeros(1, np.int64)
        self._next_seed = episodes.setup.seed
        self._begun = False

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`seed` is that of the match. No option means anything."""
        seed = self._next_seed if seed is None else checked_seed(seed)
        self._pick[0], self._seed[0] = RESTART, seed
        self._episodes.matches.advance(self._pick, self._seed)
        self._next_seed, self._begun = next_seed(seed), True
        self.agents = list(SIDES)
        self.rewards = dict.fromkeys(SIDES, 0.0)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0.0)
        self.terminations = dict.fromkeys(SIDES, False)
        self.truncations = dict.fromkeys(SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {side: {} for side in SIDES}
        self._worth = 0.0
        self._take_stock()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError("there is no match going on; call reset")
        agent, episodes = self.agent_selection, self._episodes
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        pick = pick_for(action, self._picks)
        if pick == NO_PICK and not episodes.forgiving:
            raise InputError(f"side {agent}: {self.encoding.refusal(action, self._picks)}")
        self._pick[0] = max(pick, 0)
        episodes.matches.advance(self._pick, self._seed)
        if episodes.forgiving:
            self.infos[agent] = {"illegal": pick == NO_PICK}
        self._cumulative_rewards[agent] = 0.0
        self._take_stock()

    def _take_stock(self) -> None:
        episodes, side = self._episodes, self._deciders.item(0)
        finished = episodes.reasons.item(0)
        if finished or episodes.shaping:
            before, self._worth = self._worth, episodes.worth().item(0)
            self.rewards = {"a": self._worth - before, "b": before - self._worth}
            self._accumulate_rewards()
        if finished:
            self.terminations = dict.fromkeys(SIDES, True)
        self.agent_selection: str = SIDES[side]
        self._unseen: Observation | None
        self._unseen, self._picks = self.encoding.observe(self._state, side)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """Fresh arrays, which the caller may keep and change."""
        if not self._begun:
            raise InputError("there is no match yet; call reset")
        if self._unseen is not None and agent == SIDES[self._deciders.item(0)]:
            observation, self._unseen = self._unseen, None
            return observation
        return self.encoding.observe(self._state, side_number(agent))[0]

    def session(self, *, previous: bool = False) -> Session:
        """A copy of the episode so far, or of the one before the last reset."""
        return self._episodes.matches.session(0, previous)

    def save(self, path: StrPath, *, previous: bool = False) -> None:
        self.session(previous=previous).save(path)

    def render(self) -> Any:
        return self._episodes.render(0)

    def close(self) -> None:
        pass

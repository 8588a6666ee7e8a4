"""The skirmish as a Gymnasium vector environment: one side of many matches, against a policy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from highground.game import InputError, Session
from highground.game.errors import unknown
from highground.game.inputs import StrPath
from highground.game.jit import entry_point
from highground.game.matches import NO_PICK, RESTART, Numbers
from highground.game.player import PolicyLike
from highground.game.policy import HUMAN
from highground.game.setup import MAX_SEED, checked_seed
from highground.game.state import SIDES, side_number
from highground.systems.skirmish.actions import facing
from highground.systems.skirmish.observations import observe_many
from highground.tools.rl.encoding import Observation, whole_number
from highground.tools.rl.episodes import RENDER_MODES, Episodes, next_seed
from highground.tools.rl.spaces import observation_space

MAX_ENVS = 2**16
Flags = NDArray[np.bool_]
Info = dict[str, Any]


class SkirmishVectorEnv(VectorEnv[Observation, Any, Any], EzPickle):
    """A step answers one decision in each match, and plays the opponent up to the next."""

    def __init__(
        self,
        scenario: StrPath,
        num_envs: int,
        *,
        opponent: PolicyLike | None = None,
        side: str = "a",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        own = {"opponent": opponent, "side": side, "autoreset_mode": autoreset_mode}
        EzPickle.__init__(self, scenario, num_envs, **own, **options)
        count = self.num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = [mode.value for mode in AutoresetMode]
            raise unknown("autoreset_mode", autoreset_mode, modes) from None
        self._side = side_number(side)
        players = {SIDES[self._side]: HUMAN, SIDES[1 - self._side]: opponent}
        episodes = self._episodes = Episodes(scenario, count, players, **options)
        if episodes.setup.players[1 - self._side].is_human:
            raise InputError("the opponent cannot be human; to play both sides, use env()")
        encoding = self.encoding = episodes.encoding
        self.render_mode = episodes.render_mode
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": list(RENDER_MODES),
            "render_fps": 4,
        }
        self.single_observation_space = observation_space(encoding)
        self.single_action_space = spaces.Discrete(encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        self._all, self._indices = np.ones(count, bool), np.arange(count)
        self._ended = np.zeros(count, bool)  # Reported as ended, and not yet reset.
        self._seeds: Numbers | None = None
        self._worth = np.zeros(count)
        out, masks, self._picks = encoding.blank(count)
        fixed = episodes.matches.states, encoding.game.context, encoding.lens, self._side
        self._observe_many = entry_point(observe_many, *fixed, self._all, out, masks, self._picks)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """The matches get `seed`, `seed + 1` and so on. The one option is `reset_mask`."""
        chosen = np.asarray((options or {}).get("reset_mask", self._all))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans")
        if self._seeds is None and not chosen.all():
            raise InputError("the first reset must be of every match")
        self._advance(np.where(chosen, RESTART, NO_PICK), self._seeds_from(seed))
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._ended = self._ended & ~chosen
        return self._observe(), self._with_mask(chosen, seed=self._seeds)

    def _seeds_from(self, seed: Any) -> Numbers:
        if seed is not None and np.ndim(seed) == 0:
            return (checked_seed(seed) + self._indices) & MAX_SEED
        if self._seeds is None:
            seeds = self._seeds_from(self._episodes.setup.seed)
        else:
            seeds = next_seed(self._seeds)
        if seed is None:
            return seeds
        if len(seed) != self.num_envs:
            raise InputError(f"there must be one seed or {self.num_envs}, not {len(seed)}")
        pairs = zip(seed, seeds.tolist(), strict=True)
        return np.array([checked_seed(ours if given is None else given) for given, ours in pairs])

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        episodes, sign = self._episodes, facing(self._side)
        if self._seeds is None:
            raise InputError("there are no matches yet; call reset")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise InputError(f"match {self._ended.argmax()} has ended; reset it with a reset_mask")
        picks, illegal = self._picks_for(np.asarray(actions))
        self._advance(picks, next_seed(self._seeds))

        # What happens before a match's first decision is paid with its first step.
        playing = picks != RESTART
        worth = np.where(playing, episodes.worth(), 0.0)
        rewards = sign * (worth - self._worth) + 0.0
        self._worth = worth
        ended = playing & (episodes.reasons != 0)
        observation = self._observe()
        info = self._with_mask(self._all, illegal=illegal) if episodes.forgiving else {}
        if ended.any():
            final = self._with_mask(ended, seed=self._seeds, outcome=sign * episodes.outcomes())
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                final = self._restart_at_once(ended, observation, final)
            info |= final
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            self._ended = ended.copy()
        return observation, rewards, ended, np.zeros(self.num_envs, bool), info

    def _picks_for(self, actions: NDArray[Any]) -> tuple[Numbers, Flags]:
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"the actions must be {self.num_envs} whole numbers, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        numbers = actions.astype(np.int64)
        within = numbers % self.encoding.actions
        picks = self._picks[self._indices, within].astype(np.int64)
        illegal = ((picks == NO_PICK) | (within != numbers)) & ~self._ended
        if illegal.any() and not self._episodes.forgiving:
            match = illegal.argmax()
            refusal = self.encoding.refusal(actions[match].item(), self._picks[match])
            raise InputError(f"match {match}: {refusal}")
        picks[illegal] = 0
        picks[self._ended] = RESTART
        return picks, illegal

    def _advance(self, picks: Numbers, seeds: Numbers) -> None:
        self._episodes.matches.advance(picks, seeds)
        restarted = picks == RESTART
        self._seeds = np.where(restarted, seeds, seeds if self._seeds is None else self._seeds)
        self._worth[restarted] = 0

    def _restart_at_once(self, ended: Flags, observation: Observation, final: Info) -> Info:
        last = np.full(self.num_envs, None)
        for match in np.flatnonzero(ended):
            last[match] = {key: batch[match].copy() for key, batch in observation.items()}
        self._advance(np.where(ended, RESTART, NO_PICK), self._seeds_from(None))
        self._observe_into(observation, ended)
        masks = {"_final_obs": ended.copy(), "_final_info": ended.copy()}
        return {"final_obs": last, "final_info": final, **masks}

    def _observe(self) -> Observation:
        out, masks, _ = self.encoding.blank(self.num_envs)
        observation: Observation = {"observation": out, "action_mask": masks}
        self._observe_into(observation, self._all)
        if self.render_mode == "human":
            self.render()
        return observation

    def _observe_into(self, observation: Observation, chosen: Flags) -> None:
        states, encoding = self._episodes.matches.states, self.encoding
        arrays = observation["observation"], observation["action_mask"], self._picks
        self._observe_many(
            states, encoding.game.context, encoding.lens, self._side, chosen, *arrays
        )

    @staticmethod
    def _with_mask(chosen: Flags, **arrays: Any) -> Info:
        """Gymnasium pairs each key of an info with a mask of the matches that have it."""
        info: Info = {}
        for key, values in arrays.items():
            info[key], info[f"_{key}"] = values * chosen, chosen.copy()
        return info

    def session(self, index: int, *, previous: bool = False) -> Session:
        """A copy of one match's episode so far, or of the one before its last reset."""
        index = whole_number("the index of a match", index, 0, self.num_envs - 1)
        return self._episodes.matches.session(index, previous)

    def save(self, path: StrPath, index: int, *, previous: bool = False) -> None:
        self.session(index, previous=previous).save(path)

    def render(self) -> tuple[Any, ...]:
        return tuple(map(self._episodes.render, range(self.num_envs)))

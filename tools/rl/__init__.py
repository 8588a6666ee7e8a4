"""Learning environments for the skirmish. A trained policy plays without the `rl` extra."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from highground.game import InputError
from highground.game.inputs import StrPath
from highground.game.setup import DEFAULT_SCENARIO
from highground.tools.rl.encoding import Encoding
from highground.tools.rl.policy import ObservingPolicy

if TYPE_CHECKING:
    from highground.tools.rl.aec import SkirmishEnv
    from highground.tools.rl.vector import SkirmishVectorEnv

__all__ = ["Encoding", "ObservingPolicy", "env", "vector_env"]


def _require(*modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise InputError(
            "this needs the rl extra: run pip install '.[rl]' in a clone of Highground"
        )


def env(scenario: StrPath = DEFAULT_SCENARIO, **options: Any) -> "SkirmishEnv":
    """A PettingZoo AEC environment.

    The options are `render_mode`, `illegal`, `shaping`, `units`, `radius`, and those of `Setup`.
    """
    _require("gymnasium", "pettingzoo")
    from highground.tools.rl.aec import SkirmishEnv

    return SkirmishEnv(scenario, **options)


def vector_env(
    scenario: StrPath = DEFAULT_SCENARIO, num_envs: int = 1, **options: Any
) -> "SkirmishVectorEnv":
    """A Gymnasium vector environment.

    The options are `opponent`, `side`, `autoreset_mode`, and those of `env`.
    """
    _require("gymnasium")
    from highground.tools.rl.vector import SkirmishVectorEnv

    return SkirmishVectorEnv(scenario, num_envs, **options)

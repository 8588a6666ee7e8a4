"""Learning environments for the skirmish. A trained policy plays without the `rl` extra."""

from typing import TYPE_CHECKING, Any

from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.inputs import StrPath
from highground.tools.extras import needing
from highground.tools.rl.encoding import Encoding
from highground.tools.rl.policy import ObservingPolicy

if TYPE_CHECKING:
    from highground.tools.rl.aec import SkirmishEnv
    from highground.tools.rl.vector import SkirmishVectorEnv

__all__ = ["Encoding", "ObservingPolicy", "env", "vector_env"]


def env(scenario: StrPath = DEFAULT_SCENARIO, **options: Any) -> "SkirmishEnv":
    """A PettingZoo AEC environment.

    The options are `render_mode`, `illegal`, `shaping`, `units`, `radius`, and those of `Setup`.
    """
    with needing("rl", "an environment"):
        from highground.tools.rl.aec import SkirmishEnv

    return SkirmishEnv(scenario, **options)


def vector_env(
    scenario: StrPath = DEFAULT_SCENARIO, num_envs: int = 1, **options: Any
) -> "SkirmishVectorEnv":
    """A Gymnasium vector environment.

    The options are `opponent`, `side`, `autoreset_mode`, and those of `env`.
    """
    with needing("rl", "an environment"):
        from highground.tools.rl.vector import SkirmishVectorEnv

    return SkirmishVectorEnv(scenario, num_envs, **options)

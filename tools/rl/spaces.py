"""An encoding as Gymnasium's spaces."""

import numpy as np
from gymnasium import spaces

from highground.tools.rl.encoding import Encoding


def observation_space(encoding: Encoding) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (encoding.size,), np.float32),
        action_mask=spaces.Box(0, 1, (encoding.actions,), np.int8),
    )

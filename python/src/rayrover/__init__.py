"""Robot simulation, lidar scans and Gymnasium environments, with no ROS."""

import gymnasium

from ._errors import Failure, InputError
from ._navigate import NavigateEnv, NavigateOptions, NavigateVectorEnv, Outcome, default_reward
from ._scan import scan
from ._simulation import EntityState, Pose, Simulation, Snapshot

__all__ = [
    "EntityState",
    "Failure",
    "InputError",
    "NavigateEnv",
    "NavigateOptions",
    "NavigateVectorEnv",
    "Outcome",
    "Pose",
    "Simulation",
    "Snapshot",
    "default_reward",
    "scan",
]

gymnasium.register(
    "rayrover/Navigate-v0",
    entry_point="rayrover:NavigateEnv",
    vector_entry_point="rayrover:NavigateVectorEnv",
    max_episode_steps=500,
)

"""An episode from above, with +x to the right and +y up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGER_SIDE = 512
MARGIN = 1.0  # m
FLOOR, WALL, GOAL = (250, 250, 250), (40, 40, 40), (60, 170, 90)
ROBOT, RETURN = (40, 100, 220), (230, 60, 50)

Points = NDArray[np.float64]


class Picture:
    def __init__(self, scene: dict[str, Any], goal_radius: float) -> None:
        walls = scene["walls"].reshape(-1, 2, 2)
        corners = walls.reshape(-1, 2) if len(walls) else np.zeros((1, 2))
        self._low = corners.min(axis=0) - MARGIN
        span = corners.max(axis=0) + MARGIN - self._low
        self._scale = LONGER_SIDE / span.max()
        # Video encoders want even sizes.
        width, height = 2 * np.round(span * self._scale / 2).astype(int)
        self._background = np.full((height, width, 3), FLOOR, np.uint8)
        for start, end in walls:
            self._line(self._background, start, end, WALL)
        mount = scene["mount"].reshape(4, 4)
        self._origin = mount[3, :2]
        self._beams = scene["range_max"] * scene["directions"].reshape(-1, 3) @ mount[:3, :2]
        self._radius = scene["radius"]
        self._goal_radius = goal_radius

    def draw(self, outcome: Points, observation: NDArray[np.float32]) -> NDArray[np.uint8]:
        image = self._background.copy()
        place, yaw, goal = outcome[:2], outcome[2], outcome[3:5]
        turn = np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]])
        shares = observation[: len(self._beams)]
        returns = (self._origin + shares[:, None] * self._beams)[shares < 1]
        self._disc(image, goal, self._goal_radius, GOAL)
        self._dots(image, place + returns @ turn, RETURN)
        self._disc(image, place, self._radius, ROBOT)
        self._line(image, place, place + self._radius * turn[0], FLOOR)
        return image

    def _dots(self, image: NDArray[np.uint8], points: Points, colour: tuple[int, ...]) -> None:
        height, width, _ = image.shape
        x, y = np.floor((points - self._low) * self._scale).astype(int).T
        inside = (x >= 1) & (x < width) & (y >= 1) & (y < height)
        for left, down in ((0, 0), (0, 1), (1, 0), (1, 1)):
            image[height - 1 - y[inside] + down, x[inside] - left] = colour

    def _line(
        self, image: NDArray[np.uint8], start: Points, end: Points, colour: tuple[int, ...]
    ) -> None:
        count = int(np.linalg.norm(end - start) * self._scale) + 2
        self._dots(image, np.linspace(start, end, count), colour)

    def _disc(
        self, image: NDArray[np.uint8], centre: Points, radius: float, colour: tuple[int, ...]
    ) -> None:
        across = np.linspace(-radius, radius, min(int(2 * radius * self._scale), LONGER_SIDE) + 3)
        square = np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2)
        self._dots(image, centre + square[np.linalg.norm(square, axis=1) <= radius], colour)

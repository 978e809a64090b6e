import numpy as np
import pytest

import rayrover


def test_ranges_are_those_of_the_room():
    poses = np.random.default_rng(1).uniform([-4, -1, -3], [1, 1, 3], (200, 3))
    ranges = rayrover.scan("wall", "ld19", poses, noise=False)
    assert (ranges.shape, ranges.dtype) == ((200, 1, 456), np.float32)
    x, y, yaw = poses.T[:, :, None]
    angles = yaw + np.linspace(-np.pi, np.pi, 456, endpoint=False)
    dx, dy = np.cos(angles), np.sin(angles)
    room = np.minimum((5 * np.sign(dx) - x) / dx, (3 * np.sign(dy) - y) / dy)
    wall = (2 - x) / dx
    expected = np.where((dx > 0) & (abs(y + wall * dy) <= 1.5), wall, room)
    np.testing.assert_allclose(ranges[:, 0], expected, atol=1e-3)


def test_a_tilted_sensor():
    # It faces +y, so the beam on its right slopes down to the wall at x = 2.
    ranges = rayrover.scan("wall", "ld19", [0, 1, 0.5, 0.1, 0, np.pi / 2], noise=False)[0, 0]
    assert ranges[228] == pytest.approx(2, abs=1e-3)
    assert ranges[114] == pytest.approx(2 / np.cos(0.1), abs=1e-3)


@pytest.mark.parametrize(
    "poses", [[], [[1, 2]], [[0, 0, np.nan]], [[0, 0, 0], [0, 0]], "here", [[0] * 7]]
)
def test_bad_poses(poses):
    with pytest.raises(rayrover.InputError, match="Fix: Give"):
        rayrover.scan("wall", "ld19", poses)

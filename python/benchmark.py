"""Steps a second beside IR-SIM: the `wall` room, 456 beams with noise, and steps of 0.1 s.

pip install ./python ir-sim && python python/benchmark.py
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import gymnasium
import irsim
import numpy as np

import rayrover  # noqa: F401

ID = "rayrover/Navigate-v0"
BEAMS, RANGE = 456, 12
# Every robot drives round a circle of 0.5 m, which meets no wall.
START, SPEED, TURN = (0, 0, 0), 0.25, 0.5
ACTION = np.array([SPEED / 0.5, TURN / 1.5], np.float32)
OPTIONS = {"world": "wall", "start": START, "goal": (4, 2)}


def make_irsim():
    def wall(*corners):
        return {"shape": {"name": "linestring", "vertices": corners}, "state": [0, 0, 0]}

    lidar = {
        "name": "lidar2d",
        "range_max": RANGE,
        "number": BEAMS,
        "angle_range": 2 * np.pi * (1 - 1 / BEAMS),
        "noise": True,
        "std": 0.003,
        "angle_std": 0,
    }
    scene = {
        "world": {"width": 10, "height": 6, "offset": [-5, -3], "step_time": 0.1},
        "robot": {
            "kinematics": {"name": "diff"},
            "shape": {"name": "circle", "radius": 0.2},
            "state": START,
            "goal": [4, 2, 0],
            "sensors": [lidar],
        },
        "obstacle": [wall([-5, -3], [5, -3], [5, 3], [-5, 3], [-5, -3]), wall([2, -1.5], [2, 1.5])],
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "wall.yaml")
        file.write_text(json.dumps(scene))
        return irsim.make(str(file), display=False, disable_all_plot=True, log_level="ERROR")


def read_cpu_seconds() -> float:
    """Of this process and its running children, with all their threads."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split() for pid in children]
    ticks = sum(int(stat[11]) + int(stat[12]) for stat in stats)
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def measure(step: Callable[[], object], robots: int, seconds: float) -> np.ndarray:
    """Steps a second of wall time and of CPU time, after a warm-up of half as long."""
    for length in (seconds / 2, seconds):
        steps, wall, cpu = 0, time.perf_counter(), read_cpu_seconds()
        while read_cpu_seconds() - cpu < length:
            for _ in range(batch := max(5, steps // 10)):
                step()
            steps += batch
    return robots * steps / np.array([time.perf_counter() - wall, read_cpu_seconds() - cpu])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="of CPU time, for each row")
    seconds = parser.parse_args().seconds
    peer = make_irsim()

    def step_peer(command=(SPEED, TURN)):
        peer.step(np.array(command, float).reshape(2, 1))
        return peer.get_lidar_scan()["ranges"]

    with gymnasium.make(ID, **OPTIONS) as env:
        # IR-SIM's beams lie half a step further round.
        ours = RANGE * env.reset(seed=0)[0][:BEAMS]
        gap = np.median(abs((ours + np.roll(ours, -1)) / 2 - step_peer((0, 0))))
        if not gap < 0.01:
            raise SystemExit(f"The two scans differ by {gap} m, so the scenes are not alike.")
        rates = {"IR-SIM": measure(step_peer, 1, seconds)}
        rates["rayrover"] = measure(lambda: env.step(ACTION)[3] and env.reset(), 1, seconds)
    with closing(gymnasium.make_vec(ID, 256, **OPTIONS)) as envs:
        envs.reset(seed=0)
        actions = np.tile(ACTION, (256, 1))
        rates["rayrover, 256"] = measure(lambda: envs.step(actions), 256, seconds)

    print(f"The scans differ by a median of {1000 * gap:.1f} mm.")
    print(f"{'Steps a second':16}{'wall time':>18}{'CPU time':>18}")
    for name, rate in rates.items():
        cells = zip(rate, rate / rates["IR-SIM"], strict=True)
        print(f"{name:16}" + "".join(f"{one:10,.0f} {ratio:6.1f}x" for one, ratio in cells))


if __name__ == "__main__":
    main()

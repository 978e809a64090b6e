import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._process import File, Process, check

DEFAULT_HEIGHT = 0.2
MAX_COORDINATE = 1e8
LAYOUTS = "Give rows of x y yaw, x y yaw z, x y z roll pitch yaw, or x y z qx qy qz qw."


def _to_quaternion_poses(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    count, width = rows.shape
    if width == 7:
        lengths = np.linalg.norm(rows[:, 3:], axis=1, keepdims=True)
        if np.any(abs(lengths - 1) > 0.01):
            raise InputError("A pose's quaternion does not have length 1.", LAYOUTS)
        return np.hstack([rows[:, :3], rows[:, 3:] / lengths])
    if width < 6:
        height = rows[:, 3] if width == 4 else np.full(count, DEFAULT_HEIGHT)
        rows = np.column_stack([rows[:, :2], height, np.zeros((count, 2)), rows[:, 2]])
    (cr, cp, cy), (sr, sp, sy) = np.cos(rows[:, 3:].T / 2), np.sin(rows[:, 3:].T / 2)
    return np.column_stack(
        [
            rows[:, :3],
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
            cr * cp * cy + sr * sp * sy,
        ]
    )


def scan(
    world: File,
    sensor: File,
    poses: ArrayLike,
    *,
    noise: bool = True,
    seed: int = 0,
    backend: str = "auto",
) -> NDArray[np.float32]:
    """Ranges in metres, as (poses, rows, columns). `inf` is no return, and `-inf` is too close.

    A pose is the sensor's: x y yaw (0.2 m up), x y yaw z, x y z roll pitch yaw, or
    x y z qx qy qz qw. Each call loads the world, so give all poses at once.
    """
    try:
        rows = np.atleast_2d(np.asarray(poses, np.float64))
    except (TypeError, ValueError):
        raise InputError("The poses are no table of numbers.", LAYOUTS) from None
    if rows.ndim != 2 or len(rows) == 0 or rows.shape[1] not in (3, 4, 6, 7):
        raise InputError(f"The poses have the shape {rows.shape}.", LAYOUTS)
    if not np.all(abs(rows) <= MAX_COORDINATE):
        raise InputError("A pose is not finite, or is beyond 1e8.", "Give metres and radians.")
    options = {"world": world, "sensor": sensor, "noise": noise, "seed": seed, "backend": backend}
    process = Process("scan", {**options, "poses": _to_quaternion_poses(rows)})
    try:
        shape = (len(rows), process.greeting["rows"], process.greeting["columns"])
        ranges = np.empty(shape, np.float32)
        for one in ranges:
            check(process.exchange(b"", one.data.cast("B")))
        return ranges
    finally:
        process.close()

// Follows a list of timed joint positions, as ros2_control's trajectory controller does.

export interface TrajectoryPoint {
  /** Seconds. */
  readonly time: number;
  readonly positions: readonly number[];
  /** With them at both of its ends, a stretch is a cubic, and otherwise a straight line. */
  readonly velocities?: readonly number[];
}

/** Writes one joint's position and velocity. Before the first point and after the last, it stands there. */
export function sampleTrajectory(
  points: readonly TrajectoryPoint[],
  joint: number,
  time: number,
  out: Float64Array,
): void {
  let [low, high] = [0, points.length - 1];
  if (time < points[0].time || time >= points[high].time) {
    out[0] = points[time < points[0].time ? 0 : high].positions[joint];
    out[1] = 0;
    return;
  }
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (points[middle].time <= time) low = middle;
    else high = middle;
  }
  const from = points[low];
  const to = points[high];
  const span = to.time - from.time;
  const share = (time - from.time) / span;
  const mean = (to.positions[joint] - from.positions[joint]) / span;
  const isCubic = from.velocities && to.velocities;
  const first = isCubic ? from.velocities[joint] - mean : 0;
  const last = isCubic ? to.velocities[joint] - mean : 0;
  out[0] =
    from.positions[joint] +
    span * share * (mean + (1 - share) * (first * (1 - share) - last * share));
  out[1] = mean + first * (1 - share) * (1 - 3 * share) + last * share * (3 * share - 2);
}

// A robot's own iron adds a constant to the Earth's field. So readings in all attitudes lie on a
// sphere, and those of a turn on the floor on a circle, whose centre is that constant.
import { Failure } from '../../core/errors.js';

const MIN_READINGS = 30;
/** µT. The Earth's field has less than this along the floor only near a magnetic pole. */
const MIN_RADIUS = 5;
/** The least spread along any direction, as a share of the radius. A full turn gives 0.7. */
const MIN_SPREAD = 0.3;
const MAX_RESIDUAL = 0.15;

type Vector = readonly number[];

export interface HardIron {
  /** In the readings' unit. After a level turn it has only x and y. */
  readonly offset: Vector;
  readonly radius: number;
  /** The root mean square distance from the fit. */
  readonly residual: number;
}

const mean = (values: Vector): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Solves a symmetric system by elimination. Undefined unless it is positive definite. */
function solve(matrix: readonly Vector[], right: Vector): number[] | undefined {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (const [i, pivot] of rows.entries()) {
    if (!(pivot[i] > 0)) return undefined;
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      pivot.forEach((value, j) => (row[j] -= factor * value));
    }
  }
  return rows.map((row, i) => row[rows.length] / row[i]);
}

/** Least squares, in the first `size` axes. Undefined if the readings do not surround the centre. */
function fitSphere(readings: readonly Vector[], size: number): HardIron | undefined {
  const axes = [0, 1, 2].slice(0, size);
  const middle = axes.map((i) => mean(readings.map((reading) => reading[i])));
  const points = readings.map((reading) => axes.map((i) => reading[i] - middle[i]));
  const covariance = axes.map((i) => axes.map((j) => mean(points.map((p) => p[i] * p[j]))));
  const centre = solve(
    covariance,
    axes.map((i) => mean(points.map((p) => p[i] * Math.hypot(...p) ** 2)) / 2),
  );
  if (!centre) return undefined;
  const distances = points.map((p) => Math.hypot(...axes.map((i) => p[i] - centre[i])));
  const radius = mean(distances);
  const least = (MIN_SPREAD * radius) ** 2;
  const excess = covariance.map((row, i) => row.with(i, row[i] - least));
  if (radius < MIN_RADIUS || !solve(excess, centre)) return undefined;
  const residual = Math.sqrt(mean(distances.map((distance) => (distance - radius) ** 2)));
  return { offset: axes.map((i) => middle[i] + centre[i]), radius, residual };
}

/** @param readings In µT. */
export function fitHardIron(readings: readonly Vector[]): HardIron {
  if (readings.length < MIN_READINGS) {
    throw new Failure(
      `The board gave ${readings.length} magnetometer readings, and ${MIN_READINGS} are needed.`,
      'Give more --seconds. If there are none, "rayrover board i2c" shows whether the chip answers.',
    );
  }
  const fit = fitSphere(readings, 3) ?? fitSphere(readings, 2);
  if (!fit) {
    throw new Failure(
      'The robot was not turned far enough to calibrate its magnetometer.',
      'Turn it slowly through at least one full turn, and if you can, onto each of its sides.',
    );
  }
  if (fit.residual <= MAX_RESIDUAL * fit.radius) return fit;
  throw new Failure(
    `The readings lie ${fit.residual.toFixed(1)} µT from a field of ${fit.radius.toFixed(1)} µT, which no constant offset explains.`,
    'Move away from steel, magnets and mains cables. Keep the robot level, or turn it onto every side.',
  );
}

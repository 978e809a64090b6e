import { InputError } from '../../core/errors.js';
import type { Twist2D } from '../../math/pose.js';
import type { Drivetrain } from '../../model/robot.js';
import { type DriveKind, findMiddle, Kinematics } from '../kinematics.js';
import { MecanumKinematics } from './mecanum.js';

type Row = readonly number[];

const dot = (a: Row, b: Row): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Row, b: Row): Row =>
  [1, 2, 3].map((i) => a[i % 3] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i % 3]);

/** The pseudo-inverse of a matrix with three columns, transposed so that it has the same rows. */
function invertRows(rows: readonly Row[]): Row[] {
  const [a, b, c] = [0, 1, 2].map((i) =>
    [0, 1, 2].map((j) => rows.reduce((sum, row) => sum + row[i] * row[j], 0)),
  );
  const cofactors = [cross(b, c), cross(c, a), cross(a, b)];
  const determinant = dot(a, cofactors[0]);
  if (!(determinant > 1e-9)) {
    throw new InputError(
      'These omni wheels cannot drive the robot in every direction and turn it.',
      'Give it three or more, each of which rolls along a circle round its middle.',
    );
  }
  return rows.map((row) => cofactors.map((cofactor) => dot(cofactor, row) / determinant));
}

/** Each wheel drives along its heading, and rolls freely across it. */
class OmniKinematics extends Kinematics {
  override readonly holonomic = true;

  /** For each wheel, the rim speed that a unit of vx, of vy and of wz asks of it. */
  readonly #toRim: Float64Array;
  /** For each wheel, the vx, vy and wz that 1 m/s of its rim gives, by least squares. */
  readonly #fromRim: Float64Array;

  constructor(drivetrain: Drivetrain) {
    const { wheels } = drivetrain.geometry;
    const pivot = findMiddle(wheels);
    const rows = wheels.map(({ x, y, heading = 0 }) => {
      const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
      return [cos, sin, (x - pivot.x) * sin - (y - pivot.y) * cos];
    });
    super(drivetrain, wheels.length, Math.max(...rows.map((row) => Math.abs(row[2]))), pivot);
    this.#toRim = Float64Array.from(rows.flat());
    this.#fromRim = Float64Array.from(invertRows(rows).flat());
  }

  toWheels(twist: Readonly<Twist2D>, rpm: Float64Array): void {
    const rows = this.#toRim;
    for (let wheel = 0, i = 0; wheel < this.wheelCount; wheel++, i += 3)
      rpm[wheel] = rows[i] * twist.vx + rows[i + 1] * twist.vy + rows[i + 2] * twist.wz;
    this.fitToCeiling(rpm);
  }

  protected toPivotTwist(rpm: Float64Array, twist: Twist2D): void {
    const rows = this.#fromRim;
    twist.vx = twist.vy = twist.wz = 0;
    for (let wheel = 0, i = 0; wheel < this.wheelCount; wheel++, i += 3) {
      const speed = rpm[wheel] * this.speedPerRpm;
      twist.vx += rows[i] * speed;
      twist.vy += rows[i + 1] * speed;
      twist.wz += rows[i + 2] * speed;
    }
  }
}

/** Each wheel's bearing from the middle in degrees, by the number of wheels. */
const BEARINGS: Record<number, Record<string, number>> = {
  3: { front_left: 60, front_right: -60, rear: 180 },
  4: { front_left: 45, front_right: -45, rear_left: 135, rear_right: -135 },
};

export const omni: DriveKind = {
  kind: 'omni',
  description: 'three or four omni wheels on a circle that is lr_wheels_distance across',
  holonomic: true,
  wheelCounts: [3, 4],
  placeWheels: ({ track }, count) =>
    Object.entries(BEARINGS[count]).map(([name, degrees]) => {
      const bearing = (degrees * Math.PI) / 180;
      const [x, y] = [Math.cos(bearing), Math.sin(bearing)].map((part) => (part * track) / 2);
      return { name, x, y, heading: bearing - (Math.sign(bearing) * Math.PI) / 2 };
    }),
  // Gazebo's planar_move knows nothing of wheels, and moves the body's origin as it is told to.
  createKinematics: (drivetrain) =>
    drivetrain.geometry.wheels.some(({ heading }) => heading !== undefined)
      ? new OmniKinematics(drivetrain)
      : new MecanumKinematics(drivetrain, { x: 0, y: 0 }),
};

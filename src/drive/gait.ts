// Walks on legs of three joints each. Every other leg swings while the rest push, which on six is a tripod gait.
import { vec3 } from 'gl-matrix';
import { InputError } from '../core/errors.js';
import type { Twist2D } from '../math/pose.js';
import { compose, position, transformDirection } from '../math/transform.js';
import { linkInRoot, listMovers } from '../model/links.js';
import type { GaitSettings, Structure } from '../model/robot.js';

/** M/s of a foot from which it is lifted in full. */
const FULL_LIFT_SPEED = 0.02;

interface Leg {
  readonly joints: readonly string[];
  /** Where its foot stands. */
  readonly x: number;
  readonly y: number;
  /** For each joint, the radians that a metre of the foot's travel along x, y and z takes. */
  readonly inverse: Float64Array;
}

/** Each ends in a link with no child, whose origin is the foot. They come in order round the body. */
export function findLegs({ links, joints, geometry }: Structure): Leg[] {
  const place = (link: string): ReturnType<typeof compose> =>
    compose(geometry.rootPose, linkInRoot(joints, link));
  const legs = links.flatMap(({ name }) => {
    const movers = listMovers(joints, name);
    const isFoot =
      movers.length === 3 && movers.every(({ motor, type }) => motor && type !== 'prismatic');
    if (!isFoot || joints.some(({ parent }) => parent === name)) return [];
    const foot = position(place(name));
    const columns = movers.map(({ child, axis = [] }) =>
      vec3.cross(
        [],
        transformDirection(axis, place(child)),
        vec3.sub([], foot, position(place(child))),
      ),
    );
    const rows = [0, 1, 2].map((i) => vec3.cross([], columns[(i + 1) % 3], columns[(i + 2) % 3]));
    const determinant = vec3.dot(columns[0], rows[0]);
    if (!(Math.abs(determinant) > 1e-7))
      throw new InputError(
        `The leg of "${name}" cannot move its foot in every direction.`,
        'Describe it standing, with its knee bent and its last link at the foot.',
      );
    const inverse = Float64Array.from(
      rows.flatMap((row) => [...row].map((one) => one / determinant)),
    );
    return { joints: movers.map((joint) => joint.name), x: foot[0], y: foot[1], inverse };
  });
  if (legs.length < 6 || legs.length % 2 !== 0)
    throw new InputError(
      `A gait needs six or eight legs, but this robot has ${legs.length}.`,
      'Give each leg three hinges with motors, or remove "gait".',
    );
  return legs.sort((a, b) => Math.atan2(a.y, a.x) - Math.atan2(b.y, b.x));
}

export class Gait {
  readonly joints: readonly string[];
  /** Radians and rad/s, as of the latest `step`. */
  readonly positions: Float64Array;
  readonly velocities: Float64Array;

  readonly #legs: readonly Leg[];

  constructor(
    robot: Structure,
    readonly settings: GaitSettings,
  ) {
    this.#legs = findLegs(robot);
    this.joints = this.#legs.flatMap(({ joints }) => joints);
    this.positions = new Float64Array(this.joints.length);
    this.velocities = new Float64Array(this.joints.length);
  }

  /** @param phase Of the cycle, from 0 to 1. */
  step({ vx, vy, wz }: Readonly<Twist2D>, phase: number): void {
    const { period, lift } = this.settings;
    for (let leg = 0; leg < this.#legs.length; leg++) {
      const { x, y, inverse } = this.#legs[leg];
      const own = (phase + leg / 2) % 1;
      const east = vx - wz * y;
      const north = vy + wz * x;
      const height =
        own < 0.5
          ? 0
          : lift * Math.min(Math.sqrt(east * east + north * north) / FULL_LIFT_SPEED, 1);
      // In seconds of the body's travel. The swing leaves and meets the ground at the ground's own speed.
      const swung = 4 * Math.PI * (own - 0.5);
      const ahead =
        period * (own < 0.5 ? 0.25 - own : own - 0.75 - Math.sin(swung) / (2 * Math.PI));
      const pace = own < 0.5 ? -1 : 1 - 2 * Math.cos(swung);
      const up = (height * (1 - Math.cos(swung))) / 2;
      const rising = (2 * Math.PI * height * Math.sin(swung)) / period;
      for (let i = 0; i < 3; i++) {
        const along = inverse[3 * i] * east + inverse[3 * i + 1] * north;
        this.positions[3 * leg + i] = along * ahead + inverse[3 * i + 2] * up;
        this.velocities[3 * leg + i] = along * pace + inverse[3 * i + 2] * rising;
      }
    }
  }
}

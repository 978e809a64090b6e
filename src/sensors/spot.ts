import type { Pose3D } from '../math/pose.js';
import { writeRotation } from '../math/pose7.js';
import { Vector } from '../math/rotation.js';
import type { Body } from '../world/bodies.js';

const rotation = new Float64Array(9);

/** A point on a body, such as an antenna, as of the last `locate`. All is in the world's axes. */
export class Spot extends Vector {
  readonly velocity = new Vector();
  /** Metres of water over it. It is negative in the air. */
  depth = 0;

  /** @param findSurface Gives the height of the water there, or -Infinity where there is none. */
  constructor(
    readonly body: Body,
    readonly offset: Readonly<Pick<Pose3D, 'x' | 'y' | 'z'>>,
    readonly findSurface: () => number,
  ) {
    super();
  }

  locate(): this {
    const { body } = this;
    const { x, y, z } = this.offset;
    const ahead = body.vx + body.wy * z - body.wz * y;
    const left = body.vy + body.wz * x - body.wx * z;
    const up = body.vz + body.wx * y - body.wy * x;
    writeRotation(body.table.poses, body.poseAt, rotation);
    for (const [i, axis] of AXES.entries()) {
      const [a, b, c] = rotation.subarray(3 * i);
      this[axis] = body[axis] + a * x + b * y + c * z;
      this.velocity[axis] = a * ahead + b * left + c * up;
    }
    this.depth = this.findSurface() - this.z;
    return this;
  }
}

const AXES = ['x', 'y', 'z'] as const;

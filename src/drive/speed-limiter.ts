import type { Memory } from '../core/memory.js';
import type { Twist2D } from '../math/pose.js';
import type { DriveLimits, SpeedLimits } from '../model/robot.js';

const [VX, VY, WZ] = [0, 1, 2];

/** Follows a command within a drive's limits, each axis alone, as ros2_control and Gazebo do. */
export class SpeedLimiter implements Twist2D {
  readonly #limits: readonly SpeedLimits[];
  readonly #speeds: Float64Array;
  readonly #wanted = new Float64Array(WZ + 1);
  readonly #settled: Twist2D = { vx: 0, vy: 0, wz: 0 };

  constructor({ linear, angular }: DriveLimits, memory: Memory) {
    // A base that may not reverse may still strafe to the right.
    this.#limits = [linear, { ...linear, min: -linear.max }, angular];
    this.#speeds = memory.allocate(WZ + 1);
  }

  get vx(): number {
    return this.#speeds[VX];
  }

  get vy(): number {
    return this.#speeds[VY];
  }

  get wz(): number {
    return this.#speeds[WZ];
  }

  /** The twist at which a command would end. It is overwritten by the next call. */
  settle(command: Readonly<Twist2D>): Readonly<Twist2D> {
    const wanted = this.#wanted;
    wanted[VX] = command.vx;
    wanted[VY] = command.vy;
    wanted[WZ] = command.wz;
    for (let axis = VX; axis <= WZ; axis++) {
      const { min, max } = this.#limits[axis];
      wanted[axis] = Math.max(min, Math.min(wanted[axis], max));
    }
    this.#settled.vx = wanted[VX];
    this.#settled.vy = wanted[VY];
    this.#settled.wz = wanted[WZ];
    return this.#settled;
  }

  /** Moves towards the command for `dt` seconds. */
  follow(command: Readonly<Twist2D>, dt: number): this {
    this.settle(command);
    for (let axis = VX; axis <= WZ; axis++) {
      const { acceleration, deceleration } = this.#limits[axis];
      const speed = this.#speeds[axis];
      const wanted = this.#wanted[axis];
      const slows = speed * (wanted - speed) < 0;
      const most = (slows ? deceleration : acceleration) * dt;
      const next = Math.max(speed - most, Math.min(wanted, speed + most));
      // Past rest, it is the other limit that holds.
      const beyond = next * speed < 0 ? acceleration * dt : Infinity;
      this.#speeds[axis] = Math.max(-beyond, Math.min(next, beyond));
    }
    return this;
  }

  reset(): void {
    this.#speeds.fill(0);
  }
}

export function isLimited({ linear, angular }: DriveLimits): boolean {
  return [linear, angular].some((limits) => Object.values(limits).some(Number.isFinite));
}

import type { Pose3D } from '../math/pose.js';
import type { LidarShadows, Sector } from '../model/sensor-settings.js';
import type { SphericalPattern } from '../model/ray-pattern.js';
import { chipOrientation, toParent, Vector } from '../math/rotation.js';

const TURN = 2 * Math.PI;
/** Radians. A beam on a sector's edge is inside it, however the two angles were rounded. */
const EDGE = 1e-6;

function covers([from, to]: Sector, angle: number): boolean {
  const pastStart = (end: number): number => (((end - from + EDGE) % TURN) + TURN) % TURN;
  return Math.abs(to - from) >= TURN - EDGE || pastStart(angle) <= pastStart(to) + EDGE;
}

/** What the robot's own parts do to its 2D lidar, and the filter that takes them out again. */
export class LidarShadowing {
  /** Whether `occlude` has anything to do. */
  readonly occludes: boolean;
  /** Whether the robot has a mask, and so a filtered scan beside its raw one. */
  readonly masks: boolean;
  readonly #occlusionRange: number;
  /** Beam numbers. */
  readonly #occluded: Uint32Array;
  readonly #masked: Uint32Array;
  /** Each stretch of a beam that lies in a box, in metres from the sensor. */
  readonly #crossings: { beam: number; near: number; far: number }[] = [];

  /**
   * @param pattern A fan.
   * @param mount The sensor's pose in `base_link`.
   */
  constructor(shadows: LidarShadows, pattern: SphericalPattern, mount: Readonly<Pose3D>) {
    const beams = Uint32Array.from({ length: pattern.columns }, (_, beam) => beam);
    const beamAngle = (beam: number): number => pattern.angleMin + beam * pattern.angleIncrement;
    const beamsIn = (sectors: readonly Sector[]): Uint32Array =>
      beams.filter((beam) => sectors.some((sector) => covers(sector, beamAngle(beam))));
    this.occludes = shadows.occlusion.length > 0;
    this.masks = shadows.maskSectors.length + shadows.maskBoxes.length > 0;
    this.#occlusionRange = shadows.occlusionRange;
    this.#occluded = beamsIn(shadows.occlusion);
    this.#masked = beamsIn(shadows.maskSectors);

    const orientation = chipOrientation(mount);
    const direction = new Vector();
    for (const beam of beams) {
      Object.assign(direction, {
        x: Math.cos(beamAngle(beam)),
        y: Math.sin(beamAngle(beam)),
        z: 0,
      });
      toParent(direction, orientation);
      for (const box of shadows.maskBoxes) {
        const { near, far } = stretchInside(box, mount, direction);
        if (near <= far) this.#crossings.push({ beam, near, far });
      }
    }
  }

  /** Stops the occluded beams at the robot, unless they hit something nearer. For true ranges. */
  occlude(ranges: Float32Array): void {
    const beams = this.#occluded;
    for (let i = 0; i < beams.length; i++) {
      ranges[beams[i]] = Math.min(ranges[beams[i]], this.#occlusionRange);
    }
  }

  /** Copies a scan, with NaN for masked beams and for returns in a box. `out` may be `ranges`. */
  mask(ranges: Float32Array, out: Float32Array): void {
    out.set(ranges);
    for (let i = 0; i < this.#masked.length; i++) out[this.#masked[i]] = NaN;
    for (let i = 0; i < this.#crossings.length; i++) {
      const { beam, near, far } = this.#crossings[i];
      if (out[beam] >= near && out[beam] <= far) out[beam] = NaN;
    }
  }
}

/** The distances between which a ray is in a box. If it misses, `near` is beyond `far`. */
function stretchInside(
  { min, max }: LidarShadows['maskBoxes'][number],
  origin: Readonly<Vector>,
  direction: Readonly<Vector>,
): { near: number; far: number } {
  let near = 0;
  // Finite, since an infinite range is no return and lies in no box.
  let far = Number.MAX_VALUE;
  (['x', 'y', 'z'] as const).forEach((axis, i) => {
    const [low, high] = [min[i] - origin[axis], max[i] - origin[axis]];
    const along = direction[axis];
    if (Math.abs(along) > EDGE) {
      near = Math.max(near, (along > 0 ? low : high) / along);
      far = Math.min(far, (along > 0 ? high : low) / along);
    } else if (low > 0 || high < 0) {
      near = Infinity;
    }
  });
  return { near, far };
}

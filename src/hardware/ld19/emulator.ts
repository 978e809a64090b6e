import { InputError } from '../../core/errors.js';
import { SECOND } from '../../core/time.js';
import type { FittedSensor, RangeSensorSpec } from '../../model/range-sensor.js';
import type { LidarShadows } from '../../model/robot.js';
import { POSE_STRIDE } from '../../raycast/caster.js';
import { fanPattern } from '../../raycast/pattern.js';
import { type SphericalPattern } from '../../model/ray-pattern.js';
import { LidarShadowing } from '../../sensors/lidar-shadows.js';
import { type PoseHistory, TIMED_STRIDE } from '../../sensors/pose-history.js';
import { MountPose } from '../../sensors/sensor-mount.js';
import type { ScanFaults } from '../../sim/faults/scan-faults.js';
import type { ByteSink } from '../links/byte-link.js';
import {
  encodeFrame,
  FRAME_BYTES,
  FULL_TURN,
  Ld19Frame,
  POINTS_PER_FRAME,
  TIMESTAMP_WRAP,
} from './frame.js';
import { type LidarModel, WHITE_INTENSITY } from './models.js';

const TURNS_PER_SECOND = 10;
/** As linorobot2's firmware sends them, which also fits its 512-byte messages. */
const FRAMES_PER_CHUNK = 10;
/** After a longer gap in the poses, the frames that were missed are not made up. */
const MAX_BACKLOG = SECOND / 2;
/** Millimetres: nearer than any model's least range, and yet a return. */
const TOO_NEAR = 10;
const MILLISECOND = SECOND / 1000;

/** Fills `ranges` with one frame's readings, by the emulator's `spec`. */
interface FrameCaster {
  readonly ranges: Float32Array;
  cast(pose: Float64Array, sample: number): void;
}

/** A lidar that spins clockwise, and sends each twelve points as a frame, cast from where it then is. */
export class Ld19Emulator {
  /** Of one frame's rays, which `emit` turns to each frame's angle. */
  readonly spec: RangeSensorSpec;
  /** The points of a whole turn. */
  readonly turn: SphericalPattern;
  readonly #framesPerTurn: number;
  readonly #mount: MountPose;
  /** For each point of a turn, the range at which the robot itself stops it. */
  readonly #occlusion: Float32Array;
  readonly #basePose = new Float64Array(TIMED_STRIDE);
  readonly #pose = new Float64Array(POSE_STRIDE);
  readonly #frame = new Ld19Frame();
  readonly #chunk = new Uint8Array(FRAMES_PER_CHUNK * FRAME_BYTES);
  /** The number of the frame that is next, counted from the poses' time 0. */
  #next = 0;

  constructor({ spec, mount }: FittedSensor, model: LidarModel, shadows: LidarShadows) {
    if (mount.motion) {
      throw new InputError(
        `${spec.name} spins or nods, which an emulated LD19 cannot.`,
        'Fix its mount, or do not emulate it.',
      );
    }
    this.#framesPerTurn = Math.round(model.beams / POINTS_PER_FRAME);
    const points = this.#framesPerTurn * POINTS_PER_FRAME;
    const { rangeMin, rangeMax } = model;
    const fan = (count: number): SphericalPattern =>
      fanPattern({
        angleMin: 0,
        angleIncrement: (-2 * Math.PI) / points,
        count,
        rangeMin,
        rangeMax,
      });
    const extras = { normals: false, objectIds: false, faceIds: false };
    this.spec = { ...spec, pattern: fan(POINTS_PER_FRAME), skew: false, extras };
    this.turn = fan(points);
    this.#occlusion = new Float32Array(points).fill(Infinity);
    new LidarShadowing(shadows, this.turn, mount.pose).occlude(this.#occlusion);
    const speed = -2 * Math.PI * TURNS_PER_SECOND;
    this.#mount = new MountPose({
      pose: mount.pose,
      motion: { type: 'spin', axis: [0, 0, 1], offset: [0, 0, 0], speed },
    });
    this.#frame.speed = 360 * TURNS_PER_SECOND;
  }

  get #firstPoint(): number {
    return (this.#next % this.#framesPerTurn) * POINTS_PER_FRAME;
  }

  /** For the true ranges of the frame that is being cast. */
  readonly occlude = (ranges: Float32Array): void => {
    for (let point = 0; point < POINTS_PER_FRAME; point++) {
      ranges[point] = Math.min(ranges[point], this.#occlusion[this.#firstPoint + point]);
    }
  };

  /** Sends the frames that the base's poses have reached. */
  emit(sensor: FrameCaster, history: PoseHistory, sink: ByteSink, faults: ScanFaults): void {
    const period = SECOND / TURNS_PER_SECOND / this.#framesPerTurn;
    const due = Math.floor(history.latest / period + 1e-6);
    // The poses' time begins again at a reset.
    if (due < this.#next) this.#next = 0;
    if ((due - this.#next) * period > MAX_BACKLOG) this.#next = due;
    while (this.#next < due) {
      let length = 0;
      for (; this.#next < due && length < this.#chunk.length; this.#next++) {
        this.#mount.moveTo(((this.#next % this.#framesPerTurn) * period) / SECOND);
        this.#basePose[0] = (this.#next + 0.5) * period;
        history.locate(this.#basePose);
        this.#mount.inWorld(this.#basePose, 1, this.#pose, 0);
        sensor.cast(this.#pose, this.#next);
        const turn = Math.floor(this.#next / this.#framesPerTurn);
        if (faults.active && !faults.apply(sensor, turn, this.#firstPoint)) continue;
        this.#fill(sensor.ranges, (this.#next + 1) * period);
        encodeFrame(this.#frame, this.#chunk, length);
        length += FRAME_BYTES;
      }
      if (length > 0) sink.write(this.#chunk.subarray(0, length));
    }
  }

  #fill(ranges: Float32Array, end: number): void {
    const frame = this.#frame;
    const step = FULL_TURN / this.#occlusion.length;
    frame.startAngle = Math.round(this.#firstPoint * step);
    frame.endAngle = Math.round((this.#firstPoint + POINTS_PER_FRAME - 1) * step);
    frame.timestamp = Math.round(end / MILLISECOND) % TIMESTAMP_WRAP;
    for (let point = 0; point < POINTS_PER_FRAME; point++) {
      const range = ranges[point];
      const returned = range < Infinity;
      frame.distances[point] = returned ? Math.max(Math.round(range * 1000), TOO_NEAR) : 0;
      frame.intensities[point] = returned ? WHITE_INTENSITY : 0;
    }
  }
}

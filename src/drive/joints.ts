import type { Drivetrain } from '../model/robot.js';
import type { Drive } from './drive.js';

/** A drive as its robot's joints show it: the wheels, and then the joints that steer them. */
export class DriveJoints {
  readonly names: string[];
  /** Radians and rad/s, about each joint's own axis. `read` fills them. */
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  /** N m. They are 0 on the planar physics, but Nav2's docking server indexes them unchecked. */
  readonly efforts: Float64Array;

  readonly #drive: Drive;
  /** For each joint: its wheel, and the factor from that wheel's figure to the joint's. */
  readonly #sources: readonly { wheel: number; factor: number; steers: boolean }[];
  readonly #angles: Float64Array;

  constructor(drive: Drive, { geometry: { wheels }, kinematics }: Drivetrain) {
    const rolling = wheels.map(({ joint, reversed, passive, radius }, wheel) => {
      const size = passive ? kinematics.wheelDiameter / 2 / radius : 1;
      const factor = reversed ? -size : size;
      return { joint, wheel: wheel % drive.kinematics.wheelCount, factor, steers: false };
    });
    const steering = wheels.flatMap(({ steering: steers }, wheel) =>
      steers ? { joint: steers.joint, wheel, factor: steers.reversed ? -1 : 1, steers: true } : [],
    );
    const sources = [...rolling, ...steering];
    this.names = sources.map(({ joint }) => joint);
    this.positions = new Float64Array(sources.length);
    this.velocities = new Float64Array(sources.length);
    this.efforts = new Float64Array(sources.length);
    this.#drive = drive;
    this.#sources = sources;
    this.#angles = new Float64Array(wheels.length);
  }

  read(): void {
    const { kinematics, steering, wheelAngles, wheelSpeeds, wheelEfforts } = this.#drive;
    kinematics.toSteeringAngles?.(steering, this.#angles);
    for (let joint = 0; joint < this.#sources.length; joint++) {
      const { wheel, factor, steers } = this.#sources[joint];
      this.positions[joint] = factor * (steers ? this.#angles[wheel] : wheelAngles[wheel]);
      this.velocities[joint] = steers ? 0 : factor * wheelSpeeds[wheel];
      this.efforts[joint] = steers ? 0 : factor * wheelEfforts[wheel] + 0;
    }
  }
}

import { OWN_MEMORY } from '../core/memory.js';
import { type NoiseOptions, NoiseStream } from '../math/noise.js';
import type { Twist2D } from '../math/pose.js';
import type { Drivetrain } from '../model/robot.js';
import { createKinematics } from './bases/index.js';
import type { DriveFaults } from './drive-faults.js';
import { Encoders } from './encoders.js';
import { GearMotors } from './gear-motors.js';
import type { Kinematics } from './kinematics.js';
import { Odometry } from './odometry.js';
import { WheelPid } from './wheel-pid.js';

const RADIANS_PER_SECOND_PER_RPM = Math.PI / 30;

/** Turns a command into the speeds of the wheels, and their turning into odometry. */
export class Drive {
  readonly kinematics: Kinematics;
  readonly motors: GearMotors;
  /** What the encoders make of the motion, in a frame whose origin is the start pose. */
  readonly odometry: Odometry;
  /** Radians turned, not wrapped, in the order of the robot's wheels. */
  readonly wheelAngles: Float64Array;
  /** Rad/s, in the same order. */
  readonly wheelSpeeds: Float64Array;
  faults: DriveFaults | undefined;

  readonly #pid: WheelPid;
  readonly #encoders: Encoders;
  readonly #targetRpm: Float64Array;
  readonly #duties: Float64Array;

  /** Without noise the encoders are exact, and the variances stay those of the robot's file. */
  constructor(drivetrain: Drivetrain, { seed, source, noise, memory = OWN_MEMORY }: NoiseOptions) {
    const kinematics = createKinematics(drivetrain);
    const { wheelCount, motorCount } = kinematics;
    this.kinematics = kinematics;
    this.#targetRpm = memory.allocate(motorCount);
    this.#pid = new WheelPid(drivetrain.pid, motorCount, memory);
    this.#duties = memory.allocate(motorCount);
    this.motors = new GearMotors(drivetrain, motorCount, memory);
    this.wheelAngles = memory.allocate(wheelCount);
    this.wheelSpeeds = memory.allocate(wheelCount);
    this.#encoders = new Encoders(
      new NoiseStream(seed, source),
      noise ? drivetrain.motor.encoderNoiseRpm : 0,
      drivetrain.wheelErrors.encoderTicks,
      motorCount,
      memory,
    );
    this.odometry = new Odometry(kinematics, drivetrain, memory);
  }

  /** One tick of the speed loop, which sets the motors' duties. */
  control(command: Readonly<Twist2D>): void {
    this.kinematics.toWheels(command, this.#targetRpm);
    this.#pid.update(this.#targetRpm, this.#encoders.rpm, this.#duties);
  }

  /** Shorts the motors, in place of `control`. Unlike the speed loop, that never overshoots. */
  brake(): void {
    this.#duties.fill(0);
    this.#pid.reset();
  }

  /** Runs the motors at their duties for `dt` seconds. */
  turn(dt: number): void {
    const { wheelAngles, wheelSpeeds, motors } = this;
    motors.step(this.#duties, dt, this.faults);
    for (let wheel = 0; wheel < wheelSpeeds.length; wheel++) {
      wheelSpeeds[wheel] = motors.rpm[wheel] * RADIANS_PER_SECOND_PER_RPM;
      wheelAngles[wheel] += wheelSpeeds[wheel] * dt;
    }
  }

  /** Reads the encoders after a tick, and advances the odometry. */
  measure(dt: number): void {
    this.#encoders.read(this.motors.rpm, dt);
    this.odometry.integrate(this.#encoders);
  }

  /** In place of `measure`, for a tick that the board misses. The next one catches up. */
  skipMeasuring(dt: number): void {
    this.#encoders.count(this.motors.rpm, dt);
  }
}

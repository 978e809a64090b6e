import { NoiseStream } from '../math/noise.js';
import { type Pose2D, wrapAngle } from '../math/pose.js';
import type { Surroundings } from '../world/bodies.js';
import type { Collider, Contact } from '../physics/planar/collider.js';
import { NearbyBodies } from '../physics/planar/nearby-bodies.js';
import { SlidingDisc } from '../physics/planar/sliding-disc.js';
import { SlidingPolygon } from '../physics/planar/sliding-polygon.js';
import type { Scene } from '../world/world.js';
import { createKinematics } from './bases/index.js';
import { BodyState, type Twist2D } from './body-state.js';
import type { DriveFaults } from './drive-faults.js';
import { Encoders } from './encoders.js';
import { GearMotors, type MotorLoad } from './gear-motors.js';
import { type Kinematics, WHEEL_SLOTS } from './kinematics.js';
import { Odometry, type OdometryVariance } from './odometry.js';
import type { Robot } from '../model/robot.js';
import { Traction } from './traction.js';
import { WheelPid } from './wheel-pid.js';

const RADIANS_PER_SECOND_PER_RPM = Math.PI / 30;

export interface MobileBaseOptions {
  /** In the world frame. */
  readonly start: Readonly<Pose2D>;
  readonly seed: number;
  /** Names this robot's noise. */
  readonly source: string;
  /** False removes the encoders' noise and holds slip at its mean. The variances stay those of the robot file. */
  readonly noise: boolean;
  /** The other bodies, which stop it as walls do. */
  readonly surroundings?: Surroundings;
}

export type Motion = Readonly<Pose2D & Twist2D>;

/** A wheeled base among walls. Each step updates the public objects in place. */
export class MobileBase {
  /** Radians turned, not wrapped, in the order of `robot.geometry.wheels`. */
  readonly wheelAngles: Float64Array;
  /** Rad/s, in the same order. */
  readonly wheelSpeeds: Float64Array;

  readonly #kinematics: Kinematics;
  readonly #pid: WheelPid;
  readonly #motors: GearMotors;
  readonly #bodies: NearbyBodies | undefined;
  readonly #collider: Collider;
  readonly #odometry: Odometry;
  readonly #encoders: Encoders;
  readonly #traction: Traction | undefined;
  readonly #truth = new BodyState();
  readonly #command: Twist2D = { vx: 0, vy: 0, wz: 0 };
  readonly #targetRpm = new Float64Array(WHEEL_SLOTS);
  readonly #duties = new Float64Array(WHEEL_SLOTS);
  #faults: DriveFaults | undefined;
  #braking = false;

  constructor(robot: Robot, scene: Scene, options: MobileBaseOptions) {
    const { start, seed, source, noise, surroundings } = options;
    this.#kinematics = createKinematics(robot);
    this.#pid = new WheelPid(robot.pid);
    this.#motors = new GearMotors(robot);
    this.#bodies = surroundings && new NearbyBodies(surroundings, robot);
    this.#collider = robot.footprint
      ? new SlidingPolygon(scene, robot.footprint, this.#bodies)
      : new SlidingDisc(scene, robot.radius, this.#bodies);
    this.#odometry = new Odometry(this.#kinematics, robot);
    this.#encoders = new Encoders(
      new NoiseStream(seed, source),
      noise ? robot.motor.encoderNoiseRpm : 0,
      robot.wheelErrors.encoderTicks,
    );
    this.#traction = Traction.of(
      robot.wheelErrors,
      this.#kinematics.speedPerRpm,
      noise ? new NoiseStream(seed, `${source}/slip`) : undefined,
    );
    this.wheelAngles = new Float64Array(this.#kinematics.wheelCount);
    this.wheelSpeeds = new Float64Array(this.#kinematics.wheelCount);
    this.place(start);
  }

  /** The pose in the world, and the twist that the walls allowed. */
  get truth(): Motion {
    return this.#truth;
  }

  /** What the encoders make of it, in a frame whose origin is the start pose. */
  get odometry(): Motion & { readonly variance: Readonly<OdometryVariance> } {
    return this.#odometry;
  }

  get load(): Readonly<MotorLoad> {
    return this.#motors.load;
  }

  get contact(): Readonly<Contact> {
    return this.#collider.contact;
  }

  /** The pack's open-circuit voltage as a share of full, which scales the motors' drive. */
  get supply(): number {
    return this.#motors.supply;
  }

  set supply(share: number) {
    if (Number.isFinite(share)) this.#motors.supply = Math.max(share, 0);
  }

  /** Sets the twist to hold from now on. One that is not finite is ignored. */
  command(vx: number, vy: number, wz: number): void {
    const largest = Math.max(Math.abs(vx), Math.abs(vy), Math.abs(wz));
    if (!Number.isFinite(largest)) return;
    // Far beyond any motor, and keeps the sums that follow from overflowing.
    const scale = Math.min(1, 1e9 / largest);
    this.#command.vx = vx * scale;
    this.#command.vy = vy * scale;
    this.#command.wz = wz * scale;
    this.#braking = false;
  }

  /** Shorts the motors until the next command. Unlike the PID, that never overshoots. */
  brake(): void {
    this.#braking = true;
    this.#duties.fill(0);
    this.#pid.reset();
  }

  /** Teleports the robot. The wheels keep turning, and the odometry notices nothing. */
  place({ x, y, yaw }: Readonly<Pose2D>): void {
    this.#truth.x = x;
    this.#truth.y = y;
    this.#truth.yaw = wrapAngle(yaw);
    this.#collider.release();
  }

  /** Makes it as new where it stands: at rest, with no command, and its noise from the start. */
  reset(): void {
    this.command(0, 0, 0);
    this.#duties.fill(0);
    this.wheelAngles.fill(0);
    this.wheelSpeeds.fill(0);
    this.#truth.vx = this.#truth.vy = this.#truth.wz = 0;
    this.#pid.reset();
    this.#motors.reset();
    this.#traction?.reset();
    this.#encoders.reset();
    this.#odometry.reset();
    this.#collider.release();
  }

  setFaults(faults: DriveFaults | undefined): void {
    this.#faults = faults;
  }

  /** Other walls from now on. */
  setScene(scene: Scene): void {
    this.#collider.setScene(scene);
  }

  /** One control tick of `dt` seconds. The PID's gains assume `CONTROL_PERIOD`. */
  step(dt: number): void {
    if (!(dt > 0)) return;
    const encoders = this.#encoders;
    this.#kinematics.toWheels(this.#command, this.#targetRpm);
    if (!this.#braking) this.#pid.update(this.#targetRpm, encoders.rpm, this.#duties);
    this.#motors.step(this.#duties, dt, this.#faults);
    this.#roll(dt);
    this.#resolveContact(dt);
    encoders.read(this.#motors.rpm, dt);
    this.#odometry.integrate(encoders);
  }

  /** A tick that the control loop misses: the duties stay, and the next `step` catches up. */
  hold(dt: number): void {
    if (!(dt > 0)) return;
    this.#motors.step(this.#duties, dt, this.#faults);
    this.#roll(dt);
    this.#resolveContact(dt);
    this.#encoders.count(this.#motors.rpm, dt);
  }

  #roll(dt: number): void {
    const { rpm } = this.#motors;
    for (let wheel = 0; wheel < this.wheelSpeeds.length; wheel++) {
      this.wheelSpeeds[wheel] = rpm[wheel] * RADIANS_PER_SECOND_PER_RPM;
      this.wheelAngles[wheel] += this.wheelSpeeds[wheel] * dt;
    }
    this.#traction?.roll(rpm, dt);
    const rolling = this.#traction?.rpm ?? rpm;
    this.#kinematics.toTwist(this.#faults?.gripping(rolling) ?? rolling, this.#truth);
    this.#truth.dt = dt;
    this.#truth.plan();
  }

  #resolveContact(dt: number): void {
    this.#bodies?.gather(this.#truth);
    this.#collider.move(this.#truth, dt);
    if (this.#collider.contact.touching) this.#truth.deriveTwist();
    this.#truth.applyTurn();
  }
}

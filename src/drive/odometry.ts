import { BodyState, type Twist2D } from './body-state.js';
import type { Encoders } from './encoders.js';
import { type Kinematics, WHEEL_SLOTS } from './kinematics.js';
import type { Drivetrain } from '../model/robot.js';
import { EASED_VARIANCE, SLIP_PATCH, slipPeak } from './traction.js';

/** ROS reads a variance of zero as "unknown", and robot_localization raises it to this. */
const MIN_VARIANCE = 1e-9;

/** Variances of the pose and the twist, and the pose's three covariances. SI units, squared. */
export class OdometryVariance {
  x = MIN_VARIANCE;
  y = MIN_VARIANCE;
  yaw = MIN_VARIANCE;
  vx = MIN_VARIANCE;
  vy = MIN_VARIANCE;
  wz = MIN_VARIANCE;
  xy = 0;
  xYaw = 0;
  yYaw = 0;
}

/** Where the encoders say that the robot is, from (0, 0, 0), and how far to trust them. */
export class Odometry extends BodyState {
  readonly variance = new OdometryVariance();
  readonly #kinematics: Kinematics;
  /** The variances that the encoders' white noise gives a speed, and a rate of turn. */
  readonly #speedNoise: number;
  readonly #turnNoise: number;
  /** The variances of a distance and a heading that are rounded to counts. These never add up. */
  readonly #distanceRounding: number;
  readonly #headingRounding: number;
  /** The variance of a draw of slip. */
  readonly #slipVariance: number;
  /** For each wheel, the twist that 1 m/s of its rim alone gives. */
  readonly #levers: readonly Twist2D[];

  constructor(kinematics: Kinematics, { motor, wheelErrors }: Drivetrain) {
    super();
    this.#kinematics = kinematics;
    const { speedPerRpm, wheelCount, rotationRadius } = kinematics;
    const linear = (motor.encoderNoiseRpm * speedPerRpm) ** 2 / 3 / wheelCount;
    this.#speedNoise = Math.max(linear, MIN_VARIANCE);
    this.#turnNoise = Math.max(linear / rotationRadius ** 2, MIN_VARIANCE);
    const { encoderTicks, slip } = wheelErrors;
    const metresPerCount = encoderTicks > 0 ? (60 * speedPerRpm) / encoderTicks : 0;
    this.#distanceRounding = metresPerCount ** 2 / 12 / wheelCount;
    this.#headingRounding = this.#distanceRounding / rotationRadius ** 2;
    this.#slipVariance = slipPeak(slip) ** 2 / 3;
    this.#levers = Array.from({ length: wheelCount }, (_, wheel) => {
      const lever = { vx: 0, vy: 0, wz: 0 };
      kinematics.toTwist(
        new Float64Array(WHEEL_SLOTS).fill(1 / speedPerRpm, wheel, wheel + 1),
        lever,
      );
      return lever;
    });
    this.reset();
  }

  /** Makes the present pose the origin, certain and at rest. */
  reset(): void {
    const { variance } = this;
    this.x = this.y = this.yaw = this.vx = this.vy = this.wz = 0;
    variance.vx = variance.vy = this.#speedNoise;
    variance.wz = this.#turnNoise;
    variance.x = variance.y = MIN_VARIANCE + this.#distanceRounding;
    variance.yaw = MIN_VARIANCE + this.#headingRounding;
    variance.xy = variance.xYaw = variance.yYaw = 0;
  }

  integrate({ rpm: measuredRpm, span: dt }: Encoders): void {
    this.dt = dt;
    this.#kinematics.toTwist(measuredRpm, this);
    this.plan();
    this.x += this.dx;
    this.y += this.dy;
    this.applyTurn();
    this.#growVariance();
    if (this.#distanceRounding === 0 && this.#slipVariance === 0) return;
    // A speed is the difference of two rounded distances.
    const { variance } = this;
    variance.vx = variance.vy = this.#speedNoise + (2 * this.#distanceRounding) / (dt * dt);
    variance.wz = this.#turnNoise + (2 * this.#headingRounding) / (dt * dt);
    this.#addSlipVariance(measuredRpm);
  }

  /** Over many patches, each rim's error in distance is a random walk along its travel. */
  #addSlipVariance(measuredRpm: Float64Array): void {
    const { dt, dx, dy, cos, sin, variance } = this;
    for (let wheel = 0; wheel < this.#levers.length; wheel++) {
      const { vx, vy, wz } = this.#levers[wheel];
      const speed = Math.abs(measuredRpm[wheel]) * this.#kinematics.speedPerRpm;
      const ofSpeed = this.#slipVariance * EASED_VARIANCE * speed * speed;
      variance.vx += vx * vx * ofSpeed;
      variance.vy += vy * vy * ofSpeed;
      variance.wz += wz * wz * ofSpeed;

      const ofDistance = this.#slipVariance * SLIP_PATCH * speed * dt;
      const x = cos * vx - sin * vy - (dy * wz) / 2;
      const y = sin * vx + cos * vy + (dx * wz) / 2;
      variance.x += x * x * ofDistance;
      variance.y += y * y * ofDistance;
      variance.yaw += wz * wz * ofDistance;
      variance.xy += x * y * ofDistance;
      variance.xYaw += x * wz * ofDistance;
      variance.yYaw += y * wz * ofDistance;
    }
  }

  /** First-order propagation: an error in heading swings the tick's displacement sideways. */
  #growVariance(): void {
    const { dt, dx, dy, cos, sin, variance } = this;
    const ahead = this.#speedNoise * dt * dt;
    const left = this.#kinematics.holonomic ? ahead : 0;
    const turn = this.#turnNoise * dt * dt;
    const lasting = variance.yaw - this.#headingRounding;
    // Half of this tick's turn lies before the chord's heading.
    const heading = lasting + turn / 4;
    const headingWithYaw = lasting + turn / 2;

    variance.x += dy * (dy * heading - 2 * variance.xYaw) + cos * cos * ahead + sin * sin * left;
    variance.y += dx * (dx * heading + 2 * variance.yYaw) + sin * sin * ahead + cos * cos * left;
    variance.xy +=
      dx * variance.xYaw - dy * variance.yYaw - dx * dy * heading + cos * sin * (ahead - left);
    variance.xYaw -= dy * headingWithYaw;
    variance.yYaw += dx * headingWithYaw;
    variance.yaw += turn;
  }
}

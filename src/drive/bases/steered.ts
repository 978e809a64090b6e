// What cars, bicycles and tricycles share: one fixed axle, and one that steers.
import type { Twist2D } from '../../math/pose.js';
import type { Drivetrain, Steering, Wheel } from '../../model/robot.js';
import { findMiddle, Kinematics, type SteeringState, STRAIGHT } from '../kinematics.js';

const RIGHT_ANGLE = Math.PI / 2;
/** Radians. Files write a right angle as 1.57. */
const NEARLY_RIGHT = 1.569;
/** Radians. Near a right angle, a fixed axle that drives would only push the steered wheels sideways. */
const MOST_PUSHED = 1.4;
const USUAL_STEERING: Steering = { maxAngle: 0.6, maxRate: Infinity, byAngle: false };

/** No wheel slides sideways, so all of them circle one point on the line of the fixed axle. */
export class SteeredKinematics extends Kinematics {
  override readonly turningRadius: number;

  readonly #wheels: readonly Wheel[];
  readonly #steering: Steering;
  /** Metres from the fixed axle ahead to the steered one: negative if that is behind. */
  readonly #wheelbase: number;
  /** Whether one wheel both steers and drives. */
  readonly #pulls: boolean;
  /** Each wheel's rim speed while the middle of the steered axle moves at 1 m/s. */
  readonly #ratios: Float64Array;

  constructor(drivetrain: Drivetrain) {
    const { wheels } = drivetrain.geometry;
    const { wheelbase, steering = USUAL_STEERING } = drivetrain.kinematics;
    const steered = wheels.filter((wheel) => wheel.steering);
    const pivot = findMiddle(wheels.filter((wheel) => !wheel.steering));
    const reach = wheels.map(({ x, y }) => Math.hypot(x - pivot.x, y - pivot.y));
    super(drivetrain, wheels.length, Math.max(wheelbase, ...reach), pivot);
    this.#wheels = wheels;
    this.#wheelbase = findMiddle(steered).x < pivot.x ? -wheelbase : wheelbase;
    this.#pulls = steered.length === 1 && !steered[0].passive;
    this.#ratios = new Float64Array(wheels.length);
    const spins = this.#pulls && steering.maxAngle >= NEARLY_RIGHT;
    const maxAngle = spins ? RIGHT_ANGLE : Math.min(steering.maxAngle, MOST_PUSHED);
    this.#steering = { ...steering, maxAngle };
    this.turningRadius = spins ? 0 : wheelbase / Math.tan(maxAngle);
  }

  /** At rest the wheels keep their angle, unless the robot can turn on the spot and is told to. */
  override steer({ vx, wz }: Readonly<Twist2D>, steering: SteeringState, dt: number): void {
    const { maxAngle, maxRate, byAngle } = this.#steering;
    let wanted = steering[0];
    // Gazebo Classic's car turns the way of angular.z in reverse too, and its tricycle does not.
    if (byAngle) wanted = vx < 0 && !this.#pulls ? -wz : wz;
    else if (vx !== 0) wanted = Math.atan((wz * this.#wheelbase) / vx);
    else if (wz !== 0 && this.turningRadius === 0) {
      wanted = RIGHT_ANGLE * Math.sign(steering[0] || wz * this.#wheelbase);
    }
    const change = Math.max(-maxAngle, Math.min(wanted, maxAngle)) - steering[0];
    steering[0] += Math.max(-maxRate * dt, Math.min(change, maxRate * dt));
  }

  toWheels({ vx, wz }: Readonly<Twist2D>, rpm: Float64Array, steering = STRAIGHT): void {
    const cos = Math.cos(steering[0]);
    let speed = vx / cos;
    if (this.#pulls && this.#steering.byAngle) speed = vx;
    else if (this.turningRadius === 0)
      speed = vx * cos + wz * this.#wheelbase * Math.sin(steering[0]);
    const ratios = this.#findRatios(steering);
    for (let wheel = 0; wheel < ratios.length; wheel++) rpm[wheel] = speed * ratios[wheel];
    this.fitToCeiling(rpm);
  }

  override rollPassive(rpm: Float64Array, steering: SteeringState): void {
    const ratios = this.#findRatios(steering);
    this.#fitDriven(rpm);
    for (let wheel = 0; wheel < ratios.length; wheel++)
      if (this.#wheels[wheel].passive) rpm[wheel] = fitted[0] * ratios[wheel];
  }

  override toSteeringAngles(steering: SteeringState, angles: Float64Array): void {
    const sin = Math.sin(steering[0]);
    for (let wheel = 0; wheel < this.wheelCount; wheel++) {
      const { y, steering: steers } = this.#wheels[wheel];
      const ahead = Math.cos(steering[0]) - (sin * (y - this.pivot.y)) / this.#wheelbase;
      angles[wheel] = steers ? Math.atan2(sin, ahead) : 0;
    }
  }

  protected toPivotTwist(rpm: Float64Array, twist: Twist2D, steering: SteeringState): void {
    this.#findRatios(steering);
    this.#fitDriven(rpm);
    const speed = fitted[0] * this.speedPerRpm;
    twist.vx = speed * Math.cos(steering[0]);
    twist.vy = 0;
    twist.wz = (speed * Math.sin(steering[0])) / this.#wheelbase;
  }

  #findRatios(steering: SteeringState): Float64Array {
    const cos = Math.cos(steering[0]);
    const sin = Math.sin(steering[0]);
    for (let wheel = 0; wheel < this.wheelCount; wheel++) {
      const { y, steering: steers } = this.#wheels[wheel];
      const ahead = cos - (sin * (y - this.pivot.y)) / this.#wheelbase;
      this.#ratios[wheel] = steers ? Math.sqrt(ahead * ahead + sin * sin) : ahead;
    }
    return this.#ratios;
  }

  #fitDriven(rpm: Float64Array): void {
    let sum = 0;
    let weight = 0;
    for (let wheel = 0; wheel < this.wheelCount; wheel++) {
      if (this.#wheels[wheel].passive) continue;
      sum += this.#ratios[wheel] * rpm[wheel];
      weight += this.#ratios[wheel] ** 2;
    }
    fitted[0] = weight > 0 ? sum / weight : 0;
  }
}

/** The rpm of a wheel in the middle of the steered axle that fits the driven wheels best. Returned, it would be boxed. */
const fitted = new Float64Array(1);

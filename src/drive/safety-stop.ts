// Keeps a base from driving into what its range sensors have seen. docs/internals/models.md has the rules.
import { OWN_MEMORY, type Restorable } from '../core/memory.js';
import { PlanarMove } from '../math/planar-move.js';
import {
  composePoses,
  invertPose,
  ORIGIN,
  type Pose2D,
  type Pose3D,
  type Twist2D,
} from '../math/pose.js';
import { hasMotor, type RobotModel } from '../model/robot.js';
import { distanceToWalls } from '../world/clearance.js';
import { createKinematics } from './bases/index.js';
import { brakingRate } from './gear-motors.js';
import { type Kinematics, STRAIGHT } from './kinematics.js';
import { SpeedLimiter } from './speed-limiter.js';

/** Metres kept clear round the outline, and more for each metre of radius, as beams spread. */
const MARGIN = 0.05;
const MARGIN_PER_RADIUS = 0.02;
/** Of the 15 degrees to each side that count as ahead. */
const AHEAD_SLOPE = Math.tan(Math.PI / 12);
/** Allows for wheels that are larger than the file says, or still gaining speed. */
const SPEED_ALLOWANCE = 1.15;
/** Metres. A beam that points down and ends lower than this has met the floor. */
const FLOOR = 0.03;
/** Metres: the finest step along a path or a beam. */
const LEAST_STEP = 0.01;
/** The share of its speed that the fastest wheel may lose in one step of a prediction. */
const MAX_SPEED_LOSS = 0.1;
/** M/s. */
const AT_REST = 1e-4;
/** M/s²: stands for a drive that has no limit. */
const HARDEST_STOP = 100;
const CONE_BEAMS = 15;
const RPM_PER_RADIAN_PER_SECOND = 30 / Math.PI;

/** One row of beams, with LaserScan's names and REP 117's infinities. */
export interface Beams {
  readonly angle_min: number;
  readonly angle_increment: number;
  readonly range_min: number;
  readonly range_max: number;
  readonly ranges: ArrayLike<number>;
}

/** A Range as beams. It names no bearing, so what it met may lie anywhere across its cone. */
export function coneBeams(
  cone: Readonly<Record<'field_of_view' | 'min_range' | 'max_range' | 'range', number>>,
): Beams {
  const { field_of_view: width, min_range: range_min, max_range: range_max, range } = cone;
  const reading = range >= range_max ? Infinity : range <= range_min ? -Infinity : range;
  const ranges = new Float64Array(CONE_BEAMS).fill(reading);
  const angle_increment = width / (CONE_BEAMS - 1);
  return { angle_min: -width / 2, angle_increment, range_min, range_max, ranges };
}

/** What one sensor saw last. */
interface View {
  readonly mount: Readonly<Pose3D>;
  /** The base's odometry then. */
  readonly seenFrom: Pose2D;
  /** x, y for each return, in `base_link` then. Metres. */
  readonly points: number[];
  /** Metres past the outline that its range reaches. */
  sight: number;
}

interface Seen {
  readonly blocked: boolean;
  readonly views: readonly View[];
}

export class SafetyStop implements Restorable<Seen> {
  /** Whether the last `limit` held the base back, or found something within `range_m` ahead. */
  blocked = false;

  readonly #robot: RobotModel;
  readonly #kinematics: Kinematics;
  readonly #reaction: number;
  readonly #margin: number;
  /** x1, y1, x2, y2 for each edge of the footprint, if it has one. */
  readonly #edges: Float64Array | undefined;
  readonly #views: View[] = [];
  /** For each return within reach: x and y in `base_link`, and its gap to the outline. Metres. */
  readonly #near: number[] = [];
  readonly #rpm: Float64Array;
  readonly #steering = STRAIGHT.slice();
  readonly #limiter: SpeedLimiter;
  readonly #predicted = new PlanarMove();
  readonly #here = { ...ORIGIN };
  readonly #shift = { ...ORIGIN };
  readonly #turn: Twist2D = { vx: 0, vy: 0, wz: 0 };

  /** @param reaction The most seconds from a beam's measurement until the motors brake. */
  constructor(robot: RobotModel, reaction: number) {
    const { footprint: corners } = robot;
    this.#robot = robot;
    this.#kinematics = createKinematics(robot);
    this.#rpm = new Float64Array(this.#kinematics.motorCount);
    this.#limiter = new SpeedLimiter(robot.limits, OWN_MEMORY);
    this.#reaction = reaction;
    this.#margin = MARGIN + MARGIN_PER_RADIUS * robot.radius;
    this.#edges =
      corners &&
      Float64Array.from(
        { length: 2 * corners.length },
        (_, i) => corners[(2 * Math.floor(i / 4) + (i % 4)) % corners.length],
      );
  }

  /** Adds a sensor. The result takes each of its readings, which stands until the next. */
  watch(mount: Readonly<Pose3D>): (beams: Beams, odometry: Readonly<Pose2D>) => void {
    const { geometry, height, radius } = this.#robot;
    const view: View = { mount, seenFrom: { ...ORIGIN }, points: [], sight: 0 };
    const [cosRoll, cosPitch, cosYaw] = [mount.roll, mount.pitch, mount.yaw].map(Math.cos);
    const [sinRoll, sinPitch, sinYaw] = [mount.roll, mount.pitch, mount.yaw].map(Math.sin);
    const ray = { x: 0, y: 0, z: 0 };
    this.#views.push(view);
    return (beams, odometry) => {
      composePoses(odometry, ORIGIN, view.seenFrom);
      view.sight = Math.max(beams.range_max - radius, 2 * this.#margin);
      view.points.length = 0;
      for (let beam = 0; beam < beams.ranges.length; beam++) {
        let range = beams.ranges[beam];
        if (!(range < Infinity)) continue;
        const angle = beams.angle_min + beam * beams.angle_increment;
        const left = Math.sin(angle) * cosRoll;
        const up = Math.sin(angle) * sinRoll;
        const ahead = Math.cos(angle) * cosPitch + up * sinPitch;
        ray.x = ahead * cosYaw - left * sinYaw;
        ray.y = ahead * sinYaw + left * cosYaw;
        ray.z = up * cosPitch - Math.cos(angle) * sinPitch;
        if (range < beams.range_min) range = this.#exitRange(mount, ray, beams.range_min);
        const x = mount.x + ray.x * range;
        const y = mount.y + ray.y * range;
        const z = geometry.baseHeight + mount.z + ray.z * range;
        const passes = (ray.z < -1e-3 && z < FLOOR) || (ray.z > 1e-3 && z > height);
        // A return inside the outline is of the robot itself.
        if (!passes && this.#gap(x, y) > 0) view.points.push(x, y);
      }
    };
  }

  save(): Seen {
    return structuredClone({ blocked: this.blocked, views: this.#views });
  }

  restore({ blocked, views }: Seen): void {
    this.blocked = blocked;
    this.#views.forEach((view, i) => Object.assign(view, structuredClone(views[i])));
  }

  /**
   * Gives the twist to drive at: the command, or its turn alone. Undefined means brake.
   * @param wheelSpeeds Rad/s.
   */
  limit(
    command: Readonly<Twist2D>,
    wheelSpeeds: Float64Array,
    odometry: Readonly<Pose2D>,
    steering = STRAIGHT,
  ): Readonly<Twist2D> | undefined {
    const rpm = this.#rpm;
    const { ceilingRpm, turningRadius } = this.#kinematics;
    this.#steering.set(steering);
    this.#predictWheels(command);
    const commanded = this.#fastest();
    this.#steering.set(steering);
    for (let wheel = 0; wheel < rpm.length; wheel++) {
      rpm[wheel] = wheelSpeeds[wheel % wheelSpeeds.length] * RPM_PER_RADIAN_PER_SECOND;
    }
    const actual = this.#fastest();
    // The turn alone may ask more of the wheels than its share of the command did.
    const most = Math.max(actual, command.wz === 0 || !this.#robot.motor ? commanded : ceilingRpm);
    const nearAhead = this.#gather(odometry, this.#stoppingBound(most) + this.#margin);
    this.blocked = true;
    // More leniently, so that the ripple of a command that is allowed does not set off the brake.
    if (this.#outrunsSight(actual) || !this.#stopsClear(this.#margin / 2, 3 / 4)) return undefined;
    if (!(nearAhead && command.vx > 0) && this.#allows(command)) {
      this.blocked = nearAhead;
      return command;
    }
    this.#turn.wz = command.wz;
    return command.wz !== 0 && turningRadius === 0 && this.#allows(this.#turn)
      ? this.#turn
      : undefined;
  }

  #allows(twist: Readonly<Twist2D>): boolean {
    this.#predictWheels(twist);
    return this.#stopsClear(this.#margin, 1);
  }

  /** Sets `#steering` and `#rpm` to where a command would take them. */
  #predictWheels(command: Readonly<Twist2D>): void {
    const twist = this.#limiter.settle(command);
    this.#kinematics.steer?.(twist, this.#steering, Infinity);
    this.#kinematics.toWheels(twist, this.#rpm, this.#steering);
  }

  /** The rpm/s that a braked wheel loses at this speed. */
  #brakingRate(rpm: number): number {
    if (hasMotor(this.#robot)) return brakingRate(this.#robot, rpm);
    const { linear, angular } = this.#robot.limits;
    const { rotationRadius, speedPerRpm } = this.#kinematics;
    const rim = Math.min(linear.deceleration, angular.deceleration * rotationRadius, HARDEST_STOP);
    return rim / speedPerRpm;
  }

  /** Whether the base could not stop within the range of any sensor that has spoken. */
  #outrunsSight(rpm: number): boolean {
    let sight = 0;
    for (const view of this.#views) sight = Math.max(sight, view.sight);
    return sight > 0 && this.#stoppingBound(rpm) > sight - this.#margin;
  }

  /** Fills `#near`. Returns whether a sensor has something within `range_m` ahead of it. */
  #gather(odometry: Readonly<Pose2D>, reach: number): boolean {
    const { radius, safetyRange = 0 } = this.#robot;
    let nearAhead = false;
    this.#near.length = 0;
    invertPose(odometry, this.#here);
    for (const { mount, seenFrom, points } of this.#views) {
      const shift = composePoses(this.#here, seenFrom, this.#shift);
      const cos = Math.cos(shift.yaw);
      const sin = Math.sin(shift.yaw);
      for (let i = 0; i < points.length; i += 2) {
        const x = shift.x + points[i] * cos - points[i + 1] * sin;
        const y = shift.y + points[i] * sin + points[i + 1] * cos;
        if (x * x + y * y < (radius + reach) ** 2) this.#near.push(x, y, this.#gap(x, y));
        const ahead = x - mount.x;
        const aside = Math.abs(y - mount.y);
        nearAhead ||= aside <= AHEAD_SLOPE * ahead && ahead ** 2 + aside ** 2 < safetyRange ** 2;
      }
    }
    return nearAhead;
  }

  /**
   * Follows the wheels in `#rpm` through the reaction time and then the brake, each at its own
   * rate. False if a return's gap falls below both `margin` and `share` of what it is now.
   */
  #stopsClear(margin: number, share: number): boolean {
    const near = this.#near;
    if (near.length === 0) return true;
    const rpm = this.#rpm;
    const body = this.#predicted;
    for (let wheel = 0; wheel < rpm.length; wheel++) rpm[wheel] *= SPEED_ALLOWANCE;
    body.x = body.y = body.yaw = 0;
    let reacting = this.#reaction;
    let step = LEAST_STEP;
    for (let top = this.#fastest(); this.#outlineSpeed(top) > AT_REST; top = this.#fastest()) {
      const span = reacting > 0 ? reacting : (MAX_SPEED_LOSS * top) / this.#brakingRate(top);
      // The last crawl is taken whole, or the steps would shrink without end.
      const isLast = reacting <= 0 && this.#outlineSpeed(top) * span < MAX_SPEED_LOSS * LEAST_STEP;
      body.dt = isLast ? span / MAX_SPEED_LOSS : Math.min(span, step / this.#outlineSpeed(top));
      this.#kinematics.toTwist(rpm, body, this.#steering);
      body.plan();
      body.x += body.dx;
      body.y += body.dy;
      body.applyTurn();
      const cos = Math.cos(body.yaw);
      const sin = Math.sin(body.yaw);
      let least = Infinity;
      for (let i = 0; i < near.length; i += 3) {
        const x = near[i] - body.x;
        const y = near[i + 1] - body.y;
        const gap = this.#gap(x * cos + y * sin, y * cos - x * sin);
        if (gap < margin && gap < share * near[i + 2] - 1e-9) return false;
        least = Math.min(least, gap);
      }
      if (isLast) break;
      step = Math.max(least - margin, LEAST_STEP);
      for (let wheel = 0; reacting <= 0 && wheel < rpm.length; wheel++) {
        const speed = Math.abs(rpm[wheel]);
        const left = Math.max(speed - this.#brakingRate(speed) * body.dt, 0);
        rpm[wheel] = Math.sign(rpm[wheel]) * left;
      }
      reacting -= body.dt;
    }
    return true;
  }

  #fastest(): number {
    let fastest = 0;
    for (let wheel = 0; wheel < this.#rpm.length; wheel++)
      fastest = Math.max(fastest, Math.abs(this.#rpm[wheel]));
    return fastest;
  }

  /** The most m/s at which the outline sweeps the floor while no wheel is faster than `rpm`. */
  #outlineSpeed(rpm: number): number {
    const { speedPerRpm, rotationRadius, pivot } = this.#kinematics;
    const { radius, kinematics: chassis } = this.#robot;
    const reach = (this.#edges ? radius : 0) + Math.abs(pivot.x) + Math.abs(pivot.y);
    const swing = chassis.steering ? 1 + reach / chassis.wheelbase : reach / rotationRadius;
    return rpm * speedPerRpm * Math.max(1, swing);
  }

  /** The most metres that it then sweeps before the base stands. */
  #stoppingBound(rpm: number): number {
    const top = rpm * SPEED_ALLOWANCE;
    return top && this.#outlineSpeed(top) * (this.#reaction + top / this.#brakingRate(top));
  }

  /** Where a return that was too near to measure may be at worst: just outside the outline. */
  #exitRange({ x, y }: Readonly<Pose3D>, ray: { x: number; y: number }, limit: number): number {
    let range = LEAST_STEP;
    while (range < limit && this.#gap(x + ray.x * range, y + ray.y * range) <= 0) {
      range += LEAST_STEP;
    }
    return range;
  }

  /** Metres from the outline to a point in `base_link`: negative inside it. */
  #gap(x: number, y: number): number {
    const edges = this.#edges;
    if (!edges) return Math.sqrt(x * x + y * y) - this.#robot.radius;
    let sign = 1;
    for (let i = 0; i < edges.length; i += 4) {
      if (edges[i + 1] > y === edges[i + 3] > y) continue;
      const share = (y - edges[i + 1]) / (edges[i + 3] - edges[i + 1]);
      if (x < edges[i] + share * (edges[i + 2] - edges[i])) sign = -sign;
    }
    return sign * distanceToWalls(edges, x, y);
  }
}

// What drives a joint: motors and muscles. Their numbers lie in their assembly's state.
import { Failure } from '../../core/errors.js';
import { MOTOR_MODES, type MotorMode, type Muscle } from '../../model/links.js';
import type { Arrays } from './arrays.js';
import type { PlacedAxis } from './blueprint.js';

/** Where an assembly's parts begin in MuJoCo's arrays, and the step in seconds. */
export class Offsets {
  qpos = 0;
  dof = 0;
  body = 0;
  actuator = 0;
  site = 0;
  reading = 0;
  mocap = 0;
  dt = 0.005;
}

/** Numbers for each actuator in MuJoCo's gains and biases. */
const PARAMETERS = 10;
/** A motor gives its whole effort for this much error in speed: rad/s, and m/s. */
const SPEED_BAND = { turning: 1, sliding: 0.05 };
/** Per second: how fast it closes on a speed, on a position, and on the effort that a load needs. */
const RATES = { speed: 200, position: 20, load: 10 };

const [EFFORT_MODE, VELOCITY_MODE] = [0, 1];
const [MODE, TARGET, SPEED, LIMIT, LOAD, EFFORT, POSITION, VELOCITY, GAIN] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];
export const AXIS_STRIDE = GAIN + 1;

/** One axis of a joint. Radians and N m, or metres and N. */
export class Axis {
  readonly name: string;
  /** For a sphere that stands for a wheel of rollers: it turns, but its axes stay where they are. */
  keepsStill = false;

  readonly #state: Float64Array;

  constructor(
    readonly spec: PlacedAxis,
    state: Float64Array,
  ) {
    this.name = spec.name;
    this.#state = state;
    state[POSITION] = spec.initial ?? 0;
    const mode = spec.motor?.mode ?? 'effort';
    this.command(mode, mode === 'position' ? state[POSITION] : 0);
  }

  get position(): number {
    return this.#state[POSITION];
  }

  get velocity(): number {
    return this.#state[VELOCITY];
  }

  /** What its motor gave the joint in the latest step. */
  get effort(): number {
    return this.#state[EFFORT];
  }

  get mode(): MotorMode {
    return MOTOR_MODES[this.#state[MODE]];
  }

  get target(): number {
    return this.#state[TARGET];
  }

  /**
   * Holds until the next. It does nothing to a joint with no motor.
   * @param speed In `position` mode, how fast the target is moving.
   * @param effort The most that it may use, if that is less than the joint's limit.
   */
  command(mode: MotorMode, target: number, speed = 0, effort = Infinity): void {
    const state = this.#state;
    if (Number.isNaN(target + speed + effort))
      throw new Failure(`The command for ${this.name} is not a number.`, 'Check its controller.');
    const number = MOTOR_MODES.indexOf(mode);
    if (number !== state[MODE]) state[LOAD] = state[EFFORT];
    state[MODE] = number;
    state[TARGET] = target;
    state[SPEED] = speed;
    state[LIMIT] = Math.min(effort, this.spec.limits?.effort ?? Infinity);
  }

  /**
   * Sets its actuator for one step, as an effort that falls with the speed gained in that step.
   * MuJoCo's own limit on force is unstable on a light joint.
   */
  actuate(arrays: Arrays, at: Offsets): void {
    const { motor, limits, actuator, type } = this.spec;
    if (!motor) return;
    const state = this.#state;
    const dof = at.dof + this.spec.dof;
    const limit = state[LIMIT];
    let effort = state[TARGET];
    let gain = 0;
    if (state[MODE] !== EFFORT_MODE) {
      const inertia = arrays.dof_M0[dof];
      const band = type === 'prismatic' ? SPEED_BAND.sliding : SPEED_BAND.turning;
      gain =
        motor.gains?.damping ??
        Math.max(limit < Infinity ? limit / band : 0, RATES.speed * inertia);
      let speed = state[TARGET];
      if (state[MODE] !== VELOCITY_MODE) {
        const goal =
          type === 'continuous' || !limits
            ? speed
            : Math.max(limits.lower, Math.min(speed, limits.upper));
        const error = goal - state[POSITION];
        // No faster than half its effort can brake from.
        const closing = motor.gains
          ? (motor.gains.stiffness * Math.abs(error)) / gain
          : Math.min(
              RATES.position * Math.abs(error),
              Math.sqrt((limit * (Math.abs(error) + 1e-9)) / inertia),
            );
        speed = state[SPEED] + Math.sign(error) * closing;
      }
      const fastest = limits?.velocity ?? Infinity;
      const lag = Math.max(-fastest, Math.min(speed, fastest)) - state[VELOCITY];
      effort = state[LOAD] + gain * lag;
      // Where its whole effort cannot overshoot in one step, nothing need soften that.
      if (
        Math.abs(effort) > limit &&
        Math.abs(lag) > 2 * limit * at.dt * arrays.dof_invweight0[dof]
      )
        gain = 0;
    }
    const isFree = Math.abs(effort) < limit;
    state[EFFORT] = effort = Math.max(-limit, Math.min(effort, limit));
    state[GAIN] = isFree ? gain : -gain;
    const index = at.actuator + actuator;
    arrays.actuator_gainprm[PARAMETERS * index] = 1;
    arrays.actuator_biasprm[PARAMETERS * index + 2] = -gain;
    arrays.ctrl[index] = effort + gain * state[VELOCITY];
  }

  /** After each step. */
  read({ qpos, qvel }: Arrays, at: Offsets): void {
    const { spec } = this;
    const state = this.#state;
    const gained = qvel[at.dof + spec.dof] - state[VELOCITY];
    state[VELOCITY] = qvel[at.dof + spec.dof];
    state[POSITION] = (this.keepsStill ? state[POSITION] : 0) + qpos[at.qpos + spec.qpos];
    if (this.keepsStill) qpos[at.qpos + spec.qpos] = 0;
    if (!spec.motor) return;
    const given = state[EFFORT] - Math.abs(state[GAIN]) * gained;
    if (state[GAIN] > 0 && !spec.motor.gains)
      state[LOAD] += (given - state[LOAD]) * RATES.load * at.dt;
    const delivered = given - ((spec.motor.armature ?? 0) * gained) / at.dt;
    state[EFFORT] = Math.max(-state[LIMIT], Math.min(delivered, state[LIMIT]));
  }
}

const [ACTIVATION, FORCE, LENGTH, SHORTENING, BY_LENGTH, BY_SPEED] = [0, 1, 2, 3, 4, 5];
export const MUSCLE_STRIDE = BY_SPEED + 1;
/** A muscle's force fades over this last share of its top speed. */
const FADE = 0.2;

/** Its readings are those at the start of the latest step. */
export class MuscleMotor {
  readonly name: string;

  readonly #state: Float64Array;

  constructor(
    readonly spec: Muscle,
    readonly place: { readonly actuator: number; readonly sites: readonly number[] },
    state: Float64Array,
  ) {
    this.name = spec.name;
    this.#state = state;
  }

  /** From 0 to 1. */
  set activation(share: number) {
    this.#state[ACTIVATION] = Math.max(0, Math.min(share, 1));
  }

  get activation(): number {
    return this.#state[ACTIVATION];
  }

  get force(): number {
    return this.#state[FORCE];
  }

  get length(): number {
    return this.#state[LENGTH];
  }

  /** How fast it shortens, m/s. */
  get speed(): number {
    return this.#state[SHORTENING];
  }

  get lengthFactor(): number {
    return this.#state[BY_LENGTH];
  }

  get speedFactor(): number {
    return this.#state[BY_SPEED];
  }

  actuate({ ctrl }: Arrays, at: Offsets): void {
    const { force, speed: fastest, byLength, bySpeed } = this.spec;
    const { length, speed } = this;
    const state = this.#state;
    state[BY_LENGTH] = state[BY_SPEED] = 1;
    if (byLength)
      state[BY_LENGTH] = Math.exp(
        -byLength.c *
          Math.abs((length - byLength.length) / (byLength.width * byLength.length)) ** 3,
      );
    if (bySpeed) {
      const { k, n } = bySpeed;
      const share = speed / Math.abs(bySpeed.speed);
      state[BY_SPEED] =
        share > 0
          ? Math.max(0, (1 - share) / (1 + k * share))
          : n - ((n - 1) * (1 + share)) / (1 - 7.56 * k * share);
    }
    const fade = Math.max(0, Math.min((1 - speed / fastest) / FADE, 1));
    state[FORCE] =
      length > 0 ? state[ACTIVATION] * force * state[BY_LENGTH] * state[BY_SPEED] * fade : 0;
    ctrl[at.actuator + this.place.actuator] = -state[FORCE];
  }

  read({ site_xpos: sites }: Arrays, at: Offsets): void {
    const state = this.#state;
    const a = 3 * (at.site + this.place.sites[0]);
    const b = 3 * (at.site + this.place.sites[1]);
    const length = Math.sqrt(
      (sites[a] - sites[b]) ** 2 +
        (sites[a + 1] - sites[b + 1]) ** 2 +
        (sites[a + 2] - sites[b + 2]) ** 2,
    );
    if (state[LENGTH] > 0) state[SHORTENING] = (state[LENGTH] - length) / at.dt;
    state[LENGTH] = length;
  }
}

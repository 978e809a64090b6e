// Joins a drive to a robot that walks. The drive has no wheels, and only says how fast to go.
import { createKinematics } from '../../drive/bases/index.js';
import { Gait } from '../../drive/gait.js';
import type { Kinematics } from '../../drive/kinematics.js';
import { PlanarMove } from '../../math/planar-move.js';
import type { GaitSettings, RobotModel } from '../../model/robot.js';
import type { Assembly } from './assembly.js';
import type { Axis } from './motors.js';

const [VX, VY, WZ, PHASE, IS_WALKING] = [0, 1, 2, 3, 4];

const twist = new PlanarMove();

export class Legs {
  readonly #gait: Gait;
  readonly #kinematics: Kinematics;
  readonly #axes: readonly Axis[];
  readonly #state: Float64Array;

  constructor(assembly: Assembly, model: RobotModel, settings: GaitSettings) {
    this.#gait = new Gait(model, settings);
    this.#kinematics = createKinematics(model);
    this.#axes = this.#gait.joints.map((name) => assembly.findAxis(name));
    this.#state = assembly.spare;
    assembly.listeners.push({ before: (dt) => this.#step(dt) });
  }

  walk(rpm: Float64Array): void {
    this.#kinematics.toTwist(rpm, twist);
    this.#state[VX] = twist.vx;
    this.#state[VY] = twist.vy;
    this.#state[WZ] = twist.wz;
  }

  /** While it stands, the joints are left to any other commands. */
  #step(dt: number): void {
    const state = this.#state;
    const gait = this.#gait;
    const isWalking = state[VX] !== 0 || state[VY] !== 0 || state[WZ] !== 0;
    if (!isWalking && !state[IS_WALKING]) return;
    state[IS_WALKING] = Number(isWalking);
    state[PHASE] = (state[PHASE] + dt / gait.settings.period) % 1;
    twist.vx = state[VX];
    twist.vy = state[VY];
    twist.wz = state[WZ];
    gait.step(twist, state[PHASE]);
    for (let i = 0; i < this.#axes.length; i++)
      this.#axes[i].command('position', gait.positions[i], gait.velocities[i]);
  }
}

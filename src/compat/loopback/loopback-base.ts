import { composePoses, invertPose, ORIGIN, type Pose2D } from '../../math/pose.js';
import { MobileBase } from '../../drive/mobile-base.js';
import type { Robot } from '../../model/robot.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { blankTime } from '../../runtime/blank-messages.js';
import type { Scene } from '../../world/world.js';
import { BASE_FRAME } from '../../ros/parameters/common.js';
import { logContacts } from '../../../nodes/sim_base/contact-log.js';
import {
  contactOutput,
  jointOutput,
  odometryOutput,
  transformOutput,
  truthOutput,
} from '../../../nodes/sim_base/motion-outputs.js';
import { type Output, runAll } from '../../../nodes/sim_base/output.js';
import { VelocityInput } from '../../ros/topics/velocity-input.js';
import type { PoseSink } from '../../../nodes/sim_laser/base-pose.js';
import type { LoopbackContext } from './parameters.js';

/** Seconds between the transforms that are sent while the robot has no place yet. */
const WAITING_PERIOD = 0.1;

/** A base that is nowhere until it is placed, and is then perfectly localised. */
export class LoopbackBase {
  /** Is told the pose of the base frame after each tick. */
  onPose: PoseSink | undefined;
  readonly #context: LoopbackContext;
  readonly #robot: Robot;
  readonly #base: MobileBase;
  readonly #input: VelocityInput;
  readonly #stamp = blankTime();
  /** Of the base frame above the floor. */
  readonly #height: number;
  readonly #odomToBase: Output;
  #stopWaiting: (() => void) | undefined;

  constructor(context: LoopbackContext, robot: Robot, obstacles: Scene) {
    const {
      seed,
      enable_stamped_cmd_vel: stamped,
      odom_frame_id,
      base_frame_id,
    } = context.parameters;
    this.#context = context;
    this.#robot = robot;
    this.#height = base_frame_id.endsWith(BASE_FRAME) ? robot.geometry.baseHeight : 0;
    // Nav2's loopback has exact odometry, and tests that were written for it rely on that.
    this.#base = new MobileBase(robot, obstacles, {
      start: ORIGIN,
      seed,
      noise: false,
      source: context.name,
    });
    this.#input = new VelocityInput(context, stamped === 'auto' ? stamped : stamped === 'true');
    const outlet = { context, stamp: this.#stamp };
    this.#odomToBase = transformOutput(
      outlet,
      [odom_frame_id, base_frame_id],
      this.#height,
      () => this.#base.odometry,
    );
    this.#stopWaiting = this.#publishEvery(WAITING_PERIOD, [this.#odomToBase]);
  }

  setObstacles(obstacles: Scene): void {
    this.#base.setScene(obstacles);
  }

  /** Moves the robot without moving its odometry. The first call sets it going. */
  place(pose: Readonly<Pose2D>): void {
    this.#base.place(pose);
    if (!this.#stopWaiting) return;
    this.#stopWaiting();
    this.#stopWaiting = undefined;
    this.#input.drop();
    this.#run();
  }

  #run(): void {
    const [context, base] = [this.#context, this.#base];
    const { parameters, clock } = context;
    const { odom_frame_id: odom, base_frame_id: root, update_duration: period } = parameters;
    const outlet = { context, stamp: this.#stamp };
    const correction = { ...ORIGIN };
    const mapToOdom = transformOutput(outlet, [parameters.map_frame_id, odom], 0, () =>
      parameters.publish_map_odom_tf
        ? composePoses(base.truth, invertPose(base.odometry, correction), correction)
        : undefined,
    );
    clock.every(CONTROL_PERIOD, 'control', () => {
      const { vx, vy, wz } = this.#input.command;
      base.command(vx, vy, wz);
      base.step(CONTROL_PERIOD);
    });
    const tellPose = (): void => this.onPose?.(this.#stamp, base.truth, 0);
    this.#publishEvery(period, [mapToOdom, this.#odomToBase, tellPose]);
    this.#publishEvery(parameters.odom_publish_dur || period, [
      odometryOutput(outlet, base, {
        topic: 'odom',
        frames: [odom, root],
        height: this.#height,
        covariances: {},
      }),
    ]);
    this.#publishEvery(CONTROL_PERIOD, [
      jointOutput(outlet, base, this.#robot),
      contactOutput(outlet, base),
      truthOutput(outlet, base, this.#robot, 'base_link'),
    ]);
    logContacts(context, base);
  }

  #publishEvery(seconds: number, outputs: readonly Output[]): () => void {
    const { clock } = this.#context;
    return clock.every(seconds, 'motion', () => {
      clock.stamp(this.#stamp);
      runAll(outputs);
    });
  }
}

import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { composePoses, invertPose, ORIGIN, type Pose2D } from '../../math/pose.js';
import type { RobotModel } from '../../model/robot.js';
import { BASE_FRAME } from '../../model/links.js';
import { simulateApart, type Simulated } from '../../ros/topics/join.js';
import {
  contactOutput,
  jointOutput,
  logContacts,
  odometryOutput,
  transformOutput,
  truthOutput,
} from '../../ros/topics/motion-outputs.js';
import { type Outlet, type Output, runAll } from '../../ros/topics/output.js';
import { VelocityInput } from '../../ros/topics/velocity-input.js';
import { blankTime } from '../../runtime/blank-messages.js';
import type { Time } from '../../runtime/messages.js';
import { Base } from '../../sim/base.js';
import type { Scene } from '../../world/scene.js';
import type { LoopbackContext } from './parameters.js';

/** Seconds between the transforms that are sent while the robot has no place yet. */
const WAITING_PERIOD = 0.1;

/** A base that is nowhere until it is placed, and is then perfectly localised. */
export class LoopbackBase {
  /** Is told the pose of the base frame after each tick. */
  onPose: ((stamp: Time, pose: Readonly<Pose2D>) => void) | undefined;
  readonly #context: LoopbackContext;
  readonly #robot: RobotModel;
  readonly #simulated: Simulated;
  readonly #base: Base;
  readonly #outlet: Outlet;
  /** Of the base frame above the floor. */
  readonly #height: number;
  readonly #odomToBase: Output;
  #stopWaiting: (() => void) | undefined;

  constructor(context: LoopbackContext, robot: RobotModel, obstacles: Scene) {
    const {
      seed,
      enable_stamped_cmd_vel: stamped,
      odom_frame_id,
      base_frame_id,
    } = context.parameters;
    this.#context = context;
    this.#robot = robot;
    this.#height = base_frame_id.endsWith(BASE_FRAME) ? robot.geometry.baseHeight : 0;
    this.#simulated = simulateApart(context, { model: robot, sensors: [] }, 'control', {
      obstacles,
    });
    const { sim, robot: entity } = this.#simulated;
    // Nav2's loopback has exact odometry, and tests that were written for it rely on that.
    const spec = {
      model: robot,
      rate: 1 / CONTROL_PERIOD,
      timeout: context.parameters.cmd_vel_timeout,
      source: context.name,
      noise: false,
    };
    this.#base = new Base(spec, entity.openBlock('base', seed), entity, sim.physics.planar);
    new VelocityInput(context, this.#base, {
      topic: 'cmd_vel',
      stamped: stamped === 'auto' ? stamped : stamped === 'true',
    });
    const outlet = (this.#outlet = { context, sim, stamp: blankTime() });
    this.#odomToBase = transformOutput(
      outlet,
      [odom_frame_id, base_frame_id],
      this.#height,
      () => this.#base.drive.odometry,
    );
    this.#stopWaiting = this.#publishEvery(WAITING_PERIOD, [this.#odomToBase]);
  }

  setObstacles(obstacles: Scene): void {
    this.#base.motion.setObstacles(obstacles);
  }

  /** Moves the robot without moving its odometry. The first call sets it going. */
  place(pose: Readonly<Pose2D>): void {
    this.#simulated.robot.place(pose);
    if (!this.#stopWaiting) return;
    this.#stopWaiting();
    this.#stopWaiting = undefined;
    this.#base.command.drop();
    this.#simulated.robot.setStage('base', this.#base);
    this.#run();
  }

  #run(): void {
    const [context, base] = [this.#context, this.#base];
    const { parameters } = context;
    const { body } = this.#simulated.robot;
    const { odom_frame_id: odom, base_frame_id: root, update_duration: period } = parameters;
    const outlet = this.#outlet;
    const correction = { ...ORIGIN };
    const mapToOdom = transformOutput(outlet, [parameters.map_frame_id, odom], 0, () =>
      parameters.publish_map_odom_tf
        ? composePoses(body, invertPose(base.drive.odometry, correction), correction)
        : undefined,
    );
    const tellPose = (): void => this.onPose?.(outlet.stamp, body);
    this.#publishEvery(period, [mapToOdom, this.#odomToBase, tellPose]);
    this.#publishEvery(parameters.odom_publish_dur || period, [
      odometryOutput(outlet, base.drive, {
        topic: 'odom',
        frames: [odom, root],
        height: this.#height,
        covariances: {},
      }),
    ]);
    this.#publishEvery(CONTROL_PERIOD, [
      jointOutput(outlet, base.drive, this.#robot),
      contactOutput(outlet, base),
      truthOutput(outlet, body, this.#robot, 'base_link'),
      logContacts(context, base),
    ]);
  }

  #publishEvery(seconds: number, outputs: readonly Output[]): () => void {
    const { clock } = this.#context;
    return clock.every(seconds, 'motion', () => {
      clock.stamp(this.#outlet.stamp);
      runAll(outputs);
    });
  }
}

import type { Pose2D, Pose3D } from '../../math/pose.js';
import { poseFromTransform, transformFromPose7 } from '../../math/transform.js';
import type { RobotModel } from '../../model/robot.js';
import { BASE_FRAME } from '../../model/links.js';
import { TfBuffer } from '../../ros/tf/tf-buffer.js';
import { simulateApart, type Simulated } from '../../ros/topics/join.js';
import { RangeTopics } from '../../ros/topics/range-topics.js';
import type { LiveSensor } from '../../ros/topics/scan-outputs.js';
import { blankPose, setPlanarPose } from '../../runtime/blank-messages.js';
import type { Time } from '../../runtime/messages.js';
import { LATCHED, TRANSFORMS } from '../../runtime/transport.js';
import type { CastingOptions } from '../../sim/casting.js';
import type { Scene } from '../../world/scene.js';
import type { LoopbackContext } from './parameters.js';

const LOOK_SECONDS = 0.2;
const PATIENCE_SECONDS = 3;

/** A lidar that is where /tf_static says, and until that says anything, where the robot file does. */
export class LoopbackLidar {
  readonly #context: LoopbackContext;
  readonly #frames = new TfBuffer();
  readonly #lidar: LiveSensor;
  readonly #options: CastingOptions;
  /** Of the base frame above the floor. */
  readonly #height: number;
  readonly #filed: Pose3D;
  readonly #simulated: Simulated;
  readonly #pose = blankPose();
  #running: { ranges: RangeTopics; fromTf: boolean } | undefined;

  constructor(
    context: LoopbackContext,
    model: RobotModel,
    lidar: LiveSensor,
    scene: Scene,
    options: CastingOptions,
  ) {
    const { scan_frame_id: frame, base_frame_id: base } = context.parameters;
    this.#context = context;
    context.subscribe(
      '/tf_static',
      TRANSFORMS,
      ({ transforms }) => transforms.forEach((one) => this.#frames.add(one, true)),
      { ...LATCHED, depth: 100 },
    );
    this.#lidar = lidar;
    this.#options = options;
    this.#simulated = simulateApart(context, { model, sensors: [lidar] }, 'sensors');
    this.setScene(scene);
    const { geometry } = model;
    this.#pose.position.z = this.#height = base.endsWith(BASE_FRAME) ? geometry.baseHeight : 0;
    this.#filed = { ...geometry.laser, z: geometry.laser.z + geometry.baseHeight - this.#height };
    context.poll(LOOK_SECONDS, () => {
      if (this.#running?.fromTf !== false || !this.#mountOnTf) return;
      context.clock.waitFor(this.#running.ranges.close());
      this.#running = undefined;
    });
    let warned = false;
    context.poll(PATIENCE_SECONDS, () => {
      if (warned || this.#mountOnTf) return;
      warned = true;
      context.log.warn(
        `No fixed transform joins ${base} to ${frame}, so Nav2 cannot use the scan. Start your robot_state_publisher.`,
      );
    });
  }

  /** Takes the base frame's poses. The first sets the lidar going. */
  readonly follow = (stamp: Time, pose: Readonly<Pose2D>): void => {
    if (!this.#running) {
      const found = this.#mountOnTf;
      const lidar = { ...this.#lidar, mount: { pose: found ?? this.#filed } };
      const ranges = new RangeTopics(this.#context, this.#simulated, [lidar], {
        frame: BASE_FRAME,
        height: this.#height,
      });
      this.#running = { ranges, fromTf: found !== undefined };
      this.#context.clock.waitFor(ranges.start(this.#options));
    }
    this.#running.ranges.follow(stamp, setPlanarPose(this.#pose, pose));
  };

  setScene(scene: Scene): void {
    this.#context.clock.waitFor(this.#simulated.sim.casting.setScene(scene));
  }

  get #mountOnTf(): Pose3D | undefined {
    const { scan_frame_id: frame, base_frame_id: base } = this.#context.parameters;
    const found = this.#frames.lookup(base, frame);
    return found && poseFromTransform(transformFromPose7(found.pose));
  }
}

import type { PoseSink } from '../../../nodes/sim_laser/base-pose.js';
import { SensorRig } from '../../../nodes/sim_laser/sensor-rig.js';
import type { Pose3D } from '../../math/pose.js';
import { poseFromTransform, transformFromPose7 } from '../../math/transform.js';
import type { Robot } from '../../model/robot.js';
import { BASE_FRAME } from '../../ros/parameters/common.js';
import { TfBuffer } from '../../ros/tf/tf-buffer.js';
import type { LiveSensor } from '../../ros/topics/scan-outputs.js';
import { LATCHED, TRANSFORMS } from '../../runtime/transport.js';
import type { RangeSensorOptions } from '../../sensors/range-sensor.js';
import type { Scene } from '../../world/world.js';
import type { LoopbackContext } from './parameters.js';

const LOOK_SECONDS = 0.2;
const PATIENCE_SECONDS = 3;

/** A lidar that is where /tf_static says, and until that says anything, where the robot file does. */
export class LoopbackLidar {
  readonly #context: LoopbackContext;
  readonly #frames = new TfBuffer();
  readonly #lidar: LiveSensor;
  readonly #options: RangeSensorOptions;
  /** Of the base frame above the floor. */
  readonly #height: number;
  readonly #filed: Pose3D;
  #scene: Scene;
  #running: { rig: SensorRig; started: Promise<void>; fromTf: boolean } | undefined;

  constructor(
    context: LoopbackContext,
    { geometry }: Robot,
    lidar: LiveSensor,
    scene: Scene,
    options: RangeSensorOptions,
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
    this.#scene = scene;
    this.#height = base.endsWith(BASE_FRAME) ? geometry.baseHeight : 0;
    this.#filed = { ...geometry.laser, z: geometry.laser.z + geometry.baseHeight - this.#height };
    context.poll(LOOK_SECONDS, () => {
      if (this.#running?.fromTf === false && this.#mountOnTf) this.#running = undefined;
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
  readonly follow: PoseSink = (stamp, pose) => {
    if (!this.#running) {
      const found = this.#mountOnTf;
      const rig = new SensorRig(
        this.#context,
        [{ ...this.#lidar, mount: { pose: found ?? this.#filed } }],
        BASE_FRAME,
      );
      this.#running = {
        rig,
        started: rig.start(this.#scene, this.#options),
        fromTf: found !== undefined,
      };
      this.#context.clock.waitFor(this.#running.started);
    }
    this.#running.rig.follow(stamp, pose, this.#height);
  };

  setScene(scene: Scene): void {
    const running = this.#running;
    this.#scene = scene;
    if (running)
      this.#context.clock.waitFor(running.started.then(() => running.rig.setScene(scene)));
  }

  get #mountOnTf(): Pose3D | undefined {
    const { scan_frame_id: frame, base_frame_id: base } = this.#context.parameters;
    const found = this.#frames.lookup(base, frame);
    return found && poseFromTransform(transformFromPose7(found.pose));
  }
}

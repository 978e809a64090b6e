// Where a robot takes itself to be, and where its frames lie in the world.
import { ORIGIN, type Pose2D, projectPose } from '../../../math/pose.js';
import { BASE_FRAME } from '../../../model/links.js';
import { ODOM_FRAME } from '../../../ros/parameters/common.js';
import { frameName, Lookup, TfBuffer } from '../../../ros/tf/tf-buffer.js';
import type { MessageTypes } from '../../../runtime/messages.js';
import type { NodeContext } from '../../../runtime/node.js';
import { BEST_EFFORT, LATCHED, type Qos, TRANSFORMS } from '../../../runtime/transport.js';
import { Placement } from '../../../world/footprint.js';
import type { Place } from '../../place.js';
import type { RunContext, ScenarioRobot } from '../../run/run-context.js';
import { oncePer } from '../kind.js';

export const MAP_FRAME = 'map';
const TF_DEPTH = 100;

/** Where an expectation has said that a robot's map frame lies. */
export const mapOrigins = new WeakMap<ScenarioRobot, Readonly<Pose2D>>();

/** Call it as the scenario begins. */
export function odometryOrigin(
  origin: Place,
  { truth }: ScenarioRobot,
  run: RunContext,
): Readonly<Pose2D> {
  if (origin === 'world') return ORIGIN;
  return origin === 'start' ? { x: truth.x, y: truth.y, yaw: truth.yaw } : run.resolvePlace(origin);
}

/** Of the links that move, it keeps only those above a robot. */
class RobotFrames {
  readonly tf = new TfBuffer();
  readonly #wanted = new Set<string>();

  constructor(context: NodeContext, topic: string, staticTopic: string) {
    const follow = (name: string, qos: Qos, isStatic: boolean): void => {
      const receive = ({ transforms }: MessageTypes[typeof TRANSFORMS]): void => {
        for (const one of transforms) {
          const isWanted = this.#wanted.has(frameName(one.child_frame_id));
          if (isStatic || isWanted) this.tf.add(one, isStatic);
          if (isWanted) this.want(this.tf.parent(one.child_frame_id));
        }
      };
      context.subscribe(name, TRANSFORMS, receive, { ...qos, depth: TF_DEPTH });
    };
    follow(staticTopic, LATCHED, true);
    follow(topic, BEST_EFFORT, false);
  }

  /** From now on it follows this frame and those above it. */
  want(frame: string | undefined): void {
    if (frame === undefined || this.#wanted.has(frame)) return;
    this.#wanted.add(frame);
    this.want(this.tf.parent(frame));
  }
}

/** By topic. Robots on one share it, so that the cost does not grow with the square of a fleet. */
const sharedFrames = oncePer<RunContext, [], Map<string, RobotFrames>>(() => new Map());

/** Finds a robot in a frame, which may carry its prefix or not. */
export class Locator {
  /** Of the latest `locate` to succeed. */
  readonly lookup = new Lookup();
  readonly #pose = new Placement();
  readonly #tf: TfBuffer;
  readonly #base: string;
  readonly #frames: readonly string[];

  constructor(robot: ScenarioRobot, run: RunContext, frame: string) {
    const [shared, topic, prefix] = [sharedFrames(run), robot.topic('/tf'), robot.framePrefix];
    const frames =
      shared.get(topic) ?? new RobotFrames(run.context, topic, robot.topic('/tf_static'));
    shared.set(topic, frames);
    this.#tf = frames.tf;
    this.#base = prefix + BASE_FRAME;
    this.#frames = [prefix + frame, frame];
    for (const wanted of [this.#base, prefix + ODOM_FRAME]) frames.want(wanted);
  }

  /** The frame at which the robot's tree ends. */
  get root(): string {
    return this.#tf.root(this.#base);
  }

  /** The next call reuses the object. */
  locate(): Pose2D | undefined {
    for (const frame of this.#frames) {
      if (this.#tf.lookup(frame, this.#base, this.lookup))
        return projectPose(this.lookup.pose, this.#pose);
    }
    return undefined;
  }
}

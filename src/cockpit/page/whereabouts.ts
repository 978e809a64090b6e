import { composePoses, invertPose, ORIGIN, type Pose2D } from '../../math/pose.js';
import type { Twist2D } from '../../drive/body-state.js';
import { readPlanarPose } from '../../runtime/blank-messages.js';
import type { Odometry, Twist } from '../../runtime/messages.js';
import { nameIn } from '../../runtime/names.js';
import { compose, type Transform, translation } from '../../math/transform.js';
import { BASE_FRAME, FOOTPRINT_FRAME } from '../../ros/parameters/common.js';
import { PoseTrack } from '../../ros/tf/pose-track.js';
import type { Sweep } from '../protocol.js';
import type { Feed } from './feed.js';
import { type Mounts, projectOnFloor } from './mounts.js';

const ODOMETRY = 'nav_msgs/msg/Odometry';

export function after(outer: Readonly<Pose2D>, inner: Readonly<Pose2D>): Pose2D {
  return composePoses(outer, inner, { ...ORIGIN });
}

export function inversePose(pose: Readonly<Pose2D>): Pose2D {
  return invertPose(pose, { ...ORIGIN });
}

export function planarTwist({ linear, angular }: Twist): Twist2D {
  return { vx: linear.x, vy: linear.y, wz: angular.z };
}

/** What one odometry topic has said. */
class Account {
  readonly track = new PoseTrack();
  twist: Twist2D | undefined;
  frame = '';
  childFrame = '';

  hear({ header, child_frame_id, pose, twist }: Odometry): void {
    this.track.add(header.stamp, readPlanarPose(pose.pose));
    this.twist = planarTwist(twist.twist);
    this.frame = header.frame_id;
    this.childFrame = child_frame_id;
  }

  at(stamp = this.track.newest): Pose2D | undefined {
    return this.track.newest === -Infinity ? undefined : after(ORIGIN, this.track.at(stamp));
  }
}

/** Gives where a simulated robot started, which is where its odometry did. */
export type StartSource = () => Readonly<Pose2D> | undefined;

/** Where a robot is by each account, and how its frames lie in the view's. */
export class Whereabouts {
  /** Whether its `map` is being made by SLAM, and so lies where it started. */
  isMapping = false;
  /** Where `odom` is drawn, in place of the start. */
  alignment: Readonly<Pose2D> | undefined;
  readonly #mounts: Mounts;
  readonly #start: StartSource;
  readonly #truth = new Account();
  readonly #odometry = new Account();

  constructor(feed: Feed, mounts: Mounts, namespace: string, start: StartSource) {
    this.#mounts = mounts;
    this.#start = start;
    feed.follow(nameIn(namespace, 'ground_truth'), ODOMETRY, (one) => this.#truth.hear(one));
    feed.follow(nameIn(namespace, 'odom'), ODOMETRY, (one) => this.#odometry.hear(one));
  }

  get speed(): Twist2D | undefined {
    return this.#truth.twist ?? this.#odometry.twist;
  }

  get mapOrigin(): Readonly<Pose2D> {
    return (this.isMapping && this.#start()) || ORIGIN;
  }

  /** The frame that goals are given in, and where it lies. */
  get goalFrame(): { readonly name: string; readonly origin: Readonly<Pose2D> } {
    const { frame } = this.#odometry;
    const map = this.#mounts.parentOf(frame);
    if (map || !frame) return { name: map ?? 'map', origin: this.mapOrigin };
    return { name: frame, origin: this.alignment ?? this.#start() ?? ORIGIN };
  }

  /** Where the frame of a map or a plan lies: `odom`, or else `map`. */
  originOf(frame: string): Readonly<Pose2D> {
    if (frame !== this.#odometry.frame) return this.mapOrigin;
    return this.#localisedOdom() ?? this.goalFrame.origin;
  }

  /** @param stamp In seconds. Unset, the latest. */
  at(stamp?: number): Sweep['at'] {
    const [truth, inOdom] = [this.#truth.at(stamp), this.#odometry.at(stamp)];
    if (!inOdom) return { truth };
    const odom = this.#localisedOdom();
    // A real robot's odometry has no start in the map, so it is laid out from its first fix.
    if (!truth && !this.#start()) this.alignment ??= odom;
    return {
      truth,
      odometry: after(this.alignment ?? this.#start() ?? ORIGIN, inOdom),
      localised: odom && after(odom, inOdom),
    };
  }

  /** Lays the odometry's pose on the truth, or else on the localiser's. */
  align(): void {
    const { truth, localised } = this.at();
    const [best, inOdom] = [truth ?? localised, this.#odometry.at()];
    if (best && inOdom) this.alignment = after(best, inversePose(inOdom));
  }

  /** A sensor's frame in the robot's, whose z = 0 is the floor. */
  mountOf(frame: string): Transform | undefined {
    const root = this.#odometry.childFrame || this.#truth.childFrame;
    const mount = this.#mounts.locate(frame, root);
    const floor = this.#mounts.locate(root.replace(BASE_FRAME, FOOTPRINT_FRAME), root);
    return mount && floor ? compose(translation(0, 0, -floor[11]), mount) : mount;
  }

  /** Where the localiser puts the `odom` frame. */
  #localisedOdom(): Pose2D | undefined {
    const { frame } = this.#odometry;
    const map = this.#mounts.parentOf(frame);
    const inMap = map === undefined ? undefined : this.#mounts.locate(frame, map);
    return inMap && after(this.mapOrigin, projectOnFloor(inMap));
  }
}

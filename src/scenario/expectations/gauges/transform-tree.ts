import { frameName, MAX_LINKS } from '../../../ros/tf/tf-frames.js';
import { composePoses, type Pose2D, quaternionYaw } from '../../../math/pose.js';
import type { TransformStamped } from '../../../runtime/messages.js';
import type { NodeContext } from '../../../runtime/node.js';
import { BEST_EFFORT, LATCHED, TRANSFORMS } from '../../../runtime/transport.js';
import { Placement } from '../../../world/footprint.js';
import type { Arena, ArenaRobot } from '../../run/arena.js';
import { oncePer } from '../kind.js';
import { PoseTrack } from '../../../ros/tf/pose-track.js';

const DEPTH = 100;

interface Link {
  parent: string;
  readonly pose: Placement | PoseTrack;
}

/** Where TF puts a frame. */
export class Fix extends Placement {
  /** The stamp that it holds for, in seconds: the newest of the first link that moves. */
  stamp = 0;
  /** The newest stamp that all its links have reached. */
  complete = 0;
  /** The frame that the chain ended at. */
  top = '';
}

function readPose({ transform }: TransformStamped, out: Placement): Placement {
  out.x = transform.translation.x;
  out.y = transform.translation.y;
  out.yaw = quaternionYaw(transform.rotation);
  return out;
}

/** A transform tree seen from above. Of the links that move, it keeps only those above a robot. */
class TransformTree {
  /** By child. */
  readonly #links = new Map<string, Link>();
  readonly #wanted = new Set<string>();
  readonly #pose = new Placement();

  constructor(context: NodeContext, topic: string, staticTopic: string) {
    context.subscribe(
      staticTopic,
      TRANSFORMS,
      ({ transforms }) => {
        for (const one of transforms) this.#link(one, readPose(one, new Placement()));
      },
      { ...LATCHED, depth: DEPTH },
    );
    context.subscribe(
      topic,
      TRANSFORMS,
      ({ transforms }) => {
        for (let i = 0; i < transforms.length; i++) this.#hear(transforms[i]);
      },
      { ...BEST_EFFORT, depth: DEPTH },
    );
  }

  /** From now on it follows this frame and those above it. */
  want(frame: string): void {
    if (this.#wanted.has(frame)) return;
    this.#wanted.add(frame);
    const link = this.#links.get(frame);
    if (link) this.want(link.parent);
  }

  /** Returns whether the chain from `frame` leads to one of `tops`. */
  locate(frame: string, tops: readonly string[], out: Fix): boolean {
    out.x = out.y = out.yaw = 0;
    out.stamp = out.complete = Infinity;
    out.top = frame;
    for (let count = 0; count < MAX_LINKS; count++) {
      const link = this.#links.get(out.top);
      if (!link) return false;
      composePoses(this.#poseOf(link, out), out, out);
      out.top = link.parent;
      if (tops.includes(out.top)) return true;
    }
    return false;
  }

  #poseOf({ pose }: Link, fix: Fix): Readonly<Pose2D> {
    if (!(pose instanceof PoseTrack)) return pose;
    if (fix.stamp === Infinity) fix.stamp = pose.newest;
    fix.complete = Math.min(fix.complete, pose.newest);
    return pose.at(fix.stamp);
  }

  #link({ header, child_frame_id }: TransformStamped, pose: Link['pose']): void {
    const [parent, child] = [frameName(header.frame_id), frameName(child_frame_id)];
    this.#links.set(child, { parent, pose });
    if (this.#wanted.has(child)) this.want(parent);
  }

  #hear(transform: TransformStamped): void {
    const child = frameName(transform.child_frame_id);
    if (!this.#wanted.has(child)) return;
    const pose = readPose(transform, this.#pose);
    if (!Number.isFinite(pose.x + pose.y + pose.yaw)) return;
    const link = this.#links.get(child);
    const known = link?.parent === frameName(transform.header.frame_id) ? link.pose : undefined;
    const track = known instanceof PoseTrack ? known : new PoseTrack();
    if (track !== known) this.#link(transform, track);
    track.add(transform.header.stamp, pose);
  }
}

const treesOf = oncePer<Arena, [], Map<string, TransformTree>>(() => new Map());

/** Robots on one topic share a tree, so that its cost does not grow with the square of a fleet. */
export function followTree(robot: ArenaRobot, arena: Arena): TransformTree {
  const [trees, topic] = [treesOf(arena), robot.topic('/tf')];
  const tree =
    trees.get(topic) ?? new TransformTree(arena.context, topic, robot.topic('/tf_static'));
  trees.set(topic, tree);
  return tree;
}

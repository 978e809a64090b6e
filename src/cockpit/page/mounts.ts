import type { Pose2D } from '../../math/pose.js';
import type { TransformStamped } from '../../runtime/messages.js';
import { TRANSFORMS } from '../../runtime/transport.js';
import { compose, IDENTITY, rotation, type Transform, translation } from '../../math/transform.js';
import { frameName, MAX_LINKS } from '../../ros/tf/tf-frames.js';
import type { Feed } from './feed.js';

const MAX_FRAMES = 50_000;

interface Link {
  parent: string;
  /** x, y, z, and a quaternion. */
  readonly pose: Float64Array;
}

export function projectOnFloor(m: Transform): Pose2D {
  return { x: m[3], y: m[7], yaw: Math.atan2(m[4], m[0]) };
}

/** The latest transform of each frame of one TF tree, in 3D. */
export class Mounts {
  /** By child. */
  readonly #links = new Map<string, Link>();

  /** @param topic The tree's `tf`. */
  constructor(feed: Feed, topic: string) {
    for (const name of [topic, `${topic}_static`]) {
      feed.follow(name, TRANSFORMS, ({ transforms }) => {
        for (const one of transforms) this.#hear(one);
      });
    }
  }

  parentOf(frame: string): string | undefined {
    return this.#links.get(frameName(frame))?.parent;
  }

  /** Where a frame is in one above it. Undefined if no chain leads there. */
  locate(frame: string, above: string): Transform | undefined {
    let [at, found] = [frameName(frame), IDENTITY];
    for (let count = 0; at !== frameName(above); count++) {
      const link = this.#links.get(at);
      if (!link || count === MAX_LINKS) return undefined;
      const [x, y, z, qx, qy, qz, qw] = link.pose;
      found = compose(translation(x, y, z), rotation(qx, qy, qz, qw), found);
      at = link.parent;
    }
    return found.every(Number.isFinite) ? found : undefined;
  }

  #hear({ header, child_frame_id, transform }: TransformStamped): void {
    const child = frameName(child_frame_id);
    let link = this.#links.get(child);
    if (!link && this.#links.size >= MAX_FRAMES) return;
    if (!link) this.#links.set(child, (link = { parent: '', pose: new Float64Array(7) }));
    const { translation: shift, rotation: turn } = transform;
    link.parent = frameName(header.frame_id);
    link.pose.set([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w]);
  }
}

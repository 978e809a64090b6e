import { poseFromTransform } from '../../formats/urdf/pose.js';
import type { Pose3D } from '../../math/pose.js';
import type { NodeContext } from '../../runtime/node.js';
import { LATCHED } from '../../runtime/transport.js';
import {
  compose,
  IDENTITY,
  invertRigid,
  rotation,
  type Transform,
  translation,
} from '../../math/transform.js';

/** What has been heard on /tf_static. */
export class StaticFrames {
  readonly #edges = new Map<string, { parent: string; pose: Transform }>();

  constructor(context: NodeContext) {
    context.subscribe(
      '/tf_static',
      'tf2_msgs/msg/TFMessage',
      ({ transforms }) => {
        for (const { header, child_frame_id: child, transform } of transforms) {
          const { translation: at, rotation: turn } = transform;
          const pose = compose(
            translation(at.x, at.y, at.z),
            rotation(turn.x, turn.y, turn.z, turn.w),
          );
          if (pose.every(Number.isFinite))
            this.#edges.set(child, { parent: header.frame_id, pose });
        }
      },
      { ...LATCHED, depth: 100 },
    );
  }

  /** Undefined unless fixed transforms join the two frames. */
  poseOf(frame: string, reference: string): Pose3D | undefined {
    const [from, to] = [this.#inRoot(reference), this.#inRoot(frame)];
    return from.root === to.root
      ? poseFromTransform(compose(invertRigid(from.pose), to.pose))
      : undefined;
  }

  #inRoot(frame: string): { root: string; pose: Transform } {
    let pose = IDENTITY;
    let root = frame;
    // Bounded, since nothing keeps others from publishing a loop.
    for (let steps = 0; steps < this.#edges.size; steps++) {
      const edge = this.#edges.get(root);
      if (!edge) break;
      pose = compose(edge.pose, pose);
      root = edge.parent;
    }
    return { root, pose };
  }
}

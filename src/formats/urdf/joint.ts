import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import { ORIGIN_3D, type Pose3D } from '../../math/pose.js';
import { invertRigid, poseFromTransform, transformFromPose } from '../../math/transform.js';

export const BASE = 'base_link';
export const FOOTPRINT = 'base_footprint';

/** Those that one number in `joint_states` places. */
export const DRIVEN_TYPES = ['continuous', 'revolute', 'prismatic'] as const;
export const JOINT_TYPES = ['fixed', ...DRIVEN_TYPES, 'floating', 'planar'] as const;

export interface Joint {
  readonly name: string;
  readonly type: (typeof JOINT_TYPES)[number];
  readonly parent: string;
  readonly child: string;
  /** The child in the parent, with the joint at 0. */
  readonly origin: Readonly<Pose3D>;
  /** A unit vector in the child. Only a driven joint has one. */
  readonly axis?: readonly number[];
  /** Its position is another joint's, times the multiplier, plus the offset. */
  readonly mimic?: { readonly joint: string; readonly multiplier: number; readonly offset: number };
}

export function fixedJoint(parent: string, child: string, origin: Partial<Pose3D>): Joint {
  return { name: `to_${child}`, type: 'fixed', parent, child, origin: { ...ORIGIN_3D, ...origin } };
}

/** The same frames in the same places, hanging from `root`. */
export function reroot(joints: readonly Joint[], root: string): Joint[] {
  const links = new Set(joints.flatMap(({ parent, child }) => [parent, child]));
  if (!links.has(root)) {
    throw new InputError(
      `The robot has no frame "${root}" to be its root.`,
      suggestName(root, links),
    );
  }
  const above = new Map(joints.map((joint) => [joint.child, joint]));
  const path = new Set<Joint>();
  for (let joint = above.get(root); joint; joint = above.get(joint.parent)) {
    if (joint.type !== 'fixed') {
      throw new InputError(
        `"${root}" cannot be the root frame, since it moves with the joint "${joint.name}".`,
        `Use ${BASE} or ${FOOTPRINT}.`,
      );
    }
    path.add(joint);
  }
  return joints.map((joint) => {
    if (!path.has(joint)) return joint;
    const origin = poseFromTransform(invertRigid(transformFromPose(joint.origin)));
    return { ...fixedJoint(joint.child, joint.parent, origin), name: joint.name };
  });
}

// What a URDF and an SDF model have in common, once they are read.
import { describeLocation } from '../../core/errors.js';
import { ORIGIN_3D } from '../../math/pose.js';
import type { Transform } from '../../math/transform.js';
import type { Joint } from '../../model/links.js';
import type { Structure } from '../../model/robot.js';
import type { XmlElement } from '../xml/xml-file.js';

export const WORLD_LINK = 'world';

export interface DescribedSensor {
  readonly element: XmlElement;
  /** What holds it, from its file's root inward. */
  readonly parents: XmlElement[];
  readonly link: string;
  /** In that link. */
  readonly pose: Transform;
}

export interface Tree extends Pick<Structure, 'links' | 'joints' | 'anchor'> {
  readonly root: string;
}

export interface DescribedParts extends Tree {
  /** The joints that close loops, which only an SDF model can have. */
  readonly loops?: readonly Joint[];
  readonly name: string;
  /** The <robot> or the <model>. */
  readonly element: XmlElement;
  /** All but the sensors' own. */
  readonly plugins: readonly XmlElement[];
  readonly sensors: readonly DescribedSensor[];
  /** What was passed over, each with its file and line. */
  readonly ignored: readonly string[];
}

export interface RobotDescription extends DescribedParts {
  /** The absolute path. */
  readonly file: string;
  /** That, with its arguments for xacro. */
  readonly source: string;
  /** A URDF's, with any macros expanded. */
  readonly text?: string;
}

export function noteAt({ location }: Pick<XmlElement, 'location'>, text: string): string {
  return `${describeLocation(location)}: ${text}`;
}

/** A link called "world" is no part of the robot. It says where the robot is fixed. */
export function detachWorld(tree: Tree, robot: XmlElement): Tree {
  if (tree.root !== WORLD_LINK) return tree;
  const held = tree.joints.filter(({ parent }) => parent === WORLD_LINK);
  const [joint] = held;
  // With several parts on it, or one that slides or turns, it is itself the fixed root.
  if (held.length !== 1 || joint.axis) {
    if (held.length > 0) return { ...tree, anchor: ORIGIN_3D };
    throw robot.refuse(`has no link but "${WORLD_LINK}"`, 'Add the links of the robot.');
  }
  return {
    root: joint.child,
    links: tree.links.filter(({ name }) => name !== WORLD_LINK),
    joints: tree.joints.filter((one) => one !== joint),
    anchor: joint.type === 'fixed' ? joint.origin : undefined,
  };
}

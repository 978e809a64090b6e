// Walks the joints of a URDF, which may be a mere fragment. Every joint is held at 0.
import { ORIGIN_3D, type Pose3D } from '../../math/pose.js';
import { compose, IDENTITY, type Transform, transformFromPose } from '../../math/transform.js';
import type { XmlElement } from '../xml/xml-file.js';

export const UNEXPANDED = /\$[({]/;

/** An attribute's numbers, of which there must be as many as in `usual`. */
export function readNumbers(
  element: XmlElement | undefined,
  name: string,
  usual: readonly number[],
): readonly number[] {
  const text = element?.attribute(name)?.trim();
  if (!element || !text) return usual;
  const numbers = text.split(/\s+/).map(Number);
  if (numbers.length === usual.length && numbers.every(Number.isFinite)) return numbers;
  const wanted = ['a number', 'two numbers', 'three numbers', 'four numbers'][usual.length - 1];
  throw element.refuse(
    `must have ${wanted} for ${name}, but has "${text.slice(0, 60)}"`,
    UNEXPANDED.test(text)
      ? 'Run the file through xacro first.'
      : 'Write numbers with a decimal point, and spaces between them.',
  );
}

export function readOrigin(joint: XmlElement): Pose3D {
  const origin = joint.child('origin');
  if (!origin) return ORIGIN_3D;
  const [x, y, z] = readNumbers(origin, 'xyz', [0, 0, 0]);
  const [roll, pitch, yaw] = readNumbers(origin, 'rpy', [0, 0, 0]);
  return { x, y, z, roll, pitch, yaw };
}

export function readLinkName(joint: XmlElement, end: 'parent' | 'child'): string {
  return joint.child(end)?.attribute('link') ?? '';
}

/** The pose of what hangs `below` the first of these joints, in the parent of the last. */
export function descend(joints: readonly XmlElement[], below = IDENTITY): Transform {
  return joints.reduce((pose, joint) => compose(transformFromPose(readOrigin(joint)), pose), below);
}

/** Of two lists of joints up to the root, the parts below where they meet. */
export function belowFork(one: XmlElement[], other: XmlElement[]): [XmlElement[], XmlElement[]] {
  const without = (joints: XmlElement[], shared: Set<XmlElement>): XmlElement[] =>
    joints.filter((joint) => !shared.has(joint));
  return [without(one, new Set(other)), without(other, new Set(one))];
}

export class LinkTree {
  readonly #above = new Map<string, { joint: XmlElement; parent: string }>();
  readonly #links: Set<string | undefined>;

  constructor(robot: XmlElement) {
    this.#links = new Set(robot.children('link').map((link) => link.attribute('name')));
    for (const joint of robot.children('joint')) {
      const [parent, child] = [readLinkName(joint, 'parent'), readLinkName(joint, 'child')];
      this.#above.set(child, { joint, parent });
      this.#links.add(parent).add(child);
    }
  }

  /** Whether the link is defined, or named by a joint. */
  has(link: string): boolean {
    return this.#links.has(link);
  }

  /** The joints from a link upward, and the link at which they end. */
  climb(link: string): { joints: XmlElement[]; root: string } {
    const passed = new Set<XmlElement>();
    for (let step; (step = this.#above.get(link)); link = step.parent) {
      if (passed.has(step.joint)) {
        throw step.joint.refuse('is part of a loop', 'Make the links a tree.');
      }
      passed.add(step.joint);
    }
    return { joints: [...passed], root: link };
  }

  /** A link's pose in its root. */
  findPose(link: string): Transform {
    return descend(this.climb(link).joints);
  }
}

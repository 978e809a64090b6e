// An SDF model that is not static, as one rigid body.
import type { SourceLocation } from '../../core/errors.js';
import { compose, IDENTITY, poseFromTransform, type Transform } from '../../math/transform.js';
import { fixedJoint, type Link, type Mechanism, totalMass } from '../../model/links.js';
import { boxOfMeshes } from '../../world/bounds.js';
import type { Obstacle } from '../../world/population.js';
import type { Mesh } from '../../model/shapes.js';
import { posed } from '../../world/tilt.js';
import { trianglesShape } from '../world/write-world-file.js';
import type { XmlElement } from '../xml/xml-file.js';
import { freeName } from './actor.js';
import type { Scope } from './scope.js';

/** Metres. A larger model that gives no inertia is a building whose <static> was forgotten. */
export const LARGEST_WEIGHTLESS = 3;

export interface LooseModel {
  readonly name: string;
  /** In the frame of its file. */
  readonly pose: Transform;
  /** These two are in its own frame. */
  readonly mesh: Mesh;
  readonly mechanism: Mechanism;
  readonly isJointed: boolean;
  readonly namedAt: SourceLocation;
}

export function listWithin({ element, models }: Scope, tag: string): XmlElement[] {
  return [...element.children(tag), ...models.flatMap((model) => listWithin(model, tag))];
}

function isStatic({ element, include, models }: Scope): boolean {
  return (
    (include?.child('static') ?? element.child('static'))?.flag() === true || models.some(isStatic)
  );
}

/** Whether Gazebo would let it fall and be pushed, and it has shapes to land on. */
export function mayBeLoose(model: Scope): boolean {
  const links = listWithin(model, 'link');
  const shapes = links.flatMap((link) => link.children('collision'));
  return (
    !isStatic(model) &&
    shapes.length > 0 &&
    !shapes.some(
      (shape) => shape.child('geometry', 'plane') ?? shape.child('geometry', 'heightmap'),
    ) &&
    !links.some(
      (link) => link.child('kinematic')?.flag() === true || link.child('gravity')?.flag() === false,
    ) &&
    !listWithin(model, 'joint').some((joint) => joint.child('parent')?.text === 'world')
  );
}

export function isBuilding(model: Scope, mesh: Mesh): boolean {
  const { minX, minY, maxX, maxY } = boxOfMeshes([mesh]);
  const isWeighed = listWithin(model, 'link').some((link) => link.child('inertial'));
  return !isWeighed && Math.max(maxX - minX, maxY - minY) > LARGEST_WEIGHTLESS;
}

/** @param links In the model's frame. */
export function weldLinks(links: readonly Link[]): Mechanism {
  const root = '__model__';
  return {
    links: [{ name: root }, ...links],
    joints: links.map(({ name }) => fixedJoint(root, name, {})),
  };
}

/**
 * @param taken The names in use, to which its own is added.
 * @param frame Where its file is placed.
 */
export function looseObstacle(model: LooseModel, taken: Set<string>, frame = IDENTITY): Obstacle {
  const { mesh, mechanism, namedAt } = model;
  const name = freeName(model.name, taken);
  const friction =
    mechanism.links.flatMap(({ collisions = [] }) => collisions).at(0)?.friction?.along ?? 1;
  return {
    ...{ name, mechanism, namedAt, category: 'dynamic_object', tags: [], listed: true },
    ...(model.isJointed && { heldJoints: true }),
    ...posed(mesh, poseFromTransform(compose(frame, model.pose))),
    // Only a saved scene needs it.
    get written() {
      const shape = trianglesShape(mesh);
      return (
        shape && {
          entry: { ...shape, name, mass: totalMass(mechanism.links), friction },
          takesAt: true,
        }
      );
    },
  };
}

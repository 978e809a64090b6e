// The body, wheels and casters that a robot file's `geometry` describes.
import type { Geometry } from '../../model/robot.js';
import { BASE, fixedJoint, FOOTPRINT, type Joint } from './joint.js';
import { box, cylinder, type Solid, sphere } from './write-urdf.js';

/** Kilograms. */
const CASTER_MASS = 0.02;

export function buildChassis(geometry: Geometry): { joints: Joint[]; solids: Map<string, Solid> } {
  const { baseHeight, body, wheel, wheels, casters, meshes } = geometry;
  const hull = box(body.length, body.width, body.height);
  const solids = new Map<string, Solid>([
    [BASE, { shape: hull, mass: body.mass, colour: 'blue', mesh: meshes.base }],
  ]);
  // A child of base_link, since a frame has one parent and base_link's is odom.
  const joints = [fixedJoint(BASE, FOOTPRINT, { z: -baseHeight })];

  const tyre = cylinder(baseHeight + wheel.z, wheel.width, 'y');
  for (const { joint: name, link, x, y, z } of wheels) {
    joints.push({
      ...fixedJoint(BASE, link, { x, y, z }),
      name,
      type: 'continuous',
      axis: [0, 1, 0],
    });
    solids.set(link, { shape: tyre, mass: wheel.mass, colour: 'black', mesh: meshes.wheel });
  }

  const radius = baseHeight / 2;
  for (const end of ['front', 'rear'] as const) {
    if (!casters[end] || radius <= 0) continue;
    const link = `${end}_caster_wheel_link`;
    const x = (end === 'front' ? 1 : -1) * (body.length / 2 - radius);
    joints.push(fixedJoint(BASE, link, { x, z: -radius }));
    solids.set(link, { shape: sphere(radius), mass: CASTER_MASS, colour: 'grey' });
  }
  return { joints, solids };
}

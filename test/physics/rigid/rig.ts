// The rigid physics alone, with bodies that are built here.
import { onTestFinished } from 'vitest';
import { ORIGIN_3D } from '../../../src/math/pose.js';
import { IDENTITY, poseTransform } from '../../../src/math/transform.js';
import { fixedJoint, GREY, solidLink } from '../../../src/model/links.js';
import { RigidPhysics } from '../../../src/physics/rigid/rigid.js';
import { Body } from '../../../src/world/bodies.js';
import { meshShape } from '../../../src/world/body-shapes.js';
import { Broadphase } from '../../../src/world/broadphase.js';
import { transformMesh } from '../../../src/world/mesh.js';
import { boxMesh } from '../../../src/world/primitives.js';

export const G = 9.81;
export const DEGREE = Math.PI / 180;
export const at = (pose) => ({ ...ORIGIN_3D, ...pose });
export const rubbing = (along) => ({ friction: { along, across: along } });
export const solid = (name, shape, mass) => solidLink(name, shape, { mass, material: GREY });
export const hinge = (name, parent, child, origin, more = {}) => ({
  ...fixedJoint(parent, child, origin),
  ...{ name, type: 'continuous', axis: [0, 1, 0], ...more },
});
export const limits = (given) => ({
  limits: { lower: -Infinity, upper: Infinity, effort: Infinity, velocity: Infinity, ...given },
});
export const block = (size, pose, filled = true) => ({
  ...transformMesh(boxMesh(...size), poseTransform(pose)),
  filled,
});
export const crate = (side, mass, friction) => ({
  links: [solid('crate', { type: 'box', size: [side, side, side], ...rubbing(friction) }, mass)],
  joints: [],
});

/** Gravity as it is on a slope that rises towards the heading. */
export const sloping = (angle, heading = 0) => ({
  gravity: [
    -Math.sin(angle) * Math.cos(heading),
    -Math.sin(angle) * Math.sin(heading),
    -Math.cos(angle),
  ].map((part) => G * part),
});

/** Three kilograms on 50 mm wheels that are 0.3 m apart: two with a caster, or four 0.2 m apart. */
export function cart(baseType = '2wd') {
  const axles = baseType === '2wd' ? [0] : [0.1, -0.1];
  const wheels = axles.flatMap((x, axle) =>
    [0.15, -0.15].map((y, side) => ({
      joint: `j${axle}${side}`,
      link: `w${axle}${side}`,
      x,
      y,
      z: 0,
      radius: 0.05,
    })),
  );
  const hull = {
    type: 'box',
    size: [0.3, 0.2, 0.04],
    origin: at({ x: baseType === '2wd' ? -0.04 : 0 }),
    ...rubbing(0),
  };
  const body = solid('base', hull, 3 - 0.1 * wheels.length);
  const caster = { type: 'sphere', radius: 0.02, origin: at({ x: -0.15, z: -0.03 }) };
  const links = [
    {
      ...body,
      inertia: { ...body.inertia, origin: hull.origin },
      collisions: baseType === '2wd' ? [hull, caster] : [hull],
    },
    ...wheels.map(({ link }) => solid(link, { type: 'sphere', radius: 0.05 }, 0.1)),
  ];
  return {
    links: links.map((link) => ({ ...link, feelsContact: true })),
    joints: wheels.map(({ joint, link, x, y }) => hinge(joint, 'base', link, { x, y })),
    geometry: { wheels, baseHeight: 0.05, rootPose: IDENTITY },
    kinematics: { baseType, mass: 3 },
    ownUrdf: {},
  };
}

export async function openRig(world = {}) {
  const broadphase = new Broadphase();
  const { table } = broadphase;
  const physics = await RigidPhysics.load(broadphase);
  physics.setWorld({
    walls: new Float64Array(),
    wallHeight: 2,
    entries: { floor: true },
    ...world,
  });
  onTestFinished(() => physics.close());
  const addBody = (mesh = boxMesh(0.1, 0.1, 0.1)) =>
    table.add(new Body(table, meshShape(mesh)), ORIGIN_3D);
  let time = 0;
  return {
    physics,
    addBody,
    add(mechanism, pose) {
      const assembly = physics.addObject(addBody(), mechanism);
      assembly.place(at(pose));
      return assembly;
    },
    addRobot(model, pose) {
      const { assembly, wheels } = physics.addRobot(addBody(), model);
      assembly.place(at(pose));
      return {
        assembly,
        wheels,
        body: assembly.body,
        turn: (...speeds) => wheels.turn(speeds, []),
      };
    },
    run(seconds, each) {
      for (let tick = 1; tick <= Math.round(50 * seconds); tick++) {
        physics.advance({ time: (time += 2e7) });
        each?.(tick / 50);
      }
    },
  };
}

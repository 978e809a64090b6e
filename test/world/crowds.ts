// Crowds, and a brute-force check of them that shares no code with the colliders.
import { Body, Surroundings } from '../../src/world/bodies.js';
import { meshShape, robotShape } from '../../src/world/body-shapes.js';
import { NearbyBodies } from '../../src/physics/planar/nearby-bodies.js';
import { SlidingDisc } from '../../src/physics/planar/sliding-disc.js';
import { SlidingPolygon } from '../../src/physics/planar/sliding-polygon.js';
import { mergeMeshes, transformMesh } from '../../src/world/mesh.js';
import { prismMesh } from '../../src/world/polygons.js';
import { boxMesh, cylinderMesh } from '../../src/world/primitives.js';
import { translation } from '../../src/math/transform.js';
import { OPEN_FLOOR } from '../drive/robots.js';
import { box, cornersAt, FOOTPRINTS } from './footprints.js';

export const at = (x, y, yaw = 0, z = 0) => ({ x, y, z, yaw });
export const addBody = ({ table }, shape, pose, group = 0) =>
  table.add(new Body(table, shape, group), pose);
export const moved = (mesh, x, y, z) => transformMesh(mesh, translation(x, y, z));

const polygon = (footprint) => ({
  footprint,
  radius: Math.max(...cornersAt(footprint, at(0, 0)).map((corner) => Math.hypot(...corner))),
});
const robot = (plan) => ({ ...plan, height: 0.3, shape: robotShape({ ...plan, height: 0.3 }) });
const raised = (footprint) => ({
  footprint,
  shape: meshShape(prismMesh([cornersAt(footprint, at(0, 0))], 1)),
});

export const ROBOTS = {
  disc: robot({ radius: 0.2 }),
  wide: robot({ radius: 0.35 }),
  brick: robot(polygon(box(0.6, 0.4))),
  wedge: robot(polygon(FOOTPRINTS.clockwiseWedge)),
  fork: robot(polygon(FOOTPRINTS.fork)),
};

export const OBSTACLES = {
  person: { radius: 0.25, shape: meshShape(moved(cylinderMesh(0.25, 1.7), 0, 0, 0.85)) },
  crate: raised(box(0.8, 0.5)),
  door: raised([0, -0.01, 0.9, -0.01, 0.9, 0.01, 0, 0.01]),
  claw: raised(FOOTPRINTS.fork),
};

/** 2 m square, with its top from 0.7 m up, on legs 0.1 m thick. */
export const TABLE = mergeMeshes([
  moved(boxMesh(2, 2, 0.05), 0, 0, 0.725),
  ...cornersAt(box(1.9, 1.9), at(0, 0)).map(([x, y]) => moved(boxMesh(0.1, 0.1, 0.7), x, y, 0.35)),
]);

const side = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
const apart = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
const edgesOf = (corners) => corners.map((a, i) => [a, corners[(i + 1) % corners.length]]);

function toEdge(p, [a, b]) {
  const [pa, pb, ab] = [apart(p, a), apart(p, b), apart(a, b)];
  return Math.abs(pa * pa - pb * pb) < ab * ab ? Math.abs(side(a, b, p)) / ab : Math.min(pa, pb);
}

function winds(edges, p) {
  const dot = (a, b) => (a[0] - p[0]) * (b[0] - p[0]) + (a[1] - p[1]) * (b[1] - p[1]);
  return Math.abs(edges.reduce((sum, [a, b]) => sum + Math.atan2(side(p, a, b), dot(a, b)), 0)) > 3;
}

/** Metres between two of `{ kind, body }`. Negative if they overlap. */
export function gapBetween(...pair) {
  const [one, other] = pair.map(({ kind, body }) =>
    edgesOf(cornersAt(kind.footprint ?? [0, 0], body)),
  );
  if (winds(one, other[0][0]) || winds(other, one[0][0])) return -1;
  let gap = Infinity;
  for (const [a, b] of one) {
    for (const [c, d] of other) {
      if (side(a, b, c) * side(a, b, d) < -1e-24 && side(c, d, a) * side(c, d, b) < -1e-24)
        return -1;
      gap = Math.min(gap, toEdge(a, [c, d]), toEdge(c, [a, b]));
    }
  }
  return pair.reduce((left, { kind }) => left - (kind.footprint ? 0 : kind.radius), gap);
}

/** A robot in a crowd, which moves against what it saw at its last `look`. */
export function driverIn(crowd, kind, pose, scene = OPEN_FLOOR) {
  const surroundings = new Surroundings();
  const bodies = new NearbyBodies(surroundings, kind);
  const collider = kind.footprint
    ? new SlidingPolygon(scene, kind.footprint, bodies)
    : new SlidingDisc(scene, kind.radius, bodies);
  const body = addBody(crowd, kind.shape, pose);
  const state = { x: pose.x, y: pose.y, yaw: pose.yaw, dx: 0, dy: 0, turn: 0 };
  return {
    kind,
    body,
    contact: collider.contact,
    look() {
      crowd.update();
      surroundings.reach = 5;
      crowd.around(body, surroundings);
    },
    move(dx, dy, turn = 0) {
      bodies.gather(Object.assign(state, { dx, dy, turn }));
      collider.move(state, 0.02);
      state.yaw += state.turn;
      body.setPose({ ...state, z: body.z });
    },
  };
}

/** Ticks in which each of `[driver, dx, dy, turn]` repeats its move. */
export function run(ticks, ...orders) {
  for (let tick = 0; tick < ticks; tick++) {
    for (const [driver] of orders) driver.look();
    for (const [driver, ...move] of orders) driver.move(...move);
  }
}

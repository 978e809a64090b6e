// Concave shapes, and the ways in which MuJoCo would fail in silence.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { spreadStarts } from '../../../src/world/fleet-starts.js';
import { chooseSpawn } from '../../../src/world/spawn.js';
import { hasSamples, samplePath } from '../../support/files.js';
import { Group } from '../../../src/physics/rigid/group.js';
import { loadMujoco } from '../../../src/physics/rigid/mujoco.js';
import { Scenery } from '../../../src/physics/rigid/scenery.js';
import { mergeMeshes } from '../../../src/world/mesh.js';
import { prismMesh } from '../../../src/world/polygons.js';
import { terrainMesh } from '../../../src/world/terrain.js';
import { block, cart, crate, openRig, solid } from './rig.js';

const ball = (radius) => ({ links: [solid('ball', { type: 'sphere', radius }, 0.1)], joints: [] });
const sheet = (side, size) =>
  terrainMesh({ width: side, height: side, grey: new Uint8Array(side * side).fill(1) }, [
    size,
    size,
    1,
  ]);
const TABLE = mergeMeshes([
  block([1, 1, 0.04], [0, 0, 0.5]),
  ...[-0.45, 0.45].flatMap((x) =>
    [-0.45, 0.45].map((y) => block([0.05, 0.05, 0.48], [x, y, 0.24])),
  ),
]);

it('keeps a robot inside a closed mesh of a room, at speed', async () => {
  const { addRobot, run } = await openRig({ solids: [block([6, 6, 2], [0, 0, 1], false)] });
  const { body, turn, wheels } = addRobot(cart());
  turn(40, 40);
  let furthest = 0;
  const contact = {};
  run(4, () => {
    furthest = Math.max(furthest, body.x);
    if (contact.touching) turn(0, 0);
    else wheels.findContact(contact);
  });
  expect(furthest + 0.11).toBeCloseTo(3, 1);
  expect([contact.x, contact.normalX]).toEqual([expect.closeTo(3, 1), expect.closeTo(-1, 3)]);
});

it("stops a box at the end of a mesh's wall", async () => {
  const wall = {
    vertices: Float64Array.of(1, 0, 0, 3, 0, 0, 3, 0, 2, 1, 0, 2),
    triangles: Uint32Array.of(0, 1, 2, 0, 2, 3),
  };
  const { add, run } = await openRig({ solids: [wall] });
  const box = add(crate(0.2, 1, 0), { z: 0.1 });
  box.setTwist({ vx: 0.5, vy: 0, wz: 0 });
  run(3);
  expect(box.body.x).toBeLessThan(0.9);
});

it('leaves no lip on the edge of a slab', async () => {
  const { add, run } = await openRig({
    solids: [block([2, 2, 0.5], [-1, 0, 0.25], false), block([2, 2, 0.5], [1, 0, 0.25], false)],
  });
  const rolling = add(ball(0.02), { x: -0.5, z: 0.52 });
  rolling.setTwist({ vx: 0.5, vy: 0, vz: 0, wy: 25, wz: 0 });
  let highest = 0;
  run(2, () => (highest = Math.max(highest, rolling.body.z)));
  expect(rolling.body.x).toBeCloseTo(0.5, 1);
  expect(highest).toBeLessThan(0.52);
});

it.each(['loose', 'scripted'])('lets a robot drive beneath a %s table', async (kind) => {
  const { add, addBody, addRobot, run } = await openRig();
  const table =
    kind === 'loose'
      ? add({ links: [{ name: 'table', collisions: [{ type: 'mesh', mesh: TABLE }] }], joints: [] })
          .body
      : addBody(TABLE);
  const box = add(crate(0.1, 0.2, 1), { z: 0.6 });
  const { body, turn } = addRobot(cart(), { x: -1 });
  turn(10, 10);
  run(4);
  expect([body.x > 0.8, table.x, box.body.z]).toEqual([
    true,
    expect.closeTo(0, 3),
    expect.closeTo(0.57, 2),
  ]);
});

it('leaves the hollow of a one-piece mesh open', async () => {
  const { add, addBody, run } = await openRig();
  addBody(
    prismMesh(
      [
        [
          [0, 0],
          [3, 0],
          [3, 2],
          [2, 2],
          [2, 1],
          [1, 1],
          [1, 2],
          [0, 2],
        ],
      ],
      0.5,
    ),
  );
  const balls = [
    [1.5, 1.5],
    [0.5, 1.5],
    [1.5, 0.5],
  ].map(([x, y]) => add(ball(0.1), { x, y, z: 0.7 }));
  run(2);
  expect(balls.map(({ body }) => body.z)).toEqual([0.1, 0.6, 0.6].map((z) => expect.closeTo(z, 2)));
});

it('grows the pool for many bodies on a dense mesh', async () => {
  const { add, run } = await openRig({ solids: [sheet(101, 8)] });
  const boxes = Array.from({ length: 16 }, (_, i) =>
    add(crate(0.2, 1, 1), { x: (i % 4) - 2, y: Math.floor(i / 4) - 2, z: 1.13 }),
  );
  run(0.3);
  for (const { body } of boxes) expect(body.z).toBeCloseTo(1.1, 2);
});

it('says so when the pool cannot hold them', async () => {
  const { add, run } = await openRig({ solids: [sheet(101, 1)] });
  add(crate(1, 1, 1), { z: 1.5 });
  expect(() => run(0.1)).toThrow(/More than 8192 of the world's triangles/);
});

it('runs a tick again when the arena was full, with the same result', async () => {
  const settle = async (arena) => {
    const { add } = await openRig();
    const boxes = Array.from({ length: 12 }, (_, i) =>
      add(crate(0.2, 1, 1), { x: 0.01 * i, z: 0.1 + 0.2 * i }),
    );
    const group = new Group(await loadMujoco(), new Scenery({ walls: [] }), boxes, [], arena);
    for (let tick = 0; tick < 10; tick++) group.advance(0.02);
    group.close();
    return boxes.map(({ body }) => body.pose);
  };
  expect(await settle(1 / 16)).toEqual(await settle(8));
});

it('reports a number that is not finite, where MuJoCo would start again', async () => {
  const { add, run } = await openRig();
  add(crate(0.2, 1, 1), { z: 1 }).push(0, [1e14, 0, 0, 0, 0, 0], 1);
  expect(() => run(0.1)).toThrow(/became unstable/);
});

it('carries on exactly when another body comes', async () => {
  const fly = async (spawns) => {
    const { add, addBody, run } = await openRig();
    const box = add(crate(0.2, 1, 1), { z: 1, roll: 0.3 });
    run(0.5);
    if (spawns) addBody().setPose({ x: 5, y: 0, z: 0, yaw: 0 });
    run(0.5);
    return box.body.pose;
  };
  expect(await fly(true)).toEqual(await fly(false));
});

it.skipIf(!hasSamples)(
  "keeps 40 thrown bodies in the rooms of a real apartment's mesh",
  async () => {
    const folder = samplePath('maps/ipa_apartment');
    const world = await loadWorld(
      join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.yaml')),
      ),
    );
    const { walls } = world;
    const segments = Array.from({ length: walls.length / 4 }, (_, i) => [
      ...walls.subarray(4 * i, 4 * i + 4),
    ]);
    const upright = segments.map(([x1, y1, x2, y2]) => ({
      vertices: Float64Array.of(x1, y1, 0, x2, y2, 0, x2, y2, 2, x1, y1, 2),
      triangles: Uint32Array.of(0, 1, 2, 0, 2, 3),
    }));
    const side = (ax, ay, bx, by, x, y) => (bx - ax) * (y - ay) > (by - ay) * (x - ax);
    const crosses = (from, to) =>
      segments.some(
        ([ax, ay, bx, by]) =>
          side(ax, ay, bx, by, from.x, from.y) !== side(ax, ay, bx, by, to.x, to.y) &&
          side(from.x, from.y, to.x, to.y, ax, ay) !== side(from.x, from.y, to.x, to.y, bx, by),
      );
    const { add, run } = await openRig({ solids: [mergeMeshes(upright)] });
    const room = { radius: 0.3, height: 0.3 };
    const starts = spreadStarts(world, chooseSpawn(world, room), Array(40).fill(room), () => false);
    const bodies = starts.map(({ x, y }, i) => {
      const thing = add(i % 2 ? crate(0.2, 1, 0) : ball(0.1), { x, y, z: 0.1, yaw: i });
      thing.setTwist({ vx: 2, vy: 0, wz: 0 });
      return thing.body;
    });
    let last = bodies.map(({ pose }) => pose);
    for (let lap = 0; lap < 25; lap++) {
      run(0.1);
      expect(bodies.filter((body, i) => crosses(last[i], body))).toEqual([]);
      last = bodies.map(({ pose }) => pose);
    }
    expect(bodies.filter(({ vx, vy }) => Math.hypot(vx, vy) < 1).length).toBeGreaterThan(10);
  },
);

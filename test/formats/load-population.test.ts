import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readFleet } from '../../src/formats/world/load-population.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { boxOfMeshes } from '../../src/world/bounds.js';
import { distanceToWalls } from '../../src/world/clearance.js';
import { Moment } from '../../src/world/motion/itinerary.js';
import { obstaclesFor } from '../../src/world/obstacles.js';
import { scratchFolder } from '../support/files.js';

const fileOf = (text, others = {}) =>
  join(scratchFolder({ 'w.yaml': `rayrover_world: 1\n${text}`, ...others }), 'w.yaml');
const load = (text) => loadWorld(fileOf(text));

test('robots are listed without the geometry, with paths from the file', () => {
  const file = fileOf(
    `objects: [{ type: mesh, file: absent.stl }]
robots:
  - { name: a, config_file: 4wd, start: [1, "2", 0.5] }
  - { name: b, config_file: own.yaml }
  - { name: c }`,
    { 'own.yaml': '' },
  );
  expect(readFleet(file)).toEqual([
    { name: 'a', file: '4wd', start: { x: 1, y: 2, yaw: 0.5 }, namedAt: { file, line: 4 } },
    { name: 'b', file: join(dirname(file), 'own.yaml'), namedAt: { file, line: 5 } },
    { name: 'c', namedAt: { file, line: 6 } },
  ]);
  for (const other of ['wall', 'storeroom', 'absent.yaml', ''])
    expect(readFleet(other)).toEqual([]);
});

test('"at" stands a shape on the floor, "pose" places its centre, and twins share a mesh', async () => {
  const { population } = await load(`obstacles:
  - { name: a, type: box, size: [1, 2, 3], at: [4, 5, 0.5], tags: [x, 7] }
  - { size: [1, 2, 3], type: box, name: b }
  - { name: c, type: box, size: [1, 2, 3], pose: [4, 5, 6, 1.5707963268, 0, 0.5] }
  - { name: d, type: person }
  - { name: e, type: Person, motion: { type: LINE, from: [1, 1], to: [1, 3] } }
  - { name: f, type: box, size: [1, 2, 4] }`);
  const [a, b, c, d, e, f] = population.obstacles;
  expect(a).toMatchObject({ pose: { x: 4, y: 5, z: 0, yaw: 0.5 }, tags: ['x', '7'] });
  expect(boxOfMeshes([a.mesh])).toMatchObject({ minZ: 0, maxZ: 3, maxY: 1 });
  expect(boxOfMeshes([c.mesh])).toMatchObject({
    minZ: expect.closeTo(-1),
    maxY: expect.closeTo(1.5),
  });
  expect(e).toMatchObject({ category: 'human', pose: { x: 1, y: 1, yaw: Math.PI / 2 } });
  expect([b.mesh === a.mesh, e.mesh === d.mesh, f.mesh === a.mesh]).toEqual([true, true, false]);
});

test('a charger stands clear of a docked robot, on the side asked for', async () => {
  const world = await load(`docks:
  - { name: a, pose: [0, 0, 1.5707963268] }
  - { name: b, pose: [5, 0, 0], charger: behind, charger_distance: 1, current: 5 }
  - { name: c, pose: [9, 0, 0], charger: none }`);
  expect(world.population.docks.map(({ current }) => current)).toEqual([2, 5, 2]);
  const [, a, b, ...others] = world.objects.map((object) => boxOfMeshes([object]));
  expect([a.minY, b.maxX, others]).toEqual([expect.closeTo(0.4), expect.closeTo(4), []]);
  for (const { radius } of ['2wd', '4wd', 'mecanum'].map((name) => loadRobot(name)))
    expect(radius).toBeLessThan(a.minY - 0.05);
});

test.for([
  [
    'robots:\n- name: a\ndocks:\n- { name: a, pose: [0, 0, 0] }',
    /:5: The name "a" is taken, on line 3/,
  ],
  ['robots:\n- name: my robot', /:3: .*must be a ROS name/],
  ['robots:\n- name: world', /:3: .*other than "world"/],
  ['robots:\n- name: a\n  config_file: mecanun', /:4: [^]*Did you mean "mecanum"/],
  ['obstacles:\n- { type: person }', /:3: "obstacles\[0\].name" is missing/],
  ['obstacles:\n- { name: a, type: human }', /:3: .*one of person, forklift/],
  ['obstacles:\n- { name: a, type: cart, at: [0, 0, 90] }', /:3: .*in radians/],
  ['obstacles:\n- { name: a, type: cart, at: [0, 0, 0], pose: [0, 0, 0] }', /:3: .*both/],
  [
    'obstacles:\n- name: a\n  type: cart\n  motion: { type: spiral }',
    /:5: .*waypoints, line, circle/,
  ],
  [
    'obstacles:\n- name: a\n  type: cart\n  motion:\n    type: waypoints\n    points:\n    - [0, 0]\n    - [1]',
    /:9: .*\[x, y\]/,
  ],
  ['obstacles:\n- { name: a, type: cart, motion: { type: waypoints, points: [] } }', /at least 1/],
  [
    'obstacles:\n- { name: a, type: cart, motion: { type: line, from: [0, 0], to: [1, 0], sped: 1 } }',
    /"speed"\?/,
  ],
  ['obstacles:\n- { name: a, type: cart, speed: 21 }', /from 0.001 to 20/],
  ['doors:\n- { name: a, from: [1, 1], to: [1, 1] }', /:3: A door must be/],
  ['doors:\n- { name: a, from: [0, 1], to: [1, 1], angle: 90 }', /:3: .*in radians/],
  ['docks:\n- { name: a, pose: [0, 0, 0], current: -1 }', /:3: .*more than 0/],
])('refuses %j', async ([text, message]) => {
  await expect(load(text)).rejects.toMatchObject({
    exitStatus: 2,
    message: expect.stringMatching(message),
  });
});

test('warns of a route through a wall or an object, and of a yaw given as z', async () => {
  const { warnings } = await load(`map: wall
objects: [{ type: box, size: [1, 1, 1], pose: [-3, 0, 0.5] }]
obstacles:
  - { name: a, type: cart, motion: { type: line, from: [0, 0], to: [4, 2] } }
  - { name: b, type: cart, motion: { type: line, from: [0, 2], to: [4, 2] } }
  - { name: c, type: cart, motion: { type: circle, center: [-2, 0], radius: 1 } }
  - { name: d, type: cart, motion: { type: waypoints, points: [[0, 0], [2, 2], [4, 0]] } }
  - { name: e, type: cart, pose: [0, 0, 1.57] }`);
  expect(warnings).toEqual([
    expect.stringMatching(/:9: e is off the floor/),
    expect.stringMatching(/:5: The route of a crosses .* at \(2, 1\)/),
    expect.stringMatching(/:7: The route of c crosses .* at \(-2.8[67], 0.5\)/),
    expect.stringMatching(/:8: The route of d crosses .* at \(2, 0\)/),
  ]);
});

test('in the warehouse, nothing that moves brushes a wall or a rack', async () => {
  const world = await loadWorld('warehouse');
  expect(world.warnings).toEqual([]);
  const { walls } = obstaclesFor(world, { height: 2.2 });
  const movers = world.population.obstacles.filter(({ motion }) => motion);
  expect(movers).toHaveLength(4);
  for (const { name, mesh, pose, motion } of movers) {
    const { minX, maxX, maxY } = boxOfMeshes([mesh]);
    const itinerary = motion.plan(pose);
    let least = Infinity;
    for (let time = 0; time < itinerary.ends; time += 0.2) {
      const at = Object.assign(new Moment(), { time });
      itinerary.locate(at);
      least = Math.min(least, distanceToWalls(walls, at.x, at.y));
    }
    expect(least, name).toBeGreaterThan(Math.hypot(Math.max(-minX, maxX), maxY));
  }
});

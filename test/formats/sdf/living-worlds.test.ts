// Actors, populations, <experimental:params>, plugins and strays.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startSimulation } from '../../../src/api/start-simulation.js';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { boxOfMeshes } from '../../../src/world/bounds.js';
import { Moment } from '../../../src/world/motion/itinerary.js';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';

const visual = (name, size = '1 1 1', more = '') =>
  `<visual name="${name}">${more}<geometry><box><size>${size}</size></box></geometry></visual>`;
const model = (name, more = '', size) =>
  `<model name="${name}">${more}<link name="l">${visual('v', size)}</link></model>`;
const FLOOR = model('floor', '<pose>0 0 -0.05 0 0 0</pose>', '12 12 0.1');
const world = (body) => `<sdf version="1.9"><world name="w">${body}</world></sdf>`;
const saved = (body, files = {}, name = 'w.sdf') =>
  join(scratchFolder({ 'w.sdf': world(body), 'w.world': world(body), ...files }), name);
const load = (...args) => loadWorld(saved(...args));
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 5));
const centre = (mesh) => {
  const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes([mesh]);
  return [(minX + maxX) / 2, (minY + maxY) / 2, (minZ + maxZ) / 2];
};

const trajectory = (id, ...points) =>
  `<trajectory id="${id}">${points
    .map(
      ([t, x, y, yaw = 0]) =>
        `<waypoint><time>${t}</time><pose>${x} ${y} 1 0 0 ${yaw}</pose></waypoint>`,
    )
    .join('')}</trajectory>`;
const actor = (script, more = '') =>
  `<actor name="a walker">${more}<skin><filename>walk.dae</filename></skin><script>${script}</script></actor>`;
const STROLL = trajectory(0, [0, 2, 0], [4, 2, 2]);

function poseAt(
  {
    population: {
      obstacles: [{ motion, pose }],
    },
  },
  time,
) {
  const at = Object.assign(new Moment(), { time });
  motion.plan(pose).locate(at);
  return [at.x, at.y, at.yaw];
}

test('an actor keeps to its times, through a delay, two trajectories and a loop', async () => {
  const script = `<delay_start>1</delay_start>${trajectory(1, [0, 2, 2, 3], [2, 0, 2, -3])}${STROLL}`;
  const read = await load(FLOOR + actor(script));
  expect(read.population.obstacles).toMatchObject([{ name: 'a_walker', pose: { z: 0 } }]);
  for (const lap of [0, 7, 70]) {
    expect(poseAt(read, lap + 0.5)).toEqual(near([2, 0, 0]));
    expect(poseAt(read, lap + 4)).toEqual(near([2, 1.5, 0]));
    expect(poseAt(read, lap + 5.5)).toEqual(near([1.5, 2, 3 + (Math.PI - 3) / 2]));
  }
  expect(poseAt(await load(actor(`<loop>false</loop>${STROLL}`)), 99)).toEqual(near([2, 2, 0]));
});

test("waypoints are in the actor's frame, but for Classic, and follow a world file's pose", async () => {
  const body = actor(STROLL, '<pose>10 0 0 0 0 0</pose>');
  const files = {
    'w.yaml': 'rayrover_world: 1\nobjects: [{ type: sdf, file: w.sdf, pose: [0, 5, 0] }]',
  };
  expect(poseAt(await load(body), 2)).toEqual(near([12, 1, 0]));
  expect(poseAt(await load(body, {}, 'w.world'), 2)).toEqual(near([2, 1, 0]));
  expect(poseAt(await load(body, files, 'w.yaml'), 2)).toEqual(near([12, 6, 0]));
});

test('an actor walks in a simulation, and on from where a saved scene left it', async () => {
  const start = async (file) => {
    const sim = await startSimulation({ world: file });
    onTestFinished(() => sim.close());
    return sim;
  };
  const first = await start(saved(FLOOR + actor(STROLL)));
  await first.step(50);
  const second = await start(join(scratchFolder({ 's.yaml': await first.worldFile() }), 's.yaml'));
  await second.step(100);
  const entities = await second.entities();
  expect(entities.filter(({ name }) => name.includes('walker'))).toMatchObject([
    { pose: { x: 2, y: expect.closeTo(1.5, 1) } },
  ]);
});

test("a person stands on the world's floor, wherever that is", async () => {
  const { population } = await load(
    FLOOR.replace('-0.05', '-0.25').replaceAll('visual', 'collision') + actor(STROLL),
  );
  expect(population.obstacles[0].pose.z).toBeCloseTo(-0.2);
});

test("a scan hits an actor's own visual, where that begins", async () => {
  const file = saved(
    `${FLOOR}<actor name="a"><link name="l">${visual('v')}</link><script>${STROLL}</script></actor>`,
  );
  const { stdout } = await rayrover(['scan', file, '--pose=0,0,0,1', '--backend', 'js']);
  expect(stdout).toMatch(/^ +-?0\.00 +1\.50/m);
});

const population = (how) =>
  `<population name="p">${model('post')}<pose>3 0 0.5 0 0 0</pose>${how}</population>`;

test('a grid is centred on its pose, row by row', async () => {
  const { objects } = await load(
    population(
      '<distribution><type>grid</type><rows>2</rows><cols>3</cols><step>1 2 0</step></distribution>',
    ),
  );
  expect(objects.map(centre)).toEqual(
    [-1, 1].flatMap((y) => [2, 3, 4].map((x) => near([x, y, 0.5]))),
  );
  expect(objects[5].name).toBe('post_clone_5::l::v');
});

const BOX = ['<box><size>4 2 0.01</size></box>', (x, y) => Math.abs(x) <= 2 && Math.abs(y) <= 1];
const DISC = [
  '<cylinder><radius>2</radius><length>0.01</length></cylinder>',
  (x, y) => Math.hypot(x, y) <= 2,
];
test.each([
  ...['random', 'uniform', 'linear-x', 'linear-y'].map((type) => [type, ...BOX]),
  ...['random', 'uniform'].map((type) => [type, ...DISC]),
])('a %s population lies in %s, the same each time', async (type, region, holds) => {
  const body = population(
    `${region}<model_count>20</model_count><distribution><type>${type}</type></distribution>`,
  );
  const places = (await load(body)).objects.map(centre);
  expect(new Set(places.map(String)).size).toBe(20);
  expect(places.filter(([x, y]) => !holds(x - 3, y))).toEqual([]);
  expect((await load(body)).objects.map(centre)).toEqual(places);
});

test('a population beyond the limit is refused', async () => {
  const body = population(`${BOX[0]}<model_count>1e9</model_count><distribution/>`);
  await expect(load(body)).rejects.toThrow(/more than 100,000 models/);
});

const SHED = {
  'shed.sdf': `<sdf><model name="shed"><link name="l">${visual('a')}${visual('b', '1 1 1', '<pose>4 0 0 0 0 0</pose>')}</link>
    <include><uri>box.sdf</uri><name>in</name></include></model></sdf>`,
  'box.sdf': `<sdf>${model('box')}</sdf>`,
};
const POSE = '<pose>7 0 0 0 0 0</pose>';
test.each([
  ['<visual element_id="l::a" action="remove"/>', 'b4 v0'],
  ['<visual element_id="in::l::v" action="remove"/>', 'a0 b4'],
  ['<visual element_id="l::b" action="remove"><pose/></visual>', 'a0 b0 v0'],
  [`<visual element_id="l::b" action="modify">${POSE}</visual>`, 'a0 b7 v0'],
  [`<link element_id="l" action="modify">${POSE}</link>`, 'a7 b11 v0'],
  ['<visual element_id="l::b"><pose action="replace">2 0 0 0 0 0</pose></visual>', 'a0 b2 v0'],
  [visual('c" element_id="l" action="add', '1 1 1', POSE), 'a0 b4 c7 v0'],
  [visual('c" element_id="l::a" action="replace', '1 1 1', POSE), 'c7 b4 v0'],
  ['<visual element_id="l::z" action="remove"/>', 'a0 b4 v0', /"l::z", that is not in the model/],
])('<experimental:params> %s changes that include alone', async (change, left, warning) => {
  const include = (more) => `<include><uri>shed.sdf</uri>${more}</include>`;
  const { objects, warnings } = await load(
    include(`<experimental:params>${change}</experimental:params>`) + include('<name>other</name>'),
    SHED,
  );
  expect(objects.map((one) => one.name.at(-1) + centre(one)[0]).join(' ')).toBe(`${left} a0 b4 v0`);
  expect(warnings.filter((text) => /params/.test(text))).toEqual(
    warning ? [expect.stringMatching(warning)] : [],
  );
});

test("a model's plugin is named, and the simulator's own systems are not", async () => {
  const { warnings } = await load(
    `<plugin filename="gz-sim-physics-system"/>${FLOOR}\n${model('gate', '<plugin filename="libswing.so"/>')}`,
  );
  expect(warnings).toEqual([expect.stringMatching(/w.sdf:2: .*libswing.so .*"gate" is not run/)]);
});

test.each(['1 1 90000', '1 1 -90000', '90000 1 0'])('a cup at %s is named', async (at) => {
  const { warnings, bounds } = await load(FLOOR + model('lost_cup', `<pose>${at} 0 0 0</pose>`));
  expect(warnings).toEqual([expect.stringMatching(/"lost_cup" is far from the rest/)]);
  expect(bounds.maxX).toBe(6);
});

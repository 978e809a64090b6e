import { describe, expect, it, onTestFinished } from 'vitest';
import { startSimulation } from '../../src/index.js';
import { FIRST_MOVING_ID } from '../../src/raycast/moving-objects.js';
import { digestOf, twist } from '../nodes/simulate.js';
import { lacks } from '../raycast/backends.js';
import { record } from '../support/nodes.js';
import { launchRobot, secondsAt, TYPES, yamlFile } from './in-process.js';

/** Metres. Rays hit a polygon that lies up to 5 mm within this. */
const RADIUS = 0.2;
const ANT = { name: 'ant', start: [0, 0, 0] };
const BEE = { name: 'bee', start: [1.5, 0.1, 2] };
const FAR_WALL = [-6, -9, -6, 9];

/** Resolves to each topic's messages. */
async function launchWith(population, topics, args = {}, more = () => undefined) {
  const world = yamlFile({ rayrover_world: 1, walls: [FAR_WALL], ...population });
  const heard = {};
  const attach = (context) => {
    for (const [topic, type] of Object.entries(topics)) heard[topic] = record(context, topic, type);
    more(context);
  };
  await launchRobot({ world, duration: 1, noise: false, ...args }, { attach });
  return heard;
}

function drive(context, name, command) {
  const publisher = context.publisher(`${name}/cmd_vel`, 'geometry_msgs/msg/Twist');
  context.clock.every(0.05, 'control', () => publisher.publish(command));
}

/** Of a scan from the origin along x: the beams ahead hit that disc where they should, and no more. */
function expectDisc({ ranges, angle_min, angle_increment }, [x, y], slack = 0.008) {
  let hits = 0;
  ranges.forEach((range, beam) => {
    const angle = angle_min + beam * angle_increment;
    const along = x * Math.cos(angle) + y * Math.sin(angle);
    const aside = Math.abs(y * Math.cos(angle) - x * Math.sin(angle));
    if (Math.cos(angle) < 0) return;
    if (aside > RADIUS + 4 * slack) expect(Number.isFinite(range)).toBe(false);
    if (aside > 0.7 * RADIUS) return;
    expect(Math.abs(range - along + Math.sqrt(RADIUS ** 2 - aside ** 2))).toBeLessThan(slack);
    hits++;
  });
  expect(hits).toBeGreaterThan(5);
}

describe.each(['planar', 'embree', 'js'].filter((one) => !lacks(one)))('on %s', (backend) => {
  it('the lidar and the sonar see another robot where it is at each scan', async () => {
    const heard = await launchWith(
      { robots: [ANT, BEE] },
      { 'ant/scan': TYPES.scan, 'ant/sonar': TYPES.sonar, 'bee/ground_truth': TYPES.ground_truth },
      { backend, duration: 2 },
      (context) => drive(context, 'bee', twist(0.3)),
    );
    expect(heard['ant/scan']).toHaveLength(20);
    for (const scan of heard['ant/scan']) {
      const truth = heard['bee/ground_truth'].find((one) => secondsAt(one) === secondsAt(scan));
      expectDisc(scan, [truth.pose.pose.position.x, truth.pose.pose.position.y]);
    }
    expect(heard['bee/ground_truth'].at(-1).pose.pose.position.y).toBeGreaterThan(0.4);
    // The sonar sits somewhere between the robot's middle and its front.
    expect(heard['ant/sonar'][0].range).toBeGreaterThan(1.5 - 2 * RADIUS - 0.01);
    expect(heard['ant/sonar'][0].range).toBeLessThan(1.5 - RADIUS + 0.01);
  });

  it('bodies are still seen in another world', async () => {
    const walls = [[-2, -9, -2, 9]];
    const sim = await startSimulation({
      world: yamlFile({ rayrover_world: 1, walls: [FAR_WALL], robots: [ANT, BEE] }),
      backend,
      noise: false,
    });
    onTestFinished(() => sim.close());
    const heard = { 'ant/scan': [] };
    await sim.subscribe('ant/scan', (scan) => heard['ant/scan'].push(scan));
    await sim.runFor(0.3);
    await sim.loadWorld(yamlFile({ rayrover_world: 1, walls, robots: [ANT, BEE] }));
    await sim.runFor(0.3);
    const [first, last] = [heard['ant/scan'][0], heard['ant/scan'].at(-1)];
    expect([first.ranges[0], last.ranges[0]].map(Math.round)).toEqual([6, 2]);
    expectDisc(last, BEE.start);
  });
});

it('the emulated LD19 sees another robot', async () => {
  const args = { emulate_lidar: true, lidar_comm_mode: 'topic' };
  const heard = await launchWith({ robots: [ANT, BEE] }, { 'ant/scan': TYPES.scan }, args);
  expectDisc(heard['ant/scan'].at(-1), BEE.start, 0.025);
});

it.each([0, 2])('a 3D lidar on %i threads labels each body, scan after scan', async (threads) => {
  const sensors = yamlFile({
    rayrover_sensor: 1,
    rate: 10,
    range: { min: 0.3, max: 10 },
    pattern: {
      type: 'spherical',
      horizontal: { samples: 360 },
      vertical: { samples: 3, min_angle: -0.02, increment: 0.02 },
    },
    extras: { object_ids: true },
    outputs: [{ type: 'point_cloud2', topic: 'points' }],
  });
  const robots = [ANT, BEE, { name: 'cat', start: [0, -2, 0] }];
  const topics = { 'ant/points': 'sensor_msgs/msg/PointCloud2' };
  const heard = await launchWith({ robots }, topics, { sensors, threads });
  const centres = new Map();
  for (const { data, fields, point_step: step } of heard['ant/points']) {
    const bytes = Buffer.from(data);
    const idAt = fields.find(({ name }) => name === 'obj_id').offset;
    for (let at = 0; at < bytes.length; at += step) {
      const [x, y] = [bytes.readFloatLE(at), bytes.readFloatLE(at + 4)];
      const id = bytes.readUInt32LE(at + idAt);
      if (!Number.isFinite(x) || id < FIRST_MOVING_ID) continue;
      if (!centres.has(id)) centres.set(id, (y < -1 ? robots[2] : BEE).start);
      const out = Math.hypot(x - centres.get(id)[0], y - centres.get(id)[1]);
      expect(Math.abs(out - RADIUS)).toBeLessThan(0.006);
    }
  }
  expect(centres.size).toBe(2);
});

it("a distant robot changes no byte of another's messages, and a near one does", async () => {
  const names = ['scan', 'sonar', 'odom', 'ground_truth', 'imu/data', 'battery'];
  const topics = Object.fromEntries(names.map((name) => [`ant/${name}`, TYPES[name]]));
  const digestWith = async (...others) =>
    digestOf(
      await launchWith({ robots: [ANT, BEE, ...others] }, topics, { noise: true }, (context) => {
        for (const { name } of [ANT, BEE, ...others]) drive(context, name, twist(0.3, 0.2));
      }),
    );
  const two = await digestWith();
  expect(await digestWith({ name: 'far', config_file: 'mecanum', start: [40, 0, 0] })).toBe(two);
  expect(await digestWith({ name: 'hidden', start: [-7, 0, 2] })).toBe(two);
  expect(await digestWith({ name: 'near', start: [0, 3, 0] })).not.toBe(two);
});

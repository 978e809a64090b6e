import { openObstacleTopics } from '../../../nodes/sim_world/obstacle-topics.js';
import { ObstacleEntity } from '../../../src/sim/obstacle-entity.js';
import { Simulator } from '../../../src/sim/simulator.js';
import { addBody } from '../../world/crowds.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readObstacle } from '../../../src/formats/world/load-obstacle.js';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { quaternionYaw } from '../../../src/math/pose.js';
import { blankHeader, blankPose, setPlanarPose } from '../../../src/runtime/blank-messages.js';
import { LATCHED } from '../../../src/runtime/transport.js';
import { robotShape } from '../../../src/world/body-shapes.js';
import { launchRobot, yamlFile } from '../../launch/in-process.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { hasRos, ros } from '../../support/ros.js';
import { twist } from '../simulate.js';

const STATUS = 'diagnostic_msgs/msg/DiagnosticStatus';
const at = (x, y, more = {}) => ({ x, y, z: 0, roll: 0, pitch: 0, yaw: 0, ...more });
const near = (x, y) => ({ x: expect.closeTo(x, 6), y: expect.closeTo(y, 6) });
const pathOf = (points, frame = 'map') => ({
  header: blankHeader(frame),
  poses: points.map(([x, y, yaw = 0]) => ({
    header: blankHeader(frame),
    pose: setPlanarPose(blankPose(), { x, y, yaw }),
  })),
});
const PATROL = {
  type: 'waypoints',
  points: [
    [0, 0],
    [2, 0],
    [2, 2],
  ],
  speed: 1,
  face_forward: false,
};

/** One obstacle called `it`, and a robot at (0, 5). */
async function stage(keys) {
  const { probe, logged } = await openHost();
  const [context, user] = [await probe('sim_world'), await probe()];
  const world = await loadWorld(yamlFile({ rayrover_world: 1, ...keys }));
  const sim = new Simulator(context.clock);
  const crowd = sim.broadphase;
  addBody(crowd, robotShape({ radius: 0.2, height: 0.3 }), at(0, 5));
  const entity = new ObstacleEntity(sim, world.population.obstacles[0]);
  const topics = openObstacleTopics(context, entity);
  entity.enter(1);
  const run = (seconds) => {
    for (let tick = 0; tick < seconds * 50; tick++) {
      crowd.update();
      entity.step(0.02);
    }
    return entity.pose;
  };
  const send = (topic, type, message) => {
    const publisher = user.publisher(`it/${topic}`, type);
    publisher.publish(message);
    publisher.close();
  };
  return { entity, run, send, user, context, sim, topics, crowd, logged };
}
const cart = (keys = {}) => stage({ obstacles: [{ name: 'it', type: 'cart', speed: 1, ...keys }] });

test('a still obstacle takes a route, stops, resumes, waits for a robot, and reports it all', async () => {
  const { run, send, user } = await cart({ face_forward: false });
  const statuses = record(user, 'it/status', STATUS, LATCHED);
  await eventually(() => expect(statuses).toHaveLength(1));
  send(
    'route',
    'nav_msgs/msg/Path',
    pathOf([
      [2, 0],
      [2, 1, 0.5],
    ]),
  );
  run(1);
  send('stop', 'std_msgs/msg/Bool', { data: true });
  expect(run(5)).toMatchObject(near(1, 0));
  send('stop', 'std_msgs/msg/Bool', { data: false });
  expect(run(5)).toMatchObject({ ...near(2, 1), yaw: expect.closeTo(0.5) });
  send('route', 'nav_msgs/msg/Path', pathOf([[0, 5]]));
  run(9);
  send('route', 'nav_msgs/msg/Path', pathOf([]));
  expect(statuses.map(({ message, values }) => `${message} ${values[0].value}`).join(', ')).toBe(
    'idle -1, moving 0, idle 0, moving 0, moving 1, done 1, moving 0, blocked 0, idle -1',
  );
});

test('a bad route is logged, and the old one goes on', async () => {
  const { run, send, logged } = await cart({ motion: PATROL });
  send('route', 'nav_msgs/msg/Path', pathOf([[1, NaN]]));
  send('route', 'nav_msgs/msg/Path', pathOf([[1, 1]], 'base_link'));
  expect(logged.join()).toMatch(/pose 0 is not finite.*frame "base_link"/);
  expect(run(3)).toMatchObject(near(2, 1));
});

test('put elsewhere, it heads for the same waypoint; a reset brings back pose, route and phase', async () => {
  const { entity, run, send } = await cart({ motion: PATROL });
  const first = run(3);
  entity.setState({ pose: at(5, 2), twist: { vx: 0, vy: 0, wz: 0 } });
  expect(run(1)).toMatchObject(near(4, 2));
  send('route', 'nav_msgs/msg/Path', pathOf([[-9, 0]]));
  send('stop', 'std_msgs/msg/Bool', { data: true });
  entity.reset();
  expect(run(3)).toEqual(first);
});

test('a twist is in its own frame, and a twist of zero ends it', async () => {
  const { entity, run } = await cart();
  entity.setState({ pose: at(1, 0, { yaw: Math.PI / 2 }), twist: { vx: 0.5, vy: 0, wz: 0 } });
  expect(entity.body.vx).toBe(0.5);
  expect([run(2), entity.body.vx]).toMatchObject([near(1, 1), expect.closeTo(0.5)]);
  entity.setState({ twist: { vx: 0, vy: 0, wz: 0 } });
  expect([run(2), entity.body.vx]).toMatchObject([near(1, 1), 0]);
});

test('a tilt is baked into the shape, and a reset undoes it', async () => {
  const { entity, crowd } = await cart();
  entity.setState({ pose: at(0, 0, { roll: Math.PI / 2 }) });
  expect([entity.body.shape.top, entity.pose.roll]).toEqual([expect.closeTo(0.3), Math.PI / 2]);
  entity.reset();
  expect([entity.body.shape.top, entity.pose.roll, crowd.table.shapes.size]).toEqual([1, 0, 2]);
});

test('a refused state or spawn changes nothing', async () => {
  const { entity, run, sim, crowd, user } = await cart({ motion: PATROL });
  const refusal = (code) => expect.objectContaining({ code });
  const [topics, version] = [user.graph.topics(), crowd.table.version];
  const [slow, fast] = [1, 99].map((vx) => ({ vx, vy: 0, wz: 0 }));
  expect(() => entity.setState({ pose: at(0.3, 5, { roll: 0.1 }), twist: slow })).toThrow(
    refusal('invalid_pose'),
  );
  expect(() => entity.setState({ pose: at(7, 7), twist: fast })).toThrow(refusal('failed'));
  const box = await readObstacle({ text: '{ type: box, size: [3, 3, 1], at: [0, 5, 0] }' });
  for (const pose of [undefined, at(0, 4)])
    expect(() => new ObstacleEntity(sim, box, pose)).toThrow(refusal('invalid_pose'));
  expect([user.graph.topics(), crowd.table.version]).toEqual([topics, version]);
  expect(run(3)).toMatchObject(near(2, 1));
});

test('a door obeys its service, reports its state, and leaves nothing behind', async () => {
  const { entity, topics, run, user } = await stage({
    doors: [{ name: 'it', from: [1, 1], to: [1, 2], angle: -1 }],
  });
  const states = record(user, 'it/state', 'std_msgs/msg/String', LATCHED);
  await eventually(() => expect(states).toHaveLength(1));
  const open = () => user.call('it/open', 'std_srvs/srv/SetBool', { data: true });
  expect(await open()).toEqual({ success: true, message: 'opening' });
  expect(run(3).yaw).toBeCloseTo(Math.PI / 2 - 1);
  entity.reset();
  expect(run(3).yaw).toBeCloseTo(Math.PI / 2);
  expect(states.map(({ data }) => data)).toEqual(['shut', 'opening', 'open', 'shut']);
  topics.close();
  expect(user.graph.publishers('/it/state')).toEqual([]);
  await expect(open()).rejects.toThrow('No node answers');
});

test.skipIf(!hasRos)('over DDS, a door that is deleted and comes back answers again', async () => {
  const [here, there] = [await openHost(ros), await openHost(ros)];
  const [context, user] = [await here.probe('sim_world'), await there.probe()];
  const doors = [{ name: 'it', from: [0, 0], to: [1, 0] }];
  const { population } = await loadWorld(yamlFile({ rayrover_world: 1, doors }));
  const add = () => {
    const entity = new ObstacleEntity(new Simulator(context.clock), population.obstacles[0]);
    return openObstacleTopics(context, entity);
  };
  const first = add();
  await eventually(() => expect(user.graph.services()).toContain('/it/open'));
  first.close();
  await eventually(() => expect(user.graph.services()).not.toContain('/it/open'));
  add();
  const answer = await user.call('it/open', 'std_srvs/srv/SetBool', { data: true });
  expect(answer).toMatchObject({ success: true, message: 'opening' });
});

test('a removed obstacle leaves no topic', async () => {
  const { topics, user } = await cart();
  const own = () => user.graph.topics().filter((topic) => topic.startsWith('/it/'));
  expect(own()).toHaveLength(3);
  topics.close();
  expect(own()).toEqual([]);
});

test('a robot that is pinned between a mover and a wall is never inside either', async () => {
  const { radius } = loadRobot('2wd');
  const tenths = (min, max) => fc.integer({ min, max }).map((count) => count / 10);
  const scene = fc.record({
    door: fc.boolean(),
    speed: fc.constantFrom(0.5, 1.5, 6, 20),
    yaw: tenths(-31, 31),
    aim: tenths(-3, 3),
    commands: fc.array(fc.tuple(tenths(-5, 5), tenths(-15, 15)), { minLength: 8, maxLength: 8 }),
  });
  let pinned = 0;
  const check = async ({ door, speed, yaw, aim, commands }) => {
    // The wall is at x = 2. The box comes from the west, and the door swings at the wall.
    const motion = { type: 'line', from: [0, 0], to: [3, aim], speed, turn_rate: 5 };
    const leaf = {
      from: [1.9, -0.8],
      to: [0.4, -0.8],
      angle: -1.5,
      duration: 1 / Math.sqrt(speed),
    };
    const mover = door
      ? { doors: [{ name: 'it', ...leaf, timer: { open: 0.2, shut: 0.2 } }] }
      : { obstacles: [{ name: 'it', type: 'box', size: [0.6, 1.6, 1], motion }] };
    const [middle, halfX, halfY] = door ? [0.75, 0.75, 0.02] : [0, 0.3, 0.8];
    const world = yamlFile({ rayrover_world: 1, map: 'wall', start: [1.7, 0, yaw], ...mover });
    let [toWall, toMover] = [Infinity, Infinity];
    const measure = ({ names, poses }) => {
      const [it, robot] = ['it', 'robot'].map((name) => poses[names.indexOf(name)]);
      const [east, north] = ['x', 'y'].map((axis) => robot.position[axis] - it.position[axis]);
      const [cos, sin] = [Math.cos, Math.sin].map((of) => of(quaternionYaw(it.orientation)));
      const outside = [
        Math.abs(cos * east + sin * north - middle) - halfX,
        Math.abs(cos * north - sin * east) - halfY,
      ];
      toMover = Math.min(toMover, Math.hypot(...outside.map((part) => Math.max(0, part))));
      if (Math.abs(robot.position.y) < 1.5) toWall = Math.min(toWall, 2 - robot.position.x);
    };
    await launchRobot(
      { world, duration: 4 },
      {
        command: (time) => twist(...commands[Math.floor(time * 2) % 8]),
        attach: (context) =>
          context.subscribe('body_states', 'rayrover_msgs/msg/BodyStates', measure),
      },
    );
    expect(Math.min(toWall, toMover)).toBeGreaterThan(radius - 1e-3);
    if (toMover < radius + 0.06) pinned++;
  };
  await fc.assert(fc.asyncProperty(scene, check), { seed: 6, numRuns: 20, endOnFailure: true });
  expect(pinned).toBeGreaterThan(14);
});

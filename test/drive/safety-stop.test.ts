// The model on a real base. The beams are cast here by geometry, and the collider is the judge.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { coneBeams, SafetyStop } from '../../src/drive/safety-stop.js';
import { makeBase, robotWith, TICK } from './robots.js';

const LEVEL = { x: 0, y: 0, z: 0.05, roll: 0, pitch: 0, yaw: 0 };
const BEAMS = 456;
const box = (x, y) => [x, y, -x, y, -x, y, -x, -y, -x, -y, x, -y, x, -y, x, y];
const rectangle = (front, rear, side) => [
  [front, side],
  [-rear, side],
  [-rear, -side],
  [front, -side],
];

function rangeTo(walls, x, y, bearing) {
  const [dx, dy] = [Math.cos(bearing), Math.sin(bearing)];
  let nearest = Infinity;
  for (let i = 0; i < walls.length; i += 4) {
    const [ox, oy] = [walls[i] - x, walls[i + 1] - y];
    const [ex, ey] = [walls[i + 2] - walls[i], walls[i + 3] - walls[i + 1]];
    const cross = dx * ey - dy * ex;
    const [range, share] = [(ox * ey - oy * ex) / cross, (ox * dy - oy * dx) / cross];
    if (range > 0 && share >= 0 && share <= 1) nearest = Math.min(nearest, range);
  }
  return nearest;
}

/** Holds each `[vx, vy, wz, seconds]`. Scans come at 10 Hz, a period late. */
function run(robot, walls, legs, options = {}) {
  const { mount = LEVEL, range_min = 0.02, range_max = 12, diesAt = Infinity, yaw = 0 } = options;
  const scene = { walls: Float64Array.from(walls), wallHeight: 1 };
  const base = makeBase(robot, { scene, noise: true, start: { x: 0, y: 0, yaw } });
  const safety = new SafetyStop({ ...robot, safetyRange: options.range ?? 0 }, 0.1 + 2 * TICK);
  const see = safety.watch(mount);
  const angle_increment = (2 * Math.PI) / BEAMS;
  const scan = ({ x, y, yaw }) => {
    const sense = mount.roll ? -1 : 1;
    const from = [x + mount.x * Math.cos(yaw), y + mount.x * Math.sin(yaw)];
    const ranges = Array.from({ length: BEAMS }, (_, beam) => {
      const range = rangeTo(walls, ...from, yaw + mount.yaw + sense * beam * angle_increment);
      return range < range_min ? -Infinity : range > range_max ? Infinity : range;
    });
    return { angle_min: 0, angle_increment, range_min, range_max, ranges };
  };
  let [tick, touched, pending] = [0, false, scan(base.truth)];
  for (const [vx, vy, wz, seconds] of legs) {
    for (const end = tick + seconds / TICK; tick < end; tick++) {
      if (tick % 5 === 0 && tick * TICK < diesAt) {
        see(pending, base.odometry);
        pending = scan(base.truth);
      }
      const allowed = safety.limit({ vx, vy, wz }, base.wheelSpeeds, base.odometry, base.steering);
      if (allowed) base.command(allowed.vx, allowed.vy, allowed.wz);
      else base.brake();
      base.step(TICK);
      touched ||= base.contact.touching;
    }
  }
  return { touched, x: base.truth.x, y: base.truth.y, yaw: base.truth.yaw, safety };
}

const between = (min, max) =>
  fc.integer({ min: 0, max: 999 }).map((n) => min + ((max - min) * n) / 999);

it('lets no robot touch a wall, whatever its size, mass, speed, mount and commands', () => {
  const cases = fc.record({
    base_type: fc.constantFrom('2wd', '4wd', 'mecanum'),
    size: between(0.1, 1.2),
    polygon: fc.boolean(),
    wheel_diameter: between(0.05, 0.3),
    max_rpm: between(60, 400),
    robot_mass: fc.constantFrom(1, 3.5, 10, 30, 100),
    room: between(0.3, 4),
    yaw: between(-3, 3),
    mount: fc.record({
      x: between(-0.4, 0.4),
      yaw: between(-3, 3),
      roll: fc.constantFrom(0, Math.PI),
    }),
    legs: fc.array(
      fc.tuple(between(-1, 1), between(-1, 1), between(-1, 1), fc.constantFrom(0.1, 0.5, 1, 5)),
      { minLength: 3, maxLength: 3 },
    ),
  });
  const check = ({ size, polygon, robot_mass, room, yaw, mount, legs, ...kinematics }) => {
    const outline = polygon
      ? { footprint: rectangle(0.8 * size, 0.5 * size, 0.6 * size) }
      : { robot_radius: size };
    const robot = robotWith(
      { ...kinematics, lr_wheels_distance: size },
      { ...outline, robot_mass },
    );
    const held = legs.map(([vx, vy, wz, pace]) => [vx * pace, vy * pace, wz ** 3 * pace, 4]);
    const options = { yaw, mount: { ...LEVEL, ...mount, x: mount.x * size } };
    expect(run(robot, box(size + room, size + 0.3), held, options).touched).toBe(false);
  };
  fc.assert(fc.property(cases, check), { seed: 12, numRuns: 20 });
});

it.each([
  ['ahead', [0.1, 0], 'x', 1],
  ['backwards', [-0.5, 0], 'x', -1],
  ['sideways', [0, 0.5], 'y', 1],
])('stops a wide robot near the wall when it drives %s', (_, [vx, vy], axis, sign) => {
  const robot = robotWith({ base_type: 'mecanum' }, { robot_radius: 0.35 });
  const end = run(robot, box(1, 1), [[vx, vy, 0, 10]]);
  expect([end.touched, end.safety.blocked]).toEqual([false, true]);
  expect(0.65 - sign * end[axis]).toBeGreaterThan(0.03);
  expect(0.65 - sign * end[axis]).toBeLessThan(0.25);
});

it('passes through a door with 10 cm to each side', () => {
  const door = [1, 0.3, 1, 2, 1, -0.3, 1, -2];
  const end = run(robotWith(), door, [[0.4, 0, 0, 5]], { range: 0.25 });
  expect(end.x).toBeCloseTo(2, 0);
});

it('turns a disc beside a wall and backs it away, but does not swing a corner into one', () => {
  const wall = [0.22, -2, 0.22, 2];
  expect(run(robotWith(), wall, [[0.3, 0, 1, 2]]).yaw).toBeGreaterThan(1.5);
  expect(run(robotWith(), wall, [[-0.3, 0, 0, 2]]).x).toBeLessThan(-0.5);
  const square = robotWith({}, { footprint: rectangle(0.18, 0.18, 0.18) });
  expect(run(square, wall, [[0, 0, 1, 3]]).touched).toBe(false);
});

it.each([
  ['it is commanded to outrun its lidar', { range_max: 0.8 }, 3],
  ['the lidar dies on the way', { diesAt: 1 }, 0.5],
  ['the lidar is blind near the outline', { range_min: 0.5 }, 0.2],
])('stops though %s', (_, options, vx) => {
  const robot = robotWith({ wheel_diameter: 0.2, max_rpm: 400 }, { robot_mass: 10 });
  const end = run(robot, [3, -2, 3, 2], [[vx, 0, 0, 20]], options);
  expect(end.touched).toBe(false);
  expect(end.x).toBeGreaterThan(2);
});

it('takes neither the robot itself nor the floor for an obstacle', () => {
  const robot = { ...robotWith(), safetyRange: 0.25 };
  const allows = (mount, range) => {
    const safety = new SafetyStop(robot, 0.1);
    const here = { x: 0, y: 0, yaw: 0 };
    safety.watch(mount)(
      coneBeams({ field_of_view: 0.1, min_range: 0.02, max_range: 4, range }),
      here,
    );
    return safety.limit({ vx: 0.3, vy: 0, wz: 0 }, new Float64Array(2), here) !== undefined;
  };
  const down = { ...LEVEL, x: 0.15, pitch: Math.PI / 4 };
  expect([allows(LEVEL, 0.12), allows(down, 0.141), allows(LEVEL, 0.22)]).toEqual([
    true,
    true,
    false,
  ]);
});

const IDEAL = { ideal_motors: true, max_linear_velocity: 1, max_linear_acceleration: 0.8 };

it.each(
  ['2wd', 'omni', 'ackermann', 'tricycle'].flatMap((type) => [
    [type, 'motors', {}],
    [type, 'an ideal drive', IDEAL],
  ]),
)(
  'stops a %s with %s short of the walls, ahead, in a bend and in reverse',
  (base_type, _, more) => {
    const robot = robotWith({ base_type, fr_wheels_distance: 0.2, ...more });
    for (const leg of [
      [3, 0, 0, 5],
      [1, 0, 0.4, 5],
      [-1, 0, 0.4, 5],
    ]) {
      const { touched, x, y } = run(robot, box(2, 2), [leg]);
      expect(touched).toBe(false);
      expect(Math.hypot(x, y)).toBeGreaterThan(0.8);
    }
  },
);

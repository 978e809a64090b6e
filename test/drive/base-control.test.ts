import { describe, expect, it } from 'vitest';
import { builtinWorld } from '../../src/world/builtin.js';
import { box } from '../world/footprints.js';
import { at, ROBOTS } from '../world/crowds.js';
import { drive, motionNow, variances, makeBase, OPEN_FLOOR, robotWith, TICK } from './robots.js';

const scene = builtinWorld('wall');
const disc = { ...robotWith(), radius: 0.25, footprint: undefined };
const polygon = { ...disc, radius: Math.hypot(0.25, 0.1), footprint: box(0.5, 0.2) };

describe.each([
  ['disc', disc],
  ['polygon', polygon],
])('a %s', (_, robot) => {
  it('is placed without its odometry noticing, and collides there', () => {
    const base = makeBase(robot, { scene });
    drive(base, [0.4, 0, 0], 6);
    const believed = base.odometry.x;
    base.truth.setPose({ x: -4, y: 1, z: 0, yaw: Math.PI });
    base.motion.release();
    expect([base.odometry.x, base.contact.touching]).toEqual([believed, false]);
    drive(base, [0.4, 0, 0], 3);
    expect(base.truth.x).toBeCloseTo(-4.75, 3);
    expect(base.odometry.x).toBeCloseTo(believed + 1.2, 3);
  });

  it('meets the walls of a new scene, and not those of the old', () => {
    const base = makeBase(robot, { start: { x: 1.7, y: 0, yaw: 0 } });
    const { contact } = base;
    base.step();
    base.motion.setObstacles(scene);
    drive(base, [0.4, 0, 0], 2);
    expect([base.truth.x, contact.touching]).toEqual([expect.closeTo(1.75, 3), true]);
    base.motion.setObstacles(OPEN_FLOOR);
    drive(base, [0.4, 0, 0], 2);
    expect([base.truth.x, contact.touching]).toEqual([expect.closeTo(2.55, 2), false]);
  });
});

it('stops turning between two walls, while the wheels and the odometry spin on', () => {
  const walls = Float64Array.of(-9, 0.2, 9, 0.2, -9, -0.2, 9, -0.2);
  const base = makeBase(polygon, { scene: { walls, wallHeight: 1 } });
  const rates = drive(base, [0, 0, 0.5], 5, () => base.truth.wz);
  const limit = Math.asin(0.2 / polygon.radius) - Math.atan(0.4);
  expect(base.truth.yaw).toBeCloseTo(limit, 2);
  expect(rates.reduce((sum, rate) => sum + rate * TICK, 0)).toBeCloseTo(base.truth.yaw, 9);
  expect([base.truth.wz, base.contact.touching]).toEqual([0, true]);
  expect(base.odometry.yaw).toBeGreaterThan(2);
  drive(base, [-0.2, 0, 0], 3);
  expect(base.truth.x).toBeLessThan(-0.4);
});

it('starts its odometry afresh', () => {
  const base = makeBase(disc, { noise: true });
  const fresh = variances(base);
  drive(base, [0.3, 0, 0.4], 3);
  base.block.reset();
  expect(Object.values(motionNow(base.odometry))).toEqual([0, 0, 0, 0, 0, 0]);
  expect(variances(base)).toEqual(fresh);
});

it('runs on at its last duty through a stall, and the odometry then catches up', () => {
  const base = makeBase(disc);
  drive(base, [0.3, 0, 0], 6);
  const before = base.odometry.x;
  base.command(0, 0, 0);
  for (let tick = 0; tick < 25; tick++) base.hold();
  expect(base.odometry.x).toBe(before);
  expect(base.truth.x).toBeCloseTo(before + 0.15, 4);
  base.step();
  expect(base.odometry.x).toBeCloseTo(base.truth.x, 12);
  expect(base.odometry.vx).toBeCloseTo(0.3, 2);
});

it('loses top speed with its supply, but holds a speed that it can reach', () => {
  const speedAt = (supply, wanted) => {
    const base = makeBase(disc);
    base.load.supply = supply;
    return drive(base, [wanted, 0, 0], 10).at(-1);
  };
  expect(speedAt(0.7, 0.2)).toBeCloseTo(0.2, 4);
  // The default robot's top speed is 0.69 m/s, and its drag does not fall with the voltage.
  expect(speedAt(0.7, 9)).toSatisfy((speed) => speed > 0.65 * 0.69 && speed < 0.7 * 0.69);
  expect(speedAt(0, 9)).toBe(0);
});

it.each([disc, polygon])('moves to the same bits with bodies that it never meets', (robot) => {
  const trace = (base) => drive(base, [0.4, 0, 0.1], 8, () => motionNow(base.truth));
  const others = [[ROBOTS.brick.shape, at(1, -1)]];
  expect(trace(makeBase(robot, { scene, others }))).toEqual(trace(makeBase(robot, { scene })));
});

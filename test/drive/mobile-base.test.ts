import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { wrapAngle } from '../../src/math/pose.js';
import { builtinWorld } from '../../src/world/builtin.js';
import { distanceToWalls } from '../../src/world/clearance.js';
import { drive, motionNow, variances, makeBase, meanSquare, robotWith, TICK } from './robots.js';

const DRIVES = ['2wd', '4wd', 'mecanum'];
const robots = Object.fromEntries(DRIVES.map((name) => [name, loadRobot(name)]));
const scene = builtinWorld('wall');

describe('driving', () => {
  it.each([
    [{ kp: 1, ki: 0.5, kd: 0.1 }, '0.0723 0.1925 0.2590 0.2601 1.1739'],
    [{ kp: 0.6, ki: 0.8, kd: 0.5 }, '0.0987 0.2523 0.2662 0.2814 1.2043'],
  ])("gives linorobot2's closed-loop figures with %o", (pid, expected) => {
    const base = makeBase(robotWith({ pid }));
    const speeds = drive(base, [0.25, 0, 0], 5);
    const figures = [speeds[9], speeds[24], speeds[49], Math.max(...speeds), base.truth.x];
    expect(figures.map((value) => value.toFixed(4)).join(' ')).toBe(expected);
  });

  it.each(DRIVES)('%s follows a circle of radius v / ω', (name) => {
    const base = makeBase(robots[name]);
    drive(base, [0.2, 0, 0.8], 6);
    const { x, y, yaw } = base.truth;
    const [centreX, centreY] = [x - 0.25 * Math.sin(yaw), y + 0.25 * Math.cos(yaw)];
    const radius = () => Math.hypot(base.truth.x - centreX, base.truth.y - centreY);
    for (const value of drive(base, [0.2, 0, 0.8], 8, radius)) expect(value).toBeCloseTo(0.25, 4);
  });

  it('moves sideways on mecanum wheels only', () => {
    const bases = DRIVES.map((name) => makeBase(robots[name]));
    for (const base of bases) drive(base, [0, 0.2, 0], 5);
    expect(bases.map(({ truth }) => truth.vy.toFixed(3))).toEqual(['0.000', '0.000', '0.200']);
    expect([...bases[2].wheelSpeeds].map(Math.round)).toEqual([-4, 4, 4, -4]);
  });

  it('turns the wheels faster for a base that scrubs', () => {
    const base = makeBase(robotWith({ base_type: '4wd', angular_scale: 1.5 }));
    drive(base, [0, 0, 1], 6);
    expect(base.wheelSpeeds[1]).toBeCloseTo((1.5 * 0.1355) / 0.05, 3);
  });

  it.each([1, 1e308])('keeps the curvature of a command of %d m/s, which is too fast', (speed) => {
    const base = makeBase(robots['2wd']);
    drive(base, [speed, 0, speed], 8);
    expect(base.truth.wz / base.truth.vx).toBeCloseTo(1, 4);
    expect(base.wheelSpeeds[1]).toBeCloseTo((112 * Math.PI) / 30, 3);
  });

  it.each(DRIVES)('%s comes to a dead stop despite encoder noise', (name) => {
    const base = makeBase(robots[name], { noise: true });
    drive(base, [0.4, 0.1, 0.5], 2);
    drive(base, [0, 0, 0], 3);
    const parked = motionNow(base.truth);
    drive(base, [0, 0, 0], 60);
    expect(motionNow(base.truth)).toEqual(parked);
    expect(base.load.current).toBe(0);
  });
});

describe('against a wall', () => {
  it('stops at its radius, while the wheels and the odometry run on', () => {
    const base = makeBase({ ...robots['2wd'], radius: 0.31 }, { scene });
    const touching = drive(base, [0.25, 0, 0], 12, () => base.contact.touching);
    expect(base.truth.x).toBeCloseTo(1.69, 9);
    expect(base.truth.vx).toBeCloseTo(0, 9);
    expect(base.odometry.x).toBeCloseTo(1.1739 + 7 * 0.25, 3);
    expect(touching.indexOf(true)).toBe(touching.lastIndexOf(false) + 1);
    expect(base.contact.x).toBe(2);
    expect(base.contact.normalX).toBeCloseTo(-1, 9);
    expect(base.contact.speed).toBeCloseTo(0.25, 6);

    drive(base, [0, 0, 0], 3);
    drive(base, [-0.2, 0, 0], 1);
    expect(base.contact.touching).toBe(false);
  });

  it('reports the twist of its slide', () => {
    const base = makeBase(robots['2wd'], { scene, start: { x: 1.6, y: -1.4, yaw: Math.PI / 4 } });
    drive(base, [0.2, 0, 0], 6);
    expect(base.truth.vx).toBeCloseTo(0.1, 4);
    expect(base.truth.vy).toBeCloseTo(0.1, 4);
    expect(base.contact.speed).toBeCloseTo(0.2 * Math.SQRT1_2, 4);
  });

  it('stays in the room at any speed and step', () => {
    const part = fc.integer({ min: -100, max: 100 });
    const move = fc.tuple(part, part, part);
    const steps = fc.constantFrom(1e-6, TICK, 0.5, 30);
    const property = fc.property(
      fc.constantFrom(...DRIVES),
      fc.array(move),
      steps,
      (name, moves, dt) => {
        const robot = robotWith({ base_type: name, max_rpm: 50_000, wheel_diameter: 1 });
        const base = makeBase(robot, { scene, noise: true, dt });
        for (const [vx, vy, wz] of moves) {
          base.command(vx, vy, wz);
          for (let tick = 0; tick < 5; tick++) base.step();
          expect(distanceToWalls(scene.walls, base.truth.x, base.truth.y)).toBeGreaterThan(
            0.2 - 1e-4,
          );
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe('odometry', () => {
  it('is the true motion from the start pose when there is no noise', () => {
    const base = makeBase(robots.mecanum, { start: { x: 3, y: -2, yaw: Math.PI / 2 } });
    drive(base, [0.2, 0.1, 0.3], 10);
    expect(base.odometry.x).toBeCloseTo(base.truth.y + 2, 9);
    expect(base.odometry.y).toBeCloseTo(3 - base.truth.x, 9);
    expect(base.odometry.yaw).toBeCloseTo(wrapAngle(base.truth.yaw - Math.PI / 2), 9);
  });

  it.each(DRIVES)('of %s drifts as much as its variances say', (name) => {
    const runs = Array.from({ length: 1500 }, (_, seed) => {
      const base = makeBase(robots[name], { seed, noise: true });
      drive(base, [0.3, 0.1, 0.2], 6);
      return base;
    });
    const variance = variances(runs[0]);
    const errors = (key) => runs.map(({ odometry, truth }) => odometry[key] - truth[key]);
    // A variance from 1500 runs has a standard error of 3.7 %.
    for (const key of ['x', 'y', 'yaw', 'vx', 'wz', ...(name === 'mecanum' ? ['vy'] : [])]) {
      expect(Math.abs(meanSquare(errors(key)) / variance[key] - 1), key).toBeLessThan(0.12);
    }
    for (const [key, a, b] of [
      ['xy', 'x', 'y'],
      ['xYaw', 'x', 'yaw'],
      ['yYaw', 'y', 'yaw'],
    ]) {
      const others = errors(b);
      const measured =
        errors(a).reduce((sum, error, i) => sum + error * others[i], 0) / runs.length;
      const scale = Math.sqrt(variance[a] * variance[b]);
      expect(Math.abs(measured - variance[key]) / scale, key).toBeLessThan(0.12);
    }
  });

  it.each([0, 1])('has variances above zero that grow, with %d rpm of noise', (noise) => {
    const base = makeBase(robotWith({}, { wheel_noise_rpm: noise }));
    const first = variances(base);
    drive(base, [0.2, 0, 0], 2);
    for (const key of ['vx', 'vy', 'wz', 'x', 'y', 'yaw']) expect(first[key]).toBeGreaterThan(0);
    for (const key of ['x', 'y', 'yaw']) {
      expect(variances(base)[key]).toBeGreaterThan(first[key]);
    }
  });

  it('repeats for the same seed and source, and only then', () => {
    const [first, again, ...others] = [{}, {}, { seed: 2 }, { source: 'other' }].map((options) => {
      const base = makeBase(robots['2wd'], { noise: true, ...options });
      return drive(base, [0.2, 0, 0.1], 1, () => base.odometry.x);
    });
    expect(again).toEqual(first);
    for (const other of others) expect(other).not.toEqual(first);
  });
});

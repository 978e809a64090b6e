import { describe, expect, it } from 'vitest';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { createKinematics } from '../../src/drive/bases/index.js';
import { closedForms, motionLimits, stepTest } from '../../src/drive/performance.js';
import { robotWith } from './robots.js';

/** Checks a row of figures, each to the decimals that it is written with. */
function expectFigures(robot, row) {
  const forms = closedForms(robot);
  const straight = stepTest(robot, 'straight');
  const limits = motionLimits(robot);
  const actual = [
    ...[forms.topSpeed, forms.acceleration, forms.saggedAcceleration],
    ...[straight.peakSpeed, stepTest(robot, 'spin').peakSpeed],
    ...[straight.peakAcceleration, straight.riseTime, straight.coast],
    ...[limits.maxRpmRatio, limits.linear, limits.angular],
    ...[limits.linearAcceleration, limits.angularAcceleration],
  ];
  const expected = row.split(' ');
  expect(actual.map((value, i) => value.toFixed(expected[i].split('.')[1].length))).toEqual(
    expected,
  );
}

describe("linorobot2's reference figures", () => {
  const MECANUM = '0.6902 3.169 2.571 0.6413 2.844 3.339 0.50 0.1175 0.80 0.29 0.69 0.80 0.87';

  it.each([
    ['2wd', '0.6902 3.169 2.571 0.6673 4.925 3.434 0.46 0.1225 0.80 0.30 1.20 0.80 1.50'],
    ['4wd', '0.6902 3.169 2.571 0.6413 4.733 3.339 0.50 0.1175 0.80 0.29 1.15 0.80 1.44'],
    ['mecanum', MECANUM],
  ])('hold for the built-in %s', (name, row) => expectFigures(loadRobot(name), row));

  it('hold tick by tick', () => {
    const robot = loadRobot('');
    const { speedPerRpm, rotationRadius, ceilingRpm } = createKinematics(robot);
    const { speeds } = stepTest(robot, 'straight');
    const rpm = [1, 2, 5, 10, 25, 50].map((tick) => (speeds[tick] / speedPerRpm).toFixed(3));
    expect(rpm.join(' ')).toBe('13.052 24.358 51.822 81.940 117.016 127.443');
    expect([rotationRadius, ceilingRpm]).toEqual([0.1355, 112]);
  });
});

it('reports a robot too heavy to move as motionless', () => {
  const robot = robotWith({}, { robot_mass: 500 });
  expect(closedForms(robot)).toEqual({ topSpeed: 0, acceleration: 0, saggedAcceleration: 0 });
  expect(stepTest(robot, 'straight')).toMatchObject({ peakSpeed: 0, riseTime: Infinity });
});

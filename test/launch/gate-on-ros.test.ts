// linorobot2's acceptance gate, with its own limits, measured by an rclpy node.
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { usualTwistType } from '../../src/ros/topics/twist-types.js';
import { startRayrover } from '../support/cli.js';
import { hasRos, ros, startPython } from '../support/ros.js';

const GATE = fileURLToPath(new URL('gate.py', import.meta.url));
const DRIVE_SECONDS = 5;
/** The gate's 0.05 s, as whole ticks of its clock, which is the odometry. */
const COMMAND_SECONDS = 0.06;
const RANGES = {
  field: [5e-6, 5e-3],
  pressure: [50e3, 115e3],
  temperature: [-20, 85],
  voltage: [4, 60],
  percentage: [0, 1],
  quaternion: [0.95, 1.05],
  acceleration: [5, 30],
  start: [0, 0.25],
  oldest_stamp: [0, 5],
};

function movesOf(drivetrain) {
  const sideways = drivetrain === 'mecanum' ? 0.2 : 0;
  return [
    [0.25, 0, 0],
    [-0.25, 0, 0],
    [0.2, 0, 0.8],
    [0.2, 0, -0.8],
    [0, 0, 1.5],
    [0, 0, -1.5],
    [0, sideways, 0],
    [0, -sideways, 0],
  ];
}

function checkMove([vx, vy, wz], { twist, distance, angle, gap }, label) {
  const within = (found, wanted, least) =>
    expect(Math.abs(found - wanted), label).toBeLessThan(Math.max(least, 0.45 * Math.abs(wanted)));
  within(twist[0], vx, 0.12);
  within(twist[1], vy, 0.12);
  within(twist[2], wz, 0.45);
  expect(distance, label).toBeGreaterThanOrEqual(0.55 * Math.hypot(vx, vy) * DRIVE_SECONDS);
  expect(angle, label).toBeGreaterThanOrEqual(0.55 * Math.abs(wz) * DRIVE_SECONDS);
  expect(gap, label).toBeLessThan(0.5);
}

async function passGate(drivetrain) {
  const namespace = `gate_${drivetrain}`;
  const moves = movesOf(drivetrain);
  const robot = ['sim_base:=true', `config_file:=${drivetrain}`, `namespace:=${namespace}`];
  await startRayrover([
    'launch',
    'ros:=true',
    'rosbridge:=false',
    'ekf:=false',
    // The clock waits for the gate, which a busy machine may leave behind.
    ...[
      'speed:=4',
      'governor:=true',
      `governor_rate:=${1 / COMMAND_SECONDS}`,
      'governor_timeout:=1',
    ],
    ...robot,
  ]).printed(/Ready/);
  const stamped = usualTwistType(ros.distro).endsWith('Stamped');
  const { stdout, stderr } = await startPython(GATE, [
    namespace,
    JSON.stringify(moves),
    `${stamped}`,
  ]).ended;
  expect(stdout, stderr).not.toBe('');
  const report = JSON.parse(stdout);

  for (const [topic, least] of Object.entries({ odom: 10, 'imu/data': 20, scan: 8 })) {
    expect(report.rates[topic], topic).toBeGreaterThanOrEqual(least);
  }
  expect(report.frames).toMatchObject({ odom: 'odom', 'imu/data': 'imu_link', scan: 'laser' });
  for (const [name, [least, most]] of Object.entries(RANGES)) {
    expect(report[name], name).toBeGreaterThanOrEqual(least);
    expect(report[name], name).toBeLessThanOrEqual(most);
  }
  expect(report.moves).toHaveLength(8);
  moves.forEach((move, i) => checkMove(move, report.moves[i], `${drivetrain} at ${move}`));
}

// Side by side, since the drive suite is mostly waiting.
it.skipIf(!hasRos)('passes on all three drivetrains', { timeout: 180_000 }, async () => {
  await Promise.all(['2wd', '4wd', 'mecanum'].map(passGate));
});

import { describe, expect, it } from 'vitest';
import { twist } from '../nodes/simulate.js';
import { mean } from '../drive/robots.js';
import { launchRobot, yamlFile } from './in-process.js';

const ALL = 'odom ground_truth scan sonar imu/data imu/mag pressure temperature battery'.split(' ');
const robot = (base_controller, rest = {}) => yamlFile({ base_controller, ...rest });
const cellX = (message) => message.pose.pose.position.x;

describe('the default robot', () => {
  it('has every sensor, each at its rate', async () => {
    const { seen, heard } = await launchRobot({ duration: 4 });
    expect(heard).toEqual(ALL);
    expect(heard.map((topic) => seen[topic].length)).toEqual([200, 200, 40, 40, 200, 200, 4, 4, 4]);
    expect(seen.pressure[0].fluid_pressure).toBeCloseTo(101325, -2);
    expect(seen.temperature[0].temperature).toBeCloseTo(25, 0);
  });

  it('has a compass that agrees with the IMU', async () => {
    const { seen } = await launchRobot({ duration: 1, yaw: 1, noise: false });
    const { x, y } = seen['imu/mag'].at(-1).magnetic_field;
    const { z, w } = seen['imu/data'].at(-1).orientation;
    expect([Math.atan2(x, y), 2 * Math.atan2(z, w)]).toEqual([
      expect.closeTo(1),
      expect.closeTo(1),
    ]);
    expect(Math.hypot(x, y)).toBeCloseTo(50e-6, 9);
  });
});

it.each([
  ['imu', ['imu/data', 'imu/mag']],
  ['mag', ['imu/mag']],
  ['env', ['pressure', 'temperature']],
  ['sonar', ['sonar']],
  ['ld19', ['scan']],
  ['battery', ['battery']],
])('use_sim_%s: off leaves nobody publishing %j, and the robot gets ready', async (flag, gone) => {
  let publishers;
  const { heard, logged } = await launchRobot(
    { duration: 2, config_file: robot({ sensors: { [`use_sim_${flag}`]: 'off' } }) },
    {
      attach: ({ clock, graph }) =>
        clock.every(
          1,
          'end',
          () => void (publishers = gone.flatMap((one) => graph.publishers(`/${one}`))),
        ),
    },
  );
  expect(heard).toEqual(ALL.filter((topic) => !gone.includes(topic)));
  expect(publishers).toEqual([]);
  expect(logged).toMatch(/Ready/);
});

it('casts the sonar from its own mount, and clamps open space to its range', async () => {
  const config_file = robot({}, { geometry: { sonar: { x: 0.1, y: 0.1, yaw: Math.PI / 2 } } });
  const rangeAt = async (y) =>
    (await launchRobot({ config_file, x: -1, y, noise: false, duration: 0.2 })).seen.sonar[0];
  expect(await rangeAt(1)).toMatchObject({
    range: expect.closeTo(1.9, 3),
    field_of_view: expect.closeTo(Math.PI / 6, 6),
    header: { frame_id: 'sonar_link' },
  });
  expect((await rangeAt(-2)).range).toBe(4);
});

it('occludes and masks the lidar, and keeps the raw scan', async () => {
  const config_file = robot({
    lidar: { mask: { sectors: [[350, 10]] } },
    simulation: { lidar_occlusion: [[80, 100]], lidar_occlusion_range: 0.15 },
  });
  const args = { config_file, noise: false, duration: 0.2 };
  const sides = ({ ranges }) => [0, 114, 342].map((beam) => Number(ranges[beam].toFixed(3)));
  const { seen } = await launchRobot({ ...args, profile: 'linorobot2' });
  expect(sides(seen.scan[0])).toEqual([NaN, 0.15, 3]);
  expect(sides(seen.scan_raw[0])).toEqual([2, 0.15, 3]);
  expect([0, 342].map((beam) => seen.scan[0].intensities[beam])).toEqual([0, 200]);
  expect((await launchRobot(args)).heard).toContain('scan_raw');
});

it('reports a dip that is over before the second is', async () => {
  const command = (t) => (t > 1.05 && t < 1.3 ? twist(0.6) : undefined);
  const config_file = robot({ simulation: { battery_sag_tau_ms: 0 } });
  const { seen } = await launchRobot({ config_file, noise: false, duration: 5 }, { command });
  const [before, during, , , after] = seen.battery.map(({ voltage }) => voltage);
  expect(before - during).toBeGreaterThan(0.3);
  expect(after).toBeCloseTo(before, 1);
});

it.each([true, false])('stops short of a wall, yet turns and backs (sonar: %s)', async (sonar) => {
  const config_file = robot({
    safety_stop: { enabled: true, range_m: 0.6 },
    sensors: { use_sim_sonar: sonar },
  });
  const command = (t) => (t < 10 ? twist(0.25) : twist(-0.25));
  const { seen, logged } = await launchRobot({ config_file, duration: 13 }, { command });
  const [held, left] = [seen.ground_truth[499], seen.ground_truth.at(-1)].map(cellX);
  expect(held).toBeGreaterThan(1.3);
  expect(held).toBeLessThan(1.55);
  expect(left).toBeLessThan(held - 0.5);
  expect([0, 499, 649].map((tick) => seen.safety_stop[tick].data)).toEqual([false, true, false]);
  expect(logged).not.toMatch(/Hit/);
});

it('stops a robot that is wider than its safety range', async () => {
  const config_file = robot({ safety_stop: true, simulation: { robot_radius: 0.35 } });
  const command = () => twist(0.1);
  const { seen, logged } = await launchRobot({ config_file, duration: 20 }, { command });
  expect(cellX(seen.ground_truth.at(-1))).toBeCloseTo(1.57, 1);
  expect(logged).not.toMatch(/Hit/);
});

it('refuses a safety stop that has nothing to see with', async () => {
  const args = { config_file: robot({ safety_stop: true }), sensors: 'vlp16', duration: 1 };
  await expect(launchRobot(args)).rejects.toThrow(/no fixed sonar or 2D lidar/);
});

it.each([true, false])(
  'slows as its pack drains only if charge_affects_motors (%s)',
  async (on) => {
    const config_file = robot(
      {
        pins: { battery: { min_v: 6, max_v: 12, capacity_ah: 0.01 } },
        simulation: { charge_affects_motors: on },
      },
      { kinematics: { max_rpm_ratio: 1 } },
    );
    const { seen } = await launchRobot(
      { config_file, duration: 30 },
      { command: () => twist(0, 9) },
    );
    const rateAt = (t) =>
      mean(seen.ground_truth.slice(50 * t, 50 * t + 25).map((one) => one.twist.twist.angular.z));
    const drained = seen.battery.findIndex(({ percentage }) => percentage < 0.4);
    expect(rateAt(drained + 1) / rateAt(3) < 0.85).toBe(on);
  },
);

it('adds the depth camera, and leaves the lidar out, on request', async () => {
  const { heard, logged } = await launchRobot({ sim_depth: 'yes', lidar: false, duration: 0.2 });
  expect(heard).not.toContain('scan');
  expect(logged).toMatch(/depth_camera: \d+ x \d+ rays/);
});

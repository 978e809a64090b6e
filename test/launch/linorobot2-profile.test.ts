import { describe, expect, it, vi } from 'vitest';
import { twist } from '../nodes/simulate.js';
import { mean } from '../drive/robots.js';
import { hasSamples, samplePath, scratchFolder } from '../support/files.js';
import { launchRobot, paramsFor, secondsAt, yamlFile } from './in-process.js';

const diagonalOf = (matrix, size) => [...matrix].filter((_, i) => i % (size + 1) === 0);
const lino = (args, options) => launchRobot({ sim_base: true, duration: 2, ...args }, options);
const withBase = (parameters, args = {}, options = {}) =>
  lino({ params_file: paramsFor('sim_base_node', parameters), ...args }, options);
const gapsOf = (messages) =>
  messages.slice(1).map((one, i) => Number((secondsAt(one) - secondsAt(messages[i])).toFixed(3)));

it("has the firmware's frames, covariances and gravity", async () => {
  const { seen } = await lino({ duration: 5 });
  const [odom, imu, battery] = ['odom/unfiltered', 'imu/data', 'battery'].map((one) =>
    seen[one].at(-1),
  );
  expect([odom.header.frame_id, odom.child_frame_id]).toEqual(['odom', 'base_footprint']);
  expect(diagonalOf(odom.pose.covariance, 6)).toEqual([1e-4, 1e-4, 0, 0, 0, 1e-4]);
  expect(diagonalOf(odom.twist.covariance, 6)).toEqual([1e-5, 1e-5, 0, 0, 0, 1e-5]);
  expect(imu.linear_acceleration_covariance[4]).toBeCloseTo(5.1e-4, 5);
  expect(imu.angular_velocity_covariance[8]).toBeCloseTo(3e-6, 9);
  expect(imu.orientation_covariance[0]).toBeCloseTo(1e-4, 9);
  expect(mean(seen['imu/data'].map((one) => one.linear_acceleration.z))).toBeCloseTo(0.1, 1);
  expect(seen['imu/mag'][0].magnetic_field_covariance[0] / 4e-14).toBeCloseTo(1, 2);
  expect(seen.pressure[0]).toMatchObject({
    fluid_pressure: 101325,
    variance: 0,
    header: { frame_id: 'base_link' },
  });
  expect(battery).toMatchObject({
    header: { frame_id: '' },
    power_supply_status: 0,
    percentage: expect.closeTo(1),
  });
});

it('publishes odom and its transform itself where there is no EKF, and says so', async () => {
  const { seen, edges, logged } = await lino();
  expect([seen.odom.length, edges('odom', 'base_link').length]).toEqual([100, 100]);
  expect(logged).toMatch(/robot_localization is not installed/);
});

it('is chosen by sim_base, unless a profile is given', async () => {
  expect((await lino({ profile: 'nav2' })).heard).not.toContain('odom/unfiltered');
});

it("takes the file's covariances, and does not trust a heading with no compass", async () => {
  const config_file = yamlFile({
    base_controller: {
      sensors: { use_sim_mag: false },
      imu_tuning: { gyro_cov: [1, 2, 3], twist_cov: 0.5 },
    },
  });
  const { seen } = await lino({ config_file });
  expect(diagonalOf(seen['imu/data'][0].angular_velocity_covariance, 3)).toEqual([1, 2, 3]);
  expect(seen['imu/data'][0].orientation_covariance[8]).toBe(1e6);
  expect(seen['odom/unfiltered'][0].twist.covariance[0]).toBe(0.5);
});

it('makes topic_prefix the namespace, and the prefix of every frame', async () => {
  const config_file = yamlFile({ base_controller: { topic_prefix: '/r1/' } });
  const { seen, heard, edges } = await lino({ config_file }, { namespace: 'r1' });
  const frames = heard.flatMap((topic) => [
    seen[topic][0].header.frame_id,
    seen[topic][0].child_frame_id,
  ]);
  expect(frames.filter((frame) => frame && !frame.startsWith('r1/'))).toEqual(['world']);
  expect(edges('r1/odom', 'r1/base_link')).not.toEqual([]);
  expect(edges('r1/base_link', seen.scan[0].header.frame_id)).toHaveLength(1);
});

it('also drives on cmd_vel_unstamped', async () => {
  const attach = (context) => {
    const publisher = context.publisher('cmd_vel_unstamped', 'geometry_msgs/msg/Twist');
    context.clock.every(0.05, 'control', () => publisher.publish(twist(0.25)));
  };
  const { seen } = await lino({ stamped_cmd_vel: true }, { attach });
  expect(seen.ground_truth.at(-1).twist.twist.linear.x).toBeCloseTo(0.25, 1);
});

describe("sim_base_node's parameters", () => {
  it('delay and jitter messages, which keep their stamps and order', async () => {
    const { seen } = await withBase(
      { transport_delay_ms: 100, transport_jitter_ms: 15 },
      { duration: 10 },
    );
    for (const topic of ['odom/unfiltered', 'imu/data']) {
      const delays = seen[topic].map((one) => one.heardAt - secondsAt(one));
      expect(new Set(gapsOf(seen[topic]))).toEqual(new Set([0.02]));
      expect(mean(delays)).toBeCloseTo(0.1, 2);
      expect(Math.min(...delays)).toBeCloseTo(0.086, 2);
      expect(Math.max(...delays)).toBeCloseTo(0.115, 2);
    }
    expect(seen.ground_truth.every((one) => one.heardAt - secondsAt(one) < 1e-9)).toBe(true);
  });

  it('stall the loop at intervals, while the robot rolls on and odometry catches up', async () => {
    const stall = { control_stall_ms: 400, control_stall_every_s: 2 };
    const { seen } = await withBase(stall, { duration: 5 }, { command: () => twist(0.25) });
    expect(gapsOf(seen['odom/unfiltered']).filter((gap) => gap > 0.02)).toEqual([0.42, 0.42]);
    expect([seen.ground_truth.length, seen.scan.length]).toEqual([250, 50]);
    const [believed, truth] = [seen['odom/unfiltered'], seen.ground_truth].map(
      (one) => one.at(-1).pose.pose.position.x,
    );
    expect(truth).toBeGreaterThan(1.1);
    expect(believed).toBeCloseTo(truth, 1);
  });

  it('stall it when the command changes', async () => {
    const stall = { control_stall_ms: 300, control_stall_on_command_change: true };
    const command = (t) => twist(t < 7 ? 0 : 0.2 + t * 1e-4);
    const { seen } = await withBase(stall, { duration: 12 }, { command });
    expect(gapsOf(seen['odom/unfiltered']).filter((gap) => gap > 0.02)).toEqual([0.32]);
  });

  it('refuse a stall without measured_dt', async () => {
    await expect(withBase({ control_stall_ms: 300, measured_dt: false })).rejects.toThrow(
      /needs measured_dt/,
    );
  });

  it('name the robot for every node, and cannot leave odom without a transform', async () => {
    const { edges } = await withBase({ params: 'mecanum', publish_tf: false });
    expect(edges('base_link', 'front_left_wheel_link')).not.toEqual([]);
    expect(edges('odom', 'base_link')).not.toEqual([]);
  });

  it('set the rate', async () => {
    const { seen } = await withBase({ rate: 25 });
    expect(
      [gapsOf(seen['odom/unfiltered']), gapsOf(seen.scan)].map((gaps) => [...new Set(gaps)]),
    ).toEqual([[0.04], [0.1]]);
  });
});

it.each([
  [921_600, 500, 500],
  [460_800, 500, 0],
  [115_200, 125, 0],
])('fits what it can through %d baud', async (baudrate, odometry, inertial) => {
  const config_file = yamlFile({
    base_controller: { baudrate, simulation: { transport_rate_limit: true } },
  });
  const { seen } = await lino({ config_file, duration: 10 });
  expect([seen['odom/unfiltered'].length, seen['imu/data'].length]).toEqual([odometry, inertial]);
});

it("gives sim_laser_node's room to the whole simulation", async () => {
  const parameters = {
    map_width: 4,
    wall_obstacle: false,
    walls: [0],
    offset_x: 0.1,
    occlusion: [85, 10],
    frame_id: 'eye',
  };
  const { seen, edges } = await lino(
    { params_file: paramsFor('sim_laser_node', parameters), noise: false, duration: 10 },
    { command: (t) => t > 1 && twist(-0.3) },
  );
  const { ranges, header } = seen.scan[0];
  expect([ranges[0], ranges[228], ranges[114]]).toEqual(
    [1.9, 2.1, 0.12].map((one) => expect.closeTo(one)),
  );
  expect(edges('base_link', header.frame_id)).toMatchObject([
    { child_frame_id: 'eye', transform: { translation: { x: 0.1 } } },
  ]);
  expect(seen.ground_truth.at(-1).pose.pose.position.x).toBeCloseTo(-1.8, 3);
});

it("finds world_map in COCKPIT_MAPS_DIR, and keeps the file's start in it", async () => {
  const folder = scratchFolder({
    'lab.yaml':
      'image: lab.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.1',
    'lab.pgm': `P2 5 5 255 ${'255 255 255 255 0 '.repeat(5)}`,
  });
  vi.stubEnv('COCKPIT_MAPS_DIR', folder);
  const config_file = yamlFile({
    base_controller: { simulation: { world: 'map', world_start: [1, 2, 0] } },
  });
  const { seen } = await lino({ config_file, world_map: 'lab.yaml', noise: false });
  expect(seen.scan[0].ranges[0]).toBeCloseTo(3, 4);
  await expect(lino({ config_file })).rejects.toThrow(
    /file\.yaml:1: The world is "map", but no map/,
  );
});

describe.skipIf(!hasSamples)("a real robot's file", () => {
  const fileOf = (name) => samplePath('robots', `${name}_config.yaml`);

  it.each([
    ['xrp', true],
    ['pico2_mecanum', true],
    ['makerspet_mini', false],
    ['rover_pico2', true],
  ])('%s gives a twin that drives in the chosen world', async (name, hasImu) => {
    const args = {
      config_file: fileOf(name),
      world: 'rooms',
      serial_port: '/dev/null',
      duration: 3,
    };
    const { seen, heard } = await lino(args, { command: () => twist(0.15) });
    expect(seen.scan[0].ranges[0]).toBeCloseTo(1.45, 0);
    expect(seen.ground_truth.at(-1).twist.twist.linear.x).toBeCloseTo(0.15, 1);
    expect(heard.includes('imu/data')).toBe(hasImu);
  });

  it('is refused in mode sim, and told what to do', async () => {
    await expect(launchRobot({ config_file: fileOf('xrp'), mode: 'sim' })).rejects.toThrow(
      /\[SIM REFUSED\].*sim_base:=true/s,
    );
  });
});

import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { scratchFolder } from '../../support/files.js';
import { joint, urdfOf } from '../../support/urdf.js';
import { refusal, robotOf, withController } from './files.js';

const simulated = (simulation, rest = {}) => withController({ simulation }, rest);
const near = (values) => values.map((value) => expect.closeTo(value, 12));
const radians = (...degrees) => near(degrees.map((angle) => (angle * Math.PI) / 180));
const savedUrdf = (...parts) =>
  join(scratchFolder({ 'r.urdf': urdfOf('base_link', ...parts) }), 'r.urdf');

describe('the sensors', () => {
  it("have linorobot2's errors by default", () => {
    const { imu, magnetometer, covariances, wheelErrors, safetyRange } = loadRobot('');
    expect(imu.gyro).toEqual({
      noise: 0.003,
      bias: [0, 0, 0],
      drift: 0.0015,
      driftLimit: 0.004,
      scaleError: 0.01,
    });
    // The variances that its firmware publishes.
    expect(imu.accelerometer.noise ** 2 / 3).toBeCloseTo(5.1e-4, 6);
    expect(magnetometer.noise ** 2 / 3).toBeCloseTo(4e-14, 16);
    expect(magnetometer.calibration).toEqual([6e-6, -4e-6, 2.5e-6]);
    expect([covariances, wheelErrors.slip, safetyRange]).toEqual([{}, 0, undefined]);
  });

  it('are read into SI units', () => {
    const robot = withController({
      simulation: {
        gyro_bias: 0.01,
        accel_bias: [1, '2', 3],
        imu_mount_pitch_deg: 90,
        mag_heading_deg: -180,
        mag_noise: 2,
      },
      sensors: { orientation_stddev: 50, imu: 'MPU6050', env: 'BME280' },
      imu_tuning: { gyro_cov: '1e-5', pose_cov: [1, 2, 3, 4, 5, 6], twist_cov: '' },
      safety_stop: 'on',
    });
    expect(robot).toMatchObject({
      imu: {
        gyro: { bias: [0.01, 0.01, 0.01] },
        accelerometer: { bias: [1, 2, 3] },
        tilt: { roll: 0, pitch: Math.PI / 2 },
        orientationDeviation: 50,
      },
      magnetometer: { noise: 2e-6, heading: -Math.PI },
      safetyRange: 0.25,
    });
    expect(robot.covariances).toEqual({
      accelerometer: [1.5e-3, 1.5e-3, 1.5e-3],
      gyro: [1e-5, 1e-5, 1e-5],
      environment: [3, 0.25, 9e-4],
      pose: [1, 2, 3, 4, 5, 6],
    });
  });

  const USUAL = [6, -4, 2.5];
  const sensors = { mag_bias: [1, 2, 3] };
  it.each([
    [{ sensors }, USUAL, [1, 2, 3]],
    [{ sensors, imu_tuning: { mag_bias: [0, 0, 9e-6] } }, USUAL, [0, 0, 9]],
    [{ sensors, pins: { battery: 26 } }, [1, 2, 3], [1, 2, 3]],
    [{ sensors: { mag_bias: [0, 0, 0] } }, USUAL, USUAL],
    [
      { sensors: { mag_bias: [0, 0, 0] }, simulation: { mag_hard_iron: [5, 0, 0] } },
      [5, 0, 0],
      [0, 0, 0],
    ],
  ])('%j has the iron %j and the calibration %j', (controller, iron, calibration) => {
    const tesla = (field) => near(field.map((part) => part * 1e-6));
    expect(withController(controller).magnetometer).toMatchObject({
      hardIron: tesla(iron),
      calibration: tesla(calibration),
    });
  });

  it.each([
    [{}, [350, 380]],
    [{ yaw: Math.PI / 2 }, [260, 290]],
    [{ roll: Math.PI }, [-380, -350]],
  ])("turn a sector from the robot's front to that of a lidar at %j", (laser, expected) => {
    const controller = {
      lidar: { mask: { sectors: [[350, 20]] } },
      simulation: { lidar_occlusion: [[350, 20]] },
    };
    const rpy = `${laser.roll ?? 0} 0 ${laser.yaw ?? 0}`;
    const urdf = savedUrdf(joint('base_link', 'laser', '0 0 0.1', rpy));
    for (const { lidarShadows } of [
      withController(controller, { geometry: { laser } }),
      withController(controller, { geometry: { urdf } }),
    ]) {
      expect(lidarShadows).toMatchObject({
        maskSectors: [radians(...expected)],
        occlusion: [radians(...expected)],
      });
    }
  });

  it("sit on a URDF's links", () => {
    const refitted = loadRobot('', savedUrdf(joint('base_link', 'lidar_link', '0 0 0.5')));
    expect(refitted.sensors[0]).toMatchObject({ frame: 'lidar_link', mount: { pose: { z: 0.5 } } });
    expect(refitted.height).toBeCloseTo(0.58, 9);
  });
});

it.each([
  [{ wheel_size_error: 0.01 }, {}, { sizeErrors: [0.01, 0.01, 0.01, 0.01] }],
  [
    { wheel_size_error: [0.01, 0.02], wheel_slip: 0.1 },
    {},
    { sizeErrors: [0.01, 0.02, 0.01, 0.02], slip: 0.1 },
  ],
  [{}, { counts_per_rev: 585 }, { encoderTicks: 0 }],
  [{ encoder_ticks: 1 }, {}, { encoderTicks: 1 }],
  [{ encoder_ticks: 'yes' }, { counts_per_rev: 585, encoder_ppr: 11 }, { encoderTicks: 585 }],
  [{ encoder_ticks: true }, { encoder_ppr: 11, gear_ratio: 30 }, { encoderTicks: 1320 }],
])('the wheels of %j and %j have the errors %j', (simulation, kinematics, expected) => {
  expect(simulated(simulation, { kinematics }).wheelErrors).toMatchObject(expected);
});

it('reads the link', () => {
  const simulation = { transport_delay_ms: 30, control_stall_ms: 200, transport_rate_limit: true };
  expect(
    withController({ simulation, baudrate: 115200, qos: 'Reliable', topic_prefix: '/a/b/' }),
  ).toMatchObject({
    linkFaults: { delay: 0.03, jitter: 0, stall: 0.2, stallEvery: 5, bytesPerSecond: 11520 },
    reliable: true,
    topicPrefix: 'a/b',
  });
  expect(withController({ topic_prefix: 'my robot' })).toMatchObject({
    topicPrefix: '',
    warnings: [expect.stringMatching(/:2: The prefix .* is ignored/)],
  });
});

it('finds a URDF and meshes beside the file', () => {
  const mesh = { base: 'my body.stl', wheel: 'package://a/wheel.stl' };
  const { links } = robotOf({ geometry: { mesh } });
  const uris = links.flatMap(({ visuals = [] }) => visuals.flatMap(({ shape }) => shape.uri ?? []));
  expect(uris).toEqual(['file:///robots/my%20body.stl', mesh.wheel, mesh.wheel]);
  expect(() => robotOf({ geometry: { urdf: '../a.urdf' } })).toThrow(
    refusal(/URDF \/a.urdf does not/),
  );
});

it("finds a map beside the file, or else in linorobot2's folder", () => {
  const naming = (map) => `base_controller: { simulation: { world_map: ${map} } }`;
  const folder = scratchFolder({
    'a.yml': naming('a'),
    'b.yml': naming('b'),
    a: '',
    'maps/a': '',
    'maps/b': '',
  });
  vi.stubEnv('COCKPIT_MAPS_DIR', join(folder, 'maps'));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(loadRobot(join(folder, 'a.yml')).world.source).toBe(join(folder, 'a'));
  expect(loadRobot(join(folder, 'b.yml')).world.source).toBe(join(folder, 'maps/b'));
});

describe('a footprint', () => {
  const BOX = '[[0.3, 0.4], [-0.3, 0.4], [-0.3, -0.1], [0.3, -0.1]]';
  const expected = { radius: 0.5, footprint: JSON.parse(BOX).flat(), warnings: [] };
  const nav2 = (footprint) => ({
    nav2: { global_costmap: { ros__parameters: { footprint, robot_radius: 0.1 } } },
  });

  it.each([[BOX], [JSON.parse(BOX)], [[...JSON.parse(BOX), [0.3, 0.4]]]])(
    'is read from %j',
    (footprint) => {
      expect(simulated({ footprint })).toMatchObject(expected);
    },
  );

  it("is Nav2's, unless the simulation has its own radius", () => {
    expect(simulated({}, nav2(BOX))).toMatchObject(expected);
    expect(simulated({ robot_radius: 0.2 }, nav2(BOX))).toMatchObject({
      radius: 0.2,
      footprint: undefined,
    });
    expect(simulated({}, nav2('[]'))).toMatchObject({ footprint: undefined, warnings: [] });
    expect(simulated({}, nav2('[[1, 1], [2, 1], [2, 2]]'))).toMatchObject({
      radius: expect.closeTo(0.15, 9),
      warnings: [expect.stringMatching(/:6: This footprint is not simulated.*round \(0, 0\)/)],
      nearMisses: [expect.objectContaining({ exitStatus: 2 })],
    });
  });

  it('may be any star, but not with two neighbours of a convex one swapped', () => {
    const reaches = fc.array(fc.double({ min: 0.05, max: 2, noNaN: true }), {
      minLength: 4,
      maxLength: 64,
    });
    const star = (radii) =>
      radii.map((radius, i) =>
        [Math.cos, Math.sin].map((part) => radius * part((2 * Math.PI * i) / radii.length)),
      );
    fc.assert(
      fc.property(reaches, (radii) => {
        expect(simulated({ footprint: star(radii) }).radius).toBeCloseTo(Math.max(...radii), 9);
        const [first, second, ...rest] = star(radii.map(() => 1));
        expect(() => simulated({ footprint: [second, first, ...rest] })).toThrow(/neither cross/);
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});

it.each([
  ['simulation: { footprint: [[1, 0], [0, 1]] }', /3 to 64 corners/],
  [
    `simulation: { footprint: ${JSON.stringify(Array.from({ length: 65 }, (_, i) => [1, i / 10]))} }`,
    /3 to 64/,
  ],
  ['simulation: { footprint: round }', /3 to 64 corners/],
  ['simulation: { footprint: "[[1, 0], [0, 1], [-1, x]]" }', /a number from -10 to 10/],
  ['simulation: { footprint: [[1, 0], [0, 1], [-1]] }', /a list of \[x, y\]/],
  ['simulation: { footprint: [[1, 0], [0, 1], [-1, 0]] }', /round \(0, 0\)/],
  ['simulation: { wheel_size_error: [0, 0, 0] }', /one number, or a list of 2 or 4/],
  ['simulation: { wheel_size_error: 5 }', /-0.5 to 0.5, but is 5/],
  ['simulation: { encoder_ticks: lots }', /true, false, or the counts/],
  ['simulation: { lidar_occlusion: [[0, 360]] }', /neither empty nor the whole/],
  ['imu_tuning: { pose_cov: [1, 2, 3] }', /a list of 6/],
  ['lidar: { mask: { boxes: [{ min_x: 0 }] } }', /max_x" is missing/],
  ['lidar: { model: rplidar_a1 }', /no lidar model.*Did you mean "a1"/s],
  ['safety_stop: maybe', /safety_stop/],
  ['console: uart1', /one of usb, uart0/],
  ['domain_id: 233', /0 to 232/],
])('refuses case %#, with its line', (keys, message) => {
  const load = () => robotOf(`base_controller:\n  name: sim\n  ${keys}`);
  expect(load).toThrow(refusal(/my.yaml:3: /));
  expect(load).toThrow(message);
});

import { expect, it } from 'vitest';
import { scratchFolder } from '../../support/files.js';
import { FOOTPRINT_ROOTED } from '../../support/urdf.js';
import { refusal, robotOf } from './files.js';

const LEGACY = `robot: { active_target: pico2 }
targets:
  gendrv: { mcu: esp32 }
  pico2:
    sensors:
      imu: FAKE
      mag: fake
      use_fake_wheel: yes
      use_fake_env: no
    lidar: { use_fake_ld19: off }
ekf:
  ekf_filter_node:
    ros__parameters:
      base_link_frame: base_footprint
      imu0_remove_gravitational_acceleration: yes
`;

it('reads each old spelling, with a notice at its line', () => {
  const { warnings, has, hardware, yaml } = robotOf(LEGACY);
  expect(warnings).toEqual(
    [
      /:4: "targets.pico2"/,
      /:8: .*use_fake_/,
      /:6: "imu: FAKE/,
      /:7: "mag: FAKE/,
      /:14: /,
      /:15: /,
    ].map((notice) => expect.stringMatching(notice)),
  );
  expect(has).toMatchObject({ imu: true, barometer: false, lidar: false });
  expect(hardware).toMatchObject({
    board: { name: 'pico2' },
    devices: { wheels: 'simulated', magnetometer: 'simulated' },
  });
  expect(yaml.value).toHaveProperty('ekf.ekf_filter_node.ros__parameters', {
    base_link_frame: 'base_link',
    imu0_remove_gravitational_acceleration: false,
  });
});

it('blames the line that the user wrote', () => {
  expect(() => robotOf(LEGACY.replace('env: no', 'env: never'))).toThrow(refusal(/:9: /));
  expect(() => robotOf(LEGACY.replace('target: pico2', 'target: pico'))).toThrow(
    refusal(/:1: .*Did you mean "pico2"/s),
  );
});

it("prefers today's spelling, and leaves the EKF's frame to a URDF", () => {
  const both = 'base_controller: { sensors: { use_fake_imu: true, use_sim_imu: false } }';
  expect(robotOf(both).has.imu).toBe(false);
  const folder = scratchFolder({ 'a.urdf': FOOTPRINT_ROOTED });
  const text = `geometry: { urdf: ${folder}/a.urdf }\nekf: { base_link_frame: foot }`;
  expect(robotOf(text).warnings).toEqual([]);
});

it.each([
  ['kinematics:\n  wheel_diamter: 0.2', /:2: "wheel_diamter" .* Did you mean "wheel_diameter"/],
  ['kinematics:\n  pid:\n    Kp: 2', /:3: .* Did you mean "kp"/],
  ['robot: {}\ngeometery: {}', /:2: .* Did you mean "geometry"/],
  ['base_controller:\n  sensors:\n    use_sim_wheels: true', /:3: .* "use_sim_wheel"/],
  ['kinematics:\n  robot_mass: 9', /:2: .* under "base_controller.simulation"/],
  ['robot: {}\nsimulation: { world: rooms }', /:2: .* under "base_controller"/],
  ['robot: {}\nnav2: { local_costmap: { robot_raduis: 1 } }', /:2: .* "robot_radius"/],
  ['base_controller:\n  wheel_radius: 0.2', /:2: .* under "kinematics"/],
  ['geometry:\n  range_sensors: []', /:2: .* at the top/],
])('suggests what %j meant', (text, warning) => {
  expect(robotOf(text).warnings).toEqual([expect.stringMatching(warning)]);
});

it("reads ros2_control's names as our keys", () => {
  const fourWheels = (keys) => robotOf({ kinematics: { base_type: '4wd', ...keys } });
  const theirs = fourWheels({
    wheel_radius: 0.2,
    wheel_separation: 0.5,
    wheelbase: 0.45,
    wheel_separation_multiplier: 1.5,
  });
  const ours = fourWheels({
    wheel_diameter: 0.4,
    lr_wheels_distance: 0.5,
    fr_wheels_distance: 0.45,
    angular_scale: 1.5,
  });
  expect(theirs.kinematics).toEqual(ours.kinematics);
  expect(theirs.geometry.wheels[0]).toMatchObject({ x: 0.225, y: 0.25 });
  expect(theirs.geometry.baseHeight).toBe(0.2);
  expect(theirs.warnings).toHaveLength(ours.warnings.length);
  expect(() => robotOf('kinematics:\n  wheel_radius: 50')).toThrow(refusal(/:2: .*wheel_radius/));
  expect(robotOf('kinematics: { wheel_radius: 0.2, wheel_diameter: 0.1 }')).toMatchObject({
    geometry: { baseHeight: 0.05 },
    warnings: [expect.stringContaining('"wheel_radius" disagrees')],
  });
});

it('passes over other keys in silence', () => {
  const { warnings } = robotOf({
    supervisor: 1,
    constructor: 1,
    base_controller: {
      telemetry: { ota: true },
      paint: 'red',
      lidar: { tx_pin: 27 },
      pins: { gpio_out: [{ pin: 3 }] },
    },
    nav2: { local_costmap: { robot_base_frame: 'base', footprint_padding: 0.1, width: 3 } },
  });
  expect(warnings).toEqual([]);
});

import { expect, it } from 'vitest';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { hasSamples, samplePath } from '../../support/files.js';
import { FILE, robotOf, withController } from './files.js';

const lacking = ({ has }) => Object.keys(has).filter((device) => !has[device]);
const sensorNames = ({ sensors }) => sensors.map(({ spec }) => spec.name);

it.each([
  [{}, [], ['ld19', 'sonar_2d']],
  [{ sensors: { use_sim_wheel: false, mag: 'NONE', env: 'NONE' } }, [], ['ld19', 'sonar_2d']],
  [
    { sensors: { use_sim_imu: 'no', use_sim_mag: true } },
    ['imu', 'magnetometer'],
    ['ld19', 'sonar_2d'],
  ],
  [{ sensors: { imu: 'OFF' } }, ['imu', 'magnetometer'], ['ld19', 'sonar_2d']],
  [{ sensors: { use_sim_sonar: false }, lidar: { model: 'A1' } }, ['sonar'], ['rplidar_a1']],
  [{ sensors: { use_sim_ld19: true }, lidar: { use_sim_ld19: false } }, ['lidar'], ['sonar_2d']],
  ...['', 'None', null, 'off', false, 'no'].map((model) => [
    { lidar: { model } },
    ['lidar'],
    ['sonar_2d'],
  ]),
])('the bare module %j lacks %j, and casts %j', (controller, absent, names) => {
  const robot = withController(controller);
  expect([robot.hardware.real, lacking(robot), sensorNames(robot)]).toEqual([false, absent, names]);
});

it('puts the sonar on its own mount', () => {
  expect(robotOf('geometry: { sonar: { x: 0.15 } }').sensors[1]).toMatchObject({
    frame: 'sonar_link',
    mount: { pose: { x: 0.15 } },
    spec: { outputs: [{ type: 'range', topic: 'sonar' }] },
  });
});

it.each([
  'pins: { motor3: { in_b: 0 } }',
  'pins: { encoder1: { pin_a: "4" } }',
  'pins: { i2c: { sda: D20 } }',
  'pins: { imu: { int: 4 } }',
  'pins: { battery: 26 }',
  'pins: { sonar: { echo: 4 } }',
  'lidar: { rx_pin: 4 }',
  'simulation: { mode: Real }',
  'simulation: { enabled: no }',
])('%s makes a robot real', (keys) => {
  expect(robotOf(`base_controller:\n  name: pico2\n  ${keys}`).hardware).toMatchObject({
    real: true,
    why: { location: { file: FILE, line: 3 } },
  });
});

it.each([
  'pins: { led: 25, gpio_out: { pin: 3 }, motor1: { pwm: "-1", invert: 1 }, battery: { r1: 5 } }',
  'lidar: { rx_pin: 4, use_sim_ld19: true }',
  'lidar: { rx_pin: 4, comm_mode: udp }',
])('%s leaves it bare', (keys) => {
  expect(robotOf(`base_controller:\n  ${keys}`).hardware.real).toBe(false);
});

it.skipIf(!hasSamples).each([
  ['xrp', true, ['magnetometer', 'barometer']],
  ['pico2_mecanum', true, ['magnetometer']],
  ['makerspet_mini', true, ['imu', 'magnetometer', 'barometer', 'sonar']],
  ['rover_pico2', false, []],
])("linorobot2's %s is real: %s, and lacks %j", (name, real, absent) => {
  const robot = loadRobot(samplePath('robots', `${name}_config.yaml`));
  expect([robot.hardware.real, lacking(robot)]).toEqual([real, absent]);
});

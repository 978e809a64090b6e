import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { starterRobot } from '../../../src/cli/init/starter-robot.js';
import { builtInRobots } from '../../../src/formats/robot/find-file.js';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { readRobotKeys, robotFileSchema } from '../../../src/formats/robot/schema.js';
import { hasSamples, samplePath } from '../../support/files.js';
import { parseYaml } from '../../../src/formats/yaml/yaml-file.js';
import { robotOf } from './files.js';

const schema = z.toJSONSchema(robotFileSchema, { io: 'input', target: 'draft-7' });
const validate = new Ajv({ strict: false, allErrors: true }).compile(schema);
const errorsIn = (text) =>
  validate(parse(text, { merge: true }))
    ? []
    : validate.errors?.map(({ instancePath }) => instancePath);

const VEHICLES = builtInRobots().filter((name) => loadRobot(name).vehicle ?? loadRobot(name).gait);
const WHEELED = builtInRobots().filter((name) => !VEHICLES.includes(name));

it.each(VEHICLES)('editors accept %s', (name) => {
  expect(errorsIn(readFileSync(loadRobot(name).file, 'utf8'))).toEqual([]);
});

it.each(WHEELED)('editors accept %s and its starter, with every hint taken up', (base) => {
  const starter = starterRobot('my', base);
  const hinted = starter.replace(/^( *)# (?=\w+: )/gm, '$1');
  expect(Object.keys(parse(hinted))).toContain('range_sensors');
  for (const text of [readFileSync(loadRobot(base).file, 'utf8'), starter, hinted]) {
    expect(errorsIn(text)).toEqual([]);
    expect(readRobotKeys(parseYaml(text, 'my.yaml')).kinematics.base_type).toBe(base);
  }
});

it.skipIf(!hasSamples).each(['xrp', 'pico2_mecanum', 'makerspet_mini', 'rover_pico2'])(
  "editors accept linorobot2's %s",
  (name) => {
    expect(errorsIn(readFileSync(samplePath('robots', `${name}_config.yaml`), 'utf8'))).toEqual([]);
  },
);

it('editors accept the other spellings that load', () => {
  const text = `geometry:
kinematics: { base_type: skid_steer, fr_wheels_distance: 0.2, pid: { pwm_deadzone: off } }
range_sensors: [sonar, { sensor: ld19, pose: { yaw: 15 deg } }]
base_controller:
  transport: wifi
  safety_stop: on
  lidar: { model: }
  pins: { battery: 26 }
  imu_tuning: { gyro_cov: 0.1 }
  simulation: { wall_obstacle: no, encoder_ticks: 20, footprint: "[[1, 0], [-1, 1], [-1, -1]]" }`;
  expect([errorsIn(text), robotOf(text).warnings]).toEqual([[], []]);
});

it('editors mark what would be refused', () => {
  expect(errorsIn('kinematics: { base_type: tank, wheel_diameter: 65 }')).toEqual([
    '/kinematics/base_type',
    '/kinematics/wheel_diameter',
  ]);
});

it('describes every key', () => {
  const undescribed = ({ properties = {} }) =>
    Object.entries(properties).flatMap(([key, inner]) =>
      inner.description ? undescribed(inner) : [key],
    );
  expect(undescribed(schema)).toEqual([]);
});

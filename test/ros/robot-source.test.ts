import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FilesRead } from '../../src/recording/provenance.js';
import {
  loadNodeRobot,
  loadSensors,
  SENSOR_PARAMETERS,
} from '../../src/ros/parameters/robot-source.js';
import { scratchFolder } from '../support/files.js';

const DEFAULTS = Object.fromEntries(
  Object.entries(SENSOR_PARAMETERS).map(([name, spec]) => [name, spec.default]),
);
const sensorFile = (rate) =>
  `<sensor name="eye" type="gpu_lidar"><update_rate>${rate}</update_rate><lidar><scan><horizontal>
  <samples>8</samples><min_angle>-1</min_angle><max_angle>1</max_angle></horizontal></scan>
  <range><min>0.1</min><max>5</max></range></lidar></sensor>`;

function robotFolder(files = {}) {
  const folder = scratchFolder({
    'r.yaml': 'range_sensors: [eye.sdf]',
    'eye.sdf': sensorFile(5),
    ...files,
  });
  return (name) => join(folder, name);
}

test('a relative name is the robot of the current folder', () => {
  const cwd = vi.spyOn(process, 'cwd');
  onTestFinished(() => cwd.mockRestore());
  for (const name of ['one', 'other']) {
    cwd.mockReturnValue(scratchFolder({ 'r.yaml': `robot: { name: ${name} }` }));
    expect(loadNodeRobot({ config_file: 'r.yaml' }).name).toBe(name);
  }
});

test('an edit to a sensor file shows, whether the robot file or a parameter names it', () => {
  const path = robotFolder();
  const rates = () =>
    [{ config_file: path('r.yaml') }, { sensors: [path('eye.sdf')] }].map(
      (given) => loadSensors({ ...DEFAULTS, ...given })[0].spec.rate,
    );
  expect(rates()).toEqual([5, 5]);
  writeFileSync(path('eye.sdf'), sensorFile(20));
  expect(rates()).toEqual([20, 20]);
});

test('an edit to a file that xacro includes shows', () => {
  const path = robotFolder({
    'r.xacro': '<robot/>',
    'part.xml': '<robot><link name="a"/></robot>',
    xacro:
      '#!/bin/sh\npart="$(dirname "$0")/part.xml"\n[ "$1" = --deps ] && echo "$part" || cat "$part"',
  });
  chmodSync(path('xacro'), 0o755);
  vi.stubEnv('PATH', `${path('')}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const firstLink = () => loadNodeRobot({ urdf: path('r.xacro') }).links[0].name;
  expect(firstLink()).toBe('a');
  writeFileSync(path('part.xml'), '<robot><link name="chassis"/></robot>');
  expect(firstLink()).toBe('chassis');
});

test('robots of one file share one model and one list of sensors, and each names its files', () => {
  const path = robotFolder();
  const parameters = { ...DEFAULTS, config_file: path('r.yaml'), extra_sensors: ['ld19'] };
  const [robot, sensors] = [loadNodeRobot(parameters), loadSensors(parameters)];
  const reads = new FilesRead();
  onTestFinished(() => reads.close());
  expect(loadNodeRobot({ ...parameters })).toBe(robot);
  expect([...reads.files]).toEqual([path('r.yaml'), path('eye.sdf')]);
  expect(loadSensors({ ...parameters })).toBe(sensors);
  expect(loadSensors({ ...parameters, topic: 'other' })).not.toBe(sensors);
});

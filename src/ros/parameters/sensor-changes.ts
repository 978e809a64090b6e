// linorobot2's parameters for a robot's lidar and sonar. Its description must follow them too.
import type { FittedSensor, OutputType } from '../../model/range-sensor.js';
import { parameter, type ParametersOf } from '../../runtime/parameters.js';

/** "The lidar" is the first sensor that makes a LaserScan, and "the sonar" the first with a Range. */
export const SENSOR_CHANGES = {
  lidar: parameter('bool', true, 'False leaves out the sensors that make a LaserScan.'),
  topic: parameter('string', '', "The lidar's topic. Empty means its own."),
  frame_id: parameter('string', '', "The lidar's frame. Empty means its mount's."),
  offset_x: parameter(
    'double',
    NaN,
    "Metres from base_link ahead to the lidar. Unset, its mount's.",
    { min: -10, max: 10 },
  ),
  sonar: parameter('bool', true, 'False leaves the sonar out.'),
  sonar_frame_id: parameter('string', '', "The sonar's frame. Empty means its mount's."),
};

type Changes = ParametersOf<typeof SENSOR_CHANGES>;

export function firstWith<Sensor extends FittedSensor>(
  sensors: readonly Sensor[],
  wanted: OutputType,
): Sensor | undefined {
  return sensors.find(({ spec }) => spec.outputs.some(({ type }) => type === wanted));
}

function changeLidar(
  lidar: FittedSensor,
  { topic, frame_id: frame, offset_x: x }: Changes,
): FittedSensor {
  const { spec, mount } = lidar;
  const outputs = spec.outputs.map((output) =>
    topic && output.type === 'laser_scan' ? { ...output, topic } : output,
  );
  return {
    ...lidar,
    spec: { ...spec, outputs },
    mount: Number.isNaN(x) ? mount : { ...mount, pose: { ...mount.pose, x } },
    frame: frame || lidar.frame,
  };
}

export function changeSensors(sensors: readonly FittedSensor[], changes: Changes): FittedSensor[] {
  const [lidar, sonar] = [firstWith(sensors, 'laser_scan'), firstWith(sensors, 'range')];
  return sensors.flatMap((sensor) => {
    if (!changes.lidar && firstWith([sensor], 'laser_scan')) return [];
    if (sensor === lidar) return changeLidar(sensor, changes);
    if (sensor !== sonar) return sensor;
    return changes.sonar ? { ...sensor, frame: changes.sonar_frame_id || sensor.frame } : [];
  });
}

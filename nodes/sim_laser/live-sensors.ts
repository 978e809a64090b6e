// The robot's sensors as this node's parameters and profile change them.
import { InputError } from '../../src/core/errors.js';
import { WHITE_INTENSITY } from '../../src/hardware/ld19/models.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { LidarShadows, RobotModel } from '../../src/model/robot.js';
import { isFan } from '../../src/raycast/pattern.js';
import { FRAME_PARAMETERS } from '../../src/ros/parameters/common.js';
import { PROFILE_PARAMETERS } from '../../src/ros/parameters/profiles.js';
import { fullTurn } from '../../src/ros/parameters/scan-layout.js';
import { firstWith } from '../../src/ros/parameters/robot-source.js';
import { readList } from '../../src/ros/parameters/world-source.js';
import type { LiveSensor } from '../../src/ros/topics/scan-outputs.js';
import { parameter, type ParametersOf } from '../../src/runtime/parameters.js';
import { LidarShadowing } from '../../src/sensors/lidar-shadows.js';

const DEGREE = Math.PI / 180;

export const ADJUSTMENT_PARAMETERS = {
  ...PROFILE_PARAMETERS,
  ...FRAME_PARAMETERS,
  angle_min: parameter(
    'double',
    NaN,
    "The first beam's angle, in radians, if the lidar sees all round. Unset, its own, or 0 in the linorobot2 profile.",
    { min: -2 * Math.PI, max: 2 * Math.PI },
  ),
  occlusion: parameter(
    'double_array',
    [],
    "Where the robot blocks the lidar: start and width in degrees, for each. Empty means the robot file's.",
  ),
  occlusion_range: parameter(
    'double',
    NaN,
    "What those beams read, in metres. Unset, the robot file's.",
    { min: 0, max: 100 },
  ),
};

type Adjustments = ParametersOf<typeof ADJUSTMENT_PARAMETERS>;

export function readShadows(
  { occlusion, occlusion_range: range }: Adjustments,
  filed: LidarShadows,
): LidarShadows {
  const angles = readList(occlusion).map((angle) => angle * DEGREE);
  if (angles.length % 2 !== 0 || angles.some((angle, i) => i % 2 === 1 && angle < 0)) {
    throw new InputError(
      `"occlusion" must be pairs of a start and a width, but is [${occlusion.join(', ')}].`,
      'Give degrees counter-clockwise from ahead, such as [170.0, 20.0].',
    );
  }
  const sectors = angles.flatMap((start, i) =>
    i % 2 ? [] : [[start, start + angles[i + 1]] as const],
  );
  return {
    ...filed,
    occlusion: sectors.length > 0 ? sectors : filed.occlusion,
    occlusionRange: Number.isNaN(range) ? filed.occlusionRange : range,
  };
}

export function shadowsInEffect(given: Adjustments, filed: LidarShadows): Partial<Adjustments> {
  const { occlusion, occlusionRange } = readShadows(given, filed);
  const degrees = (angle: number): number => Number((angle / DEGREE).toPrecision(12));
  return {
    occlusion: occlusion.flatMap(([from, to]) => [degrees(from), degrees(to - from)]),
    occlusion_range: occlusionRange,
  };
}

function asMainLidar(lidar: FittedSensor, parameters: Adjustments, robot: RobotModel): LiveSensor {
  const { mount } = lidar;
  const spec = { ...lidar.spec, pattern: fullTurn(lidar, parameters) ?? lidar.spec.pattern };
  const shadows = readShadows(parameters, robot.lidarShadows);
  return {
    ...lidar,
    spec,
    shadowing: isFan(spec.pattern)
      ? new LidarShadowing(shadows, spec.pattern, mount.pose)
      : undefined,
    intensity: WHITE_INTENSITY,
  };
}

export function liveSensors(
  fitted: readonly FittedSensor[],
  parameters: Adjustments,
  robot: RobotModel,
): LiveSensor[] {
  const { frame_prefix: prefix } = parameters;
  const lidar = firstWith(fitted, 'laser_scan');
  return fitted.map((sensor) => ({
    ...(sensor === lidar ? asMainLidar(sensor, parameters, robot) : sensor),
    frame: prefix + sensor.frame,
    opticalFrame: prefix + sensor.opticalFrame,
  }));
}

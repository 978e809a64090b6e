import { InputError } from '../../core/errors.js';
import { fanPattern } from '../../raycast/pattern.js';
import type { RobotModel } from '../../model/robot.js';
import type { LiveSensor } from '../../ros/topics/scan-outputs.js';
import type { LoopbackParameters } from './parameters.js';

/** Metres short of the greatest range at which no return is reported, unless it is +Inf. */
const NO_RETURN_MARGIN = 0.1;

/** The lidar that the `scan_*` parameters describe, on the robot file's mount. */
export function loopbackLidar(
  parameters: LoopbackParameters,
  { geometry }: RobotModel,
): LiveSensor {
  const {
    scan_angle_min: angleMin,
    scan_angle_max: angleMax,
    scan_angle_increment: angleIncrement,
  } = parameters;
  const { scan_range_min: rangeMin, scan_range_max: rangeMax, scan_frame_id: frame } = parameters;
  const count = Math.floor((angleMax - angleMin) / angleIncrement + 1e-9);
  if (count < 1) {
    throw new InputError(
      `No beam fits between scan_angle_min (${angleMin}) and scan_angle_max (${angleMax}).`,
      'Make the second larger than the first by at least scan_angle_increment.',
    );
  }
  return {
    spec: {
      name: 'lidar',
      rate: 1 / parameters.scan_publish_dur,
      pattern: fanPattern({ angleMin, angleIncrement, count, rangeMin, rangeMax }),
      noise: [{ type: 'gaussian', mean: 0, stddev: parameters.scan_noise_std }],
      skew: false,
      extras: { normals: false, objectIds: false, faceIds: false },
      outputs: [{ type: 'laser_scan', topic: 'scan' }],
      warnings: [],
    },
    mount: { pose: geometry.laser },
    frame,
    opticalFrame: frame,
    publishTf: false,
    noReturn: parameters.scan_use_inf ? undefined : rangeMax - NO_RETURN_MARGIN,
  };
}

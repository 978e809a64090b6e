// What the parameters and the robot file make of a scan.
import { InputError } from '../../core/errors.js';
import { type LidarModel, requireLidarModel } from '../../hardware/ld19/models.js';
import type { ScanLayout } from '../../hardware/ld19/scan-assembler.js';
import { ORIGIN_3D } from '../../math/pose.js';
import type { Mount } from '../../model/robot.js';
import type { LidarShadows, Sector } from '../../model/sensor-settings.js';
import { fanPattern } from '../../raycast/pattern.js';
import { LidarShadowing } from '../../sensors/lidar-shadows.js';
import { loadNodeRobot } from '../parameters/robot-source.js';
import type { Ld19Parameters } from './parameters.js';

const DEGREE = Math.PI / 180;
const MIN_BEAMS = 8;

export interface Ld19Settings {
  readonly model: LidarModel;
  readonly layout: ScanLayout;
  /** What the parameters blank. */
  readonly crop: LidarShadowing;
  /** What the robot file blanks, if anything. */
  readonly mask?: LidarShadowing;
}

/** Where the robot file puts its lidar, if there is such a file. */
export function loadLidarMount(parameters: Ld19Parameters): Mount | undefined {
  if (!parameters.config_file && !parameters.params) return undefined;
  const { sensors, geometry } = loadNodeRobot(parameters);
  const lidar = sensors.find(({ spec }) => spec.outputs.some(({ type }) => type === 'laser_scan'));
  return lidar ? { ...lidar.mount.pose, frame: lidar.frame } : geometry.laser;
}

function checkOrder(low: string, high: string, values: readonly [number, number]): void {
  if (values[0] < values[1]) return;
  throw new InputError(
    `"${low}" must be below "${high}", but they are ${values.join(' and ')}.`,
    'Give both, in metres.',
  );
}

function scanLayout(parameters: Ld19Parameters, model: LidarModel): ScanLayout {
  const { bins, range_min: min, range_max: max } = parameters;
  if (bins > 0 && bins < MIN_BEAMS) {
    throw new InputError(
      `"bins" must be at least ${MIN_BEAMS}, but is ${bins}.`,
      `Leave it out for the ${model.name}'s ${model.beams}.`,
    );
  }
  const rangeMin = Number.isNaN(min) ? model.rangeMin : min;
  const rangeMax = Number.isNaN(max) ? model.rangeMax : max;
  checkOrder('range_min', 'range_max', [rangeMin, rangeMax]);
  return {
    beams: bins || model.beams,
    rangeMin,
    rangeMax,
    yaw: parameters.angle_offset * DEGREE - parameters.angle_min,
    mirrored: parameters.upside_down === parameters.laser_scan_dir,
  };
}

/** Takes the sectors from the lidar's own degrees into the scan's frame. */
function readCropSectors(parameters: Ld19Parameters, { mirrored }: ScanLayout): Sector[] {
  const yaw = parameters.angle_offset * DEGREE;
  const ends = [...parameters.angle_crop_sectors];
  if (ends.length % 2 !== 0) {
    throw new InputError(
      `"angle_crop_sectors" must be pairs of a min and a max, but is [${ends.join(', ')}].`,
      "Give degrees clockwise from the lidar's front, such as [350.0, 10.0, 135.0, 225.0].",
    );
  }
  if (parameters.enable_angle_crop_func) {
    ends.push(parameters.angle_crop_min, parameters.angle_crop_max);
  }
  return Array.from({ length: ends.length / 2 }, (_, i) => {
    const [from, to] = [ends[2 * i] * DEGREE, ends[2 * i + 1] * DEGREE];
    return mirrored ? [yaw + from, yaw + to] : [yaw - to, yaw - from];
  });
}

function readCropBoxes(parameters: Ld19Parameters): LidarShadows['maskBoxes'] {
  if (!parameters.enable_box_crop_func) return [];
  const { x_crop_min: rear, x_crop_max: front, y_crop_min: right, y_crop_max: left } = parameters;
  checkOrder('x_crop_min', 'x_crop_max', [rear, front]);
  checkOrder('y_crop_min', 'y_crop_max', [right, left]);
  return [{ min: [rear, right, -Infinity], max: [front, left, Infinity] }];
}

export function readLd19Settings(parameters: Ld19Parameters): Ld19Settings {
  const model = requireLidarModel(parameters.product_name);
  const layout = scanLayout(parameters, model);
  const { beams: count, rangeMin, rangeMax } = layout;
  const fan = fanPattern({
    angleMin: parameters.angle_min,
    angleIncrement: (2 * Math.PI) / count,
    count,
    rangeMin,
    rangeMax,
  });
  const cropped = {
    occlusion: [],
    occlusionRange: 0,
    maskSectors: readCropSectors(parameters, layout),
    maskBoxes: readCropBoxes(parameters),
  };
  const mount = loadLidarMount(parameters);
  const mask = mount && new LidarShadowing(loadNodeRobot(parameters).lidarShadows, fan, mount);
  return {
    model,
    layout,
    crop: new LidarShadowing(cropped, fan, ORIGIN_3D),
    mask: mask?.masks ? mask : undefined,
  };
}

import {
  DEFAULT_TOPICS,
  type OutputType,
  type RangeSensorSpec,
  type SensorOutput,
} from '../model/range-sensor.js';
import type { RayPattern } from '../model/ray-pattern.js';
import { isFan, rayDirections } from '../raycast/pattern.js';

/** An output as a user gives it. */
export type OutputRequest = Partial<SensorOutput> & Pick<SensorOutput, 'type'>;

/** Seconds that fit an Ouster point's 32 bits of nanoseconds. */
const MAX_OUSTER_SWEEP = 2 ** 32 / 1e9;

export function defaultOutputType(pattern: RayPattern): OutputType {
  if (isFan(pattern)) return 'laser_scan';
  return pattern.model === 'pinhole' ? 'depth_image' : 'point_cloud2';
}

export function completeOutput(request: OutputRequest, pattern: RayPattern): SensorOutput {
  const { type, topic = DEFAULT_TOPICS[type], radiation = 'ultrasound' } = request;
  const { layout = pattern.model === 'spherical' ? 'velodyne' : 'organized' } = request;
  if (type === 'point_cloud2') return { type, topic, layout };
  if (request.infoTopic) return { type, topic, infoTopic: request.infoTopic };
  return type === 'range' ? { type, topic, radiation } : { type, topic };
}

/** What an output needs and this sensor lacks, if anything. */
export function unmetNeed(
  { type, layout }: OutputRequest,
  { pattern, rate, skew }: { pattern: RayPattern; rate: number; skew: boolean },
): string | undefined {
  if ((type === 'laser_scan' || type === 'radar_image') && !isFan(pattern))
    return 'one level row of evenly spaced beams';
  if (isImage({ type }) && pattern.model !== 'pinhole') return 'a pinhole pattern';
  if (skew && isShaded({ outputs: [{ type, topic: '' }] })) return 'a sensor without skew';
  if (type === 'range' && rayDirections(pattern).some((x, i) => i % 3 === 0 && x <= 0)) {
    return 'rays that all point ahead';
  }
  if (layout === 'velodyne' && pattern.rows > 2 ** 16) return `at most ${2 ** 16} rows`;
  if (layout === 'ouster' && pattern.rows > 2 ** 8) return `at most ${2 ** 8} rows`;
  if (layout === 'ouster' && skew && 1 / rate > MAX_OUSTER_SWEEP) {
    return `a sweep of at most ${MAX_OUSTER_SWEEP.toFixed(2)} s`;
  }
  return undefined;
}

/** Of a camera. */
export function isImage({ type }: Pick<SensorOutput, 'type'>): boolean {
  return type.endsWith('image') && type !== 'radar_image';
}

/** By default beside the image, which is where image_transport looks. */
export function cameraInfoTopic({ topic, infoTopic }: SensorOutput): string {
  return infoTopic ?? topic.replace(/[^/]*$/, 'camera_info');
}

/** Whether any of its images needs to know the surfaces that its rays hit. */
export function isShaded({ outputs }: Pick<RangeSensorSpec, 'outputs'>): boolean {
  return outputs.some(({ type }) => type === 'image' || type === 'segmentation_image');
}

/** Metres that the colour image of an RGBD camera reaches, however short its depth range is. */
const COLOUR_RANGE = 100;

/** The rays that are cast for a sensor. */
export function castPattern(spec: RangeSensorSpec): RayPattern {
  const { pattern, outputs } = spec;
  const hasDepth = outputs.some((output) => !isShaded({ outputs: [output] }));
  return hasDepth && isShaded(spec) && pattern.rangeMax < COLOUR_RANGE
    ? { ...pattern, rangeMax: COLOUR_RANGE }
    : pattern;
}

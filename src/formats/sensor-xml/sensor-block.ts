import { describeLocation } from '../../core/errors.js';
import type { RangeNoise, RangeSensorSpec } from '../../model/range-sensor.js';
import type { RayPattern } from '../../model/ray-pattern.js';
import type { NoiseParameter } from '../../sensors/noise/model.js';
import { NOISE_MODELS, type NoiseType } from '../../sensors/range-noise.js';
import type { OutputRequest } from '../../sensors/range-outputs.js';
import { plainSensor, withOverrides } from '../sensor/sensor-overrides.js';
import { located } from '../sensor/sensor-pattern.js';
import type { XmlElement } from '../xml/xml-file.js';
import type { NamedFrame } from './mount.js';
import { ownOutputs, type Publishing, readPlugin } from './outputs.js';
import { cameraPattern, lidarPattern, sonarPattern } from './pattern.js';
import { rmagineGzOutputs, rmagineGzPattern } from './rmagine-gz.js';
import { Tracked, type Warn } from './tracked.js';

interface SensorKind {
  readonly types: RegExp;
  /** The names of the element that holds its settings, unless the <sensor> itself does. */
  readonly holders?: string[];
  /** Whether normals and ids are computed unasked. */
  readonly hasExtras?: boolean;
  pattern(holder: Tracked): RayPattern;
  /** What it publishes without a plugin, if not what Gazebo does. */
  readonly outputs?: (sensor: Tracked, pattern: RayPattern, warn: Warn) => OutputRequest[];
}

const KINDS: SensorKind[] = [
  {
    types: /^rmagine_(embree|optix|vulkan)$/,
    hasExtras: true,
    pattern: rmagineGzPattern,
    outputs: rmagineGzOutputs,
  },
  {
    types: /^rmagine_(embree|optix)_spherical$/,
    holders: ['ray', 'lidar'],
    pattern: (ray) => lidarPattern(ray, true),
  },
  {
    types: /^(gpu_)?(ray|lidar)$/,
    holders: ['ray', 'lidar'],
    pattern: (ray) => lidarPattern(ray, false),
  },
  {
    types: /^(camera|(depth|rgbd|segmentation)(_camera)?)$/,
    holders: ['camera'],
    pattern: cameraPattern,
  },
  { types: /^sonar$/, holders: ['sonar'], pattern: sonarPattern },
];

export const TYPES_READ =
  'ray, lidar, gpu_ray, gpu_lidar, camera, depth_camera, rgbd_camera, segmentation_camera, sonar, rmagine_embree_spherical, ' +
  'or custom with gz:type="rmagine_embree"';

/** SDF's other types. Any type beyond these may be a range sensor. */
const RANGELESS =
  /^(air_(pressure|speed)|altimeter|contact|force_torque|gps|imu|magnetometer|navsat|rfid(tag)?|wireless_(receiver|transmitter)|(logical_|multi|wide_?angle_?)camera|(boundingbox|thermal)(_camera)?)$/;

function readNoise(noise: Tracked, warn: Warn): RangeNoise[] {
  const type = (noise.text('type') ?? noise.element.attribute('type') ?? 'gaussian').toLowerCase();
  if (!Object.hasOwn(NOISE_MODELS, type)) {
    if (type !== 'none') warn(noise, `The noise type "${type}" is unknown, and is left out.`);
    noise.dismiss();
    return [];
  }
  const parameters = Object.entries<NoiseParameter>(NOISE_MODELS[type as NoiseType].parameters);
  const values = parameters.map(([name, { min, max, default: usual }]) => {
    const value = noise.number(name, type === 'gaussian' ? 0 : usual);
    if (value >= min && value <= max) return [name, value];
    const { element } = noise.need(name);
    throw element.refuse(`must be from ${min} to ${max}, but is ${value}`, 'Correct it.');
  });
  return [{ type, ...Object.fromEntries(values) } as RangeNoise];
}

function readPlugins(sensor: Tracked, name: string, warn: Warn): Publishing[] {
  return sensor.all('plugin').flatMap((plugin) => {
    const known = readPlugin(plugin, name, readSensorType(sensor.element));
    if (known) return [known];
    warn(plugin, `The plugin "${plugin.element.attribute('filename')}" is passed over.`);
    plugin.dismiss();
    return [];
  });
}

function namedFrames(sensor: Tracked, holder: Tracked, plugins: Publishing[]): NamedFrame[] {
  const optical = holder.text('optical_frame_id');
  const own = ['frame_id', 'gz_frame_id', 'ignition_frame_id'].map((tag) => sensor.text(tag));
  const rmagine = holder === sensor ? sensor.text('frame') : undefined;
  return [...plugins.map(({ frame }) => frame), rmagine, ...own, optical].flatMap((frame) => {
    if (frame === undefined) return [];
    if (!/[\s$]/.test(frame))
      return { name: frame.replace(/^\//, ''), saidOptical: frame === optical };
    throw sensor.element.refuse(
      `names the frame "${frame}"`,
      'Use a name without spaces, and run a xacro file through xacro first.',
    );
  });
}

/** Marks what changes no reading, so that it raises no warning. */
function dismissHarmless(sensor: Tracked, holder: Tracked): void {
  sensor.all('pose', 'always_on', 'alwaysOn', 'visualize', 'enable_metrics', 'map_key', 'debug');
  holder.one('image')?.one('format');
  for (const axis of holder.one('scan')?.all('horizontal', 'vertical') ?? []) {
    const resolution = axis.element.child('resolution');
    if (Number(resolution?.text) === 1) axis.one('resolution');
  }
}

/** A custom sensor's type stands in an attribute of its own. */
export function readSensorType(element: XmlElement): string {
  const type = element.attribute('type') || 'untyped';
  if (type !== 'custom') return type;
  return element.attribute('gz:type') || element.attribute('ignition:type') || type;
}

function sensorKind(element: XmlElement): SensorKind | undefined {
  return KINDS.find(({ types }) => types.test(readSensorType(element)));
}

/** Whether this is a range sensor of a type that we read. */
export function isRangeSensor(element: XmlElement): boolean {
  return sensorKind(element) !== undefined;
}

/** The element that should hold a sensor's settings, if it has none. Gazebo then runs without the sensor. */
export function findMissingHolder(element: XmlElement): string | undefined {
  const { holders = [] } = sensorKind(element) ?? {};
  return holders.some((name) => element.child(name)) ? undefined : holders.at(0);
}

export function mayMeasureRanges(sensor: XmlElement): boolean {
  return !RANGELESS.test(readSensorType(sensor));
}

export function describeSensor(sensor: XmlElement): string {
  return `${readSensorType(sensor)} sensor "${sensor.attribute('name') ?? ''}"`;
}

/** Why a sensor that `isRangeSensor` denies is passed over. */
export function describeUnread(sensor: XmlElement): string {
  const why = mayMeasureRanges(sensor) ? 'is of no type that rayrover reads' : 'measures no ranges';
  return `The ${describeSensor(sensor)} ${why}, and is passed over.`;
}

/** Reads a <sensor> of rmagine's or Gazebo's, all but its pose and what its frames mean. */
export function readSensorBlock(
  element: XmlElement,
  name: string,
): { spec: RangeSensorSpec; frames: NamedFrame[] } {
  const kind = sensorKind(element);
  if (!kind)
    throw element.refuse(`has the type "${readSensorType(element)}"`, `Use ${TYPES_READ}.`);
  const sensor = new Tracked(element);
  const holder = kind.holders ? sensor.need(...kind.holders) : sensor;
  const pattern = located(holder.element.location, () => kind.pattern(holder));
  const plain = plainSensor(name, pattern);
  const warn: Warn = (about, text) =>
    plain.warnings.push(`${describeLocation(about.element.location)}: ${text}`);

  const rate = sensor.number('update_rate', 0) || undefined;
  if (!rate) warn(sensor, `"${name}" sets no <update_rate>, so it scans at ${plain.rate} Hz.`);
  const type = readSensorType(element);
  const noise = holder.all('noise').flatMap((one) => readNoise(one, warn));
  const isColour = type === 'camera';
  const computes = (what: string): boolean | undefined =>
    holder.one('compute')?.one(what)?.element.flag() ?? kind.hasExtras;
  const extras = {
    normals: computes('normals'),
    objectIds: computes('object_ids'),
    faceIds: computes('face_ids'),
  };
  const plugins = readPlugins(sensor, name, warn);
  const outputs = plugins.flatMap((plugin) => plugin.outputs);
  if (outputs.length === 0) outputs.push(...(kind.outputs ?? ownOutputs)(sensor, pattern, warn));
  const frames = namedFrames(sensor, holder, plugins);
  const seen: Partial<RangeSensorSpec> = {
    sees: /^(ray|lidar|sonar)$/.test(type) ? 'collisions' : undefined,
    visibilityMask: holder.one('visibility_mask')?.element.numbers(1)[0],
    depthLimits: plugins.find((plugin) => plugin.depthLimits)?.depthLimits,
    imageNoise: isColour && noise.length > 0 ? Number(noise[0].stddev ?? 0) : undefined,
  };
  dismissHarmless(sensor, holder);
  const unread = [...new Set(sensor.unread())];
  if (unread.length > 0) warn(sensor, `Passed over in "${name}": ${unread.join(', ')}.`);
  const settings = {
    rate,
    noise: isColour ? [] : noise,
    extras,
    outputs: outputs.length > 0 ? outputs : undefined,
  };
  return { spec: withOverrides({ ...plain, ...seen }, settings, element.location), frames };
}

// The <sensor> blocks that cast no rays: IMUs, GNSS receivers and bumpers.
import { readPose } from '../sdf/pose.js';
import { describeLocation } from '../../core/errors.js';
import { ORIGIN_3D } from '../../math/pose.js';
import { compose, invertRigid, poseTransform } from '../../math/transform.js';
import type { BodySensorSpec } from '../../model/body-sensor.js';
import { BASE_FRAME } from '../../model/links.js';
import { boxOfMeshes } from '../../world/bounds.js';
import { transformMesh } from '../../world/mesh.js';
import { boxMesh } from '../../world/primitives.js';
import type { Bounds } from '../../world/scene.js';
import type { XmlElement } from '../xml/xml-file.js';
import { placeSensor } from './mount.js';
import { checkedTopic, topicNamer } from './outputs.js';
import { bounded } from './pattern.js';
import { readSensorType } from './sensor-block.js';
import { Tracked } from './tracked.js';

/** Hz, for one that sets no <update_rate>. Gazebo would publish at each step of its physics. */
const USUAL_RATES = { imu: 100, gnss: 10, bumper: 50 };
const USUAL_TOPICS = { imu: 'imu', gnss: 'navsat', bumper: 'bumper_states' };

const KINDS: Partial<Record<string, 'imu' | 'gnss' | 'bumper'>> = {
  imu: 'imu',
  gps: 'gnss',
  navsat: 'gnss',
  contact: 'bumper',
};

/** The greatest <stddev> of the <noise> in any of these. */
function readDeviation(holders: readonly (Tracked | undefined)[] = []): number {
  const deviations = holders.map((holder) => {
    const noise = holder?.one('noise');
    noise?.all('type');
    for (const part of noise?.element.children() ?? [])
      if (Number(part.text) === 0) noise?.one(part.name);
    return bounded(noise, 'stddev', [0, 1000, 'SI units'], 0);
  });
  return Math.max(0, ...deviations);
}

/** The box round a bumper's collision shape, in the sensor's frame. A mesh gives none. */
function readRegion(sensor: Tracked, parents: XmlElement[]): Bounds | undefined {
  const wanted = sensor.one('contact')?.text('collision');
  const holder = parents.at(-1);
  const reference = holder?.attribute('reference');
  const link = reference
    ? parents[0].children('link').find((one) => one.attribute('name') === reference)
    : holder;
  // Converting a URDF renames its collisions, but keeps their own names within the new ones.
  const all = link?.children('collision') ?? [];
  const collision =
    all.find((one) => one.attribute('name') === wanted) ??
    all.find((one) => wanted?.includes(one.attribute('name') ?? '\0')) ??
    all.at(0);
  const shape = collision?.child('geometry')?.children().at(0);
  if (!collision || !shape || shape.name === 'mesh') return undefined;

  const read = (element: XmlElement | undefined, name: string, usual: string): number[] =>
    (element?.attribute(name) ?? element?.child(name)?.text ?? usual)
      .trim()
      .split(/\s+/)
      .map(Number);
  const across = 2 * read(shape, 'radius', '0')[0];
  const [x, y, z] =
    shape.name === 'box'
      ? read(shape, 'size', '1 1 1')
      : [across, across, read(shape, 'length', `${across}`)[0]];
  if (![x, y, z].every((size) => size >= 0 && size < Infinity))
    throw shape.refuse('needs sizes of 0 or more', 'Correct it.');
  const origin = collision.child('origin');
  const inLink = origin
    ? poseTransform([...read(origin, 'xyz', '0 0 0'), ...read(origin, 'rpy', '0 0 0')])
    : readPose(collision.child('pose'));
  const inSensor = compose(invertRigid(readPose(sensor.element.child('pose'))), inLink);
  return boxOfMeshes([transformMesh(boxMesh(x, y, z), inSensor)]);
}

/** Undefined for a <sensor> of another type. */
export function readBodySensor(
  element: XmlElement,
  parents: XmlElement[],
  name: string,
): BodySensorSpec | undefined {
  const kind = KINDS[readSensorType(element)];
  if (!kind) return undefined;
  const sensor = new Tracked(element);
  const plugin = sensor.one('plugin');
  const nameTopic = plugin && topicNamer(plugin);
  const node = plugin?.element.attribute('name')?.replace(/\W/g, '_');
  const given = plugin?.text('topicName', 'bumperTopicName');
  const topic = nameTopic
    ? (nameTopic(given ?? (kind === 'bumper' ? 'bumper_states' : '~/out')) ??
      nameTopic(`${node}/out`))
    : checkedTopic(sensor.text('topic') ?? sensor.one('contact')?.text('topic'), sensor);
  const holder = parents.at(-1);
  const { mount = ORIGIN_3D, warnings } = placeSensor(element, parents);
  const frame =
    plugin?.text('frame_name', 'frameName') ??
    sensor.text('frame_id', 'gz_frame_id', 'ignition_frame_id') ??
    holder?.attribute('reference') ??
    holder?.attribute('name');
  const common = {
    name,
    rate: bounded(sensor, 'update_rate', [0, 1000, 'Hz'], 0) || USUAL_RATES[kind],
    topic: topic ?? USUAL_TOPICS[kind],
    frame: frame?.replace(/^\//, '') ?? BASE_FRAME,
    mount,
    warnings,
  };

  const readOwn = (): BodySensorSpec => {
    if (kind === 'bumper') {
      warnings.push(
        `${describeLocation(element.location)}: "${name}" publishes rayrover_msgs/msg/Contact, in place of Gazebo's own message.`,
      );
      return { ...common, kind, region: readRegion(sensor, parents) };
    }
    const settings = sensor.one('imu', 'gps', 'navsat');
    const within = (outer: string, ...inner: string[]): number =>
      readDeviation(settings?.one(outer)?.all(...inner));
    if (kind === 'imu') {
      return {
        ...common,
        kind,
        gyroNoise: within('angular_velocity', 'x', 'y', 'z'),
        accelerometerNoise: within('linear_acceleration', 'x', 'y', 'z'),
      };
    }
    return {
      ...common,
      kind,
      horizontalNoise: within('position_sensing', 'horizontal'),
      verticalNoise: within('position_sensing', 'vertical'),
      velocityNoise: within('velocity_sensing', 'horizontal', 'vertical'),
      velocityTopic: nameTopic?.('~/vel'),
    };
  };
  const spec = readOwn();
  sensor.all('pose', 'always_on', 'alwaysOn', 'visualize', 'enable_metrics');
  const unread = [...new Set(sensor.unread())];
  if (unread.length > 0)
    warnings.push(
      `${describeLocation(element.location)}: Passed over in "${name}": ${unread.join(', ')}.`,
    );
  return spec;
}

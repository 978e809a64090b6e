// A robot file's `body_sensors`: the sensors that cast no rays.
import { z } from 'zod';
import { between, block, byType, namedList } from '../../core/schema.js';
import type { BodySensorSpec } from '../../model/body-sensor.js';
import { BASE_FRAME } from '../../model/links.js';
import { angle, TOPIC } from '../sensor/sensor-schema.js';
import { frameSchema } from './fitting-schema.js';
import { whole } from '../../core/schema.js';

const metres = between(-100, 100).default(0);
const deviation = between(0, 1000).default(0);
const topic = z.string().regex(TOPIC, 'a ROS topic name, such as "gps/fix"');
const aisText = (most: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^[ -?A-_a-z]{0,${most}}$`), `up to ${most} characters of AIS's alphabet`);

const common = {
  name: z.string().min(1).optional().describe('By which it is switched off. Unset, its topic.'),
  frame: frameSchema
    .default(BASE_FRAME)
    .describe('That of its messages. No transform is published for it.'),
  pose: block({ x: metres, y: metres, z: metres, yaw: angle.default(0) })
    .prefault({})
    .describe('In base_link.'),
};
const rate = between(0.001, 1000).describe('Readings per second.');

export const bodySensorSchema = byType([
  block({
    type: z.literal('gnss'),
    topic: topic.default('gps/fix'),
    velocity_topic: topic.optional().describe('For its speed to the east, to the north and up.'),
    rate: rate.default(10),
    ...common,
    horizontal_stddev: deviation.describe('Metres.'),
    vertical_stddev: deviation.describe('Metres.'),
    velocity_stddev: deviation.describe('m/s.'),
  }).describe("A NavSatFix, from the world's geographic origin. Under water it has no fix."),
  block({
    type: z.literal('depth'),
    topic: topic.default('water/depth').describe('A Float64, in metres.'),
    pressure_topic: topic.default('water/pressure').describe("A FluidPressure, with the air's."),
    rate: rate.default(10),
    ...common,
    stddev: deviation.describe('Metres.'),
  }).describe('The water over it, by its pressure. In the air that is 0.'),
  block({
    type: z.literal('ais'),
    topic: topic.default('ais/nmea').describe('With /ais, a whole fleet shares one.'),
    rate: rate.default(0.5),
    ...common,
    mmsi: whole(1, 999_999_999).optional().describe("Unset, 999000001 plus the robot's id."),
    ship_name: aisText(20).optional().describe("Unset, the robot's."),
    call_sign: aisText(7).default(''),
    ship_type: whole(0, 99).default(0).describe('The code of ITU-R M.1371.'),
  }).describe(
    'A String for each NMEA sentence: message 1 at its rate, and message 5 with the first and every 6 minutes. Under water it is silent.',
  ),
  block({
    type: z.literal('bumper'),
    topic: topic.default('bumper'),
    rate: rate.default(50),
    ...common,
    size: namedList(between(0, 100), 'x, y')
      .optional()
      .describe('Of the part that feels, centred on its pose. By default, the whole robot feels.'),
  }).describe('A rayrover_msgs/msg/Contact, with its point and normal measured from its pose.'),
]);

export function readBodySensors(
  entries: readonly z.output<typeof bodySensorSchema>[] = [],
): BodySensorSpec[] {
  return entries.map((entry) => {
    const { topic, rate, frame, pose } = entry;
    const fitted = {
      name: entry.name ?? topic,
      topic,
      rate,
      frame,
      mount: { ...pose, roll: 0, pitch: 0 },
      warnings: [],
    };
    if (entry.type === 'depth')
      return { ...fitted, kind: 'depth', pressureTopic: entry.pressure_topic, noise: entry.stddev };
    if (entry.type === 'ais') {
      const { mmsi, ship_name: shipName, call_sign: callSign, ship_type: shipType } = entry;
      return { ...fitted, kind: 'ais', mmsi, shipName, callSign, shipType };
    }
    if (entry.type === 'bumper') {
      const [x, y] = entry.size ?? [];
      const region = entry.size && { minX: -x / 2, minY: -y / 2, maxX: x / 2, maxY: y / 2 };
      return { ...fitted, kind: 'bumper', region };
    }
    return {
      ...fitted,
      kind: 'gnss',
      horizontalNoise: entry.horizontal_stddev,
      verticalNoise: entry.vertical_stddev,
      velocityNoise: entry.velocity_stddev,
      velocityTopic: entry.velocity_topic,
    };
  });
}

import { z } from 'zod';
import {
  between,
  block,
  byType,
  choice,
  flag,
  MAX_ANGLE,
  numeric,
  whole,
} from '../../core/schema.js';
import {
  CLOUD_LAYOUTS,
  DEFAULT_TOPICS,
  type OutputType,
  RADIATIONS,
  type RangeNoise,
} from '../../model/range-sensor.js';
import { MAX_RAYS } from '../../raycast/pattern.js';
import type { NoiseParameter } from '../../sensors/noise/model.js';
import { NOISE_MODELS } from '../../sensors/range-noise.js';
import type { OutputRequest } from '../../sensors/range-outputs.js';

/** Metres. */
export const MAX_RANGE = 10_000;
const MAX_RINGS = 100;
export const TOPIC = /^(~?\/)?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*$/;
const DEGREES = /^\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+))\s*(?:deg|degrees|°)\s*$/i;

/** Radians, or text such as "15 deg". */
function angleField(schema: z.ZodNumber): z.ZodType<number> {
  const toRadians = (value: unknown): unknown => {
    const degrees = typeof value === 'string' ? DEGREES.exec(value) : null;
    return degrees ? (Number(degrees[1]) / 180) * Math.PI : value;
  };
  return z.preprocess(toRadians, numeric(schema)).meta({ type: ['number', 'string'] });
}

const inRadians = `in radians, from -${MAX_ANGLE} to ${MAX_ANGLE}, or in degrees like "15 deg"`;
export const angle = angleField(
  z.number(inRadians).min(-MAX_ANGLE, inRadians).max(MAX_ANGLE, inRadians),
);
const halfTurn = 'in radians, above 0 and below pi, or in degrees like "60 deg"';
const fieldOfView = angleField(z.number(halfTurn).gt(0, halfTurn).lt(Math.PI, halfTurn));
const metres = between(0, MAX_RANGE);
const count = whole(1, MAX_RAYS);
const coordinate = between(-MAX_RANGE, MAX_RANGE);
const vector = z.array(coordinate).length(3, 'three numbers: [x, y, z]');
const focalLength = numeric(z.number().positive());
const pixel = numeric(z.number());

const axis = block({
  samples: count.describe('The number of beams.'),
  min_angle: angle.optional().describe("The first beam's angle."),
  max_angle: angle.optional().describe("The last beam's angle, instead of an increment."),
  increment: angle
    .refine((step) => step !== 0, 'other than 0')
    .optional()
    .describe('The step from one beam to the next.'),
});

const patternSchema = byType([
  block({
    type: z.literal('spherical'),
    horizontal: axis.describe('Counter-clockwise from ahead. By default, a full circle from -pi.'),
    vertical: axis.optional().describe('Evenly spaced rows, upward from level.'),
    elevations: z.array(angle).min(1).optional().describe("Each row's angle, instead."),
  }).describe('Rows and columns of beams. Without rows it is a level fan, as a 2D lidar has.'),
  block({
    type: z.literal('pinhole'),
    width: count,
    height: count,
    fx: focalLength.optional().describe('The focal length, in pixels.'),
    fy: focalLength.optional().describe('By default, fx.'),
    cx: pixel.optional().describe("The optical axis's column. By default, (width - 1) / 2."),
    cy: pixel.optional().describe("The optical axis's row. By default, (height - 1) / 2."),
    horizontal_fov: fieldOfView.optional().describe('From edge to edge, instead of fx.'),
    vertical_fov: fieldOfView.optional().describe('From edge to edge, instead of fy.'),
  }).describe('A camera. Pixel (u, v) looks along (1, (cx - u) / fx, (cy - v) / fy).'),
  block({
    type: z.literal('cone'),
    fov: fieldOfView.describe('The angle across the cone, which points ahead.'),
    rings: whole(1, MAX_RINGS)
      .default(4)
      .describe('Circles of 6, 12, 18, ... rays round the middle one.'),
  }).describe('One ray ahead and rings of rays round it, as for a sonar.'),
  block({
    type: z.literal('rays'),
    directions: z.array(vector).min(1).describe('One for each ray, row by row, of any length.'),
    origin: vector.optional().describe("Where all rays start. By default, the sensor's origin."),
    origins: z.array(vector).optional().describe('Where each ray starts, instead.'),
    rows: count.default(1),
  }).describe('Any list of rays.'),
]);

function parameterSchema({ min, max, description, default: usual }: NoiseParameter): z.ZodType {
  const schema = between(min, max);
  return (usual === undefined ? schema : schema.default(usual)).describe(description);
}

const [firstNoise, ...otherNoise] = Object.entries(NOISE_MODELS).map(([type, { parameters }]) => {
  const keys = Object.entries<NoiseParameter>(parameters);
  return block({
    type: z.literal(type),
    ...Object.fromEntries(keys.map(([name, one]) => [name, parameterSchema(one)])),
  });
});

/** One model of a chain. */
export const noiseSchema = byType([
  firstNoise,
  ...otherNoise,
]) as z.ZodType as z.ZodType<RangeNoise>;

function output(type: OutputType, shape: z.ZodRawShape = {}): z.ZodObject {
  const topic = z.string().regex(TOPIC, 'a ROS topic name, such as "front/scan"').optional();
  return block({
    type: z.literal(type),
    topic: topic.describe(`By default, ${DEFAULT_TOPICS[type]}.`),
    ...shape,
  });
}

/** One output. */
export const outputSchema = byType([
  output('laser_scan').describe(
    "A LaserScan, which needs a level fan. Its angle_max is the last beam's, as SLAM Toolbox counts.",
  ),
  output('point_cloud2', {
    layout: choice(CLOUD_LAYOUTS)
      .optional()
      .describe('By default, velodyne for a spherical pattern and organized for the others.'),
  }).describe(
    "A PointCloud2 of x, y and z. The velodyne layout adds intensity, time (s) and ring, for valid points, column by column. The ouster layout adds intensity, t (ns), ring, reflectivity, range (mm), noise and ambient, for up to 256 rows. The organized layout keeps every ray, with NaN for no reading, and adds ring. Intensity is the material's, or else 100. Without skew, time is 1 ns, because FAST-LIO takes 0 for a missing time; set its timestamp_unit to 0.",
  ),
  output('point_cloud').describe(
    'A PointCloud of the valid points, with the channel ring and the extras.',
  ),
  output('range', {
    radiation: choice(RADIATIONS).optional().describe('By default, ultrasound.'),
  }).describe(
    "A Range, which needs rays that all point ahead. It is the nearest return, clamped to the limits, because Nav2's collision monitor takes any other value for a dead sensor. Ultrasound gets no echo from a surface that it meets more than 70 degrees from square on.",
  ),
  output('depth_image').describe(
    'An Image in 32FC1 and its CameraInfo, which need a pinhole pattern.',
  ),
  output('image').describe(
    "A colour Image in rgb8 and its CameraInfo. The sensor's clouds gain the field rgb.",
  ),
  output('segmentation_image').describe(
    "An Image in mono16 and its CameraInfo. A pixel is its material's label, or else 256 plus a fixed object's id, 32768 plus a robot's or obstacle's, or 0 for nothing.",
  ),
  output('radar_image').describe(
    'An Image in mono8, 900 pixels square, which needs a level fan. Ahead is up, the greatest range is at the edges, and each return is an ellipse that grows with its range.',
  ),
]) as z.ZodType as z.ZodType<OutputRequest>;

/** Gives the keys of a spec's `extras`. */
export const extrasSchema = block({
  normals: flag.optional(),
  object_ids: flag.optional(),
  face_ids: flag.optional(),
}).transform(({ normals, object_ids, face_ids }) => ({
  normals,
  objectIds: object_ids,
  faceIds: face_ids,
}));

export const rateSchema = between(0.001, 1000).describe('Scans per second.');

export const ampsSchema = between(0, 1000).describe(
  "Amperes that it draws from the robot's pack. The default is 0.1.",
);

export const sensorFileSchema = block({
  rayrover_sensor: numeric(
    z.literal(1, '1, the version of sensor files that this rayrover reads'),
  ).describe('The version of this format.'),
  description: z.string().nullish(),
  rate: rateSchema,
  amps: ampsSchema.nullish(),
  range: block({ min: metres, max: metres })
    .refine(({ min, max }) => max > min, { path: ['max'], error: 'more than "min"' })
    .describe('The nearest and the farthest reading, in metres.'),
  pattern: patternSchema.describe('Where the rays point.'),
  noise: z.array(noiseSchema).nullish().describe('Noise models, applied in this order.'),
  skew: flag
    .nullish()
    .describe(
      "Whether the columns fire in turn over one period, while the sensor moves. The scan is then stamped at its first ray, and each point is in the sensor's frame of its own instant.",
    ),
  extras: extrasSchema
    .nullish()
    .describe(
      'What is computed besides ranges. A cloud gains the fields nx, ny, nz, obj_id and face_id. A dust return has a NaN normal and the ids 4294967295, and a robot or obstacle has an id from 2^31.',
    ),
  outputs: z
    .array(outputSchema)
    .nullish()
    .describe(
      'The messages to publish. By default a fan gives laser_scan, a pinhole depth_image, and anything else point_cloud2.',
    ),
}).meta({ title: 'rayrover range sensor' });

export type SensorFile = z.output<typeof sensorFileSchema>;

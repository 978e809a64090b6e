// One entry of a robot file's `range_sensors`: a sensor, where it sits, and what is changed in it.
import { z } from 'zod';
import { between, block, flag, numeric } from '../../core/schema.js';
import {
  ampsSchema,
  angle,
  extrasSchema,
  noiseSchema,
  outputSchema,
  rateSchema,
} from '../sensor/sensor-schema.js';

/** @limit Robots and sensors: Range sensors of a robot. */
export const MAX_SENSORS = 256;
const AXES: Partial<Record<string, number[]>> = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] };
const AXIS = 'x, y, z, or a direction such as [1, 0, 1]';

export const frameSchema = z
  .string()
  .regex(/^[^\s/]\S*$/, 'a frame name, with no spaces or leading slash');
const metres = between(-10, 10);

const pivot = {
  axis: z
    .preprocess(
      (value) => (typeof value === 'string' ? (AXES[value.toLowerCase()] ?? value) : value),
      z.tuple([metres, metres, metres], AXIS).refine((axis) => axis.some(Boolean), AXIS),
    )
    .meta({ type: ['string', 'array'], description: `In the mount's frame: ${AXIS}.` }),
  offset: z
    .tuple([metres, metres, metres])
    .default([0, 0, 0])
    .describe('From the pivot to the sensor.'),
};

export const fittingSchema = z
  .preprocess(
    (value) => (typeof value === 'string' ? { sensor: value } : value),
    block({
      sensor: z
        .string()
        .min(1)
        .describe('A preset, or a sensor, SDF or URDF file beside this one.'),
      name: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'a name of letters, digits and underscores')
        .optional()
        .describe(
          "Names the sensor's frame and its noise. If an earlier sensor has taken its topics, they go under this name.",
        ),
      frame: frameSchema
        .optional()
        .describe(
          'By default the frame of its mount, or NAME_link if it has a pose or a motion of its own.',
        ),
      pose: block({
        x: metres.default(0),
        y: metres.default(0),
        z: metres.default(0),
        roll: angle.default(0),
        pitch: angle.default(0),
        yaw: angle.default(0),
      })
        .optional()
        .describe(
          "In base_link. By default the definition's, or else geometry.laser or geometry.sonar.",
        ),
      spin: block({
        ...pivot,
        speed: between(-150, 150).describe('rad/s.'),
      })
        .optional()
        .describe('Turns the sensor without end.'),
      nod: block({
        ...pivot,
        min: angle,
        max: angle,
        period: numeric(z.number().min(0.1)).describe('Seconds, there and back.'),
      })
        .optional()
        .describe('Swings the sensor between two angles, as a sine.'),
      publish_tf: flag.default(true).describe('False if something else publishes its frame.'),
      rate: rateSchema.optional(),
      amps: ampsSchema.optional(),
      noise: z.array(noiseSchema).optional(),
      skew: flag.optional(),
      extras: extrasSchema.optional(),
      outputs: z.array(outputSchema).optional(),
    }).refine(({ spin, nod }) => !(spin && nod), {
      path: ['nod'],
      error: 'left out where there is a "spin"',
    }),
  )
  .meta({ type: ['string', 'object'] });

export type Fitting = z.output<typeof fittingSchema>;

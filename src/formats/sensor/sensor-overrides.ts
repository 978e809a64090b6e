import { InputError, type SourceLocation } from '../../core/errors.js';
import type { RangeNoise, RangeSensorSpec, SensorExtras } from '../../model/range-sensor.js';
import type { RayPattern } from '../../model/ray-pattern.js';
import {
  completeOutput,
  defaultOutputType,
  type OutputRequest,
  unmetNeed,
} from '../../sensors/range-outputs.js';
import { rateSchema } from './sensor-schema.js';

/** What is absent or null stays as it was. A list replaces the whole list. */
export interface SensorOverrides {
  readonly rate?: number | null;
  readonly amps?: number | null;
  readonly noise?: readonly RangeNoise[] | null;
  readonly skew?: boolean | null;
  readonly extras?: Partial<SensorExtras> | null;
  readonly outputs?: readonly OutputRequest[] | null;
}

/** An ideal sensor at 10 Hz, with the output that suits its pattern. */
export function plainSensor(name: string, pattern: RayPattern): RangeSensorSpec {
  return {
    name,
    rate: 10,
    pattern,
    noise: [],
    skew: false,
    extras: { normals: false, objectIds: false, faceIds: false },
    outputs: [completeOutput({ type: defaultOutputType(pattern) }, pattern)],
    warnings: [],
  };
}

function check(spec: RangeSensorSpec, location?: SourceLocation): RangeSensorSpec {
  const refuse = (problem: string, fix: string): InputError =>
    new InputError(`The sensor "${spec.name}" ${problem}.`, fix, location);
  if (!rateSchema.safeParse(spec.rate).success) {
    throw refuse(`cannot scan at ${spec.rate} Hz`, 'Give a rate from 0.001 to 1000.');
  }
  for (const output of spec.outputs) {
    const need = unmetNeed(output, spec);
    if (need) {
      throw refuse(
        `cannot give the output ${output.layout ?? output.type}, which needs ${need}`,
        'Use the type point_cloud2 with the layout organized, which fits every sensor.',
      );
    }
    if (spec.outputs.some((other) => other !== output && other.topic === output.topic)) {
      throw refuse(`has two outputs on "${output.topic}"`, 'Give each a topic of its own.');
    }
  }
  return spec;
}

/** Adjusts a sensor, fills in its outputs' defaults, and checks that the result holds together. */
export function withOverrides(
  spec: RangeSensorSpec,
  { rate, amps, noise, skew, extras, outputs: asked }: SensorOverrides,
  location?: SourceLocation,
): RangeSensorSpec {
  const outputs = asked?.map((one) => completeOutput(one, spec.pattern)) ?? spec.outputs;
  // Whether a surface echoes depends on its normal.
  const echoes = outputs.some(({ radiation }) => radiation === 'ultrasound');
  const adjusted = {
    ...spec,
    rate: rate ?? spec.rate,
    amps: amps ?? spec.amps,
    noise: noise ?? spec.noise,
    skew: skew ?? spec.skew,
    extras: {
      normals: echoes || (extras?.normals ?? spec.extras.normals),
      objectIds: extras?.objectIds ?? spec.extras.objectIds,
      faceIds: extras?.faceIds ?? spec.extras.faceIds,
    },
    outputs,
  };
  return check(adjusted, location);
}

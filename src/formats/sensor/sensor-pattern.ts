import { InputError, type SourceLocation } from '../../core/errors.js';
import { pinholePattern, sphericalPattern, tablePattern } from '../../raycast/pattern.js';
import { type RangeLimits, type RayPattern } from '../../model/ray-pattern.js';
import type { SensorFile } from './sensor-schema.js';

type Given<Type> = Extract<SensorFile['pattern'], { type: Type }>;
type Axis = Given<'spherical'>['horizontal'];

/** Gives a place to the errors that lack one. */
export function located<Result>(location: SourceLocation | undefined, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof InputError) || error.location) throw error;
    throw new InputError(error.problem, error.fix, location);
  }
}

function refuseBoth<Block>(given: Block, one: keyof Block & string, other: typeof one): void {
  if (given[one] === undefined || given[other] === undefined) return;
  throw new InputError(`The pattern has both "${one}" and "${other}".`, 'Remove one of them.');
}

function axisIncrement(axis: Axis, first: number): number | undefined {
  refuseBoth(axis, 'increment', 'max_angle');
  if (axis.max_angle === undefined || axis.samples === 1) return axis.increment;
  if (axis.max_angle !== first) return (axis.max_angle - first) / (axis.samples - 1);
  throw new InputError(
    `All ${axis.samples} beams lie at one angle.`,
    'Make "max_angle" differ from "min_angle".',
  );
}

function readElevations(vertical: Axis = { samples: 1 }): number[] {
  const { samples, min_angle: first = 0 } = vertical;
  const step = samples === 1 ? 0 : axisIncrement(vertical, first);
  if (step !== undefined) return Array.from({ length: samples }, (_, row) => first + row * step);
  throw new InputError(
    'The rows have no spacing.',
    'Add "max_angle" or "increment" to "vertical".',
  );
}

function spherical(given: Given<'spherical'>, limits: RangeLimits): RayPattern {
  refuseBoth(given, 'vertical', 'elevations');
  const { samples: count, min_angle: angleMin = -Math.PI } = given.horizontal;
  const angleIncrement = axisIncrement(given.horizontal, angleMin) ?? (2 * Math.PI) / count;
  const elevations = given.elevations ?? readElevations(given.vertical);
  return sphericalPattern({ ...limits, count, angleMin, angleIncrement, elevations });
}

/** In pixels, for an image of `size` pixels that spans `fov` radians from edge to edge. */
export function focalLength(size: number, fov: number): number {
  return size / 2 / Math.tan(fov / 2);
}

function pinhole(given: Given<'pinhole'>, limits: RangeLimits): RayPattern {
  refuseBoth(given, 'fx', 'horizontal_fov');
  refuseBoth(given, 'fy', 'vertical_fov');
  const { width, height, cx = (width - 1) / 2, cy = (height - 1) / 2 } = given;
  const across = given.horizontal_fov ? focalLength(width, given.horizontal_fov) : given.fx;
  const down = given.vertical_fov ? focalLength(height, given.vertical_fov) : given.fy;
  const fx = across ?? down;
  if (!fx) throw new InputError('The camera has no focal length.', 'Add "fx" or "horizontal_fov".');
  return pinholePattern({ ...limits, width, height, fx, fy: down ?? fx, cx, cy });
}

function cone({ fov, rings }: Given<'cone'>, limits: RangeLimits): RayPattern {
  const directions = [1, 0, 0];
  for (let ring = 1; ring <= rings; ring++) {
    const spread = Math.tan(((fov / 2) * ring) / rings);
    for (let i = 0; i < 6 * ring; i++) {
      const round = (2 * Math.PI * i) / (6 * ring);
      directions.push(1, spread * Math.cos(round), spread * Math.sin(round));
    }
  }
  return tablePattern({ ...limits, directions });
}

function rays(given: Given<'rays'>, limits: RangeLimits): RayPattern {
  refuseBoth(given, 'origin', 'origins');
  const { directions, origins, origin, rows } = given;
  if (origins && origins.length !== directions.length) {
    throw new InputError(
      `There are ${origins.length} origins for ${directions.length} directions.`,
      'Give one for each, or a single "origin".',
    );
  }
  if (directions.length % rows !== 0) {
    throw new InputError(
      `${directions.length} directions do not make ${rows} equal rows.`,
      'Correct "rows", or the list.',
    );
  }
  const flat = { directions: directions.flat(), origins: origins?.flat() ?? origin };
  return tablePattern({ ...limits, ...flat, rows });
}

/** Its errors have no location. */
export function readPattern(given: SensorFile['pattern'], limits: RangeLimits): RayPattern {
  switch (given.type) {
    case 'spherical':
      return spherical(given, limits);
    case 'pinhole':
      return pinhole(given, limits);
    case 'cone':
      return cone(given, limits);
    case 'rays':
      return rays(given, limits);
  }
}

// The rays of a <sensor> block. Defaults are SDF's.
import { MAX_RAYS, pinholePattern, sphericalPattern } from '../../raycast/pattern.js';
import { type RangeLimits, type RayPattern } from '../../model/ray-pattern.js';
import { focalLength, readPattern } from '../sensor/sensor-pattern.js';
import { MAX_RANGE } from '../sensor/sensor-schema.js';
import { MAX_ANGLE } from '../../core/schema.js';
import type { Tracked } from './tracked.js';

export interface Axis {
  readonly samples: number;
  readonly first: number;
  readonly step: number;
}

const STRAIGHT_AHEAD: Axis = { samples: 1, first: 0, step: 0 };

export function bounded(
  parent: Tracked | undefined,
  name: string,
  [min, max, unit]: readonly [number, number, string],
  fallback?: number,
): number {
  const value = parent?.number(name, fallback) ?? Number(fallback);
  if (!parent || (value >= min && value <= max)) return value;
  const wanted = `from ${min} to ${max} ${unit}`;
  throw parent
    .need(name)
    .element.refuse(`must be ${wanted}, but is ${value}`, `Give it in ${unit}.`);
}

export const ANGLE = [-MAX_ANGLE, MAX_ANGLE, 'radians'] as const;
export const METRES = [0, MAX_RANGE, 'metres'] as const;
export const RAYS = [1, MAX_RAYS, 'rays'] as const;
export const FIELD_OF_VIEW = [0.001, 3.14, 'radians'] as const;

export function checkedAxis({ element }: Tracked, axis: Axis): Axis {
  if (!Number.isInteger(axis.samples)) throw element.refuse('needs whole <samples>', 'Round it.');
  if (axis.step !== 0 || axis.samples === 1) return axis;
  throw element.refuse(
    `puts all ${axis.samples} beams at one angle`,
    'Give an <increment> other than 0, or a <max_angle> other than <min_angle>.',
  );
}

export function gridPattern(columns: Axis, rows: Axis, limits: RangeLimits): RayPattern {
  return sphericalPattern({
    ...limits,
    count: columns.samples,
    angleMin: columns.first,
    angleIncrement: columns.step,
    elevations: Array.from({ length: rows.samples }, (_, row) => rows.first + row * rows.step),
  });
}

/** rmagine's form gives the step, and Gazebo's the last angle. */
function readAxis(axis: Tracked | undefined, rmagine: boolean, usualSamples: number): Axis {
  if (!axis) return STRAIGHT_AHEAD;
  const samples = bounded(axis, 'samples', RAYS, rmagine ? undefined : usualSamples);
  const first = bounded(axis, 'min_angle', ANGLE, 0);
  const stepping = axis.one('increment', ...(rmagine && samples > 1 ? [] : ['max_angle']));
  const step =
    stepping?.element.name === 'increment'
      ? bounded(axis, 'increment', ANGLE)
      : (bounded(axis, 'max_angle', ANGLE, first) - first) / Math.max(1, samples - 1);
  return checkedAxis(axis, { samples, first, step });
}

export function lidarPattern(ray: Tracked, rmagine: boolean): RayPattern {
  const scan = ray.need('scan');
  const range = ray.need('range');
  const columns = readAxis(scan.one('horizontal'), rmagine, 640);
  const rows = readAxis(scan.one('vertical'), rmagine, 1);
  // Gazebo keeps a single row level, whatever its angles say.
  return gridPattern(columns, rows.samples === 1 && !rmagine ? STRAIGHT_AHEAD : rows, {
    rangeMin: bounded(range, 'min', METRES, 0),
    rangeMax: bounded(range, 'max', METRES),
  });
}

function readClip(camera: Tracked): RangeLimits {
  const [both, depth] = [camera.one('clip'), camera.one('depth_camera')?.one('clip')];
  return {
    rangeMin: bounded(depth, 'near', METRES, bounded(both, 'near', METRES, 0.1)),
    rangeMax: bounded(depth, 'far', METRES, bounded(both, 'far', METRES, 100)),
  };
}

export function cameraPattern(camera: Tracked): RayPattern {
  const image = camera.one('image');
  const width = bounded(image, 'width', RAYS, 320);
  const height = bounded(image, 'height', RAYS, 240);
  const focal = focalLength(width, bounded(camera, 'horizontal_fov', FIELD_OF_VIEW, 1.047));
  const intrinsics = camera.one('lens')?.one('intrinsics');
  const given = (name: string, usual: number): number => intrinsics?.number(name, usual) ?? usual;
  return pinholePattern({
    width,
    height,
    fx: given('fx', focal),
    fy: given('fy', focal),
    cx: given('cx', (width - 1) / 2),
    cy: given('cy', (height - 1) / 2),
    ...readClip(camera),
  });
}

/** Gazebo's sonar is a cone of the given radius at its maximum range. */
export function sonarPattern(sonar: Tracked): RayPattern {
  const rangeMin = bounded(sonar, 'min', METRES, 0);
  const rangeMax = bounded(sonar, 'max', METRES, 1);
  const fov = 2 * Math.atan2(bounded(sonar, 'radius', METRES, 0.5), rangeMax);
  return readPattern({ type: 'cone', fov, rings: 4 }, { rangeMin, rangeMax });
}

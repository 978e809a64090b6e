import { errorMessage } from '../../../core/errors.js';
import type { Vector3 } from '../../../runtime/messages.js';
import {
  BOUNDS,
  type BoundsMessage,
  CATEGORY,
  type EntityFilters,
  TAGS_MODE,
  type TagsFilter,
} from '../../../runtime/simulation-interfaces.js';
import { SimError } from '../../../sim/entity.js';
import type { Box } from '../../../world/bounds.js';
import type { EntityReport } from '../control.js';
import { readBox } from './conversions.js';

/** @limit Run control: Characters of a name filter. */
const MAX_PATTERN_LENGTH = 1000;
/** In the matcher's instructions. Its time is this, at most, for each letter of each name. */
const MAX_PATTERN_SIZE = 1000;

type Test<Subject> = (subject: Subject) => boolean;

/** RE2 reads POSIX's classes, and takes linear time where a RegExp could take years. */
async function nameTest(filter: string): Promise<Test<string>> {
  if (filter === '') return () => true;
  const { RE2JS } = await import('re2js');
  const fix = `Give a POSIX extended regular expression of up to ${MAX_PATTERN_LENGTH} characters, with repeats written out.`;
  try {
    const pattern = filter.length <= MAX_PATTERN_LENGTH ? RE2JS.compile(filter) : undefined;
    if (pattern && pattern.programSize() <= MAX_PATTERN_SIZE) return (name) => pattern.test(name);
  } catch (error) {
    throw new SimError('failed', `The filter cannot be read: ${errorMessage(error)}.`, fix);
  }
  throw new SimError('failed', 'The filter is too long.', fix);
}

export function tagsTest({ tags, filter_mode: mode }: TagsFilter): Test<readonly string[]> {
  if (mode !== TAGS_MODE.any && mode !== TAGS_MODE.all) {
    throw new SimError('failed', `${mode} is no filter_mode.`, 'Give 0 for any tag, or 1 for all.');
  }
  const wanted = new Set(tags);
  const needed = mode === TAGS_MODE.all ? wanted.size : Math.min(1, wanted.size);
  return (own) => new Set(own.filter((tag) => wanted.has(tag))).size >= needed;
}

function gap(value: number, least: number, most: number): number {
  return Math.max(least - value, 0, value - most);
}

function distanceTo({ pose, bounds }: EntityReport, point: Vector3): number {
  const [cos, sin] = [Math.cos(pose.yaw), Math.sin(pose.yaw)];
  const [dx, dy] = [point.x - pose.x, point.y - pose.y];
  return Math.hypot(
    gap(cos * dx + sin * dy, bounds.minX, bounds.maxX),
    gap(cos * dy - sin * dx, bounds.minY, bounds.maxY),
    gap(point.z - pose.z, bounds.minZ, bounds.maxZ),
  );
}

/** The least and the greatest of a box's footprint, along a direction in its own frame. */
function projectBox({ minX, maxX, minY, maxY }: Box, angle: number): number[] {
  const xs = [minX, maxX].map((x) => x * Math.cos(angle));
  const ys = [minY, maxY].map((y) => y * Math.sin(angle));
  return [Math.min(...xs) + Math.min(...ys), Math.max(...xs) + Math.max(...ys)];
}

/** Two boxes overlap unless their shadows part along an edge of one of them. */
function overlaps({ pose, bounds }: EntityReport, box: Box): boolean {
  if (pose.z + bounds.minZ > box.maxZ || pose.z + bounds.maxZ < box.minZ) return false;
  return [0, Math.PI / 2, pose.yaw, pose.yaw + Math.PI / 2].every((angle) => {
    const offset = pose.x * Math.cos(angle) + pose.y * Math.sin(angle);
    const [near, far] = projectBox(bounds, angle - pose.yaw);
    const [least, most] = projectBox(box, angle);
    return offset + near <= most && offset + far >= least;
  });
}

function boundsTest(bounds: BoundsMessage): Test<EntityReport> {
  const { type, points } = bounds;
  if (type === BOUNDS.empty) return () => true;
  if (type !== BOUNDS.box && type !== BOUNDS.sphere) {
    const fix = 'Give a box (1) or a sphere (3).';
    throw new SimError('unsupported', `Bounds of type ${type} are not supported.`, fix);
  }
  const isSound =
    points.length === 2 &&
    points.every(({ x, y, z }) => [x, y, z].every(Number.isFinite)) &&
    (type === BOUNDS.box || points[1].x >= 0);
  if (!isSound) {
    const fix = "Give two finite points: a box's corners, or a centre and a radius as x.";
    throw new SimError('failed', 'The bounds enclose nothing.', fix);
  }
  if (type === BOUNDS.sphere) return (entity) => distanceTo(entity, points[0]) <= points[1].x;
  const box = readBox(bounds);
  return (entity) => overlaps(entity, box);
}

/** An entity must pass every filter that is set. For bounds, its own box counts, turned as it is. */
export async function entityTest(filters: EntityFilters): Promise<Test<EntityReport>> {
  const categories = new Set(filters.categories.map(({ category }) => category));
  const hasTags = tagsTest(filters.tags);
  const isWithin = boundsTest(filters.bounds);
  const isNamed = await nameTest(filters.filter);
  return (entity) =>
    (categories.size === 0 || categories.has(CATEGORY[entity.category])) &&
    hasTags(entity.tags) &&
    isWithin(entity) &&
    isNamed(entity.name);
}

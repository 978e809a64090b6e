// What a script may ask for, checked, since JavaScript and files bring no types.
import { existsSync } from 'node:fs';
import { inspect } from 'node:util';
import { resolveUserPath } from '../../core/paths.js';
import { suggestName } from '../../core/suggest.js';
import { builtInRobots } from '../../formats/robot/find-file.js';
import { worldNames } from '../../formats/world/find-world.js';
import type { Pose3D, Twist2D, Velocity } from '../../math/pose.js';
import { CATEGORY, type EntityFilters, TAGS_MODE } from '../../runtime/simulation-interfaces.js';
import { type Refusal, SimError } from '../../sim/entity.js';
import { PRESET_NAMES } from '../../world/obstacle-presets.js';
import { boundsMessage } from './services/conversions.js';

/** A pose in the world, whose missing parts are 0, or the name of one. */
export type Place = Readonly<Partial<Pose3D>> | string;

export interface Spawn {
  /** A built-in robot or obstacle, or a robot, mesh or SDF file. */
  readonly uri?: string;
  /** SDF, in place of a `uri`. */
  readonly text?: string;
  /** Unset, one is chosen. */
  readonly name?: string;
  /** Whether a name that is taken may be given a number. */
  readonly rename?: boolean;
  /** Of a robot's topics. Unset, its name. */
  readonly namespace?: string;
  /** Unset, a robot is given a free place, and anything else goes to the origin. */
  readonly pose?: Place;
}

/** An entity must pass each that is set. */
export interface EntityFilter {
  /** A POSIX extended regular expression for its name. */
  readonly match?: string;
  readonly category?: keyof typeof CATEGORY;
  /** It must have all of them. */
  readonly tags?: readonly string[];
}

function fill<Value extends object>(zero: Value, given: unknown, code: Refusal): Value {
  const keys = Object.keys(zero);
  const isSound = ([key, value]: [string, unknown]): boolean =>
    keys.includes(key) && Number.isFinite(value);
  if (typeof given === 'object' && given !== null) {
    const parts = Object.entries(given).filter(([, value]) => value !== undefined);
    if (parts.every(isSound)) return { ...zero, ...Object.fromEntries(parts) };
  }
  throw new SimError(
    code,
    `${inspect(given, { breakLength: Infinity })} cannot be used.`,
    `Give an object with finite numbers for any of ${keys.join(', ')}.`,
  );
}

export function fullPose(pose: Exclude<Place, string>): Pose3D {
  return fill({ x: 0, y: 0, z: 0, roll: 0, pitch: 0, yaw: 0 }, pose, 'invalid_pose');
}

export function fullTwist(twist: Readonly<Partial<Twist2D>>): Twist2D {
  return fill({ vx: 0, vy: 0, wz: 0 }, twist, 'failed');
}

export function fullVelocity(velocity: Readonly<Partial<Velocity>>): Velocity {
  return fill({ vx: 0, vy: 0, vz: 0, wz: 0 }, velocity, 'failed');
}

/** Makes a file's path absolute, since the simulation may run in another folder. */
export function fromHere(uri: string, folder = '.'): string {
  const builtIn: string[] = [...builtInRobots(), ...PRESET_NAMES, ...worldNames()];
  if (uri === '' || /^[a-z][\w+-]*:/i.test(uri) || builtIn.includes(uri)) return uri;
  const path = resolveUserPath(uri, folder);
  // A mere word that names no file may be a built-in name misspelt.
  return /[./]/.test(uri) || existsSync(path) ? path : uri;
}

export function filtersMessage({ match = '', category, tags = [] }: EntityFilter): EntityFilters {
  if (category !== undefined && !Object.hasOwn(CATEGORY, category)) {
    const fix = suggestName(category, Object.keys(CATEGORY));
    throw new SimError('failed', `"${category}" is no category.`, fix);
  }
  return {
    filter: match,
    categories: category ? [{ category: CATEGORY[category] }] : [],
    tags: { tags: [...tags], filter_mode: TAGS_MODE.all },
    bounds: boundsMessage(),
  };
}

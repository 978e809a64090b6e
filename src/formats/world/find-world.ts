// What a world's name stands for, and how it is to be read.
import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { packagePath } from '../../core/paths.js';
import { BUILTIN_NAMES, type RoomOptions } from '../../world/builtin.js';
import type { MapOptions } from '../map/load-map.js';

export const SHIPPED_FOLDER = packagePath('config', 'worlds');

export interface WorldOptions extends MapOptions {
  /** The room of a built-in world. Other worlds ignore it. */
  readonly room?: RoomOptions;
  /** Walls to add to any world, as x1, y1, x2, y2 for each. */
  readonly extraWalls?: readonly number[];
  /** Metres. It overrides a world file's own. */
  readonly wallHeight?: number;
  /** Leaves out the models and meshes that are missing or unreadable, in place of refusing. */
  readonly allowMissing?: boolean;
}

/** The worlds that can be loaded by name. */
export function worldNames(): string[] {
  return [...BUILTIN_NAMES, ...readdirSync(SHIPPED_FOLDER).map((file) => parse(file).name)];
}

/** Whether parsed YAML is meant as a world file, valid or not. A map may have any other keys. */
export function isWorldFile(value: unknown): boolean {
  if (!(value instanceof Object) || Array.isArray(value)) return false;
  const keys = ['objects', 'walls', 'wall_height', 'map', 'obstacles', 'doors', 'docks'];
  return 'rayrover_world' in value || (!('image' in value) && keys.some((key) => key in value));
}

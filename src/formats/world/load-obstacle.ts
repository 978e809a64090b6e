import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { MAX_COORDINATE, MEBIBYTE } from '../../core/read-file.js';
import { nearestName } from '../../core/suggest.js';
import { parseYaml } from '../yaml/yaml-file.js';
import type { Obstacle } from '../../world/population.js';
import { isPresetName, PRESET_NAMES, findPreset } from '../../world/obstacle-presets.js';
import { isMeshFile, isSdfFile, MESH_FORMATS } from '../mesh/formats.js';
import { type ObstacleEntry, spawnedObstacleSchema } from './population-schema.js';
import { ResourceError, refuseMissingAssets } from './resource-error.js';
import { appearanceKey, ObstacleReader } from './obstacle-reader.js';
import { findResource, findModelFile } from '../sdf/resources.js';
import { validate } from '../../core/validate.js';

/** A thing to spawn: a URI, or the text of a definition. */
export interface ResourceSource {
  readonly uri?: string;
  readonly text?: string;
}

/** @limit Run control: The size of a text that is spawned. */
const MAX_TEXT = 4 * MEBIBYTE;
/** Stands for a file in messages. Paths in a text are from the working folder. */
const TEXT: SourceLocation = { file: '(text)' };

/** The numbers that follow each primitive's name. */
const PRIMITIVES = new Map([
  ['box', 'X,Y,Z'],
  ['cylinder', 'RADIUS,LENGTH'],
  ['cone', 'RADIUS,LENGTH'],
  ['capsule', 'RADIUS,LENGTH'],
  ['sphere', 'RADIUS'],
  ['ellipsoid', 'RX,RY,RZ'],
]);

/** What can be spawned by name, with a description of each. */
export const SPAWNABLE_PROPS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(PRESET_NAMES.map((name) => [name, findPreset(name).description])),
  'box:1,1,1': 'A box of any size: box:X,Y,Z.',
  'cylinder:0.3,1': 'An upright cylinder of any size: cylinder:RADIUS,LENGTH.',
  'sphere:0.2': 'A sphere of any size: sphere:RADIUS.',
};

/** Of each primitive, while an obstacle has it, so that spawning many sends the robots one shape. */
const primitives = new Map<string, WeakRef<Obstacle['mesh']>>();
const forget = new FinalizationRegistry<string>((key) => {
  if (!primitives.get(key)?.deref()) primitives.delete(key);
});

function sharing(obstacle: Obstacle, key: string): Obstacle {
  const mesh = primitives.get(key)?.deref();
  if (mesh) return { ...obstacle, mesh };
  primitives.set(key, new WeakRef(obstacle.mesh));
  forget.register(obstacle.mesh, key);
  return obstacle;
}

async function fromEntry(entry: ObstacleEntry, at: SourceLocation): Promise<Obstacle> {
  const reader = new ObstacleReader();
  const read = await reader.obstacle(entry, at);
  refuseMissingAssets(reader.parts.remarks.omissions);
  const obstacle = read as Obstacle;
  // A file may have changed since it was last spawned.
  return 'file' in entry || obstacle.tilt ? obstacle : sharing(obstacle, appearanceKey(entry));
}

async function fromPrimitive(type: string, given: string): Promise<Obstacle> {
  const wanted = PRIMITIVES.get(type) ?? '';
  const sizes = given.split(',').map(Number);
  const fits = sizes.every((size) => size > 0 && size <= MAX_COORDINATE);
  if (!fits || sizes.length !== wanted.split(',').length) {
    throw new ResourceError(
      'parse_error',
      `"${given.slice(0, 60)}" is not the size of a ${type}.`,
      `Write ${type}:${wanted}, in metres above 0.`,
    );
  }
  const [radius, length] = sizes;
  const round = sizes.length === 2 ? { radius, length } : { radius };
  const keys = sizes.length < 3 ? round : { [type === 'box' ? 'size' : 'radii']: sizes };
  return fromEntry({ type, ...keys } as ObstacleEntry, TEXT);
}

function findFile(uri: string): string | undefined {
  if (/^(model|package|https?):\/\//.test(uri)) return findResource(uri, resolve(TEXT.file));
  const path = uri.replace(/^file:\/\/(localhost(?=\/))?/, '');
  return [path, unescape(path)].map((one) => resolveUserPath(one)).find(existsSync);
}

function nameFrom(text: string): string {
  return text
    .replace(/[\W_]+/g, '_')
    .replace(/^(?=\d|$)/, 'model_')
    .slice(0, 90);
}

async function fromSdf(file: string, text?: string): Promise<Obstacle> {
  const obstacle = await (await import('../sdf/load-model.js')).loadModel(file, text);
  return { ...obstacle, name: nameFrom(obstacle.name) };
}

async function fromUri(uri: string): Promise<Obstacle> {
  const [, type = '', sizes = ''] = /^([a-z]+)(?::(?!\/\/)(.*))?$/s.exec(uri.toLowerCase()) ?? [];
  const preset = uri.toLowerCase();
  if (isPresetName(preset)) return fromEntry({ type: preset }, TEXT);
  if (PRIMITIVES.has(type)) return fromPrimitive(type, sizes);
  const file = findFile(uri);
  if (!file) {
    const nearest = nearestName(uri.split(':')[0], [...PRESET_NAMES, ...PRIMITIVES.keys()]);
    const usual = /^(model|package|https?):/.test(uri)
      ? 'rayrover fetches nothing. Add the folder that holds it to GZ_SIM_RESOURCE_PATH.'
      : `Name a robot, a mesh or SDF file, or one of ${Object.keys(SPAWNABLE_PROPS).join(', ')}.`;
    const fix = nearest && !uri.includes('/') ? `Did you mean "${nearest}"?` : usual;
    throw new ResourceError('no_resource', `"${uri.slice(0, 200)}" was not found.`, fix);
  }
  if (isMeshFile(file))
    return fromEntry({ type: 'mesh', file, name: nameFrom(parse(file).name) }, { file });
  if (isSdfFile(file)) return fromSdf(findModelFile(file));
  throw new ResourceError(
    'unsupported_format',
    `${file} is no kind of file that can be spawned.`,
    `Give an SDF model, or a mesh as ${MESH_FORMATS}.`,
  );
}

async function fromText(text: string): Promise<Obstacle> {
  if (text.length > MAX_TEXT) {
    throw new ResourceError(
      'parse_error',
      'The text is over 4 MiB.',
      'Save it, and give the file.',
    );
  }
  if (text.trimStart().startsWith('<')) return fromSdf(TEXT.file, text);
  const yaml = parseYaml(text, TEXT.file);
  // An entry that was copied from a world file still has its dash.
  const value: unknown =
    Array.isArray(yaml.value) && yaml.value.length === 1 ? yaml.value[0] : yaml.value;
  if (!(value instanceof Object) || Array.isArray(value) || text.startsWith('#usda')) {
    throw new ResourceError(
      'unsupported_format',
      'The text is neither SDF nor one obstacle.',
      'Give <sdf>...</sdf>, or an entry such as { type: box, size: [1, 1, 1] }.',
    );
  }
  const within = value === yaml.value ? [] : [0];
  const locate = (path: readonly PropertyKey[]): SourceLocation =>
    yaml.locate([...within, ...path]);
  const entry = validate({ ...yaml, locate }, spawnedObstacleSchema, value);
  if ('file' in entry && !findFile(entry.file))
    throw new ResourceError(
      'missing_assets',
      `${entry.file} was not found.`,
      'Give its full path.',
    );
  return fromEntry(entry, TEXT);
}

/** The obstacle at its own pose or the origin, with a name to suggest. It throws a ResourceError. */
export async function readObstacle({ uri = '', text = '' }: ResourceSource): Promise<Obstacle> {
  try {
    if (uri.trim()) return await fromUri(uri.trim());
    if (text.trim()) return await fromText(text);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof ResourceError) throw error;
    throw new ResourceError('parse_error', error.problem, error.fix, error.location);
  }
  throw new ResourceError('no_resource', 'There is nothing to spawn.', 'Give a URI or a text.');
}

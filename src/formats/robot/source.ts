import { describeLocation, type SourceLocation } from '../../core/errors.js';
import type { YamlFile } from '../yaml/yaml-file.js';

export type Path = readonly PropertyKey[];

/** Notes something that is allowed but probably not meant, at a dotted path or a list of keys. */
export type Warn = (path: string | Path, text: string) => void;

export function locateKey(yaml: YamlFile, path: string | Path): SourceLocation {
  return yaml.locate(typeof path === 'string' ? path.split('.') : path);
}

export function warnInto(warnings: string[], yaml: YamlFile): Warn {
  return (path, text) => warnings.push(`${describeLocation(locateKey(yaml, path))}: ${text}`);
}

/** The keys of a block. Anything else has none. */
export function asBlock(value: unknown): Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

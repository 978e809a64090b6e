import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { InputError, type SourceLocation } from '../core/errors.js';
import { packagePath, resolveUserPath } from '../core/paths.js';
import { MEBIBYTE, readUserFile } from '../core/read-file.js';
import { suggestName } from '../core/suggest.js';
import type { LaunchDescription } from './actions.js';
import { isRecord } from './check-settings.js';
import { locatingErrors } from './user-code.js';

const SUFFIX = /\.launch\.[jt]s$/;

export interface LoadedLaunch {
  readonly description: LaunchDescription;
  /** The user's file. A built-in launch has none. */
  readonly location?: SourceLocation;
}

export function builtInNames(): string[] {
  const files = readdirSync(packagePath('launch')).filter((file) => SUFFIX.test(file));
  return files.map((file) => file.replace(SUFFIX, ''));
}

async function loadBuiltIn(name: string): Promise<LoadedLaunch> {
  if (!builtInNames().includes(name)) {
    const fix = `${suggestName(name, builtInNames())} Or give the path of a .launch.ts file.`;
    throw new InputError(`There is no built-in launch "${name}".`, fix);
  }
  const { href } = pathToFileURL(packagePath('dist/launch', `${name}.launch.js`));
  return { description: ((await import(href)) as { default: LaunchDescription }).default };
}

async function loadFile(file: string, namedAt?: SourceLocation): Promise<LoadedLaunch> {
  readUserFile(file, { kind: 'launch file', maxBytes: 4 * MEBIBYTE, namedAt });
  if (!/\.m?[jt]s$/.test(file)) {
    throw new InputError(
      'A launch file must be TypeScript or JavaScript.',
      "Name a .launch.ts file. It can run others: executable({ command: ['ros2', 'launch', ...] }).",
      { file },
    );
  }
  const location = { file };
  const { importUserModule } = await import('./compile.js');
  const module = await locatingErrors(location, () => importUserModule(realpathSync(file)));
  if (!isRecord(module.default) || typeof module.default.actions !== 'function') {
    const fix = 'End it with: export default defineLaunch({ actions: () => [...] });';
    throw new InputError('This file exports no launch description.', fix, location);
  }
  return { description: module.default as unknown as LaunchDescription, location };
}

/**
 * @param target A built-in launch's name, or a path.
 * @param folder Where a relative path starts.
 */
export function loadLaunch(
  target: string,
  folder = '.',
  namedAt?: SourceLocation,
): Promise<LoadedLaunch> {
  const file = resolveUserPath(target, folder);
  const name = target.replace(SUFFIX, '');
  const builtIn = /^[\w-]+$/.test(target) || (!existsSync(file) && builtInNames().includes(name));
  return builtIn ? loadBuiltIn(name) : loadFile(file, namedAt);
}

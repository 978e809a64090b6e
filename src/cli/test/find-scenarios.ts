import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { errorCode, InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { MEBIBYTE, readUserText } from '../../core/read-file.js';
import type { YamlFile } from '../../core/validate.js';
import { isScenarioFile, readScenarioFile } from '../../scenario/run/load-scenario.js';

const SCENARIO_KEY = /^["']?(rayrover_scenario|expect|timeline)\b/m;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** In an order that no locale changes, since shards on different machines must agree on it. */
function yamlFilesIn(folder: string, visited = new Set<string>()): string[] {
  // Links may lead to a folder twice, or in a loop.
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new InputError(`It cannot be listed (${errorCode(error)}).`, 'Check its permissions.', {
      file: folder,
    });
  }
  return entries
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (isFolder(path)) return yamlFilesIn(path, visited);
      // It may have led to tests, and to pass over it would hide that they never ran.
      if (entry.isSymbolicLink() && !extname(path) && !existsSync(path))
        throw new InputError('This link leads nowhere.', 'Mend it, or remove it.', { file: path });
      return /\.ya?ml$/i.test(path) ? [path] : [];
    });
}

function looksLikeScenario(file: string): boolean {
  try {
    return SCENARIO_KEY.test(readUserText(file, { kind: 'YAML file', maxBytes: 64 * MEBIBYTE }));
  } catch {
    // What cannot be read may be a test, and to pass over it would hide that it never ran.
    return true;
  }
}

function scenariosIn(folder: string): YamlFile[] {
  const found = yamlFilesIn(folder).flatMap((file) => {
    try {
      const yaml = readScenarioFile(file);
      return isScenarioFile(yaml.value) ? [yaml] : [];
    } catch (error) {
      if (looksLikeScenario(file)) throw error;
      return [];
    }
  });
  if (found.length > 0) return found;
  throw new InputError(
    'This folder holds no scenario.',
    'A scenario is a .yaml file with the line "rayrover_scenario: 1".',
    { file: folder },
  );
}

/** Reads the files, and the scenarios in and below the folders, each once. */
export function findScenarios(paths: readonly string[]): YamlFile[] {
  const found = paths
    .map((path) => resolveUserPath(path))
    .flatMap((path) => (isFolder(path) ? scenariosIn(path) : [readScenarioFile(path)]));
  return [...new Map(found.map((yaml) => [realpathSync(yaml.file), yaml])).values()];
}

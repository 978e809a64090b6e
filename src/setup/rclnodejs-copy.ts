import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Failure } from '../core/errors.js';
import { packagePath } from '../core/paths.js';
import { copyFolder } from './build-folder.js';
import { runTool } from './tools.js';

interface Manifest {
  readonly version: string;
  readonly dependencies?: Record<string, string>;
  readonly optionalDependencies: Record<string, string>;
}

/** Of rclnodejs's dependencies. We run our own. */
const UNUSED = 'node-gyp';

function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}

export const RCLNODEJS_VERSION = readManifest(packagePath()).optionalDependencies.rclnodejs;

/** The folder of the package that the one in `importer` would get by that name. */
function findPackage(name: string, importer: string): string | undefined {
  const folder = createRequire(join(importer, 'package.json'))
    .resolve.paths(`${name}/package.json`)
    ?.map((modules) => join(modules, name))
    .find((one) => existsSync(join(one, 'package.json')));
  return folder && realpathSync(folder);
}

/**
 * The folder of rclnodejs's sources. npm drops it from an install made with no ROS sourced, and
 * the user's project may have another version, so it may have to be fetched into `downloads`.
 */
export async function obtainRclnodejs(downloads: string): Promise<string> {
  const installed = findPackage('rclnodejs', packagePath());
  if (installed && readManifest(installed).version === RCLNODEJS_VERSION) return installed;
  const options = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--global=false'];
  const args = ['install', ...options, '--prefix', downloads, `rclnodejs@${RCLNODEJS_VERSION}`];
  await runTool('npm', args, {
    fix: 'Check that npm can reach its registry, then run "rayrover setup" again.',
  });
  return join(downloads, 'node_modules/rclnodejs');
}

/**
 * Copies a package with all that it imports, so that the copy outlives the install it came from.
 * @param visible The source of each package that the copy finds in a folder above it.
 */
export function copyPackage(
  from: string,
  to: string,
  leftOut: readonly string[] = [],
  visible: ReadonlyMap<string, string> = new Map(),
): void {
  copyFolder(from, to, ['node_modules', ...leftOut]);
  const needed = new Map<string, string>();
  for (const name of Object.keys(readManifest(from).dependencies ?? {})) {
    if (name === UNUSED) continue;
    const source = findPackage(name, from);
    if (!source) throw new Failure(`${from} lacks the package ${name}.`, 'Install rayrover again.');
    if (visible.get(name) !== source) needed.set(name, source);
  }
  for (const [name, source] of needed) {
    copyPackage(source, join(to, 'node_modules', name), [], new Map([...visible, ...needed]));
  }
}

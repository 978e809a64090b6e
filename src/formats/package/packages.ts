// Finds ROS packages: those that are sourced, and the source packages round a user's file.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { resolveUserPath } from '../../core/paths.js';
import { decodeText } from '../../core/read-file.js';
import { parseXml, type XmlElement } from '../xml/xml-file.js';

/** @limit Robots and sensors: Folders searched for packages in a repository or workspace. */
const MAX_FOLDERS = 5000;
const MAX_LEVELS = 6;
const SKIPPED = /^(\..*|node_modules|build|install|log)$/;
const IGNORE_MARKS = ['COLCON_IGNORE', 'AMENT_IGNORE', 'CATKIN_IGNORE'];
/** One file's many meshes share a search, and a package that is cloned later is still found. */
const KEPT_MS = 2000;

export interface RosPackage {
  readonly name: string;
  readonly folder: string;
  /** The folders of models and media that its package.xml exports to Gazebo. */
  readonly exported: readonly string[];
}

export function foldersIn(variable: string): string[] {
  return (process.env[variable] ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolveUserPath(folder));
}

/** Its subfolders and links, in order. One that cannot be read has none. */
export function listFolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isFile())
      .map(({ name }) => join(folder, name))
      .sort();
  } catch {
    return [];
  }
}

const isPackage = (folder: string): boolean => existsSync(join(folder, 'package.xml'));

/** A broken manifest, perhaps of a package that nothing uses, leaves the folder's name to go by. */
function readPackage(folder: string): RosPackage {
  let manifest: XmlElement | undefined;
  try {
    const file = join(folder, 'package.xml');
    manifest = parseXml(decodeText(readFileSync(file)), file);
    const exported = (manifest.child('export')?.children('gazebo_ros') ?? [])
      .flatMap((one) => [one.attribute('gazebo_model_path'), one.attribute('gazebo_media_path')])
      .flatMap((paths) => paths?.split(':') ?? [])
      .map((path) => resolve(folder, path.replaceAll('${prefix}', folder)));
    return { name: manifest.child('name')?.text ?? basename(folder), folder, exported };
  } catch {
    return { name: basename(folder), folder, exported: [] };
  }
}

/** The file's package, its repository and its workspace, and what lies beside the first two. */
function listSourceRoots(start: string): string[] {
  const above: string[] = [];
  const shared = [homedir(), tmpdir(), '/'];
  for (let folder = start; !shared.includes(folder); folder = dirname(folder)) above.push(folder);
  const own = above.find(isPackage);
  const repository = above.find((folder) => existsSync(join(folder, '.git')));
  return [
    own,
    own && dirname(own),
    repository,
    above.find((folder) => basename(folder) === 'src'),
    above.map((folder) => join(folder, 'src')).find(existsSync),
    own && repository && dirname(repository),
    start,
    ...foldersIn('ROS_PACKAGE_PATH'),
  ].filter((folder): folder is string => folder !== undefined && !shared.includes(folder));
}

function searchSources(start: string): RosPackage[] {
  const seen = new Set<string>();
  const found: RosPackage[] = [];
  for (const root of listSourceRoots(start)) {
    const queue = [{ folder: root, level: 0 }];
    for (const { folder, level } of queue) {
      if (seen.has(folder) || seen.size >= MAX_FOLDERS) continue;
      seen.add(folder);
      if (level > 0 && IGNORE_MARKS.some((mark) => existsSync(join(folder, mark)))) continue;
      if (isPackage(folder)) found.push(readPackage(folder));
      else if (level < MAX_LEVELS) {
        for (const child of listFolders(folder)) {
          if (!SKIPPED.test(basename(child))) queue.push({ folder: child, level: level + 1 });
        }
      }
    }
  }
  return found;
}

const recent = new Map<string, RosPackage[]>();

function remember(key: readonly unknown[], search: () => RosPackage[]): RosPackage[] {
  const text = JSON.stringify(key);
  if (recent.size === 0) setTimeout(() => recent.clear(), KEPT_MS).unref();
  const packages = recent.get(text) ?? search();
  recent.set(text, packages);
  return packages;
}

/** The unbuilt packages of a file's own repository or workspace, the nearest first. */
export function listSourcePackages(fromFile: string): RosPackage[] {
  const start = dirname(resolve(fromFile));
  return remember([start, process.env.ROS_PACKAGE_PATH], () => searchSources(start));
}

export function listShareFolders(): string[] {
  return foldersIn('AMENT_PREFIX_PATH').map((prefix) => join(prefix, 'share'));
}

/** The sourced packages, and then the source packages round a file. */
export function listPackages(fromFile: string): RosPackage[] {
  const shares = listShareFolders();
  return [
    ...remember([shares], () => shares.flatMap(listFolders).filter(isPackage).map(readPackage)),
    ...listSourcePackages(fromFile),
  ];
}

/** The folder that `$(find NAME)` means in a file. */
export function findPackage(name: string, fromFile: string): string | undefined {
  return (
    listShareFolders()
      .map((share) => join(share, name))
      .find(existsSync) ?? listSourcePackages(fromFile).find((one) => one.name === name)?.folder
  );
}

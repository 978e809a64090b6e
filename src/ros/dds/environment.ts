import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { homePath, sharedHomePath } from '../../core/paths.js';

const PRIVATE_DISTRO = 'jazzy';
/** In the binding's folder, for a ROS 2 from wheels. */
export const WHEEL_SHIM = 'wheel-shim.so';

/** The ROS 2 in use, and where set-up keeps what it builds for it. */
export interface RosEnvironment {
  readonly distro: string;
  /** Whether it is the one that `rayrover setup --ros` installed. */
  readonly private: boolean;
  /** Whether it was installed from Python wheels, as the private one is. */
  readonly wheels: boolean;
  /** Where ROS packages are installed, in the order to search. */
  readonly prefixes: readonly string[];
  /** Folders of shared libraries. */
  readonly libraryPath: readonly string[];
  /** What a child process needs in its environment to use this ROS 2. */
  readonly variables: Readonly<Record<string, string>>;
  /** Whether `variables` name a domain that was found empty, and is reserved. */
  readonly hasOwnDomain?: boolean;
  /** The prefix of the interface packages that this ROS 2 lacks. */
  readonly interfacesPrefix: string;
  /** Holds the copy of rclnodejs that is built against this ROS 2. */
  readonly bindingFolder: string;
}

/** The private ROS 2: a Python virtual environment, which the wheels fill like a ROS prefix. */
export function privatePrefix(): string {
  return sharedHomePath('ros', PRIVATE_DISTRO);
}

/** The first prefix that holds a ROS package. */
export function findPrefix(prefixes: readonly string[], packageName: string): string | undefined {
  return prefixes.find((prefix) => existsSync(join(prefix, 'share', packageName, 'package.xml')));
}

/** Where rclnodejs keeps the JavaScript classes that it generates for a package. */
export function classFolder({ bindingFolder }: RosEnvironment, packageName: string): string {
  return join(bindingFolder, 'rclnodejs/generated', packageName);
}

function splitPaths(variable: string | undefined): string[] {
  return (variable ?? '').split(delimiter).filter(Boolean);
}

export function foldersIn(folder: string, pattern: RegExp): string[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => pattern.test(name));
  return names.map((name) => join(folder, name));
}

export function pythonFolders(prefix: string): string[] {
  return [join(prefix, 'lib'), join(prefix, 'local/lib')]
    .flatMap((folder) => foldersIn(folder, /^python3/))
    .flatMap((folder) => foldersIn(folder, /^(site|dist)-packages$/));
}

/** The wheels keep the third-party libraries that they bundle among the Python packages. */
function libraryFolders(prefix: string): string[] {
  const bundled = pythonFolders(prefix).flatMap((folder) => foldersIn(folder, /^ros_.*\.libs$/));
  return [join(prefix, 'lib'), ...foldersIn(prefix, /^lib64$/), ...bundled];
}

function describe(distro: string, installed: string[], core: string): RosEnvironment {
  const isPrivate = core === privatePrefix();
  const place = createHash('sha256').update(core).digest('hex').slice(0, 8);
  const key = `${distro}-${isPrivate ? 'private' : place}`;
  const interfacesPrefix = homePath('interfaces', key);
  const prefixes = [...installed.filter((prefix) => prefix !== interfacesPrefix), interfacesPrefix];
  const libraryPath = prefixes.flatMap(libraryFolders);
  const extend = (name: string, first: string[], last: string[] = []): Record<string, string> => ({
    [name]: [...new Set([...first, ...splitPaths(process.env[name]), ...last])].join(delimiter),
  });
  return {
    distro,
    private: isPrivate,
    wheels: existsSync(join(core, 'pyvenv.cfg')),
    prefixes,
    libraryPath,
    variables: {
      ROS_DISTRO: distro,
      ROS_VERSION: '2',
      AMENT_PREFIX_PATH: prefixes.join(delimiter),
      ...extend('LD_LIBRARY_PATH', [], libraryPath),
      ...extend('PYTHONPATH', [], pythonFolders(interfacesPrefix)),
      ...extend('PATH', isPrivate ? [join(core, 'bin')] : []),
    },
    interfacesPrefix,
    bindingFolder: homePath('bindings', `${key}-node${process.versions.modules}`),
  };
}

/** The sourced ROS 2 if there is one, else the private one if it is installed. */
export function findRos(): RosEnvironment | undefined {
  const { ROS_DISTRO: distro, AMENT_PREFIX_PATH: path } = process.env;
  const sourced = splitPaths(path);
  const core = findPrefix(sourced, 'rcl');
  if (distro && core) return describe(distro, sourced, core);
  const prefix = privatePrefix();
  return existsSync(join(prefix, 'built')) ? describe(PRIVATE_DISTRO, [prefix], prefix) : undefined;
}

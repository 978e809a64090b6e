// Where Gazebo keeps the models that it has downloaded.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { unescape } from 'node:querystring';
import { foldersIn, listFolders } from '../package/packages.js';

const FUEL_URL =
  /^(https?:\/\/([^/]+)\/[\d.]+\/([^/]+)\/models\/([^/]+))(?:\/(\d+|tip))?(?:\/files)?(\/.*)?$/i;

export interface FuelAddress {
  /** Up to the model's name. */
  readonly url: string;
  readonly host: string;
  readonly owner: string;
  readonly name: string;
  /** A number, or `tip` for the newest. */
  readonly version: string;
  /** Of a file within the model. */
  readonly path: string;
}

export function parseFuelUrl(uri: string): FuelAddress | undefined {
  const match = FUEL_URL.exec(uri);
  if (!match) return undefined;
  const [, url, host, owner, name, version = 'tip', path = ''] = match;
  return { url, host, owner: unescape(owner), name: unescape(name), version, path: unescape(path) };
}

/** The first takes what is downloaded. */
export function listFuelCaches(): string[] {
  return [
    ...['GZ_FUEL_CACHE_PATH', 'IGN_FUEL_CACHE_PATH'].flatMap(foldersIn),
    ...['.gz', '.ignition'].map((folder) => join(homedir(), folder, 'fuel')),
  ];
}

export function classicCache(): string {
  return join(homedir(), '.gazebo', 'models');
}

/** The cache has names in lower case, and the public server has had two. */
function normalise(name: string): string {
  return unescape(name).toLowerCase().replace('fuel.ignitionrobotics.org', 'fuel.gazebosim.org');
}

/** The cached copies of a Fuel model, the newest first. */
export function listFuelCopies({ host, owner, name }: Partial<FuelAddress>): string[] {
  const isCalled = (wanted?: string) => (path: string) =>
    wanted === undefined || normalise(basename(path)) === normalise(wanted);
  return listFuelCaches()
    .flatMap(listFolders)
    .filter(isCalled(host))
    .flatMap(listFolders)
    .filter(isCalled(owner))
    .flatMap((folder) => listFolders(join(folder, 'models')))
    .filter(isCalled(name))
    .flatMap(listFolders)
    .sort((a, b) => Number(basename(b)) - Number(basename(a)));
}

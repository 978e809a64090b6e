// Fetches the models that a world lacks into Gazebo's caches.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { setImmediate } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import { errorMessage, Failure } from '../../core/errors.js';
import { STOP_SIGNALS } from '../../core/process/signals.js';
import { decodeText, MEBIBYTE } from '../../core/read-file.js';
import {
  classicCache,
  type FuelAddress,
  listFuelCaches,
  listFuelCopies,
  parseFuelUrl,
} from '../../formats/sdf/model-cache.js';
import type { WorldOptions } from '../../formats/world/find-world.js';
import { loadWorld } from '../../formats/world/load-world.js';
import { MAX_MODEL_BYTES, type ModelFiles, readTar, readZip } from './archive.js';

const CLASSIC_DATABASE = 'http://models.gazebosim.org';
/** @limit Worlds and meshes: Models that one command downloads. */
const MAX_MODELS = 500;
/** @limit Worlds and meshes: Seconds that a download may stall. */
const MAX_SILENCE = 30;

interface Download {
  readonly url: string;
  readonly cache: string;
  /** The model's files, and their folder within the cache. */
  unpack(bytes: Buffer, headers: Headers): { files: ModelFiles; folder: string };
}

const isFolderName = (name: string): boolean => /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name);

/** Gazebo finds a cached model's own files only by their URLs, and rewrites them so too. */
function linkOwnFiles(files: ModelFiles, url: string): void {
  for (const [path, bytes] of files) {
    if (!path.endsWith('.sdf')) continue;
    const text = decodeText(bytes).replace(/model:\/\/[^/<]+\/([^<\n]+)/g, (uri, rest: string) =>
      files.has(rest.trim()) ? `${url}/files/${rest}` : uri,
    );
    files.set(path, Buffer.from(text));
  }
}

function planFuel(address: FuelAddress): Download | undefined {
  const { url, host, owner, name, version } = address;
  if (![host, owner, name].every(isFolderName)) return undefined;
  // What a cached model lacks, another copy would lack too.
  if (listFuelCopies(address).some((copy) => version === 'tip' || copy.endsWith(`/${version}`)))
    return undefined;
  return {
    url: `${url}/${version}/${encodeURIComponent(name)}.zip`,
    cache: listFuelCaches()[0],
    unpack(bytes, headers) {
      const newest = /^\d+$/.exec(headers.get('X-Ign-Resource-Version') ?? '')?.[0] ?? '1';
      const number = version === 'tip' ? newest : version;
      const files = readZip(bytes);
      linkOwnFiles(files, `${url}/${number}`);
      return { files, folder: join(host, owner, 'models', name, number).toLowerCase() };
    },
  };
}

function planClassic(name: string): Download | undefined {
  if (!isFolderName(name) || existsSync(join(classicCache(), name))) return undefined;
  const database = (process.env.GAZEBO_MODEL_DATABASE_URI ?? CLASSIC_DATABASE).replace(/\/+$/, '');
  // An empty one is how Gazebo Classic is kept offline.
  if (!database) return undefined;
  return {
    url: `${database}/${encodeURIComponent(name)}/model.tar.gz`,
    cache: classicCache(),
    unpack(bytes) {
      const own = [...readTar(bytes)].filter(([path]) => path.startsWith(`${name}/`));
      const files = new Map(own.map(([path, content]) => [path.slice(name.length + 1), content]));
      return { files, folder: name };
    },
  };
}

function planDownload(uri: string): Download | undefined {
  const address = parseFuelUrl(uri);
  if (address) return planFuel(address);
  const name = /^model:\/\/([^/]+)/.exec(uri)?.[1];
  return name ? planClassic(unescape(name)) : undefined;
}

async function fetchArchive(url: string): Promise<[Buffer, Headers]> {
  const stopping = new AbortController();
  const stalled = new Error(`the server sent nothing for ${MAX_SILENCE} s`);
  const timer = setTimeout(() => stopping.abort(stalled), MAX_SILENCE * 1000);
  const bar = new SingleBar({
    format: '{bar} {value} kB',
    barsize: 30,
    linewrap: true,
    clearOnComplete: true,
  });
  try {
    const { ok, status, headers, body } = await fetch(url, { signal: stopping.signal });
    if (!ok || !body) throw new Error(`the server answered ${status}`);
    const announced = Number(headers.get('Content-Length'));
    const tooLarge = new Error(`it has over ${MAX_MODEL_BYTES / MEBIBYTE} MiB`);
    if (announced > MAX_MODEL_BYTES) throw tooLarge;
    bar.start(Math.ceil((announced || MAX_MODEL_BYTES) / 1000), 0);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > MAX_MODEL_BYTES) throw tooLarge;
      chunks.push(chunk);
      timer.refresh();
      bar.update(Math.ceil(size / 1000));
    }
    return [Buffer.concat(chunks), headers];
  } finally {
    bar.stop();
    clearTimeout(timer);
    stopping.abort();
  }
}

/** The folder appears whole or not at all. A stop signal waits until then. */
async function saveModel(files: ModelFiles, cache: string, folder: string): Promise<void> {
  mkdirSync(cache, { recursive: true });
  let stoppedBy: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (stoppedBy = signal);
  const staging = mkdtempSync(join(cache, '.download-'));
  for (const signal of STOP_SIGNALS) process.on(signal, hold);
  try {
    for (const [path, bytes] of files) {
      const file = join(staging, 'model', path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes);
    }
    mkdirSync(dirname(join(cache, folder)), { recursive: true });
    renameSync(join(staging, 'model'), join(cache, folder));
  } finally {
    rmSync(staging, { recursive: true, force: true });
    // Signals are delivered between two turns of the event loop.
    await setImmediate().then(() => setImmediate());
    for (const signal of STOP_SIGNALS) process.off(signal, hold);
    if (stoppedBy) process.kill(process.pid, stoppedBy);
  }
}

/** Returns what went wrong, if anything did. */
async function download(model: Download): Promise<string | undefined> {
  const { url, cache } = model;
  try {
    const [bytes, headers] = await fetchArchive(url);
    const { files, folder } = model.unpack(bytes, headers);
    if (!files.has('model.config')) throw new Error('the archive has no model.config');
    await saveModel(files, cache, folder);
    console.error(`  ${Math.ceil(bytes.length / 1000)} kB, saved in ${join(cache, folder)}`);
    return undefined;
  } catch (error) {
    // fetch says only "fetch failed", and has the reason in its cause.
    const reason = errorMessage((error as Error).cause ?? error);
    console.error(`  Failed: ${reason}.`);
    return `${url} could not be downloaded: ${reason}.`;
  }
}

/** Goes on with the models that those include. What cannot be had is a Failure, unless allowed. */
export async function downloadMissing(world: string, options: WorldOptions): Promise<void> {
  const tried = new Set<string>();
  const problems: string[] = [];
  for (let before = -1; before < tried.size;) {
    before = tried.size;
    const { omissions = [] } = await loadWorld(world, { ...options, allowMissing: true });
    for (const { uri } of omissions) {
      const model = uri ? planDownload(uri) : undefined;
      if (!model || tried.has(model.url)) continue;
      if (tried.add(model.url).size > MAX_MODELS)
        throw new Failure(`This world lacks over ${MAX_MODELS} models.`, 'Run it again for more.');
      console.error(`Downloading ${model.url}`);
      const problem = await download(model);
      if (problem) problems.push(problem);
    }
  }
  if (problems.length === 0 || options.allowMissing) return;
  throw new Failure(
    problems.join('\n  '),
    'Check the network and the names. For a model of your own, add its parent folder to GZ_SIM_RESOURCE_PATH.',
  );
}

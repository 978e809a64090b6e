// The program that runs a user's controller module, and speaks the protocol for it.
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { inspect } from 'node:util';
import { createHook } from 'node:async_hooks';
import { describeLocation, InputError } from '../../core/errors.js';
import { MEBIBYTE } from '../../core/read-file.js';
import { type Bundle, bundle, importBundle } from '../../launcher/compile.js';
import { findUserLine } from '../../launcher/user-code.js';
import { END_OF_CASE, PROTOCOL_VERSION, SIDE_CHANNEL, unpackRanges } from './wire.js';
import type { Controller, ControllerSetup, Observation } from './controller.js';

/** Node never frees a module, so a host retires after this many cases, or at this size. */
const MAX_CASES = 200;
const MAX_BYTES = 256 * MEBIBYTE;

const file = process.argv[2];
const exit = process.exit.bind(process);

/** These kinds of resource end by themselves, and until then are listed as active. */
const PASSING = /^(PROMISE|TickObject|Microtask|WRITEWRAP|FSREQ|FILEHANDLE|RANDOMBYTES)/;

/** The globals, the members of each and of its prototype, and the process's own settings. */
function sharedState(lazy: ReadonlySet<PropertyKey>): unknown[] {
  const state: unknown[] = [process.cwd(), JSON.stringify(process.env)];
  const list = (owner: unknown, depth: number): void => {
    if (owner === null || (typeof owner !== 'object' && typeof owner !== 'function')) return;
    for (const key of Reflect.ownKeys(owner)) {
      state.push(key);
      if (owner === globalThis && lazy.has(key)) continue;
      const value: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value;
      state.push(value);
      if (value !== owner && (depth === 0 || (depth === 1 && key === 'prototype')))
        list(value, depth + 1);
    }
  };
  list(globalThis, 0);
  for (const event of process.eventNames()) state.push(event, process.listenerCount(event));
  return state;
}

/** The result says whether, since this call, a timer, socket or child was made or a global changed. */
function watchForLeftovers(): () => boolean {
  // Node replaces these getters by values at their first use.
  const lazy = new Set(
    Reflect.ownKeys(globalThis).filter(
      (key) => !('value' in (Object.getOwnPropertyDescriptor(globalThis, key) ?? {})),
    ),
  );
  const before = sharedState(lazy);
  let hasStarted = false;
  createHook({
    init(_, type) {
      if (!PASSING.test(type)) hasStarted = true;
    },
  }).enable();
  return () => {
    if (hasStarted || process.getActiveResourcesInfo().some((type) => type !== 'PipeWrap'))
      return true;
    const now = sharedState(lazy);
    return now.length !== before.length || now.some((item, i) => !Object.is(item, before[i]));
  };
}

/** Written at once, since the process may end in the next moment. JSON would make NaN a null. */
function send(value: unknown): void {
  const line = JSON.stringify(value ?? null, (_, item: unknown) =>
    typeof item === 'number' && !Number.isFinite(item) ? String(item) : item,
  );
  writeSync(SIDE_CHANNEL, `${line}\n`);
}

function fail(error: unknown): never {
  const location = findUserLine(error);
  const text = error instanceof Error ? String(error) : `It threw ${inspect(error)}.`;
  send({ error: `${location ? `${describeLocation(location)}: ` : ''}${text.slice(0, 2000)}` });
  return exit(1);
}

async function load(compiled: Bundle): Promise<Controller> {
  const exported = await importBundle(compiled);
  const controller = (exported.default ?? exported) as Partial<Controller>;
  if (typeof controller.update === 'function') return controller as Controller;
  throw new InputError(
    'The controller has no function "update".',
    'Export one, or an object with one as the default.',
    { file },
  );
}

function refuse(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  send({ error: error.problem, fix: error.fix, location: error.location });
  return exit(2);
}

function parseObservation(line: string): Observation {
  const [json, ranges] = line.split('\t');
  const observation = JSON.parse(json) as Observation;
  if (observation.scan) observation.scan.ranges = unpackRanges(ranges);
  if ('sonar' in observation) observation.sonar ??= Infinity;
  return observation;
}

/** Each case gets a new copy of the module, for as long as nothing else tells of the earlier ones. */
async function serve(): Promise<void> {
  const compiled = await bundle(file).catch(refuse);
  const input = new Socket({ fd: SIDE_CHANNEL, allowHalfOpen: true });
  // Node would open these at their first use, which is not the module's doing.
  for (const stream of [process.stdout, process.stderr]) stream.write('');
  process.setSourceMapsEnabled(true);
  const hasLeftovers = compiled.loadsOthers ? () => true : watchForLeftovers();
  let controller: Controller | undefined;
  let cases = 0;
  for await (const line of createInterface({ input })) {
    if (line === END_OF_CASE) {
      await controller?.close?.();
      controller = undefined;
      if (++cases === MAX_CASES || process.memoryUsage.rss() > MAX_BYTES || hasLeftovers()) return;
      writeSync(SIDE_CHANNEL, `${END_OF_CASE}\n`);
    } else if (controller) {
      send(await controller.update(parseObservation(line)));
    } else {
      controller = await load(compiled).catch(refuse);
      await controller.init?.(JSON.parse(line) as ControllerSetup);
      send({ rayrover_controller: PROTOCOL_VERSION, observe: controller.observe });
    }
  }
  await controller?.close?.();
}

process.on('uncaughtException', fail).on('unhandledRejection', fail);
process.exit = (status) => fail(new Error(`It called process.exit(${status ?? ''}).`));
serve().then(() => exit(0), fail);

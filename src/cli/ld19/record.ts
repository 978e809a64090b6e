import { appendFileSync, closeSync, existsSync, ftruncateSync, rmSync } from 'node:fs';
import { errorMessage, Failure, InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { STOP_SIGNALS } from '../../core/process/signals.js';
import { MEBIBYTE } from '../../core/read-file.js';
import { FRAME_BYTES } from '../../hardware/ld19/frame.js';
import { FrameParser } from '../../hardware/ld19/parser.js';
import type { ByteSource, LinkProblem, SourceEvents } from '../../hardware/links/byte-link.js';
import { silentPort, unrecognisedBytes } from '../../hardware/links/problems.js';
import { openSerialSource } from '../../hardware/links/serial.js';
import { openUdpSource } from '../../hardware/links/udp.js';
import { printWarnings } from '../options.js';
import { openOutput } from '../../core/write-file.js';
import { MAX_CAPTURE_BYTES } from './read-capture.js';

const UDP = /^udp:(?:\/\/)?(?:\[?([^\]]+?)\]?:)?(\d+)$/i;
const LOOPBACK = '127.0.0.1';
/** The longest that one of Node's timers waits. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export interface RecordOptions {
  readonly output: string;
  readonly seconds?: number;
  readonly baud: number;
  readonly force?: boolean;
}

/**
 * A capture is written as it comes: it is good wherever it is cut off, so not even a crash loses
 * it. Until the first byte, nothing is left behind and nothing is replaced.
 */
class CaptureFile {
  bytes = 0;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #replaces: boolean;

  constructor(file: string, force: boolean) {
    this.#file = file;
    this.#replaces = existsSync(file);
    this.#descriptor = openOutput(file, { force });
  }

  write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    if (this.bytes === 0) ftruncateSync(this.#descriptor);
    appendFileSync(this.#descriptor, bytes);
    this.bytes += bytes.length;
  }

  close(): void {
    closeSync(this.#descriptor);
    if (this.bytes === 0 && !this.#replaces) rmSync(this.#file, { force: true });
  }
}

function openSource(port: string, baudRate: number, events: SourceEvents): ByteSource {
  const [, address = LOOPBACK, udpPort] = UDP.exec(port) ?? [];
  if (udpPort) return openUdpSource({ address, port: Number(udpPort) }, events);
  if (!/^udp(:|$)/i.test(port))
    return openSerialSource({ path: resolveUserPath(port), baudRate }, events);
  throw new InputError(
    `"${port}" names no UDP port.`,
    'Write udp:8889, or udp:0.0.0.0:8889 for a board on Wi-Fi.',
  );
}

function linkFailure({ kind, problem, fix }: LinkProblem): Failure {
  return kind === 'absent' || kind === 'failed'
    ? new InputError(problem, fix)
    : new Failure(problem, fix);
}

/** Hands on the port's bytes until the time is up, a signal comes or `take` says no more. */
async function listen(
  port: string,
  { baud, seconds }: RecordOptions,
  take: (bytes: Uint8Array) => boolean,
): Promise<string> {
  let settle: (failure?: Failure) => void;
  const ended = new Promise<Failure | undefined>((resolve) => (settle = resolve));
  let timer: NodeJS.Timeout | undefined;
  let state: 'opening' | 'recording' | 'ended' = 'opening';
  const end = (failure?: Failure): void => {
    state = 'ended';
    settle(failure);
  };
  const source = openSource(port, baud, {
    data(bytes) {
      try {
        if (state === 'recording' && !take(bytes)) end();
      } catch (error) {
        end(new Failure(`Writing failed (${errorMessage(error)}).`, 'Check the free space.'));
      }
    },
    opened() {
      if (state !== 'opening') return;
      state = 'recording';
      if (seconds) timer = setTimeout(end, Math.min(seconds * 1000, MAX_TIMEOUT_MS));
      console.error(`Recording from ${source.name}. Ctrl-C ends it, and keeps the capture.`);
    },
    lost(problem) {
      if (state === 'opening') end(linkFailure(problem));
      else printWarnings([`${problem.problem} Recording goes on when it is back.`]);
    },
  });
  const stop = (): void => end();
  // They stay to the end of the process: under npx, one Ctrl-C arrives twice.
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const failure = await ended;
  clearTimeout(timer);
  await source.close();
  if (failure) throw failure;
  return source.name;
}

export async function record(port: string, options: RecordOptions): Promise<void> {
  const file = resolveUserPath(options.output);
  const capture = new CaptureFile(file, options.force ?? false);
  const parser = new FrameParser(() => undefined);
  let sample = new Uint8Array();
  const name = await listen(port, options, (bytes) => {
    const kept = bytes.subarray(0, MAX_CAPTURE_BYTES - capture.bytes);
    if (sample.length < FRAME_BYTES) sample = Buffer.concat([sample, kept]);
    capture.write(kept);
    parser.push(kept);
    return capture.bytes < MAX_CAPTURE_BYTES;
  }).finally(() => capture.close());

  if (capture.bytes === 0) {
    const fix = name.startsWith(`UDP ${LOOPBACK}:`)
      ? `${LOOPBACK} hears only this machine. For a board on Wi-Fi, record from udp:0.0.0.0:PORT.`
      : silentPort(name).fix;
    throw new Failure(`No bytes arrived on ${name}, so nothing was written.`, fix);
  }
  if (capture.bytes === MAX_CAPTURE_BYTES) {
    printWarnings([`The capture has reached the limit of ${MAX_CAPTURE_BYTES / MEBIBYTE} MiB.`]);
  }
  if (parser.frames === 0) {
    const { problem, fix } = unrecognisedBytes(name, sample, 'LD19 frames');
    printWarnings([`${problem}\n  Fix: ${fix}`]);
  }
  console.log(
    `Wrote ${capture.bytes} bytes to ${file}: ${parser.frames} good frames, ${parser.crcErrors} damaged.`,
  );
}

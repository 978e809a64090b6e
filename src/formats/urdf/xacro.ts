import { spawnSync } from 'node:child_process';
import { errorCode, InputError, type SourceLocation } from '../../core/errors.js';
import { decodeText, FILE_READS, MEBIBYTE } from '../../core/read-file.js';
import { MAX_XML_BYTES } from '../xml/xml-file.js';

/** @limit Robots and sensors: Seconds that xacro may take. */
const MAX_SECONDS = 30;
/** Of xacro's complaint. A Python traceback has its reason at the end. */
const LINES_SHOWN = 20;

/** xacro prints their absolute paths, with spaces between them. */
function listIncludes(words: readonly string[]): string[] {
  const options = { encoding: 'utf8', timeout: MAX_SECONDS * 1000, killSignal: 'SIGKILL' } as const;
  const { status, stdout } = spawnSync('xacro', ['--deps', ...words], options);
  return status === 0
    ? stdout
        .trim()
        .split(/ (?=\/)/)
        .filter(Boolean)
    : [];
}

/**
 * Expands a file with the `xacro` program on the PATH.
 * @param at The file by its absolute path, and the line that shows it to need xacro.
 * @param settings Each as `name:=value`.
 */
export function expandXacro(
  at: SourceLocation,
  settings: readonly string[],
  seconds = MAX_SECONDS,
): string {
  const { file } = at;
  const { error, status, signal, stdout, stderr } = spawnSync('xacro', [file, ...settings], {
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_XML_BYTES,
  });
  if (!error && status === 0) {
    for (const include of listIncludes([file, ...settings])) FILE_READS.publish(include);
    return decodeText(stdout);
  }
  if (errorCode(error) === 'ENOENT') {
    throw new InputError(
      'This file needs xacro, which is not on the PATH.',
      'Install it with "sudo apt install ros-$ROS_DISTRO-xacro" and source ROS 2, or with ' +
        '"pip install xacro". Or give a URDF that is already expanded.',
      at,
    );
  }
  const tryIt = `Correct the file until this works: xacro ${[file, ...settings].join(' ')}`;
  const reasons: Record<string, string | undefined> = {
    ETIMEDOUT: `did not finish in ${seconds} s`,
    ENOBUFS: `printed over ${MAX_XML_BYTES / MEBIBYTE} MiB`,
  };
  if (error) {
    const reason = reasons[errorCode(error) ?? ''] ?? `could not be run (${error.message})`;
    throw new InputError(`xacro ${reason}.`, tryIt, { file });
  }
  const said = decodeText(stderr).trim().split('\n').filter(Boolean).slice(-LINES_SHOWN);
  const ending = said.length > 0 ? `:\n    ${said.join('\n    ')}` : ` (${signal ?? status}).`;
  throw new InputError(`xacro failed${ending}`, tryIt, { file });
}

// Reads XML that may need xacro, and runs the real xacro on it.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { errorCode, InputError, type SourceLocation } from '../../core/errors.js';
import { packagePath, resolveUserPath, sharedHomePath } from '../../core/paths.js';
import { decodeText, FILE_READS, MEBIBYTE, readUserText } from '../../core/read-file.js';
import { listSourcePackages } from '../package/packages.js';
import { MAX_XML_BYTES, parseXml, type XmlElement } from '../xml/xml-file.js';

/** @limit Robots and sensors: Seconds that xacro may take. */
const MAX_SECONDS = 30;
/** Of xacro's complaint. A Python traceback has its reason at the end. */
const LINES_SHOWN = 20;

/** Where set-up installs xacro. */
export function xacroFolder(): string {
  return sharedHomePath('xacro');
}

/** The user's own xacro comes before ours. Either answers `$(find)` through config/xacro. */
function xacroEnvironment(file: string): NodeJS.ProcessEnv {
  const { PATH, PYTHONPATH } = process.env;
  const sources = listSourcePackages(file).map(({ name, folder }) => [name, folder]);
  return {
    ...process.env,
    PATH: [PATH, join(xacroFolder(), 'bin')].filter(Boolean).join(delimiter),
    PYTHONPATH: [packagePath('config/xacro'), PYTHONPATH].filter(Boolean).join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONUTF8: '1',
    RAYROVER_SOURCE_PACKAGES: JSON.stringify(Object.fromEntries(sources.toReversed())),
  };
}

/** xacro prints their absolute paths, with spaces between them. */
function listIncludes(words: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const options = { encoding: 'utf8', timeout: MAX_SECONDS * 1000, killSignal: 'SIGKILL' } as const;
  const { status, stdout } = spawnSync('xacro', ['--deps', ...words], { ...options, env });
  return status === 0
    ? stdout
        .trim()
        .split(/ (?=\/)/)
        .filter(Boolean)
    : [];
}

/**
 * Expands a file with the `xacro` program.
 * @param at The file by its absolute path, and the line that shows it to need xacro.
 * @param settings Each as `name:=value`.
 */
export function expandXacro(
  at: SourceLocation,
  settings: readonly string[],
  seconds = MAX_SECONDS,
): string {
  const { file } = at;
  const env = xacroEnvironment(file);
  const { error, status, signal, stdout, stderr } = spawnSync('xacro', [file, ...settings], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_XML_BYTES,
  });
  if (!error && status === 0) {
    for (const include of listIncludes([file, ...settings], env)) FILE_READS.publish(include);
    return decodeText(stdout);
  }
  if (errorCode(error) === 'ENOENT') {
    throw new InputError(
      'This file needs xacro, which is not installed.',
      'Run "rayrover setup", or "sudo apt install ros-$ROS_DISTRO-xacro" and source ROS 2.',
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
  const missing = /no ROS package \[(.*?)\]/.exec(decodeText(stderr))?.[1];
  if (missing) {
    throw new InputError(
      `This file needs the ROS package "${missing}", which was not found.`,
      "Clone it into this file's repository or workspace, or source a workspace that has it.",
      { file },
    );
  }
  const said = decodeText(stderr).trim().split('\n').filter(Boolean).slice(-LINES_SHOWN);
  const ending = said.length > 0 ? `:\n    ${said.join('\n    ')}` : ` (${signal ?? status}).`;
  throw new InputError(`xacro failed${ending}`, tryIt, { file });
}

/** Splits "FILE name:=value ...", unless a file has that very name. */
export function splitXacroArguments(source: string): string[] {
  return existsSync(resolveUserPath(source)) ? [source] : source.trim().split(/\s+(?=[\w-]+:=)/);
}

/** The line of the first xacro tag. Many files called .urdf or .sdf have some. */
function firstMacroLine(element: XmlElement): number | undefined {
  if (element.name.startsWith('xacro:')) return element.location.line;
  return element.children().map(firstMacroLine).find(Boolean);
}

export interface ExpandedXml {
  /** Absolute, and without xacro's arguments. */
  readonly file: string;
  readonly text: string;
  readonly element: XmlElement;
}

/**
 * Reads an XML file, through xacro if it needs that.
 * @param source A path, and after it any `name:=value` arguments for xacro.
 * @param kind What the file should be, for messages: "URDF".
 */
export function readExpandedXml(
  source: string,
  kind: string,
  namedAt?: SourceLocation,
): ExpandedXml {
  const [path, ...settings] = splitXacroArguments(source);
  const file = resolveUserPath(path);
  const written = readUserText(file, { kind, maxBytes: MAX_XML_BYTES, namedAt });
  const element = parseXml(written, file);
  const line = firstMacroLine(element);
  const isXacro =
    line !== undefined ||
    settings.length > 0 ||
    /\.xacro$/i.test(file) ||
    (element.attributeNames.includes('xmlns:xacro') && /\$[({]/.test(written));
  if (!isXacro) return { file, text: written, element };
  const text = expandXacro({ file, line }, settings);
  return { file, text, element: parseXml(text, `${file} (as xacro prints it)`) };
}

// What ament/install.js calls, in the copy that it has made in a colcon install space.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { NODES } from '../../nodes/index.js';
import { Failure } from '../core/errors.js';
import { packagePath } from '../core/paths.js';
import { type ArgumentDeclarations, COMMON_ARGUMENTS } from '../launcher/arguments.js';
import { builtInNames, loadLaunch } from '../launcher/load-launch.js';
import { findAddon } from '../raycast/addons.js';
import { findRos } from '../ros/dds/environment.js';
import { runTool } from './tools.js';

/** Runs set-up. colcon shows stderr as a problem, so only problems go there. */
export async function buildNativeParts(): Promise<void> {
  if (!findRos()) {
    throw new Failure('No ROS 2 with rcl is sourced.', 'Source its setup file, and build again.');
  }
  const setup = [packagePath('bin/rayrover.js'), 'setup'];
  const fix = 'Mend what it reports, and run "colcon build" again.';
  process.stdout.write(await runTool(process.execPath, setup, { fix }));
  for (const name of ['planar', 'embree'] as const) {
    const addon = findAddon(name);
    if (!(addon instanceof Failure)) continue;
    process.stderr.write(`The ${name} backend is not available: ${addon.problem} ${addon.fix}\n`);
  }
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A script that becomes `rayrover WORDS`, on the Node that the binding was built for. */
export function wrapperScript(words: readonly string[], node = process.execPath): string {
  const missing = `rayrover: Node was not found. Install it, and run "colcon build" again.`;
  return [
    '#!/bin/sh',
    `node=${shellWord(node)}`,
    `[ -x "$node" ] || node=$(command -v node) || { echo ${shellWord(missing)} >&2; exit 1; }`,
    `exec "$node" ${[packagePath('bin/rayrover.js'), ...words].map(shellWord).join(' ')} "$@"`,
    '',
  ].join('\n');
}

/** Fills in the template. JSON's lists and strings are Python's too. */
export function pythonLaunch(template: string, name: string, own?: ArgumentDeclarations): string {
  const ros = { ...COMMON_ARGUMENTS.ros, default: 'true' };
  const declared: ArgumentDeclarations = { ...own, ...COMMON_ARGUMENTS, ros };
  const rows = Object.entries(declared).map(([argument, one]) => {
    const fallback = typeof one.default === 'string' ? one.default : JSON.stringify(one.default);
    const choices = one.choices ? ` It is ${one.expected}.` : '';
    return `    ${JSON.stringify([argument, fallback ?? '', one.description + choices])},\n`;
  });
  return template
    .replace(/^NAME = ""/m, () => `NAME = ${JSON.stringify(name)}`)
    .replace(/^ARGUMENTS = \[\]/m, () => `ARGUMENTS = [\n${rows.join('')}]`);
}

function emptyFolder(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Writes what ROS looks for in a prefix: an executable a node, and a Python file a launch. */
export async function writeEntryPoints(prefix: string, templateFile: string): Promise<void> {
  const programs = emptyFolder(join(prefix, 'lib/rayrover'));
  mkdirSync(join(prefix, 'bin'), { recursive: true });
  for (const folder of [programs, join(prefix, 'bin')]) {
    writeFileSync(join(folder, 'rayrover'), wrapperScript([]), { mode: 0o755 });
  }
  for (const name of Object.keys(NODES)) {
    const script = wrapperScript(['run', '--ros', 'true', name]);
    writeFileSync(join(programs, name), script, { mode: 0o755 });
  }

  const share = join(prefix, 'share/rayrover');
  const launches = emptyFolder(join(share, 'launch'));
  const template = readFileSync(templateFile, 'utf8');
  for (const name of builtInNames()) {
    const { description } = await loadLaunch(name);
    const text = pythonLaunch(template, name, description.arguments);
    writeFileSync(join(launches, `${name}.launch.py`), text);
  }
  rmSync(join(share, 'config'), { recursive: true, force: true });
  symlinkSync(relative(share, packagePath('config')), join(share, 'config'));
}

// A recording names files by the paths that they had. Its install and its folder may be gone.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { packagePath } from '../../core/paths.js';
import type { RecordedRun } from '../../recording/format.js';

/** Turns the paths in a recorded text into those of this machine. */
export type Relocate = (text: string) => string;

/** What follows a path in a list, or in XML. */
const AFTER_PATH = /[,"<\n].*/s;

/**
 * A file that is gone is looked for in this install and in the current folder. A run that was
 * started in a clone has one folder for both, so each path is decided alone.
 */
export function relocator({ folder, installation }: RecordedRun): Relocate {
  const moves = [
    [`${installation}/`, `${packagePath()}/`],
    [`${folder}/`, `${process.cwd()}/`],
  ].sort(([a], [b]) => b.length - a.length);
  const isThere = (text: string): boolean =>
    existsSync(text) || existsSync(text.replace(AFTER_PATH, ''));
  const relocatePath = (text: string): string => {
    const moved = moves.flatMap(([from, to]) =>
      text.startsWith(from) ? to + text.slice(from.length) : [],
    );
    return [text, ...moved].find(isThere) ?? text;
  };
  // A path starts a text, an item of a list, an XML value, or what follows file://.
  return (text) =>
    text
      .split(/(?<=[,">]|file:\/\/)(?=\/)/)
      .map(relocatePath)
      .join('');
}

/** A launch argument may also name a file from the run's folder. */
export function relocateArgument(value: string, run: RecordedRun, relocate: Relocate): string {
  const relocateItem = (item: string): string => {
    const file = resolve(run.folder, item);
    return !existsSync(item) && run.files.some((read) => read.file === file) ? file : item;
  };
  return relocate(value.split(',').map(relocateItem).join());
}

/** A copy of a request, with every text in it relocated. */
export function relocateRequest(value: unknown, relocate: Relocate): unknown {
  if (typeof value === 'string') return relocate(value);
  if (!(value instanceof Object) || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => relocateRequest(item, relocate));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, relocateRequest(item, relocate)]),
  );
}

import { InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.js';
import { resolveUserPath } from '../core/paths.js';
import { worldNames } from '../formats/world/find-world.js';

export const WORLD_HELP = `${worldNames().join(', ')}, or a map, mesh, SDF or world file`;

/** Unlike `Number`, this does not take empty text for 0. */
export function parseNumber(text: string): number {
  return text.trim() === '' ? NaN : Number(text);
}

export function parsePositive(text: string): number {
  const value = parseNumber(text);
  if (Number.isFinite(value) && value > 0) return value;
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function parsePath(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must be a path.');
  return resolveUserPath(text);
}

/** As in "--svg *.yaml", where the output's name was forgotten. Not even --force allows it. */
export function refuseYamlName(option: string, file: string): void {
  if (!/\.ya?ml$/i.test(file)) return;
  const problem = `${option} writes no YAML, and would replace an input of this name.`;
  throw new InputError(problem, `Give ${option} a file of its own.`, { file });
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`warning: ${warning}`);
}

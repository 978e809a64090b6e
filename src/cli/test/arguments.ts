import { InvalidArgumentError } from 'commander';
import { parseYaml } from '../../formats/yaml/yaml-file.js';
import { MAX_CASES, type Shard, type ValueLists } from '../../scenario/sweep/plan.js';
import { MAX_TIMEOUT } from '../../scenario/sweep/run-cases.js';
import { parsePositive } from '../options.js';

const MAX_JOBS = 256;

function wholeNumber(text: string, least: number, most: number, what = 'It'): number {
  const value = /^\s*\d+\s*$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  throw new InvalidArgumentError(`${what} must be a whole number from ${least} to ${most}.`);
}

export function parseSeed(text: string): number {
  return wholeNumber(text, 0, Number.MAX_SAFE_INTEGER, 'A seed');
}

/** A count, or a list of seeds and ranges. */
export function parseSeeds(text: string): number | number[] {
  if (!/,|\.\./.test(text)) return wholeNumber(text, 1, MAX_CASES, 'A count of seeds');
  const seeds: number[] = [];
  for (const part of text.replace(/,$/, '').split(',')) {
    const [first, last = first, ...rest] = part.split('..').map(parseSeed);
    if (last < first || rest.length > 0)
      throw new InvalidArgumentError('A range must be LOW..HIGH, such as 10..19.');
    if (seeds.length + last - first >= MAX_CASES)
      throw new InvalidArgumentError(`The limit is ${MAX_CASES} seeds.`);
    for (let seed = first; seed <= last; seed++) seeds.push(seed);
  }
  return seeds;
}

export function parseJobs(text: string): number {
  return wholeNumber(text, 1, MAX_JOBS);
}

export function parseTimeout(text: string): number {
  return Math.min(parsePositive(text), MAX_TIMEOUT);
}

export function parseShard(text: string): Shard {
  const parts = text.split('/');
  if (parts.length !== 2) throw new InvalidArgumentError('It must be I/N, such as 1/4.');
  const count = wholeNumber(parts[1], 1, MAX_CASES, 'N');
  return { index: wholeNumber(parts[0], 1, count, 'I'), count };
}

function withAssignment(text: string, earlier: ValueLists, isList: boolean): ValueLists {
  const [, key, given] = /^([^=]+)=(.*\S.*)$/s.exec(text) ?? [];
  if (!key) {
    const example = isList ? 'world=wall,rooms' : 'robots.0.controller.speed=0.5';
    throw new InvalidArgumentError(`It must be a key, "=" and a value, such as ${example}.`);
  }
  if (Object.hasOwn(earlier, key)) throw new InvalidArgumentError(`"${key}" is given twice.`);
  let value: unknown;
  try {
    ({ value } = parseYaml(isList ? `[${given}]` : given, key));
  } catch {
    throw new InvalidArgumentError('What follows "=" must be YAML. Put odd text in quotes.');
  }
  const values = isList && Array.isArray(value) ? (value as unknown[]) : [value];
  const distinct = new Map(values.map((one) => [JSON.stringify(one), one]));
  return { ...earlier, [key]: [...distinct.values()] };
}

export function parseSet(text: string, earlier: ValueLists = {}): ValueLists {
  return withAssignment(text, earlier, false);
}

export function parseVary(text: string, earlier: ValueLists = {}): ValueLists {
  return withAssignment(text, earlier, true);
}

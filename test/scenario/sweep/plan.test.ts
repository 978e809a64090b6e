import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSeeds, parseSet, parseShard, parseVary } from '../../../src/cli/test/arguments.js';
import { parseYaml } from '../../../src/formats/yaml/yaml-file.js';
import { listRanges } from '../../../src/scenario/reports/wording.js';
import { isInShard, planCases } from '../../../src/scenario/sweep/plan.js';

const BASE = {
  rayrover_scenario: 1,
  robots: [{ controller: { type: 'constant' } }],
  expect: [{ no_contact: true }],
};
const plan = (content, choice = {}, file = '/a/scenario.yaml') =>
  planCases([parseYaml(JSON.stringify({ ...BASE, ...content }), file)], choice);
const SWEEP = {
  seed: 5,
  sweep: { seeds: 2, values: { world: ['wall', 'rooms'], duration: [1, 2] } },
};
const spell = ({ cases }) =>
  cases.map(({ scenario, seed }) => `${scenario.world} ${scenario.duration} ${seed}`);

it('makes a case of every seed and combination', () => {
  expect(spell(plan(SWEEP)).join()).toBe(
    'wall 1 5,wall 1 6,wall 2 5,wall 2 6,rooms 1 5,rooms 1 6,rooms 2 5,rooms 2 6',
  );
});

it("lets a choice replace its part of the file's sweep", () => {
  const choice = { seeds: [9, 9], values: { world: ['storeroom'] } };
  expect(spell(plan(SWEEP, choice))).toEqual(['storeroom 1 9', 'storeroom 2 9']);
});

it('sets a block before the keys inside it, and leaves the given block as it was', () => {
  const block = { type: 'sine' };
  const { cases } = plan(
    {},
    { values: { 'robots.0.controller.vx': [0.1, 0.3], 'robots.0.controller': [block] } },
  );
  expect(cases.map(({ scenario }) => scenario.robots[0].controller)).toMatchObject([
    { type: 'sine', vx: 0.1 },
    { type: 'sine', vx: 0.3 },
  ]);
  expect(block).toEqual({ type: 'sine' });
});

it.each([
  [{ values: { duration: [1, -1] } }, /duration/],
  [{ values: { 'robots.1.name': ['b'] } }, /"robots" has no "1"/],
  [{ values: { '__proto__.seed': [1] } }, /cannot be set/],
  [{ seeds: 100_000, values: { duration: [1, 2] } }, /200000 cases/],
])('refuses %j', (choice, problem) => {
  expect(() => plan({}, choice)).toThrow(problem);
});

it('has a fingerprint that follows the cases, and not the place of the checkout', () => {
  const { fingerprint } = plan(SWEEP);
  expect(plan(SWEEP, {}, '/b/scenario.yaml').fingerprint).toBe(fingerprint);
  const others = [
    plan(SWEEP, { seeds: 3 }),
    plan({ ...SWEEP, seed: 6 }),
    plan(SWEEP, { values: { duration: [1, 3] } }),
  ];
  expect(others.map((other) => other.fingerprint)).not.toContain(fingerprint);
});

it('gives each case to exactly one shard', () => {
  const isDealtOnce = (place, count) =>
    Array.from({ length: count }, (_, i) => parseShard(`${i + 1}/${count}`)).filter((shard) =>
      isInShard(place, shard),
    ).length === 1;
  fc.assert(fc.property(fc.nat(99_999), fc.integer({ min: 1, max: 40 }), isDealtOnce), { seed: 1 });
});

it('lists failing seeds as --seeds reads them', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(40), { minLength: 2 }), (seeds) => {
      expect(parseSeeds(listRanges(seeds))).toEqual(seeds.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

it('reads values as YAML', () => {
  expect(parseVary('a=1,x,1,[2, 3],"4,5"')).toEqual({ a: [1, 'x', [2, 3], '4,5'] });
  expect(parseSet('a=x,y=z', { b: [1] })).toEqual({ a: ['x,y=z'], b: [1] });
});

it.each([
  [parseSeeds, ['0', '-1', '1.5', '5..2', '1..2..3', '0..100000', '']],
  [parseShard, ['0/2', '3/2', '1', '1/0', 'a/b']],
  [parseVary, ['a', 'a=', '=1', 'a=[']],
])('%o refuses nonsense', (parse, texts) => {
  for (const text of texts) expect(() => parse(text), text).toThrow(/must|limit/);
});

// JUnit XML: a suite for each scenario file, and a test case for each seed and set of values.
import { relative } from 'node:path';
import type { ScenarioResult } from '../run/result.js';
import { byScenario, caseName, failureLines, groupBy, printable, verdictLines } from './wording.js';

type Attributes = Readonly<Record<string, string | number>>;

function escape(text: string, special: RegExp): string {
  return printable(text).replace(special, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Attributes, content: string): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escape(String(value), /[&<>"\t\n]/g)}"`,
  );
  return `<${name}${written.join('')}>${content}</${name}>\n`;
}

function escapeLines(lines: readonly string[]): string {
  return escape(lines.join('\n'), /[&<>]/g);
}

function totals(results: readonly ScenarioResult[]): Attributes {
  const errors = results.filter(({ error }) => error !== undefined).length;
  return {
    tests: results.length,
    failures: results.filter(({ passed }) => !passed).length - errors,
    errors,
    time: results.reduce((sum, { wall_seconds }) => sum + wall_seconds, 0).toFixed(3),
  };
}

function describeProblem(result: ScenarioResult): string {
  const { passed, error, verdicts } = result;
  if (passed) return '';
  const text = escapeLines(failureLines(result));
  if (error !== undefined)
    return element('error', { message: error.split('\n')[0], type: 'ended early' }, text);
  const message = verdicts
    .filter((verdict) => !verdict.passed)
    .slice(0, 1)
    .flatMap(verdictLines);
  return element('failure', { message: message.join('. '), type: 'expectation' }, text);
}

function testCase(result: ScenarioResult, suite: string): string {
  const { file, wall_seconds: seconds, verdicts, digest } = result;
  const output = [
    ...verdicts.map((one) => `${one.passed ? 'Met' : 'Not met'}: ${one.expected}; ${one.happened}`),
    `Digest: ${digest}`,
  ];
  return element(
    'testcase',
    {
      ...{ name: caseName(result), classname: suite, time: seconds.toFixed(3) },
      ...(file && { file: relative('.', file) }),
    },
    `\n${describeProblem(result)}${element('system-out', {}, escapeLines(output))}`,
  );
}

export function junitReport(results: readonly ScenarioResult[]): string {
  const scenarios = byScenario(results);
  const namesakes = groupBy(scenarios, ([{ name }]) => name);
  const suites = scenarios.map((group) => {
    const [{ name: own, file }] = group;
    // GitLab keeps only one of the cases that share a class and a name.
    const name = namesakes.get(own)?.length === 1 ? own : `${own} in ${relative('.', file)}`;
    const cases = group.map((result) => testCase(result, name));
    return element('testsuite', { name, ...totals(group), skipped: 0 }, `\n${cases.join('')}`);
  });
  const attributes = { name: 'rayrover', ...totals(results) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', attributes, `\n${suites.join('')}`)}`;
}

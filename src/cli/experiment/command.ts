import { type Command, InvalidArgumentError } from 'commander';
import { STOP_SIGNALS } from '../../core/process/signals.js';
import { parseNumber, parsePath, printWarnings } from '../options.js';

interface Options {
  readonly iterations?: number;
  readonly seed?: number;
  readonly controller?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const DETAILS = `
It runs as fast as it can, until the iterations are done, a controller quits, or
Ctrl-C. Logs are written in the working folder.

--json has steps, sim_seconds, bodies (robot, name, position) and ignored. The
console's log then goes to the standard error.`;

function parseCount(text: string): number {
  const value = parseNumber(text);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new InvalidArgumentError('It must be a whole number, 0 or more.');
}

async function run(file: string, { controller, json, ...options }: Options): Promise<void> {
  const { loadExperiment } = await import('../../formats/yars/load-experiment.js');
  const { runExperiment } = await import('../../compat/yars/run-experiment.js');
  const { loadUserController } = await import('./user-controller.js');
  const experiment = await loadExperiment(file);
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => stop.abort());
  const outcome = await runExperiment(experiment, {
    ...options,
    controller: controller ? loadUserController(controller) : undefined,
    signal: stop.signal,
    print: (text) => void (json ? process.stderr : process.stdout).write(text),
    warn: printWarnings,
  });
  if (json) console.log(JSON.stringify({ ...outcome, ignored: experiment.ignored.lines }));
  else console.log(`Ran ${outcome.steps} steps, which is ${outcome.sim_seconds} s.`);
}

export function define(command: Command): void {
  command
    .description('run a YARS experiment on the rigid physics')
    .addHelpText('after', DETAILS)
    .argument('<file>', "the experiment's XML", parsePath)
    .option('--iterations <n>', "how many steps to run, in place of the file's", parseCount)
    .option('--seed <n>', "for the noise, in place of the file's", parseCount)
    .option(
      '--controller <file>',
      'a TypeScript, JavaScript or Python module, in place of each <controller>',
      parsePath,
    )
    .option('--force', 'let logs replace files that exist')
    .option('--json', 'print one JSON value')
    .action(run);
}

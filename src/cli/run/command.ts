import { type Command, Option } from 'commander';
import type { Logger } from 'pino';
import { InputError } from '../../core/errors.js';
import { yamlText } from '../../core/parameter-text.js';
import { findOurNode, findPackageProgram, OUR_PACKAGE } from '../../launcher/programs.js';
import { runAttached, runNode } from '../../launcher/run-alone.js';
import { runUntilStopped } from '../../launcher/signals.js';
import { NODES } from '../../../nodes/index.js';
import { loadNode, fullSchema } from '../../runtime/load-node.js';
import { createLog, chooseLogFormat } from '../../runtime/log.js';
import type { NodeDefinition } from '../../runtime/node.js';
import { parseRosArgs } from '../../runtime/ros-args.js';
import { besideSimulation } from '../../ros/dds/discovery.js';
import { prepareRos, prepareToRun } from '../../setup/prepare.js';

interface Options {
  readonly ros: 'auto' | 'true' | 'false';
  readonly logFormat?: string;
  readonly showParams?: boolean;
}

function describeParameters(definition: NodeDefinition): string {
  const entries = Object.entries(fullSchema(definition)).map(([name, spec]) => {
    const fallback = yamlText({ value: spec.default, double: spec.type.startsWith('double') });
    const traits = [
      spec.choices ? `one of ${spec.choices.join(', ')}` : spec.type,
      spec.min !== undefined && `at least ${spec.min}`,
      spec.max !== undefined && `at most ${spec.max}`,
      `default: ${Number.isNaN(spec.default) ? 'none' : fallback}`,
      spec.live && 'can be set while running',
    ];
    return `  ${name} (${traits.filter(Boolean).join('; ')})\n      ${spec.description}\n`;
  });
  const heading = 'Parameters (pass them as --ros-args -p name:=value):';
  return `${definition.description}\n\n${heading}\n\n${entries.join('')}`;
}

async function runOurs(
  name: string,
  words: string[],
  options: Options,
  log: Logger,
): Promise<void> {
  const definition = await findOurNode(name);
  if (options.showParams) return void process.stdout.write(describeParameters(definition));
  const {
    options: given,
    consoleLogs,
    warnings,
  } = parseRosArgs(words, definition.name, Object.keys(fullSchema(definition)));
  log.level = consoleLogs ? (given.logLevel ?? 'info') : 'silent';
  for (const warning of warnings) log.warn(warning);
  const ros = await prepareToRun(options.ros, log);
  const node = await loadNode(definition, given, log);
  await runUntilStopped((stop) => runNode(node, { ros, log }, stop));
}

async function run(first: string, words: string[], options: Options): Promise<void> {
  const log = createLog({ format: chooseLogFormat(options.logFormat) });
  const [second = '', ...rest] = words;
  const namesPackage = !Object.hasOwn(NODES, first) && /^\w[^=]*$/.test(second);
  if (!namesPackage) return runOurs(first, words, options, log);
  if (first === OUR_PACKAGE) return runOurs(second, rest, options, log);

  if (options.showParams) {
    const fix = 'Start the node, and use ros2 param list.';
    throw new InputError("--show-params knows only rayrover's nodes.", fix);
  }
  const ros = await prepareRos(options.ros, log);
  const command = [findPackageProgram(ros, first, second), ...rest];
  const env = ros && besideSimulation(ros).variables;
  await runUntilStopped((stop) => runAttached({ command, env }, log, stop));
}

const DETAILS = `
After --ros-args, -p, -r, --params-file, --log-level, --disable-stdout-logs and
--disable-rosout-logs work as in ROS 2. Enclaves and log files are accepted with
a warning, and have no effect.`;

export function define(command: Command): void {
  command
    .description('run one node, like ros2 run')
    .addHelpText('after', DETAILS)
    .usage('[options] [PACKAGE] NODE [--ros-args ...]')
    .argument('<node>', `${Object.keys(NODES).join(', ')}; or a package and its executable`)
    .argument('[words...]', '--ros-args, then -p name:=value, -r from:=to, --params-file FILE...')
    .addOption(
      new Option('--ros <choice>', 'run on ROS 2, or on the in-process bus')
        .choices(['auto', 'true', 'false'])
        .default('auto'),
    )
    .option('--log-format <format>', 'text or json (default: $RAYROVER_LOG_FORMAT, or text)')
    .option('--show-params', "list the node's parameters, and start nothing")
    .allowUnknownOption()
    .action(run);
}

import { parse } from 'node:path';
import { type Command, Option } from 'commander';
import { resolveUserPath } from '../../core/paths.js';
import { writeOutputs } from '../../core/write-file.js';
import { quote } from '../../launcher/print.js';
import { BASE_TYPES, type BaseType } from '../../model/robot.js';
import { starterRobot } from './starter-robot.js';

interface InitOptions {
  readonly base: BaseType;
  readonly name?: string;
  readonly force?: boolean;
}

async function init(given: string, { base, name, force }: InitOptions): Promise<void> {
  const file = resolveUserPath(given);
  const robotName = name?.trim() || parse(file).name.replace(/_config$/, '');
  await writeOutputs([{ file, content: starterRobot(robotName, base), force }]);
  // Without a dot or a slash, it could be taken for a built-in robot.
  const path = /[./]/.test(given) ? given : `./${given}`;
  const program = process.env.npm_command === 'exec' ? 'npx rayrover' : 'rayrover';
  console.log(`Wrote ${given}, a ${base} robot. Put in your robot's figures, then run it:`);
  console.log(`  ${program} launch ${quote(`config_file:=${path}`)}`);
}

export function define(command: Command): void {
  command
    .description('write a commented robot file to start from')
    .argument('[file]', 'where to write it', 'robot.yaml')
    .addOption(new Option('--base <type>', 'the drivetrain').choices(BASE_TYPES).default('2wd'))
    .option('--name <name>', "the robot's name (default: the file's)")
    .option('--force', 'replace the file if it exists')
    .action(init);
}

import type { Command } from 'commander';
import { writeOutputs } from '../../core/write-file.js';
import { loadRobot } from '../../formats/robot/load-robot.js';
import { describeRobot } from '../../formats/urdf/describe-robot.js';
import { parsePath, printWarnings, refuseYamlName } from '../options.js';

interface Options {
  readonly output?: string;
  readonly force?: boolean;
  readonly rootFrame?: string;
}

export function define(command: Command): void {
  command
    .description("print a robot's URDF, as it is published on robot_description")
    .argument('[robot]', 'a robot file, or 2wd, 4wd or mecanum', '2wd')
    .option('-o, --output <file>', 'write it to this file', parsePath)
    .option('--force', 'replace that file if it exists')
    .option('--root-frame <frame>', 'the root of a generated tree (default: base_link)')
    .action(async (name: string, { output: file, force, rootFrame }: Options) => {
      const robot = loadRobot(name);
      printWarnings(robot.warnings);
      const { urdf } = describeRobot(robot, robot.sensors, rootFrame);
      if (file === undefined) return void process.stdout.write(urdf);
      refuseYamlName('--output', file);
      await writeOutputs([{ file, content: urdf, force }]);
    });
}

import type { Command } from 'commander';
import { loadRobot } from '../../formats/robot/load-robot.js';
import { adoptUrdf } from '../../formats/urdf/adopt-urdf.js';
import { describeRobot } from '../../formats/urdf/describe-robot.js';
import { writeOutputs } from '../../core/write-file.js';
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
      const robot = adoptUrdf(loadRobot(name));
      printWarnings(robot.warnings);
      const { urdf } = describeRobot(robot, robot.sensors, rootFrame);
      if (file === undefined) return void process.stdout.write(urdf);
      refuseYamlName('--output', file);
      await writeOutputs([{ file, content: urdf, force }]);
    });
}

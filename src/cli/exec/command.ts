import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Command } from 'commander';
import { errorCode, InputError } from '../../core/errors.js';
import { besideSimulation } from '../../ros/dds/discovery.js';
import { requireRos } from '../../ros/dds/require-ros.js';

export function define(command: Command): void {
  command
    .description('run a command in the ROS 2 environment in use')
    .argument('<command...>', 'the program and its arguments, after --')
    .passThroughOptions()
    .action(async ([program, ...args]: string[]) => {
      const env = { ...process.env, ...besideSimulation(requireRos()).variables };
      const child = spawn(program, args, { stdio: 'inherit', env });
      for (const signal of ['SIGTERM', 'SIGHUP'] as const) {
        process.on(signal, () => child.kill(signal));
      }
      // A terminal sends Ctrl-C to the child itself, and a second one would cut its clean-up short.
      process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
      try {
        const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
        process.exitCode = status ?? 128 + constants.signals[signal];
      } catch (error) {
        throw new InputError(
          `"${program}" ${errorCode(error) === 'ENOENT' ? 'was not found' : 'cannot be run'}.`,
          program === 'ros2'
            ? 'The private ROS 2 has rclpy but no ros2 command. Source a full ROS 2 for that.'
            : 'Check its name, and that it is installed and executable.',
        );
      }
    });
}

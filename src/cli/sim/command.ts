import { type Command, Option } from 'commander';
import { parsePositive } from '../options.js';
import { defineEntityCommands } from './entity-commands.js';
import { defineFaultCommand } from './fault-command.js';
import { defineRunCommands } from './run-commands.js';
import { defineSaveCommand } from './save-command.js';
import { defineEnvironmentCommand } from './environment-command.js';

function commonOptions(): Option[] {
  return [
    new Option('--json', 'print one JSON value'),
    new Option('--namespace <namespace>', "the simulation's, if there are several"),
    new Option('--timeout <seconds>', 'how long to look for it on ROS 2 (default: 4)').argParser(
      parsePositive,
    ),
  ];
}

const DETAILS = `
The commands reach your simulation that runs without ROS in the same
ROS_DOMAIN_ID, or else one on ROS 2. The status is 2 for a refusal, and 1 if
there is no simulation.

"spawn --from" takes a YAML list of { uri, name, pose, namespace, rename }. A
saved scene names files from its own folder, and does not keep time, odometry,
batteries, faults or what a params file set.

--json has state, time and world for the commands that change the state; speed
for speed; file and notes for save; names for spawn and delete; and features,
spawn_formats and spawnables for features. Each entry of list has name,
category, pose and twist, and get and move add description, tags and bounds.
Those of poses have name, description, tags and pose, and those of worlds uri
and description. environment has each of its keys.`;

export function define(sim: Command): void {
  sim
    .description('control a running simulation, with or without ROS 2')
    .addHelpText('after', DETAILS)
    .enablePositionalOptions();
  defineRunCommands(sim);
  defineSaveCommand(sim);
  defineEntityCommands(sim);
  defineFaultCommand(sim);
  defineEnvironmentCommand(sim);
  for (const command of [sim, ...sim.commands]) {
    const isOwn = (option: Option): boolean =>
      command.options.some(({ long }) => long === option.long);
    for (const option of commonOptions()) if (!isOwn(option)) command.addOption(option);
  }
}
